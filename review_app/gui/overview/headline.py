"""The one figure to lead with, and what to do next."""

from collections.abc import Callable

from PySide6.QtCore import Qt

from review_app.gui.overview.card import Card, Show
from review_app.gui.overview.coefficients import meaning
from review_app.gui.session import Session
from review_app.gui.widgets import (
    STRETCH,
    button,
    chip,
    clear,
    column,
    explainer,
    key_text,
    label,
    literal,
    row,
    set_chip,
    show_text,
)
from review_app.model.i18n import _, clauses, ngettext, phrases, sentences
from review_app.review.figures import focus
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.wording import changes, counts_text, range_text
from review_app.stats.coefficient import Coefficient
from review_app.stats.conventions import band

_GATE_TONES = {"pass": "good", "borderline": "warn", "investigate": "warn", "stop": "bad"}


def _reading(found: Coefficient) -> str:
    interval = _("95% interval {interval}").format(interval=found.shown_interval(2)) if found.ci95 else None
    return found.undefined or phrases([interval, band(found)])


class HeadlineCard(Card):
    def __init__(self, session: Session, edit_settings: Callable[[], object]) -> None:
        super().__init__(session)
        self.value, self.name, self.interval = label("…", "figure"), label(kind="heading"), label(wrap=True)
        self.counts, self._reason = label(wrap=True), label(kind="muted", wrap=True)
        self.changed, self.gate, self._gate_text = label(kind="banner", wrap=True), chip(), label(wrap=True)
        self.review = button(_("Review"), lambda: session.show_items(None), "primary", key_text("Enter"))
        self.whole_batch = button(
            _("Review the whole batch"), lambda: session.show_items(focus.everything(session.standing())), "link"
        )
        self._meaning = row()
        names = column(row(self.name, self._meaning, STRETCH), self.interval, spacing=0)
        top = row(self.value, names, self.review, spacing=14)
        top.setStretch(1, 1)
        gate = row(self.gate, self._gate_text, self.whole_batch)
        gate.setStretch(1, 1)
        gate.setAlignment(self.gate, Qt.AlignmentFlag.AlignVCenter)
        why = row(
            self._reason,
            button(_("Change…"), edit_settings, "link", _("Choose the headline, the gate's thresholds and weights")),
        )
        why.setStretch(0, 1)
        self.setLayout(column(self.changed, top, self.counts, gate, why, margin=12, spacing=6))
        for widget in (self.changed, self.gate, self.whole_batch):
            widget.hide()

    def compute(self, analysis: Analysis) -> Show:
        found, gate, unchanged = analysis.headline, analysis.gate, analysis.unchanged
        counts, reason, waiting = (
            counts_text(analysis),
            analysis.headline_reason,
            analysis.standing.progress().unsettled,
        )
        conflicts = analysis.conflicts
        changed = _("These figures are of a changed view, not of all ratings: {changes}.").format(
            changes=clauses(changes(analysis.standing))
        )
        changed = sentences(changed, _("On all ratings: {figure}.").format(figure=unchanged) if unchanged else "")

        def show() -> None:
            self.value.setText(found.shown(found.value, 2) if found and found.value is not None else "–")
            self.name.setText(found.title if found else _("No pooled figure"))
            self.interval.setText(_reading(found) if found else "")
            clear(self._meaning)
            self._meaning.addWidget(explainer(sentences(meaning(found), range_text(found)) if found else reason))
            self.counts.setText(counts)
            self._reason.setText(_("Why this coefficient: {reason}").format(reason=reason) if found else reason)
            set_chip(self.gate, gate.title if gate else "", _GATE_TONES[gate.verdict] if gate else "")
            show_text(self._gate_text, gate.explanation if gate else "")
            self.whole_batch.setVisible(bool(gate and gate.verdict == "stop"))
            show_text(self.changed, changed if analysis.standing.is_changed else "")
            text = (
                ngettext("Review {n:,} conflict", "Review {n:,} conflicts", waiting)
                if waiting
                else _("No open conflicts")
            )
            if waiting > conflicts:
                text = ngettext("Review {n:,} item", "Review {n:,} items", waiting)
            self.review.setText(literal(text.format(n=waiting)))
            self.review.setEnabled(bool(waiting))

        return show

"""Sizing and drawing an audit, and reading its result."""

from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QSpinBox, QWidget

from review_app.gui.dialogs.dialog import Dialog
from review_app.gui.dialogs.send import ask_sheet_name
from review_app.gui.messages import tell
from review_app.gui.session import Session
from review_app.gui.tables import Field, FigureTable
from review_app.gui.tasks import Runner
from review_app.gui.widgets import button, card, combo, label, offer, tip
from review_app.model.i18n import _
from review_app.model.steps import Audit
from review_app.model.view import ALL_RATINGS
from review_app.review import setup_changes
from review_app.review.figures.grouping import groupable_columns
from review_app.review.rounds.audit import (
    BY_LABEL,
    BY_RATER,
    AuditPlan,
    audit_result,
    audited_items,
    draw_audit,
    error_text,
)


def _percent(value: float, low: float, high: float) -> QDoubleSpinBox:
    return QDoubleSpinBox(minimum=low, maximum=high, decimals=1, suffix="%", value=100 * value)


class NewAuditDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, _("Audit"), _("Draw and review"), 560)
        self._session, self._runner, usual = session, Runner(self), AuditPlan()
        self._drawn: Audit | None = None
        self.margin, self.confidence = _percent(usual.margin, 0.5, 50), _percent(usual.confidence, 50, 99.9)
        self.limit, self.seed = _percent(usual.limit, 0, 99), QSpinBox(minimum=1, maximum=999_999, value=usual.seed)
        earlier, dataset = session.standing().settings.audit, session.review.dataset
        self.seed.setValue(earlier.seed + 1 if earlier else usual.seed)
        self.seed.setToolTip(tip(_("The same seed draws the same items.")))
        self.by = combo(_("Draw"), self._draw)
        ways = {"": _("At random"), BY_LABEL: _("From every final label")} | (
            {BY_RATER: _("From every rater")} if dataset.raters else {}
        )
        columns = [name for name in groupable_columns(dataset.items) if name not in ways]
        offer(self.by, ways | {name: _("From every {column}").format(column=name) for name in columns})
        form = self._form = QFormLayout()
        for title, widget in (
            (_("Acceptable error rate"), self.limit),
            (_("Margin of the estimate, ±"), self.margin),
            (_("Confidence"), self.confidence),
            (_("Draw"), self.by),
            (_("Seed"), self.seed),
        ):
            form.addRow(title, widget)
        self.more = button(_("More choices"), lambda: self._show_details(True), "link")
        self.size_text, self._detail = label(kind="title"), label(kind="muted", wrap=True)
        purpose = _(
            "Check a sample of the final labels, unanimous ones too, to learn how many of all of them are wrong."
        )
        self.fill(label(purpose, wrap=True), form, card(self.size_text, self._detail), beside=(self.more,))
        self._show_details(False)
        for box in (self.margin, self.confidence, self.limit, self.seed):
            box.valueChanged.connect(self._draw)
        self._draw()

    def _show_details(self, shown: bool) -> None:
        for widget in (self.confidence, self.by, self.seed):
            self._form.setRowVisible(widget, shown)
        self.more.setVisible(not shown)
        (self.confidence if shown else self.limit).setFocus()

    def _draw(self) -> None:
        session, shares = (
            self._session,
            [round(box.value() / 100, 4) for box in (self.margin, self.confidence, self.limit)],
        )
        plan = AuditPlan(shares[0], shares[1], None, self.by.currentData(), shares[2], self.seed.value())
        standing, since = session.standing(ALL_RATINGS).frozen(), session.review.project.next_id
        self.go.setEnabled(False)
        self._runner.start(lambda: draw_audit(standing, plan, since), self._show, self._refuse, inline=session.is_small)

    def _show(self, drawn: Audit) -> None:
        self._drawn = drawn
        self.size_text.setText(_("{n:,} items to check").format(n=len(drawn.items)))
        self._detail.setText(_("Out of the {n:,} that have a final label.").format(n=sum(drawn.sizes)))
        self.go.setEnabled(True)

    def _refuse(self, error: Exception) -> None:
        self.size_text.setText("–")
        self._detail.setText(str(error))

    def confirm(self) -> None:
        session, drawn = self._session, self._drawn
        self.accept()
        if drawn:
            session.take(
                lambda: session.review.configure(session.standing(), setup_changes.audit, drawn), session.show_audit
            )


class AuditResultDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        result = audit_result(session.standing(ALL_RATINGS))
        assert result is not None
        super().__init__(parent, _("Audit"), _("Review the sample"), 680)
        self._session, self._owner = session, parent
        self.conclusion, self.overall = label(result.conclusion, "title", wrap=True), label(result.rate_text, wrap=True)
        strata = FigureTable(_("Strata"), most_rows=10)
        strata.show_rows(
            [Field(_("Stratum"), lambda row: row[0]), Field(_("Error rate"), lambda row: error_text(row[1]))],
            list(result.strata.items()),
            stretch=1,
        )
        note = label(
            _("The result is of the labels as they were when the sample was drawn. Corrections do not improve it."),
            "muted",
            wrap=True,
        )
        self.cancel.setText(_("Close"))
        self.fill(
            self.conclusion,
            self.overall,
            strata,
            note,
            beside=(button(_("New audit…"), self._again), button(_("Save as a sheet…"), self._save)),
        )
        strata.setVisible(len(result.strata) > 1)
        self.go.setFocus()

    def confirm(self) -> None:
        self.accept()
        self._session.show_audit()

    def _again(self) -> None:
        self.reject()
        NewAuditDialog(self._owner, self._session).open()

    def _save(self) -> None:
        session, standing, owner = self._session, self._session.standing(ALL_RATINGS), self._owner
        if (audit := standing.settings.audit) and (path := ask_sheet_name(self, session, "audit.xlsx")):
            self.reject()
            forms, text = (
                session.review.forms(standing.question.name, overwrite=True),
                _("Wrote {path}. When it is filled in, choose Project › Bring back."),
            )
            session.waiting.runner.start(
                lambda: forms.audit(audited_items(standing, audit), path),
                lambda _none: tell(owner, text.format(path=path)),
            )

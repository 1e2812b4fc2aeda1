"""The findings, each with a way to look into it."""

from collections.abc import Callable
from functools import partial

from review_app.gui.overview.card import Card, Show
from review_app.gui.session import Session
from review_app.gui.widgets import button, clear, column, label, row
from review_app.model.i18n import _
from review_app.review.figures import focus
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.findings import Finding, findings


class FindingsCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.found: list[Finding] = []
        self._list = column(spacing=8)
        self.fill(
            _("Findings"),
            self._list,
            explanation=_("What stands out by more than chance explains, the most important first."),
        )

    def compute(self, analysis: Analysis) -> Show:
        return partial(self._show, findings(analysis))

    def _show(self, found: list[Finding]) -> None:
        self.found = found
        clear(self._list)
        if not found:
            self._list.addWidget(label(_("No rater, label or period stands out."), "muted"))
        for finding in found:
            links = [button(text, act, "link") for text, act in self._actions(finding).items()]
            step = row(label(finding.next_step, "muted", wrap=True), *links, spacing=12)
            step.setStretch(0, 1)
            self._list.addLayout(column(label(finding.message, wrap=True), step, spacing=0))

    def _actions(self, finding: Finding) -> dict[str, Callable[[], object]]:
        session = self.session
        if finding.raters:
            items = {_("Items"): lambda: session.show_items(focus.differing(session.standing(), *finding.raters))}
            return {**items, _("Try without"): partial(session.try_without, *finding.raters)}
        if finding.code == "confused_pair":
            items = {_("Items"): lambda: session.show_items(focus.with_labels(session.standing(), *finding.labels))}
            return {**items, _("Try merging"): partial(session.try_merge, *reversed(finding.labels))}
        if finding.code == "rare_label":
            return {_("Items"): lambda: session.show_items(focus.with_any_label(session.standing(), finding.labels))}
        return {}

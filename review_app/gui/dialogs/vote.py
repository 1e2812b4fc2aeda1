"""A vote on many items, with a preview of what it will do."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from review_app.gui.dialogs.dialog import Dialog
from review_app.gui.dialogs.labels import LabelsDialog
from review_app.gui.session import Session
from review_app.gui.tasks import Runner
from review_app.gui.widgets import STRETCH, button, card, combo, holding, label, named, offer, row, show_text
from review_app.model.arrays import Ints
from review_app.model.i18n import _, clauses, listed, ngettext
from review_app.model.steps import Kind
from review_app.model.view import ALL_RATINGS
from review_app.review.voting import LIKELY, VotePlan, left_open, plan_vote


class VoteDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        selected: Ints,
        in_list: Ints | None,
        then: Callable[[], object],
        kind: Kind = Kind.MAJORITY,
    ) -> None:
        super().__init__(parent, _("Settle many items"), _("Settle"), 560)
        self._session, self._then, self._runner = session, then, Runner(self)
        self._plan: VotePlan | None = None
        self._scopes: dict[str, Ints | None] = {"selected": selected, "list": in_list, "all": None}
        self.scope, self.rule = combo(_("Items"), self._preview), combo(_("Rule"), self._preview)
        scopes = {
            "selected": ngettext("The selected item", "The {n:,} selected items", len(selected)).format(
                n=len(selected)
            ),
            "list": _("The open items in the list"),
            "all": _("All open items of the question"),
        }
        offer(
            self.scope,
            {name: text for name, text in scopes.items() if name != "selected" or len(selected)},
            "selected" if len(selected) > 1 else "list",
        )
        rules = {
            Kind.MAJORITY.value: _("Majority: more than half of the votes"),
            Kind.PLURALITY.value: _("Plurality: more votes than any other label"),
        }
        standing = session.standing()
        rules |= {Kind.MEDIAN.value: _("Median: the middle vote")} if standing.question.scale.ordered else {}
        rules |= (
            {Kind.REVOTE.value: _("Second round: more than half of the re-votes")}
            if len(standing.ledger.remarked(Kind.BALLOT))
            else {}
        )
        scale = standing.question.scale
        rules |= {} if scale.notation else {Kind.SUGGESTED.value: _("Accept the model's suggestions")}
        offer(self.rule, rules, kind)
        notes = {
            "set": _("The vote goes label by label. An item stays open if any label is tied."),
            "span": _("The vote goes span by span. An item stays open if any span, label or boundary is undecided."),
            "box": _(
                "The vote goes object by object, and averages the boxes that match. "
                "Of masks it takes the one that overlaps the others most."
            ),
        }
        self.above = named(QSpinBox(minimum=55, maximum=99, value=round(100 * LIKELY), suffix="%"), _("Probability"))
        self.above.valueChanged.connect(self._preview)
        caution = label(_("or more. The model tends to be about 5 points too sure."), "muted")
        self._probability = holding(row(self.above, caution, STRETCH))
        form = self._form = QFormLayout()
        form.addRow(_("Items"), self.scope)
        form.addRow(_("Rule"), self.rule)
        if scale.name in notes:
            form.addRow(label(notes[scale.name], "muted", wrap=True))
        form.addRow(_("Probability"), self._probability)
        self.settles, self.outvoted, self.remaining = label(kind="title"), label(wrap=True), label(wrap=True)
        guard = button(_("Always-review labels…"), lambda: LabelsDialog(self, session).open(), "link")
        promise = label(
            _("Decisions that you have made are never overwritten. One undo takes the whole vote back."),
            "muted",
            wrap=True,
        )
        preview = card(self.settles, self.outvoted, self.remaining, STRETCH)
        preview.setMinimumHeight(9 * self.fontMetrics().height())
        self.fill(form, preview, promise, beside=(guard,))
        session.votes_changed.connect(self._preview)
        self._preview()

    def _preview(self) -> None:
        standing = self._session.standing(ALL_RATINGS).frozen()
        kind, items = Kind(self.rule.currentData()), self._scopes[self.scope.currentData()]
        self.go.setEnabled(False)
        self._form.setRowVisible(self._probability, kind is Kind.SUGGESTED)
        least, quick = self.above.value() / 100, self._session.is_small and kind is not Kind.SUGGESTED
        self._runner.start(lambda: plan_vote(standing, kind, items, least_probability=least), self._show, inline=quick)

    def _show(self, plan: VotePlan) -> None:
        self._plan, count = plan, len(plan.items)
        self.settles.setText(ngettext("Settles {n:,} item", "Settles {n:,} items", count).format(n=count))
        losers = [_("{label} on {n:,}").format(label=name, n=items) for name, items in plan.outvoted]
        show_text(self.outvoted, _("Outvoted: {labels}.").format(labels=listed(losers, 6)) if losers else "")
        reasons = left_open(plan)
        self.remaining.setText(
            _("Left open: {reasons}.").format(reasons=clauses(reasons)) if reasons else _("No tie remains.")
        )
        self.go.setEnabled(count > 0)

    def confirm(self) -> None:
        session, plan = self._session, self._plan
        self.accept()
        if plan:
            session.take(lambda: session.review.vote([(session.standing(ALL_RATINGS), plan)]), self._then, long=True)

"""Every step, on positions and snapshots as the window has them. `Review` adds the same by keys and names."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Concatenate

import numpy as np

from review_app.model.arrays import Ints
from review_app.model.dataset import Dataset
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, ngettext, shortened
from review_app.model.steps import CAUSES, Kind, Ruling, Setup, Status
from review_app.model.version import Version
from review_app.model.view import ALL_RATINGS
from review_app.review import setup_changes
from review_app.review.figures.wording import items_text
from review_app.review.history import Change
from review_app.review.ledger import item_bytes
from review_app.review.project import Project, new_step
from review_app.review.rounds.audit import verdict_rulings
from review_app.review.rounds.incoming import Incoming
from review_app.review.sources import opening
from review_app.review.sources.update import Update, updating
from review_app.review.standing import Standing, among
from review_app.review.voting import VotePlan, overturned


class Operations:
    def __init__(self, project: Project, author: str) -> None:
        self.project, self.author = project, author

    @property
    def dataset(self) -> Dataset:
        return self.project.version.dataset

    def undo(self) -> Change:
        if (step := self.project.history.to_undo) is None:
            raise ReviewError(_("There is no step to undo."))
        return self._take("undo", step.summary, target=step.id)

    def redo(self) -> Change:
        if (step := self.project.history.to_redo) is None:
            raise ReviewError(_("There is no step to redo."))
        return self._take("redo", step.summary, target=step.id)

    def rule(
        self,
        standing: Standing,
        items: Ints,
        kind: Kind,
        label: str | None = None,
        note: str = "",
        cause: str = "",
        rule: str = "",
        saw_suggestion: bool = False,
    ) -> Change:
        if kind is Kind.NOTE and not note.strip():
            raise ReviewError(_("A note cannot be empty."))
        if cause not in ("", *CAUSES):
            raise ReviewError(_("A cause is one of: {causes}.").format(causes=", ".join(CAUSES)))
        verbs = {
            Kind.NOTE: _("Note on {item}"),
            Kind.PARK: _("Discuss {item}"),
            Kind.EXCLUDE: _("Exclude {item}"),
            Kind.REOPEN: _("Reopen {item}"),
        }
        summary = verbs.get(kind, _("Decide {item}: {label}")).format(
            item=self._name(items), label=shortened(standing.question.scale.shown(label) if label else "", 24)
        )
        ruling = Ruling(
            standing.question.id,
            kind.value,
            label,
            note.strip(),
            item_bytes(self.dataset.items, items),
            cause,
            rule.strip(),
        )
        return self._take(
            "rule", summary, rulings=[ruling._replace(bulk=len(items) > 1, saw_suggestion=saw_suggestion)]
        )

    def vote(self, plans: Sequence[tuple[Standing, VotePlan]]) -> Change | None:
        rulings = [ruling for standing, plan in plans for ruling in plan.rulings(standing)]
        count = sum(len(plan.items) for _standing, plan in plans)
        if plans and plans[0][1].kind is Kind.SUGGESTED:
            summary = ngettext("Accept {n:,} suggestion", "Accept {n:,} suggestions", count)
        else:
            summary = ngettext("Vote on {n:,} item", "Vote on {n:,} items", count)
        return self._take("rule", summary.format(n=count), rulings=rulings) if rulings else None

    def park_sent(self, standing: Standing, items: Ints) -> Change | None:
        """Items that went out are under discussion, so that votes changed after it count as a second round."""
        waiting = items[among(standing.status(items), (Status.OPEN, Status.STALE))]
        return self.rule(standing, waiting, Kind.PARK) if len(waiting) else None

    def give_verdict(self, standing: Standing, item: int, label: str, note: str = "") -> Change:
        one = np.array([item])
        rulings = [
            r._replace(items=item_bytes(self.dataset.items, one)) for r in verdict_rulings(standing, item, label, note)
        ]
        shown = shortened(standing.question.scale.shown(label), 24)
        return self._take("rule", _("Audit {item}: {label}").format(item=self._name(one), label=shown), rulings=rulings)

    def take_incoming(self, found: Incoming, origin: str) -> Change | None:
        rulings = found.rulings
        for standing in found.standings if found.counts[Kind.BALLOT] else ():
            step = self.project.history.done[-1]
            ballots = [(step, r) for r in rulings if (r.question, r.kind) == (standing.question.id, Kind.BALLOT)]
            after = replace(standing, ledger=standing.ledger.rebuilt(self.dataset.items, ballots))
            rulings += overturned(after, (Kind.REVOTE,))
        return self._take("rule", _("Bring back {files}").format(files=origin), rulings=rulings) if rulings else None

    def configure[**P](
        self,
        standing: Standing,
        change: Callable[Concatenate[Standing, P], setup_changes.Changed],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Change:
        """Takes one of `setup_changes` as a step."""
        return self.set_up(*change(self.project.standing(standing.question, ALL_RATINGS), *args, **kwargs))

    def set_up(self, summary: str, setup: Setup) -> Change:
        before = [self.project.standing(question, ALL_RATINGS) for question in self.dataset.questions]
        after = [new for old in before if (new := replace(old, setup=setup)).counted is not old.counted]
        return self._take(
            "setup", summary, setup=setup, rulings=[r for standing in after for r in overturned(standing)]
        )

    def remap(self, version: Version) -> Change:
        """Reads the same cells under another mapping. Decisions stay with their items."""
        return self.project.commit(*opening.remapping(self.project, version, self.author))

    def take_update(self, update: Update, summary: str) -> Change:
        return self.project.commit(*updating(self.project, update, summary, self.author))

    def _name(self, items: Ints) -> str:
        if len(items) == 1:
            key = shortened(self.dataset.items.keys[int(items[0])], 24)
            # A text that serves as the key would run into the words around it.
            return f"“{key}”" if " " in key else key
        return items_text(len(items))

    def _take(
        self,
        action: str,
        summary: str,
        target: int | None = None,
        setup: Setup | None = None,
        rulings: Sequence[Ruling] = (),
    ) -> Change:
        return self.project.commit(new_step(self.project.next_id, action, summary, self.author, target, setup, rulings))

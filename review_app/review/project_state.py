"""What the steps in force amount to."""

from collections.abc import Sequence
from typing import NamedTuple

from review_app.model import progress
from review_app.model.dataset import Question
from review_app.model.i18n import _
from review_app.model.steps import Setup, Step
from review_app.model.version import Version
from review_app.model.view import ALL_RATINGS, View
from review_app.review.counted import Counter
from review_app.review.history import setup_after
from review_app.review.ledger import Entry, Ledger
from review_app.review.standing import Standing


class State(NamedTuple):
    version: Version
    counter: Counter
    setup: Setup
    ledgers: dict[str, Ledger]
    standings: dict[Question, Standing]

    @classmethod
    def of(cls, version: Version, counter: Counter, done: Sequence[Step]) -> State:
        ledgers = {question.id: Ledger(version.dataset.items, question.scale) for question in version.dataset.questions}
        enter(ledgers, done)
        return cls(version, counter, setup_after(done), ledgers, {})

    def changed(self, step: Step, undone: bool, setup: Setup) -> State:
        """With a step on the same version taken, or taken back. This state stays as it is."""
        last = _entries([step] if undone else [])
        ledgers = {name: ledger.without_last(len(last.get(name, ()))) for name, ledger in self.ledgers.items()}
        enter(ledgers, [] if undone else [step])
        return self._replace(setup=setup, ledgers=ledgers, standings={})

    def standing(self, question: Question, view: View) -> Standing:
        known = self.standings.get(question)
        if known is None or known.view != view:
            known = Standing(self.counter, question, self.setup, self.ledgers[question.id], view)
            self.standings[question] = known
        return known

    def warm_up(self) -> None:
        dataset = self.version.dataset
        for question in dataset.questions:
            progress.report(_("Computing agreement"))
            self.standing(question, ALL_RATINGS).warm_up()
        dataset.items.positions(dataset.items.ids[:1])


def _entries(steps: Sequence[Step]) -> dict[str, list[Entry]]:
    entries: dict[str, list[Entry]] = {}
    for step in steps:
        for ruling in step.rulings:
            entries.setdefault(ruling.question, []).append((step, ruling))
    return entries


def enter(ledgers: dict[str, Ledger], steps: Sequence[Step]) -> None:
    for question, entries in _entries(steps).items():
        if question in ledgers:
            ledgers[question].apply(entries)

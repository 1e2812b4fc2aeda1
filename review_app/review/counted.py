"""Which ratings count: a question's votes after merges, left-out raters and the view's filter."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from review_app.model.arrays import Flags
from review_app.model.dataset import Dataset, Question
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, listed
from review_app.model.spelling import folded, natural_key
from review_app.model.steps import QuestionSetup, with_merge
from review_app.model.view import ColumnIs, Condition, RatedBy
from review_app.review.figures.grouping import items_with
from review_app.stats.ballots import Ballots
from review_app.stats.markings import marking_of
from review_app.stats.spots import Merged
from review_app.stats.votes import Votes


@dataclass(frozen=True, eq=False)
class Counted:
    votes: Votes
    merges: dict[str, str]

    def current(self, label: str) -> str:
        """What a label is called now."""
        return self.merges.get(label, label)

    def current_answer(self, answer: str) -> str:
        """The same for a rating or a decision, which may hold several labels."""
        return self.votes.scale.renamed(answer, self.merges)

    @cached_property
    def codes(self) -> dict[str, int]:
        return {label: code for code, label in enumerate(self.votes.labels)}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {folded(label): self.current(label) for label in (*self.merges, *self.votes.categories)}

    def known(self, typed: str) -> str | None:
        """The label that some spelling means, if any."""
        is_exact = typed in (self.votes.categories if self.votes.marking else self.codes)
        return typed if is_exact else self._spellings.get(folded(typed))

    @cached_property
    def by_majority(self) -> Merged:
        return self.votes.spots.merged(self.votes.spots.votes.majority)

    @cached_property
    def by_plurality(self) -> Merged:
        return self.votes.spots.merged(self.votes.spots.votes.plurality)


class Counter:
    """Works out and remembers the votes of one dataset. It holds nothing that changes, so threads may share it."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._ballots = lru_cache(maxsize=None)(Ballots.of)
        self._counted = lru_cache(maxsize=2 * len(dataset.questions) + 8)(self._count)
        self._marking = lru_cache(maxsize=len(dataset.questions) + 4)(marking_of)
        self.matching = lru_cache(maxsize=16)(self._matching)

    def counted(
        self,
        question: Question,
        merges: Iterable[tuple[str, str]] = (),
        without: Iterable[str] = (),
        least_iou: float = QuestionSetup.least_iou,
    ) -> Counted:
        return self._counted(question, tuple(merges), frozenset(without), least_iou)

    def _count(
        self, question: Question, pairs: tuple[tuple[str, str], ...], without: frozenset[str], least_iou: float
    ) -> Counted:
        merges: dict[str, str] = {}
        for label, into in pairs:
            merges = with_merge(merges, label, into)
        raters = self.dataset.raters
        ballots = self._ballots(question).without([n for n, name in enumerate(raters) if name in without])
        labels = question.labels
        if merges:
            renamed, present = [question.scale.renamed(label, merges) for label in labels], set(labels)
            # A label that takes others in keeps its place in the order.
            kept = [new for old, new in zip(labels, renamed, strict=True) if new == old or new not in present]
            labels = tuple(dict.fromkeys(kept + renamed))
            labels = tuple(sorted(labels, key=natural_key)) if question.scale.numeric else labels
            codes = {label: code for code, label in enumerate(labels)}
            ballots = ballots.relabelled(np.array([codes[label] for label in renamed], dtype=np.int32), len(labels))
        categories = tuple(dict.fromkeys(merges.get(label, label) for label in question.categories))
        marking = self._marking(question.scale, labels, categories, least_iou)
        text = self.dataset.items.columns.get(question.subject)
        lengths = None if text is None else text.str.len_chars().fill_null(0).to_numpy()
        return Counted(Votes(ballots, labels, raters, question.scale, marking=marking, lengths=lengths), merges)

    def _matching(self, counted: Counted, condition: Condition) -> Flags:
        ballots = counted.votes.ballots
        if isinstance(condition, ColumnIs):
            return items_with(self.dataset.items, self.column_named(condition.column), condition.values)
        if isinstance(condition, RatedBy):
            rater = self.dataset.raters.index(self.rater_named(condition.rater))
            return ballots.items_with(np.broadcast_to(ballots.rater == rater, len(ballots.ballot)))
        return ballots.items_with(np.isin(ballots.value, counted.votes.having([counted.current(condition.label)])))

    def column_named(self, name: str) -> str:
        return _one_of(
            name, list(self.dataset.items.columns), _("No item column is called “{name}”. There are: {names}.")
        )

    def rater_named(self, name: str) -> str:
        return _one_of(name, list(self.dataset.raters), _("No rater is called “{name}”. There are: {names}."))


def _one_of(name: str, names: list[str], complaint: str) -> str:
    found = name if name in names else next((n for n in names if folded(n) == folded(name)), None)
    if found is None:
        raise ReviewError(complaint.format(name=name, names=listed(names, 20) or _("none")))
    return found

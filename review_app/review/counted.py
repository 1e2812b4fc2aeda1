"""Which ratings count: a question's votes after merges, left-out raters and the view's filter."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from review_app.model import progress
from review_app.model.arrays import Flags, Floats, Ints
from review_app.model.dataset import Dataset, Question
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, listed
from review_app.model.once import Once, shared_property
from review_app.model.spelling import folded, natural_key
from review_app.model.steps import QuestionSetup, with_merge
from review_app.model.view import ColumnIs, Condition, RatedBy
from review_app.review.answer_book import AnswerCodes, lookup
from review_app.review.figures.grouping import items_with
from review_app.stats.ballots import Ballots
from review_app.stats.markings import marking_of
from review_app.stats.votes import Votes
from review_app.stats.weights import Linear


class MarkVote(NamedTuple):
    answer: Ints
    """The code of each tally's outcome, or -1."""
    tied: Flags
    winner: Ints
    """For each spot."""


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

    @shared_property
    def codes(self) -> dict[str, int]:
        return {label: code for code, label in enumerate(self.votes.labels)}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {folded(label): self.current(label) for label in (*self.merges, *self.votes.categories)}

    def known(self, typed: str) -> str | None:
        """The label that some spelling means, if any."""
        is_exact = typed in (self.votes.categories if self.votes.marking else self.codes)
        return typed if is_exact else self._spellings.get(folded(typed))

    @shared_property
    def priority(self) -> Floats:
        """The P_i that orders the queue, for each tally. It gives partial credit where the scale does."""
        votes = self.votes
        return np.round(votes.tallies.agreement(Linear(votes.places) if votes.scale.ordered else votes.marking), 12)

    @shared_property
    def tied(self) -> Flags:
        """For each tally. With marks, a tie on any one of them."""
        votes = self.votes
        return votes.spots.anywhere(votes.spots.votes.tied) if votes.marking else votes.tallies.tied

    def answer_codes(self) -> AnswerCodes:
        """Those of marks are too many to find again at each step. Plain labels must forget an undone decision's."""
        return self._mark_codes if self.votes.marking else AnswerCodes(self.votes.scale, self.codes, self.merges)

    @shared_property
    def _mark_codes(self) -> AnswerCodes:
        return AnswerCodes(self.votes.scale, self.codes, self.merges)

    @shared_property
    def by_majority(self) -> MarkVote:
        return self._vote(self.votes.spots.votes.majority)

    @shared_property
    def by_plurality(self) -> MarkVote:
        return self._vote(self.votes.spots.votes.plurality)

    def _vote(self, winner: Ints) -> MarkVote:
        merged = self.votes.spots.merged(winner)
        return MarkVote(lookup(map(self._mark_codes.of, merged.answers))[merged.answer], merged.tied, winner)


class Counter:
    """Works out and remembers the votes of one dataset. It holds nothing that changes, so threads may share it."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._ballots = lru_cache(maxsize=None)(Ballots.of)
        self._counted = lru_cache(maxsize=2 * len(dataset.questions) + 8)(lambda *key: Once(partial(self._count, *key)))
        self._marking = lru_cache(maxsize=len(dataset.questions) + 4)(marking_of)
        self.matching = lru_cache(maxsize=16)(self._matching)

    def counted(
        self,
        question: Question,
        merges: Iterable[tuple[str, str]] = (),
        without: Iterable[str] = (),
        least_iou: float = QuestionSetup.least_iou,
    ) -> Counted:
        once: Once[Counted] = self._counted(question, tuple(merges), frozenset(without), least_iou)
        return once.result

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
            each = progress.counting(_("Computing agreement"), labels) if question.scale.notation else labels
            renamed, present = [question.scale.renamed(label, merges) for label in each], set(labels)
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

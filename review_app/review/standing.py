"""Where one question stands: its votes under a view, with the rulings on top."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np
import polars as pl

from review_app.model.arrays import Flags, Floats, Ints
from review_app.model.dataset import Dataset, Question
from review_app.model.once import shared_property
from review_app.model.steps import JUDGEMENTS, METHODS, UNSETTLED, VOTES, Kind, QuestionSetup, Setup, Status
from review_app.model.view import ALL_RATINGS, View
from review_app.review.answer_book import AnswerBook
from review_app.review.counted import Counted, Counter, MarkVote
from review_app.review.ledger import CODES, KINDS, Ledger
from review_app.review.own_weights import weights_among
from review_app.stats.tallies import Tallies
from review_app.stats.votes import Votes
from review_app.stats.weights import Table

EVERY_ITEM = slice(None)
Some = Ints | slice

_RULED = {
    Kind.PARK: Status.DISCUSSING,
    Kind.EXCLUDE: Status.EXCLUDED,
    Kind.STALE: Status.STALE,
    **dict.fromkeys(METHODS, Status.DECIDED),
}
_STATUS_OF_KIND = np.array([_RULED.get(kind, 0) for kind in KINDS], dtype=np.uint8)


def among(codes: Ints, wanted: tuple[int, ...]) -> Flags:
    return np.isin(np.arange(256), wanted)[codes]


@dataclass(frozen=True)
class Progress:
    conflicts: int
    """With the other items that are ruled on or waiting for a ruling."""
    unsettled: int

    @property
    def done(self) -> int:
        return self.conflicts - self.unsettled


@dataclass(frozen=True, eq=False)
class Standing:
    """What is cached here depends on the votes alone, so it holds while the ledger grows."""

    counter: Counter
    question: Question
    setup: Setup
    ledger: Ledger
    view: View = ALL_RATINGS
    guest: str | None = None
    """A model that is counted for once, to see how it compares."""

    def frozen(self) -> Standing:
        """For background work: later steps do not show in it."""
        return replace(self, ledger=self.ledger.frozen())

    @property
    def dataset(self) -> Dataset:
        return self.counter.dataset

    @property
    def settings(self) -> QuestionSetup:
        return self.setup.of(self.question.id)

    @property
    def definitions(self) -> dict[str, str]:
        """They follow a renamed label. One that takes another in keeps its own."""
        texts, merges = self.settings.definitions, self.settings.merges
        inherited = {merges[label]: text for label, text in texts.items() if label in merges}
        return inherited | {label: text for label, text in texts.items() if label not in merges}

    @cached_property
    def models(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.dataset.models + self.setup.models))

    @cached_property
    def uncounted_raters(self) -> frozenset[str]:
        return frozenset((*self.setup.left_out, *self.view.without, *self.models)) - {self.guest}

    @cached_property
    def counted(self) -> Counted:
        merges = (*self.settings.merges.items(), *self.view.merges)
        return self.counter.counted(self.question, merges, self.uncounted_raters, self.settings.least_iou)

    @cached_property
    def selected(self) -> Flags | None:
        flags = [self.counter.matching(self.counted, condition) for condition in self.view.conditions]
        return reduce(np.logical_and, flags) if flags else None

    @cached_property
    def items_in_view(self) -> Ints:
        return np.arange(self.question.item_count) if self.selected is None else np.flatnonzero(self.selected)

    @cached_property
    def votes(self) -> Votes:
        return self.weighted(self.counted.votes.only(self.selected))

    def weighted(self, votes: Votes) -> Votes:
        """With the lead's own weights, if there are any."""
        if not self.settings.weights or votes.marking:
            return votes
        cells, codes = np.eye(len(votes.labels)), {label: code for code, label in enumerate(votes.labels)}
        for first, row in weights_among(votes.labels, self.question, self.settings).items():
            for second, weight in row.items():
                cells[codes[first], codes[second]] = cells[codes[second], codes[first]] = weight
        return replace(votes, own_weights=Table(cells))

    @property
    def weights(self) -> dict[str, dict[str, float]]:
        """The lead's own, under the labels' present names."""
        return weights_among(self.counted.votes.labels, self.question, self.settings)

    @property
    def first_round(self) -> Votes:
        """All the people's ratings as they were imported."""
        return self.counter.counted(self.question, (), self.models, self.settings.least_iou).votes

    @property
    def is_changed(self) -> bool:
        return bool(self.view or self.settings.merges or self.setup.left_out)

    @property
    def tallies(self) -> Tallies:
        return self.counted.votes.tallies

    @property
    def tally_of_item(self) -> Ints:
        return self.counted.votes.ballots.tally_of_item

    @property
    def priority(self) -> Floats:
        return self.counted.priority

    @cached_property
    def is_conflict(self) -> Flags:
        """For each tally."""
        scale = self.question.scale
        if scale.notation:
            return np.asarray(self.priority < 1)
        tolerance = self.settings.tolerance if scale.ordered else 0
        return self.tallies.spread(self.counted.votes.places) > tolerance + 1e-9

    @property
    def tied(self) -> Flags:
        return self.counted.tied

    @cached_property
    def _undecided_status(self) -> Ints:
        total, split = self.tallies.total, np.diff(self.tallies.bounds) > 1
        choices = [Status.UNRATED, Status.SINGLE, Status.OPEN]
        return np.select([total == 0, total == 1, split], choices, Status.UNANIMOUS).astype(np.uint8)

    def merged(self, kind: Kind) -> MarkVote:
        """A vote on marks, which goes one mark at a time."""
        return self.counted.by_plurality if kind is Kind.PLURALITY else self.counted.by_majority

    def outcome(self, kind: Kind) -> Ints:
        """The label that a kind of vote gives each tally, as a position in `labels`; or -1."""
        if self.question.scale.notation:
            return self.book.knowing(self.merged(kind).answer)
        if kind is Kind.MEDIAN:
            return self.tallies.median
        return self.tallies.plurality if kind is Kind.PLURALITY else self.tallies.majority

    @shared_property
    def book(self) -> AnswerBook:
        return AnswerBook(self.counted.answer_codes(), self.ledger)

    @property
    def labels(self) -> list[str]:
        """The raters' answers, and after them any others that items have been given."""
        self.book.ruled()
        return self.book.answers

    @property
    def categories(self) -> list[str]:
        """What there is to choose from: the raters' labels, and after them any that the lead has added."""
        return list(dict.fromkeys([*self.counted.votes.categories, *map(self.counted.current, self.ledger.labels)]))

    def ruled_label(self, items: Some = EVERY_ITEM) -> Ints:
        """The label of each item's ruling, stale or not, as a position in `labels`; or -1."""
        # In this order, because a step in another thread adds its names before its items use them.
        names = self.ledger.name[items].copy()
        return self.book.ruled()[names]

    def status(self, items: Some = EVERY_ITEM) -> Ints:
        tally, kind = self.tally_of_item[items], self.ledger.kind[items]
        status = np.where(kind > 0, _STATUS_OF_KIND[kind], self._undecided_status[tally])
        for vote in VOTES:
            if len(voted := np.flatnonzero(kind == CODES[vote])):
                label = self.ruled_label(voted if isinstance(items, slice) else items[voted])
                status[voted[self.outcome(vote)[tally[voted]] != label]] = Status.STALE
        return status

    def final_label(self, status: Ints, items: Some = EVERY_ITEM) -> Ints:
        agreed = np.where(
            among(status, (Status.UNANIMOUS, Status.SINGLE)), self.tallies.majority[self.tally_of_item[items]], -1
        )
        return np.where(status == Status.DECIDED, self.ruled_label(items), agreed)

    def status_of(self, item: int) -> Status:
        return Status(self.status(np.array([item]))[0])

    def final_label_of(self, item: int) -> str | None:
        one = np.array([item])
        code = self.final_label(self.status(one), one)[0]
        return self.labels[code] if code >= 0 else None

    def judged_label(self) -> Ints:
        """The lead's own decisions."""
        return np.where(among(self.ledger.kind, tuple(CODES[kind] for kind in JUDGEMENTS)), self.ruled_label(), -1)

    @cached_property
    def gold(self) -> tuple[Ints, list[str]] | None:
        """Each item's true label or -1, and the labels, which may include some that no rater used."""
        if (cells := self.question.gold) is None:
            return None
        meant = {cell: self.counted.current_answer(cell) for cell in cells.drop_nulls().unique().sort()}
        labels = list(dict.fromkeys([*self.votes.labels, *meant.values()]))
        codes = {label: code for code, label in enumerate(labels)}
        lookup = {cell: codes[label] for cell, label in meant.items()}
        return cells.replace_strict(lookup, default=-1, return_dtype=pl.Int32).to_numpy(), labels

    def is_gold(self, items: Ints, given: Ints) -> Flags:
        """Whether each item was given its true label. `given` are positions in `labels`, or -1."""
        assert self.gold is not None
        gold, labels = self.gold[0][items], {label: code for code, label in enumerate(self.gold[1])}
        both = np.flatnonzero((gold >= 0) & (given >= 0))
        codes = np.array([labels.setdefault(label, len(labels)) for label in self.labels])
        right = np.zeros(len(items), dtype=bool)
        right[both] = self.votes.same(list(labels), codes[given[both]], gold[both])
        return right

    def is_queued(self) -> Flags:
        """Conflicts, and whatever else has been ruled on, within the filter."""
        queued = self._conflict_items | (self.ledger.kind > 0)
        return queued if self.selected is None else queued & self.selected

    @cached_property
    def _conflict_items(self) -> Flags:
        # Boxes that match are no conflict, but still have to be averaged.
        waiting = self._undecided_status == Status.OPEN if self.question.scale.notation else self.is_conflict
        return np.asarray(waiting[self.tally_of_item])

    def progress(self) -> Progress:
        status = self.status(np.flatnonzero(self.is_queued()))
        return Progress(len(status), int(among(status, UNSETTLED).sum()))

    def warm_up(self) -> None:
        """Works out what showing or deciding one item takes, which the window's thread should not wait for."""
        self.progress()
        _needed = self.priority, self.tied, self.labels, self.categories, self.first_round.category_uses

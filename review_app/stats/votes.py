"""The ratings that a figure is computed on: ballots, their labels and raters, and the items that count."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from review_app.model.arrays import Flags, Floats, Ints
from review_app.model.once import shared_property
from review_app.model.scales import Scale, numeric_values
from review_app.stats.ballots import Ballots
from review_app.stats.markings import Marking
from review_app.stats.spots import Spots
from review_app.stats.tallies import Tallies
from review_app.stats.weights import Weights

# Parsing 100,000 values takes longer than any coefficient.
_numeric_values = lru_cache(maxsize=8)(numeric_values)


@dataclass(frozen=True, eq=False)
class Votes:
    ballots: Ballots
    labels: tuple[str, ...]
    raters: tuple[str, ...]
    scale: Scale
    selected: Flags | None = None
    """The items that count; None for all."""
    own_weights: Weights | None = None
    marking: Marking | None = None
    """Where `labels` are whole sets, or all of a rater's spans or boxes."""
    lengths: Floats | None = None
    """Of each item's text, for spans."""

    def only(self, items: Flags | None) -> Votes:
        if items is None:
            return self
        return replace(self, selected=items if self.selected is None else items & self.selected)

    @property
    def compact(self) -> Votes:
        """The selected items alone and renumbered, so that a small part of a large set costs little."""
        return self if self.selected is None else self._compact

    @cached_property
    def _compact(self) -> Votes:
        lengths = None if self.lengths is None else self.lengths[self.selected]
        return replace(self, ballots=self.ballots.of_items(self.selected), selected=None, lengths=lengths)

    @shared_property
    def spots(self) -> Spots:
        assert self.marking is not None
        return Spots.of(self.marking, self.tallies)

    @property
    def categories(self) -> tuple[str, ...]:
        """What raters choose from."""
        return self.marking.table.categories if self.marking else self.labels

    @cached_property
    def category_uses(self) -> Floats:
        if self.marking is None:
            return self.label_ratings
        table = self.marking.table
        return np.bincount(table.label[table.mark], self.label_ratings[table.answer], len(table.categories))

    def having(self, categories: Collection[str]) -> Ints:
        """The codes of the answers that are, or hold, any of the categories."""
        if self.marking:
            return self.marking.containing(categories)
        return np.array([code for code, label in enumerate(self.labels) if label in categories], dtype=np.int64)

    def same(self, answers: Sequence[str], first: Ints, second: Ints) -> Flags:
        """Whether pairs of answers agree fully. Boxes do without being identical."""
        return self.marking.same(answers, first, second) if self.marking else np.asarray(first == second)

    @property
    def tallies(self) -> Tallies:
        return self.ballots.tallies

    @property
    def values(self) -> Floats:
        return _numeric_values(self.labels)

    @property
    def places(self) -> Floats:
        return self.values if self.scale.numeric else self.scale.places(self.labels)

    @cached_property
    def ballot_items(self) -> Floats:
        """How many selected items have each ballot."""
        return np.bincount(self.ballots.of_item, self.selected, self.ballots.size).astype(float)

    @cached_property
    def tally_items(self) -> Floats:
        return np.bincount(self.ballots.tally, self.ballot_items, self.tallies.size)

    @cached_property
    def pairable_ballots(self) -> Floats:
        return np.where(self.tallies.total[self.ballots.tally] >= 2, self.ballot_items, 0.0)

    @cached_property
    def pairable_tallies(self) -> Floats:
        return np.where(self.tallies.total >= 2, self.tally_items, 0.0)

    @property
    def pairable_items(self) -> int:
        return int(self.pairable_tallies.sum())

    @cached_property
    def label_ratings(self) -> Floats:
        return self.tallies.sum_by_label(self.tallies.count * self.tally_items[self.tallies.tally])

    def rater_ratings(self, ballot_items: Floats) -> Floats:
        """Each rater's number of ratings; zeros where the source does not say who rated."""
        if self.ballots.rater is None:
            return np.zeros(len(self.raters))
        return np.bincount(self.ballots.rater, ballot_items[self.ballots.ballot], len(self.raters))

    @cached_property
    def compared_raters(self) -> Ints:
        """The raters who share an item with somebody."""
        return np.flatnonzero(self.rater_ratings(self.pairable_ballots))

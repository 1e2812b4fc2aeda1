"""Vote counts, kept sparse and once for each distinct pattern."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from review_app.model.arrays import Flags, Floats, Ints, group_bounds, group_sum, pairs_within, ratio, stable_order
from review_app.stats.weights import Weights


class _Podium(NamedTuple):
    """The three largest counts of each tally, and the cells of the first two."""

    counts: tuple[Ints, Ints, Ints]
    first: Ints
    second: Ints


@dataclass(frozen=True, eq=False)
class Tallies:
    """A cell says that `tally` has `count` votes for `label`. Cells are sorted by tally, then label."""

    size: int
    label_count: int
    tally: Ints
    label: Ints
    count: Ints

    @cached_property
    def bounds(self) -> Ints:
        return group_bounds(self.tally, self.size)

    @cached_property
    def total(self) -> Ints:
        return self.sum(self.count).astype(np.int64)

    @cached_property
    def share(self) -> Floats:
        return np.asarray(self.count / self.total[self.tally])

    @cached_property
    def pairs(self) -> Ints:
        return np.asarray(self.total * (self.total - 1))

    @cached_property
    def agreeing_pairs(self) -> Ints:
        return self.sum(self.count * (self.count - 1)).astype(np.int64)

    def sum(self, cell_values: Floats) -> Floats:
        return group_sum(self.tally, cell_values, self.size)

    def sum_by_label(self, cell_values: Floats) -> Floats:
        return group_sum(self.label, cell_values, self.label_count)

    def cells(self, tally: int) -> list[tuple[int, int]]:
        """Labels and their votes, most votes first."""
        span = slice(self.bounds[tally], self.bounds[tally + 1])
        votes = zip(self.label[span].tolist(), self.count[span].tolist(), strict=True)
        return sorted(votes, key=lambda vote: -vote[1])

    def agreement(self, weights: Weights | None = None) -> Floats:
        """P_i, or NaN with fewer than two ratings."""
        credit: Floats = self.agreeing_pairs.astype(float)
        if weights is not None and not weights.all_or_nothing:
            for left, right in pairs_within(self.tally):
                partial = weights.between(self.label[left], self.label[right])
                both_ways = 2 * self.count[left] * self.count[right]
                credit = credit + group_sum(self.tally[left], both_ways * partial, self.size)
        return ratio(credit, self.pairs)

    def at_most(self, threshold: Fraction) -> Flags:
        """Whether P_i ≤ threshold, in whole numbers: 0.33 misses a 2-1 split, and 1/3 does not."""
        agreeing, pairs = self.agreeing_pairs.astype(object), self.pairs.astype(object)
        within = np.asarray(agreeing * threshold.denominator <= pairs * threshold.numerator, dtype=bool)
        return np.asarray(within & (self.total >= 2))

    def containing(self, labels: Ints) -> Flags:
        return self.sum(np.isin(self.label, labels)) > 0

    @cached_property
    def tied(self) -> Flags:
        most, next_most, _ = self._podium.counts
        return np.asarray((most == next_most) & (most > 0))

    @cached_property
    def plurality(self) -> Ints:
        """The label with more votes than any other, or -1."""
        return np.asarray(np.where(self.tied, -1, np.append(self.label, [-1])[self._podium.first]))

    @cached_property
    def majority(self) -> Ints:
        """The label with more than half of the votes, or -1."""
        return np.where(2 * self._podium.counts[0] > self.total, self.plurality, -1)

    @cached_property
    def median(self) -> Ints:
        """The middle vote in the labels' order, or -1 where the two middle votes differ."""
        running, labels = np.cumsum(self.count), np.append(self.label, [-1])
        before = np.append([0], running)[self.bounds[:-1]]
        lower, upper = (np.searchsorted(running, before + (self.total + k) // 2) for k in (1, 2))
        return np.asarray(np.where((lower == upper) & (self.total > 0), labels[lower], -1))

    def spread(self, places: Floats) -> Floats:
        """How far apart the lowest and the highest vote lie."""
        ends = np.append(places[self.label], [0])
        return np.asarray(np.where(self.total > 0, ends[self.bounds[1:] - 1] - ends[self.bounds[:-1]], 0))

    @cached_property
    def others_choice(self) -> Ints:
        """For each cell, the commonest label once one of the cell's own votes is removed; -1 if none is."""
        most, second, third = (counts[self.tally] for counts in self._podium.counts)
        labels = np.append(self.label, [-1])
        first_cell, second_cell = self._podium.first[self.tally], self._podium.second[self.tally]
        own_is_first = np.arange(len(self.tally)) == first_cell
        other_leader = labels[np.where(own_is_first, second_cell, first_cell)]
        shared_lead = np.where((self.count == most) & (third < most), other_leader, -1)
        sole_lead = np.where(own_is_first & (most - 1 == second), -1, labels[first_cell])
        return np.where(second == most, shared_lead, sole_lead)

    @cached_property
    def _podium(self) -> _Podium:
        ceiling = int(self.count.max(initial=0))
        order = np.append(stable_order(self.tally.astype(np.int64) * (ceiling + 1) + ceiling - self.count), [-1])
        starts, ends = self.bounds[:-1], self.bounds[1:]
        first, second, third = (order[np.where(starts + rank < ends, starts + rank, -1)] for rank in range(3))
        counts = np.append(self.count, [0])
        return _Podium((counts[first], counts[second], counts[third]), first, second)

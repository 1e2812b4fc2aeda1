"""A question's ratings, collapsed twice so that everything after is cheap.

Items that the same raters labelled the same way share a *ballot*; ballots with the same counts share a
*tally*. A million items by five raters have about a thousand ballots. A filter only changes how often each
occurs, and a merge or a dropped rater only rewrites the ballots.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from review_app.model.arrays import Flags, Ints, factorize, first_members, group_bounds, group_hashes, members, paired
from review_app.model.dataset import Question
from review_app.stats.tallies import Tallies


def _distinct_groups(bounds: Ints, tokens: Ints | Callable[[slice], Ints]) -> tuple[Ints, Ints]:
    """Which groups hold the same tokens: a code for each group, and one group for each code."""
    patterns, group_codes = factorize(group_hashes(bounds, tokens))
    return group_codes, first_members(group_codes, len(patterns))


@dataclass(frozen=True, eq=False)
class Ballots:
    """Parallel arrays of ratings, sorted by ballot."""

    of_item: Ints
    size: int
    label_count: int
    ballot: Ints
    rater: Ints | None
    value: Ints

    @classmethod
    def of(cls, question: Question) -> Ballots:
        ratings, label_count = question.ratings, len(question.labels)

        def tokens(block: slice) -> Ints:
            value = ratings.value[block]
            return value if ratings.rater is None else paired(ratings.rater[block], value, label_count)

        of_item, examples = _distinct_groups(question.bounds, tokens)
        ballot, index = members(question.bounds, examples)
        rater = None if ratings.rater is None else ratings.rater[index]
        return cls(of_item, len(examples), label_count, ballot, rater, ratings.value[index])

    def of_items(self, items: Flags | None) -> Ballots:
        kept, of_item = factorize(self.of_item if items is None else self.of_item[items])
        ballot, index = members(self.bounds, kept)
        rater = None if self.rater is None else self.rater[index]
        return Ballots(of_item, len(kept), self.label_count, ballot, rater, self.value[index])

    def relabelled(self, new_labels: Ints, label_count: int) -> Ballots:
        return replace(self, value=new_labels[self.value], label_count=label_count)

    def without(self, raters: list[int]) -> Ballots:
        if self.rater is None or not raters:
            return self
        kept = ~np.isin(self.rater, raters)
        return replace(self, ballot=self.ballot[kept], rater=self.rater[kept], value=self.value[kept])

    @cached_property
    def bounds(self) -> Ints:
        return group_bounds(self.ballot, self.size)

    @cached_property
    def _collapsed(self) -> tuple[Ints, Tallies]:
        tally_of_ballot, examples = _distinct_groups(self.bounds, self.value)
        tally, index = members(self.bounds, examples)
        keys, cell = factorize(paired(tally, self.value[index], self.label_count))
        cell_tally, cell_label = np.divmod(keys, max(self.label_count, 1))
        counts = np.bincount(cell, minlength=len(keys))
        return tally_of_ballot, Tallies(len(examples), self.label_count, cell_tally, cell_label, counts)

    @property
    def tally(self) -> Ints:
        """Each ballot's tally."""
        return self._collapsed[0]

    @property
    def tallies(self) -> Tallies:
        return self._collapsed[1]

    @cached_property
    def tally_of_item(self) -> Ints:
        return self.tally[self.of_item]

    @cached_property
    def cell(self) -> Ints:
        """The tally cell that each rating is counted in."""
        # Every cell occurs in some ballot, so the keys' ranks are the cells' positions.
        return factorize(paired(self.tally[self.ballot], self.value, self.label_count))[1]

    @cached_property
    def choices(self) -> tuple[Ints, Ints, Ints]:
        """The distinct pairs of rater and cell, and the pair of each rating."""
        assert self.rater is not None
        cells = max(len(self.tallies.label), 1)
        keys, codes = factorize(paired(self.rater, self.cell, cells))
        return *np.divmod(keys, cells), codes

    def given_by(self, rater: int, per_rating: Ints) -> Ints:
        """For each item, the value that goes with a rater's rating of it, or -1."""
        own, of_ballot = self.rater == rater, np.full(self.size, -1)
        of_ballot[self.ballot[own]] = per_rating[own]
        return np.asarray(of_ballot[self.of_item])

    def items_with(self, ratings: Flags) -> Flags:
        """The items that have any of the flagged ratings."""
        flagged = np.zeros(self.size, dtype=bool)
        flagged[self.ballot[ratings]] = True
        return flagged[self.of_item]

"""Ratings collapsed to what a rater's figures depend on: the label, and the votes around it."""

from dataclasses import dataclass

import numpy as np

from review_app.model.arrays import Flags, Floats, Ints
from review_app.stats.tallies import Tallies
from review_app.stats.votes import Votes


@dataclass(frozen=True, eq=False)
class Choices:
    """How often each rater cast a vote in each tally cell."""

    rater: Ints
    cell: Ints
    times: Floats

    @classmethod
    def of(cls, votes: Votes) -> Choices:
        rater, cell, codes = votes.ballots.choices
        times = np.bincount(codes, votes.ballot_items[votes.ballots.ballot], len(rater))
        return cls(rater, cell, times).where(times > 0)

    @classmethod
    def compared(cls, votes: Votes) -> Choices:
        """On the items that somebody else rated too."""
        choices = cls.of(votes)
        return choices.where(votes.tallies.total[votes.tallies.tally[choices.cell]] >= 2)

    def where(self, kept: Flags) -> Choices:
        return self if kept.all() else Choices(self.rater[kept], self.cell[kept], self.times[kept])

    def others_mean(self, tallies: Tallies, cell_values: Floats) -> Floats:
        """For each compared choice, the mean value of the item's other ratings."""
        tally = tallies.tally[self.cell]
        others = tallies.sum(cell_values * tallies.count)[tally] - cell_values[self.cell]
        return np.asarray(others / (tallies.total[tally] - 1))

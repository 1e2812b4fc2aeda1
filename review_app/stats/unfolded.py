"""Votes on sets, spans or boxes as plain votes, in which every spot of every item is an item of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from review_app.model.arrays import Flags, Ints, members, paired
from review_app.model.scales import SCALES
from review_app.stats.ballots import Ballots
from review_app.stats.markings import Marking
from review_app.stats.spot_names import NOT_MARKED, other_boundary
from review_app.stats.votes import Votes


@dataclass(frozen=True, eq=False)
class Unfolded:
    """On a plain scale it is the votes themselves, and the arrays are None."""

    votes: Votes
    whole: Votes
    item: Ints | None = None
    rating: Ints | None = None
    """The rating in the whole ballots that each plain one is part of."""
    mark: Ints | None = None
    """For each plain rating, or -1."""

    def items_with(self, plain_items: Flags) -> Flags:
        return _owners(self.item, plain_items, len(self.whole.ballots.of_item))

    def ratings_with(self, plain_ratings: Flags) -> Flags:
        return _owners(self.rating, plain_ratings, len(self.whole.ballots.value))


def _owners(owner: Ints | None, flagged: Flags, size: int) -> Flags:
    return flagged if owner is None else np.bincount(owner[flagged], minlength=size) > 0


def unfolded(votes: Votes) -> Unfolded:
    return _unfolded(votes) if votes.marking else Unfolded(votes, votes)


@lru_cache(maxsize=2)
def _unfolded(votes: Votes) -> Unfolded:
    ballots, spots, tallies = votes.ballots, votes.spots, votes.tallies
    sizes = np.diff(spots.bounds)
    # A table of each tally cell's entry at each of its tally's spots.
    row = np.append([0], np.cumsum(sizes[tallies.tally]))
    entry = np.full(row[-1], -1, dtype=np.int32)
    entry[row[spots.cell] + spots.spot - spots.bounds[spots.tally[spots.spot]]] = np.arange(len(spots.cell))
    whole, spot = members(spots.bounds, ballots.tally)
    ballot, rating = members(ballots.bounds, whole)
    entries = entry[row[ballots.cell[rating]] + (spot - spots.bounds[spots.tally[spot]])[ballot]]
    item, of_item = members(np.append([0], np.cumsum(sizes[ballots.tally])), ballots.of_item)
    rater = None if ballots.rater is None else ballots.rater[rating]
    plain = Ballots(
        of_item, len(whole), len(spots.names), ballot, rater, np.append(spots.vote, [spots.nothing])[entries]
    )
    selected = None if votes.selected is None else votes.selected[item]
    found = Votes(plain, spots.names, votes.raters, SCALES["nominal"], selected)
    return Unfolded(found, votes, item, rating, np.append(spots.mark, [-1])[entries])


class SideBySide(NamedTuple):
    """Every mark of pairs of answers, beside its match. A mark that the other side lacks has -1 there."""

    marking: Marking
    pair: Ints
    first: Ints
    second: Ints


def side_by_side(marking: Marking, answers: Sequence[str], said: Ints, right: Ints) -> SideBySide:
    part, said, right = marking.among(answers, said, right)
    table, found, count = part.table, part.matched(said, right), len(part.table)

    def unmatched(side: Ints, marks: Ints) -> tuple[Ints, Ints]:
        pair, index = members(table.bounds, side)
        alone = ~np.isin(paired(pair, table.mark[index], count), paired(found.pair, marks, count))
        return pair[alone], table.mark[index][alone]

    (extra_pair, extra), (missed_pair, missed) = unmatched(said, found.first), unmatched(right, found.second)
    return SideBySide(
        part,
        np.concatenate([found.pair, extra_pair, missed_pair]),
        np.concatenate([found.first, extra, np.full(len(missed), -1)]),
        np.concatenate([found.second, np.full(len(extra), -1), missed]),
    )


def plain_votes(found: SideBySide) -> tuple[Ints, Ints, Sequence[str]]:
    """The two sides, and the names of their codes."""
    categories = found.marking.table.categories
    label = np.append(found.marking.table.label, [len(categories)])
    own, other = label[found.first], label[found.second]
    shifted = (own == other) & (found.first != found.second) & found.marking.exact
    return own + shifted * (len(categories) + 1), other, (*categories, NOT_MARKED, *map(other_boundary, categories))


def one_by_one(votes: Votes, answers: Sequence[str], said: Ints, right: Ints) -> tuple[Ints, Ints, Ints, Sequence[str]]:
    """Answers against a reference, as plain votes: the pair that each is from, its two sides, and the votes' names."""
    if votes.marking is None:
        return np.arange(len(said)), said, right, answers
    found = side_by_side(votes.marking, answers, said, right)
    return found.pair, *plain_votes(found)

"""What the consensus models learn from: distinct ballots with weights, and the labels weighed for each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from review_app.model.arrays import Floats, Ints, factorize, group_bounds, members, paired
from review_app.stats.tallies import Tallies
from review_app.stats.votes import Votes

_MOST_LABELS_IN_FULL = 32
_MOST_TERMS_IN_FULL = 20_000_000
_MOST_CONFUSION_CELLS = 1_000_000
_SHORTLIST = 6


@dataclass(frozen=True, eq=False)
class Cases:
    """First every ballot, weighted by its unknown items; then each distinct pair of ballot and true label."""

    ballot: Ints
    weight: Floats
    truth: Ints
    """Of the known cases only, which come last."""
    bounds: Ints
    case: Ints
    """This, `rater` and `value` have one entry per rating. Unnamed raters count as one rater."""
    rater: Ints
    value: Ints
    rater_count: int
    label_count: int

    @classmethod
    def of(cls, votes: Votes, known: Ints) -> Cases:
        ballots, label_count = votes.ballots, len(votes.labels)
        items = np.flatnonzero(known >= 0)
        items = items[np.diff(ballots.bounds)[ballots.of_item[items]] > 0]
        # All labels that no rater could choose share one code.
        truths = np.minimum(known[items], label_count)
        keys, pair = factorize(paired(ballots.of_item[items], truths, label_count + 1))
        known_ballot, truth = np.divmod(keys, label_count + 1)
        unknown = np.bincount(ballots.of_item, known < 0, ballots.size)
        weight = np.append(unknown * (np.diff(ballots.bounds) > 0), np.bincount(pair, minlength=len(keys)))
        owner, index = members(ballots.bounds, known_ballot)

        def extended(ratings: Ints) -> Ints:
            return np.concatenate([ratings, ratings[index]], dtype=np.int64)

        case = np.concatenate([ballots.ballot, owner + ballots.size], dtype=np.int64)
        rater = np.zeros(len(case), dtype=np.int64) if ballots.rater is None else extended(ballots.rater)
        ballot, bounds = np.append(np.arange(ballots.size), known_ballot), group_bounds(case, len(weight))
        rater_count = int(rater.max(initial=0)) + 1
        return cls(ballot, weight, truth, bounds, case, rater, extended(ballots.value), rater_count, label_count)

    def __len__(self) -> int:
        return len(self.weight)

    @property
    def known(self) -> slice:
        return slice(len(self) - len(self.truth), None)

    @cached_property
    def ratings(self) -> Ints:
        return np.diff(self.bounds)

    @cached_property
    def label_shares(self) -> Floats:
        counts = np.bincount(self.value, self.weight[self.case], self.label_count) + 1
        return np.asarray(counts / counts.sum())

    @property
    def weighs_every_label(self) -> bool:
        return (
            self.label_count <= _MOST_LABELS_IN_FULL
            and len(self.case) * self.label_count <= _MOST_TERMS_IN_FULL
            and self.rater_count * self.label_count**2 <= _MOST_CONFUSION_CELLS
        )


@dataclass(frozen=True, eq=False)
class Candidates:
    """Slots by cases. One more slot, after these, stands for all other labels together."""

    label: Ints
    """-1 in an empty slot."""
    of_rating: Ints
    of_truth: Ints
    centrality: Floats | None = None
    """On an ordered scale, a log weight that favours the middle votes."""

    @classmethod
    def every_label(cls, cases: Cases) -> Candidates:
        label = np.broadcast_to(np.arange(cases.label_count)[:, None], (cases.label_count, len(cases)))
        return cls(label, cases.value, cases.truth)

    @classmethod
    def most_voted(cls, votes: Votes, cases: Cases) -> Candidates:
        tallies = votes.tallies
        centrality = _centrality(tallies) if votes.scale.ordered else np.zeros(len(tallies.tally))
        rank = np.arange(len(tallies.tally)) - tallies.bounds[tallies.tally]
        if rank.max() >= _SHORTLIST:
            rank[np.lexsort((-centrality - tallies.count, tallies.tally))] = rank.copy()
        slots = min(int(rank.max()) + 1, _SHORTLIST)
        tally = votes.ballots.tally[cases.ballot]

        def by_slot(of_cell: Floats, empty: int) -> Floats:
            table = np.full((slots + 1, tallies.size), empty, dtype=of_cell.dtype)
            table[np.minimum(rank, slots), tallies.tally] = of_cell
            return table[:slots].take(tally, axis=1)

        label = by_slot(tallies.label.astype(np.int32), -1)
        of_truth = slots_of(label, np.arange(len(cases))[cases.known], cases.truth)
        of_rating = slots_of(label, cases.case, cases.value)
        return cls(label, of_rating, of_truth, by_slot(centrality, 0) if votes.scale.ordered else None)


def slots_of(candidates: Ints, cases: Ints, labels: Ints) -> Ints:
    """The slot that holds each label in its case; the one after the last where none does."""
    found = np.full(len(cases), len(candidates))
    for slot, held in enumerate(candidates):
        found[held[cases] == labels] = slot
    return found


def _centrality(tallies: Tallies) -> Floats:
    """How likely each vote is to be the median of all who might have voted: the sign test's normal curve."""
    running = np.append([0], np.cumsum(tallies.count))
    total = tallies.total[tallies.tally]
    place = (running[1:] - tallies.count / 2 - running[tallies.bounds[tallies.tally]]) / total
    curve = -2 * total * (place - 0.5) ** 2
    return np.asarray(curve - np.log(tallies.sum(np.exp(curve) * tallies.share)[tallies.tally]))


def normalized(scores: Floats) -> Floats:
    """Probabilities from log scores, slots by cases."""
    odds = scores - scores.max(axis=0)
    np.exp(odds, out=odds)
    odds /= odds.sum(axis=0)
    return np.asarray(odds)

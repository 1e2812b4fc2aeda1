"""Which labels are given to the same items."""

from dataclasses import dataclass

import numpy as np

from review_app.model.arrays import Floats, Ints, factorize, paired, pairs_within, ratio
from review_app.stats.intervals import wilson
from review_app.stats.kappa import label_shares
from review_app.stats.quantiles import normal_quantile
from review_app.stats.votes import Votes

_MOST_PAIRS = 20_000_000


@dataclass(frozen=True)
class LabelPair:
    first: str
    second: str
    items: int
    """With a vote for each."""
    share: float
    """Of all disagreement."""


@dataclass(frozen=True, eq=False)
class LabelPairs:
    """Parallel arrays, the most confused pair first."""

    votes: Votes
    first: Ints
    second: Ints
    items: Floats
    disagreement: Floats
    """Σ over items of the share of rater pairs who split this way."""

    @classmethod
    def of(cls, votes: Votes) -> LabelPairs:
        votes = votes.compact
        # Measurements that are all different have no labels to confuse, and too many pairs to list.
        too_many = (np.diff(votes.tallies.bounds) ** 2).sum() > 2 * _MOST_PAIRS
        return cls._among(votes, np.arange(0 if too_many else len(votes.labels)))

    @classmethod
    def _among(cls, votes: Votes, labels: Ints) -> LabelPairs:
        tallies, q = votes.tallies, max(len(votes.labels), 1)
        cells = np.flatnonzero((votes.pairable_tallies[tallies.tally] > 0) & np.isin(tallies.label, labels))
        found = list(pairs_within(tallies.tally[cells]))
        left, right = (np.concatenate([cells[:0], *(cells[pair[side]] for pair in found)]) for side in (0, 1))
        keys, codes = factorize(paired(tallies.label[left], tallies.label[right], q))
        times = votes.pairable_tallies[tallies.tally[left]]
        split = 2 * tallies.count[left] * tallies.count[right] / tallies.pairs[tallies.tally[left]]
        items, disagreement = (np.bincount(codes, weight, len(keys)) for weight in (times, times * split))
        order = np.argsort(-np.round(disagreement, 9), kind="stable")
        return cls(votes, keys[order] // q, keys[order] % q, items[order], disagreement[order])

    def listed(self, most: int) -> list[LabelPair]:
        labels, total = self.votes.labels, self.disagreement.sum()
        return [
            LabelPair(
                labels[self.first[n]], labels[self.second[n]], int(self.items[n]), float(self.disagreement[n] / total)
            )
            for n in range(min(most, len(self.first)))
        ]

    def matrix(self, labels: Ints) -> Floats:
        """Given that one rater chose the row's label, how often another chose the column's."""
        votes, tallies, pairs = self.votes, self.votes.tallies, self._among(self.votes, labels)
        chosen = label_shares(tallies, votes.pairable_tallies) * votes.pairable_items
        agreeing = np.nan_to_num(ratio(tallies.count * (tallies.count - 1), tallies.pairs[tallies.tally]))
        cells = np.diag(tallies.sum_by_label(agreeing * votes.pairable_tallies[tallies.tally])[labels])
        place = np.zeros(len(votes.labels), dtype=np.int64)
        place[labels] = np.arange(len(labels))
        first, second = place[pairs.first], place[pairs.second]
        cells[first, second] = cells[second, first] = pairs.disagreement / 2
        return ratio(cells, chosen[labels, None])

    def standing_out(self, risk: float) -> LabelPair | None:
        """The top pair, if it causes clearly more disagreement than its labels' frequency accounts for."""
        votes = self.votes
        shares = label_shares(votes.tallies, votes.pairable_tallies)
        used = int((shares > 0).sum())
        if used < 3 or not len(self.first):
            return None
        pair, a, b = self.listed(1)[0], shares[self.first[0]], shares[self.second[0]]
        # Slips may land on any label alike, on the common ones, or on a neighbour in the order.
        expected = [(a + b) / (used - 1), 2 * a * b / (1 - shares @ shares)]
        if votes.scale.ordered and (neighbours := shares[1:] @ shares[:-1]):
            expected.append(a * b / neighbours)
        conflicts = votes.pairable_tallies @ (np.diff(votes.tallies.bounds) > 1)
        interval = wilson(pair.share, float(conflicts), normal_quantile(risk / len(self.first)))
        usual = max(expected)
        return pair if interval and pair.share >= 0.2 and interval[0] > min(1.15 * usual, (1 + usual) / 2) else None

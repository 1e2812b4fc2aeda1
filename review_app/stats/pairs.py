"""Cohen's kappa for each pair of raters who share items, and Light's (1971) mean of those."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from review_app.model.arrays import Floats, Ints, factorize, group_sum, members, paired, pairs_within, ratio
from review_app.model.i18n import _
from review_app.stats.coefficient import Coefficient
from review_app.stats.intervals import TINY
from review_app.stats.votes import Votes

MOST_MEETINGS = 30_000_000
"""Two ratings of one ballot. Past this many, the pairs would not fit in memory."""


@dataclass(frozen=True)
class RaterPair:
    first: str
    second: str
    shared: int
    kappa: float | None


def _meetings(ballot: Ints, token: Ints, tokens: int) -> tuple[Ints, Ints]:
    """For every two ratings of one ballot: that ballot, and a key for their two tokens."""
    sizes = np.bincount(ballot)
    count, filled = int(sizes @ (sizes - 1)) // 2, 0
    ballots, keys = np.empty(count, dtype=np.int32), np.empty(count, dtype=np.int64)
    for left, right in pairs_within(ballot):
        span, filled = slice(filled, filled + len(left)), filled + len(left)
        ballots[span], keys[span] = ballot[left], paired(token[left], token[right], tokens)
    return ballots, keys


class RaterPairs:
    def __init__(self, votes: Votes) -> None:
        votes = self._votes = votes.compact
        ballots, q = votes.ballots, max(len(votes.labels), 1)
        rater = ballots.ballot[:0] if ballots.rater is None else ballots.rater
        present = np.flatnonzero(votes.pairable_ballots[ballots.ballot] > 0)[: len(rater)]
        self.too_many = votes.tallies.pairs[ballots.tally][votes.pairable_ballots > 0].sum() > 2 * MOST_MEETINGS
        present = present[: 0 if self.too_many else None]
        # A cell counts how often one rater's label meets another rater's label.
        opinions, opinion = factorize(paired(rater[present], ballots.value[present], q))
        self._ballot, keys = _meetings(ballots.ballot[present], opinion, len(opinions))
        cells, self._cell = factorize(keys)
        sides = [np.divmod(opinions[side], q) for side in np.divmod(cells, max(len(opinions), 1))]
        (first, first_label), (second, second_label) = sides
        keys, self._pair = factorize(paired(first, second, len(votes.raters)))
        self.first, self.second = np.divmod(keys, max(len(votes.raters), 1))
        self._agree: Floats = first_label == second_label
        self._base, self._gain = np.zeros(1), 1.0
        # Each side's labels in each pair, or the features by which its marks agree by chance.
        features: list[tuple[Ints | slice, Ints]] = [(slice(None), label) for _rater, label in sides]
        if marking := votes.marking:
            luck, self._agree = marking.luck, marking.credit(first_label, second_label)
            self._base, self._gain, q = luck.base[first_label] + luck.base[second_label], luck.gain, luck.feature_count
            features = [(cell, luck.feature[n]) for cell, n in (members(luck.bounds, label) for _r, label in sides)]
        keys_by_side = [paired(self._pair[cell], feature, q) for cell, feature in features]
        slots, codes = factorize(np.concatenate(keys_by_side))
        self._slot_pair = slots // q
        self._slots = list(zip((cell for cell, _f in features), np.split(codes, [len(keys_by_side[0])]), strict=True))

    @property
    def meetings(self) -> int:
        return len(self._cell)

    def estimate(self, ballot_items: Floats) -> tuple[Floats, Floats]:
        """Each pair's shared items and kappa, NaN where it has none. A leading axis holds replicates."""
        times, size = group_sum(self._cell, ballot_items[..., self._ballot], len(self._pair)), len(self.first)
        shared, agreed = group_sum(self._pair, times, size), group_sum(self._pair, times * self._agree, size)
        first, second = (group_sum(slot, times[..., cell], len(self._slot_pair)) for cell, slot in self._slots)
        chance = self._gain * ratio(group_sum(self._slot_pair, first * second, size), shared**2)
        if self._base.any():
            chance += ratio(group_sum(self._pair, times * self._base, size), shared)
        kappa = ratio(ratio(agreed, shared) - chance, 1 - chance)
        return shared, np.where((shared >= 2) & (1 - chance >= TINY), kappa, np.nan)

    @cached_property
    def figures(self) -> tuple[Floats, Floats]:
        return self.estimate(self._votes.pairable_ballots)

    def mean_kappa(self, kappas: Floats) -> Floats:
        return ratio(np.nansum(kappas, axis=-1), (~np.isnan(kappas)).sum(axis=-1))

    def light_kappa(self) -> Coefficient:
        result = Coefficient("light_kappa", "unweighted", n=self._votes.pairable_items)
        kappas, raters = self.figures[1], len(self._votes.compared_raters)
        defined, possible = int((~np.isnan(kappas)).sum()), raters * (raters - 1) // 2
        if self.too_many:
            return replace(result, undefined=_("There are too many pairs of ratings. Use Fleiss' kappa or alpha."))
        if not defined:
            return replace(result, undefined=_("No two raters share two items with any variation."))
        note = _("{skipped:,} of {possible:,} pairs of raters have no kappa and were skipped.")
        skipped = note.format(skipped=possible - defined, possible=possible) if defined < possible else None
        return replace(result, value=float(self.mean_kappa(kappas)), note=skipped)

    def listed(self, most: int, rater: int | None = None) -> list[RaterPair]:
        """Those who share the most items first."""
        shared, kappa = self.figures
        chosen: Ints = (
            np.arange(len(shared)) if rater is None else np.flatnonzero((self.first == rater) | (self.second == rater))
        )
        if len(chosen) > most:
            chosen = chosen[shared[chosen] >= np.partition(shared[chosen], -most)[-most]]
        names = self._votes.raters
        return [
            RaterPair(
                names[self.first[n]],
                names[self.second[n]],
                int(shared[n]),
                None if np.isnan(kappa[n]) else float(kappa[n]),
            )
            for n in chosen[np.argsort(-shared[chosen], kind="stable")][:most]
        ]

"""Each rater's Cohen kappa against the other ratings of the same items.

Every item weighs the same: a rating meets the shares of the labels among the item's other ratings.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from review_app.model.arrays import Floats, Ints, factorize, group_bounds, members, paired, pairs_within, ratio
from review_app.model.i18n import _
from review_app.stats.choices import Choices
from review_app.stats.coefficient import Coefficient
from review_app.stats.intervals import TINY
from review_app.stats.votes import Votes
from review_app.stats.weights import unit_range

_BATCH_CELLS = 100_000
_MOST_IN_A_TABLE = 4_000_000
_LEAST_CHANCES_TO_VARY = 5


@dataclass(frozen=True, eq=False)
class RaterKappas:
    """Parallel arrays over all raters."""

    weights: str
    n: Floats
    observed: Floats
    chance: Floats
    squared_influence: Floats

    @property
    def values(self) -> Floats:
        return ratio(self.observed - self.chance, 1 - self.chance)

    def of(self, rater: int) -> Coefficient:
        n, observed, chance = int(self.n[rater]), float(self.observed[rater]), float(self.chance[rater])
        found = Coefficient("cohen_kappa", self.weights, n=n).corrected(observed, chance)
        found = found.with_error(float(self.squared_influence[rater]), n**2)
        if found.value is None or abs(found.value) > 1e-9 or (found.se or 0) > TINY:
            return found
        # Where one side never varies, kappa is 0 however good the rater is.
        if n * (1 - chance) < _LEAST_CHANCES_TO_VARY:
            reason = _("Too little variation in these items to tell agreement from chance.")
            return replace(found, value=None, se=None, ci95=None, undefined=reason)
        return replace(found, note=_("The rater's labels do not vary with the others', which makes kappa 0."))


class _Terms(NamedTuple):
    """For each choice: its agreement with the others, and what each side would score against the other's habits."""

    agreement: Floats
    own_luck: Floats
    others_luck: Floats


def _label_terms(votes: Votes, own: Choices, weight: Floats) -> _Terms:
    tallies, q = votes.tallies, len(votes.labels)
    tally = tallies.tally[own.cell]
    others = tallies.total[tally] - 1
    # Tables over the (rater, label) pairs that occur, with one spare slot for those that do not.
    used, slot = factorize(paired(own.rater, tallies.label[own.cell], q))
    own_share = np.bincount(slot, weight, len(used) + 1)
    # The others' votes are everybody's less the rater's own.
    others_share, others_luck = -np.bincount(slot, weight / others, len(used) + 1), -own_share[slot]
    slots_of = _finder(used, len(votes.raters) * q)
    batches = int(np.diff(tallies.bounds)[tally].sum()) // max(_BATCH_CELLS, len(used)) + 1
    for start, end in pairwise(np.linspace(0, len(tally), batches + 1).astype(int).tolist()):
        batch = slice(start, end)
        owner, cell = members(tallies.bounds, tally[batch])
        found, count = slots_of(paired(own.rater[batch][owner], tallies.label[cell], q)), tallies.count[cell]
        others_share += np.bincount(found, count * (weight[batch] / others[batch])[owner], len(used) + 1)
        others_luck[batch] += np.bincount(owner, count * own_share[found], end - start)
    return _Terms((tallies.count[own.cell] - 1) / others, others_share[slot], others_luck / others)


def _finder(keys: Ints, possible: int) -> Callable[[Ints], Ints]:
    """Gives the position of each wanted key among the ascending keys, or their number where it is missing."""
    if possible <= _MOST_IN_A_TABLE:
        table = np.full(possible, len(keys), dtype=np.int32)
        table[keys] = np.arange(len(keys))
        return table.take
    padded = np.append(keys, [-1])
    return lambda wanted: np.where(padded[found := np.searchsorted(keys, wanted)] == wanted, found, len(keys))


def _value_terms(votes: Votes, own: Choices, weight: Floats) -> _Terms:
    """With quadratic weights by value, which need only the first two moments of each side."""
    place = unit_range(votes.places)[votes.tallies.label]
    value, others, others_square = place[own.cell], *(own.others_mean(votes.tallies, place**k) for k in (1, 2))
    habit = partial(_habit, own, weight)
    return _Terms(
        1 - (value**2 - 2 * value * others + others_square),
        1 - (value**2 - 2 * value * habit(others) + habit(others_square)),
        1 - (habit(value**2) - 2 * habit(value) * others + others_square),
    )


def _mark_terms(votes: Votes, own: Choices, weight: Floats) -> _Terms:
    """With partial credit, and the chance model that the marking gives."""
    tallies, marking = votes.tallies, votes.marking
    assert marking is not None
    luck, tally, credit = marking.luck, tallies.tally[own.cell], tallies.count - 1.0
    others, features = tallies.total[tally] - 1, luck.feature_count
    for left, right in pairs_within(tallies.tally):
        part = marking.credit(tallies.label[left], tallies.label[right])
        credit[left] += part * tallies.count[right]
        credit[right] += part * tallies.count[left]
    cell, index = members(luck.bounds, tallies.label)
    keys, codes = factorize(paired(tallies.tally[cell], luck.feature[index], features))
    # The others' features are everybody's less the rater's own.
    everyone, entry = members(group_bounds(keys // features, tallies.size), tally)
    mine, index = members(luck.bounds, tallies.label[own.cell])
    choice, feature = np.concatenate([mine, everyone]), np.concatenate([luck.feature[index], keys[entry] % features])
    share = np.concatenate([-np.ones(len(mine)), np.bincount(codes, tallies.count[cell])[entry]]) / others[choice]
    used, slot = factorize(paired(own.rater[choice], feature, features))
    own_habit = np.bincount(slot[: len(mine)], weight[mine], len(used))
    others_habit = np.bincount(slot, weight[choice] * share, len(used))
    base, others_base = luck.base[tallies.label[own.cell]], own.others_mean(tallies, luck.base[tallies.label])
    return _Terms(
        credit[own.cell] / others,
        base
        + _habit(own, weight, others_base)
        + luck.gain * np.bincount(mine, others_habit[slot[: len(mine)]], len(tally)),
        others_base + _habit(own, weight, base) + luck.gain * np.bincount(choice, share * own_habit[slot], len(tally)),
    )


def _habit(own: Choices, weight: Floats, term: Floats) -> Floats:
    """For each choice, the mean over all its rater's."""
    return np.bincount(own.rater, weight * term)[own.rater]


def kappas_against_others(votes: Votes) -> RaterKappas:
    """Measurements seldom match exactly, so on a numeric scale a near miss earns most of the credit."""
    votes, raters = votes.compact, len(votes.raters)
    own = Choices.compared(votes)
    n = np.bincount(own.rater, own.times, raters)
    weight = own.times / n[own.rater]
    terms, weights = (_value_terms, "quadratic") if votes.scale.numeric else (_label_terms, "unweighted")
    if votes.marking:
        terms, weights = _mark_terms, votes.marking.rater_weights
    found = terms(votes, own, weight)
    observed, chance = (np.bincount(own.rater, weight * term, raters) for term in (found.agreement, found.own_luck))
    slope = np.nan_to_num(ratio(1 - observed, 1 - chance))[own.rater]
    luck = found.own_luck + found.others_luck - 2 * chance[own.rater]
    squared = np.bincount(own.rater, own.times * (found.agreement - observed[own.rater] - slope * luck) ** 2, raters)
    return RaterKappas(weights, n, observed, chance, squared)

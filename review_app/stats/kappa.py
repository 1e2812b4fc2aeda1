"""Coefficients of the form (Pa - Pe) / (1 - Pe). They differ only in the chance term.

Fleiss (1971), Cohen (1960, 1968), Conger (1980), Brennan and Prediger (1981) and Gwet (2008), with
Gwet's generalisation to any number of ratings per item. `items` holds the number of pairable items for each
tally (for each ballot, in Conger's), and may carry a leading axis of bootstrap replicates.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from review_app.model.arrays import Floats, Ints, group_sum, paired, ratio
from review_app.model.i18n import _
from review_app.stats.coefficient import Coefficient
from review_app.stats.tallies import Tallies
from review_app.stats.votes import Votes
from review_app.stats.weights import Weights

_BLOCK_CELLS = 2_000_000


class Terms(NamedTuple):
    """P_i and E_i, with the number of items that have each."""

    observed: Floats
    chance: Floats
    items: Floats

    def mean(self, values: Floats) -> Floats:
        return weighted_mean(values, self.items)


def weighted_mean(values: Floats, items: Floats) -> Floats:
    return np.nan_to_num(ratio((values * items).sum(axis=-1), items.sum(axis=-1)))


def label_shares(tallies: Tallies, items: Floats) -> Floats:
    """π_k: the mean share of each label."""
    summed = tallies.sum_by_label(items[..., tallies.tally] * tallies.share)
    return np.nan_to_num(ratio(summed, items.sum(axis=-1, keepdims=True)))


def _mean_weight(shares: Floats, weights: Weights) -> float:
    """T / q²."""
    q = shares.shape[-1]
    return float(weights.times(np.ones(q)).sum() / max(q, 1) ** 2)


def _gwet_chance(shares: Floats, weights: Weights) -> Floats:
    q = shares.shape[-1]
    return np.asarray((1 - shares) * _mean_weight(shares, weights) * q / max(q - 1, 1))


CHANCE: dict[str, Callable[[Floats, Weights], Floats]] = {
    "percent_agreement": lambda shares, weights: np.zeros_like(shares),
    "fleiss_kappa": lambda shares, weights: weights.times(shares),
    "gwet_ac": _gwet_chance,
    "brennan_prediger": lambda shares, weights: np.full_like(shares, _mean_weight(shares, weights)),
}
"""What a rating of each label scores by chance, given the labels' shares. An item's term is its ratings' mean."""
IDENTIFIED = ("cohen_kappa", "conger_kappa")


def _conger_chance(votes: Votes, items: Floats, weights: Weights) -> Floats:
    ballots, q, raters = votes.ballots, len(votes.labels), len(votes.raters)
    assert ballots.rater is not None
    rater, value = ballots.rater, ballots.value
    times = items[..., ballots.ballot]
    ratings = group_sum(rater, times, raters)
    active = (ratings > 0).sum(axis=-1, keepdims=True)
    per_rating = np.nan_to_num(ratio(np.ones(1), ratings))[..., rater]
    share = times * per_rating
    everyone = weights.times(group_sum(value, share, q))[..., value]
    own = np.empty_like(share)
    step = max(_BLOCK_CELLS // (q * (items.size // ballots.size)), 1)
    for first in range(0, raters, step):
        block = slice(None) if step >= raters else (rater >= first) & (rater < first + step)
        keys = paired(rater[block] - first, value[block], q)
        table = group_sum(keys, share[..., block], min(step, raters) * q)
        own[..., block] = weights.times(table.reshape(-1, q)).reshape(table.shape)[..., keys]
    expected = (everyone - own) / np.maximum(active - 1, 1)
    rater_mean = group_sum(rater, share * expected, raters)
    pull = group_sum(ballots.ballot, (expected - rater_mean[..., rater]) * per_rating, ballots.size)
    total = rater_mean.sum(axis=-1, keepdims=True) + items.sum(axis=-1, keepdims=True) * pull
    return np.asarray(total / np.maximum(active, 1))


def chance_terms(name: str, votes: Votes, weights: Weights, items: Floats) -> Floats:
    if name in IDENTIFIED:
        return _conger_chance(votes, items, weights)
    tallies = votes.tallies
    return tallies.sum(CHANCE[name](label_shares(tallies, items), weights)[..., tallies.label] * tallies.share)


def terms(name: str, votes: Votes, weights: Weights, items: Floats) -> Terms:
    observed = np.nan_to_num(votes.tallies.agreement(weights))
    own = observed[votes.ballots.tally] if name in IDENTIFIED else observed
    return Terms(own, chance_terms(name, votes, weights, items), items)


def kappa(name: str, votes: Votes, weighting: str, weights: Weights) -> Coefficient:
    result = Coefficient(name, weighting, n=votes.pairable_items)
    if result.n == 0:
        return result.corrected(0, 0)
    if name in ("gwet_ac", "brennan_prediger") and len(votes.labels) < 2:
        return replace(result, undefined=_("It needs at least two labels to choose from."))
    found = terms(name, votes, weights, votes.pairable_ballots if name in IDENTIFIED else votes.pairable_tallies)
    observed, chance = float(found.mean(found.observed)), float(found.mean(found.chance))
    result = result.corrected(observed, chance)
    if result.value is None:
        return result
    influence = found.observed - observed - 2 * (1 - result.value) * (found.chance - chance)
    if name == "cohen_kappa":
        # Dividing by N² reproduces SAS, statsmodels and vcd.
        result = replace(result, note=_constant_rater_note(votes))
        return result.with_error(float(found.items @ influence**2), result.n**2)
    return result.with_error(float(found.items @ influence**2))


def _constant_rater_note(votes: Votes) -> str | None:
    compared = votes.pairable_ballots[votes.ballots.ballot] > 0
    for rater in votes.compared_raters:
        if np.ptp(votes.ballots.value[compared & (votes.ballots.rater == rater)]) == 0:
            return _("{rater} gave every item the same label, which makes kappa 0 whatever the other did.").format(
                rater=votes.raters[rater]
            )
    return None


class LabelVotes(NamedTuple):
    """`tally` has `label` so many `times`. With sets, a tally's counts add up to more than its raters."""

    names: Sequence[str]
    tally: Ints
    label: Ints
    times: Floats


def category_kappas(votes: Votes, given: LabelVotes | None = None) -> list[Coefficient]:
    """Fleiss' kappa of each label against all the others."""
    tallies, n = votes.tallies, votes.pairable_items
    names, tally, label, count = given or LabelVotes(votes.labels, tallies.tally, tallies.label, tallies.count)

    def summed(values: Floats) -> Floats:
        return group_sum(label, votes.pairable_tallies[tally] * values, len(names))

    share = count / tallies.total[tally]
    shares = summed(share) / max(n, 1)
    disagreement = np.nan_to_num(ratio(2 * count * (tallies.total[tally] - count), tallies.pairs[tally]))
    missed = summed(disagreement) / max(n, 1)
    possible = 2 * shares * (1 - shares)
    slope = 2 * np.nan_to_num(ratio(missed, possible)) * (2 * shares - 1)
    # Items without a vote for the label have no cell, and all share one influence.
    absent = missed + slope * shares
    present = absent[label] - disagreement - slope[label] * share
    squared = summed(present**2) + (n - summed(np.ones(1))) * absent**2
    results = []
    for k, name in enumerate(names):
        result = Coefficient("category_kappa", category=name, n=n)
        if n and shares[k] == 0:
            results.append(replace(result, undefined=_("Nobody chose it on an item with two or more ratings.")))
        else:
            results.append(result.corrected(float(1 - missed[k]), float(1 - possible[k])).with_error(squared[k]))
    return results

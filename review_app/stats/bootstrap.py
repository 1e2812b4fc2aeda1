"""The coefficients' bootstrap intervals."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from review_app.model.arrays import Floats, ratio
from review_app.model.i18n import _, sentences
from review_app.stats.agreement import weights_named
from review_app.stats.alpha import level_weights, small_sample_agreement
from review_app.stats.bca import REPLICATES, bca_intervals
from review_app.stats.coefficient import Coefficient
from review_app.stats.intervals import TINY, Interval
from review_app.stats.kappa import CHANCE, IDENTIFIED, chance_terms, label_shares, terms, weighted_mean
from review_app.stats.pairs import RaterPairs
from review_app.stats.tallies import Tallies
from review_app.stats.votes import Votes
from review_app.stats.weights import Weights


class _Draw:
    """Rows of replicates, with what several coefficients need of them."""

    def __init__(self, tallies: Tallies, items: Floats) -> None:
        self.tallies, self.items = tallies, items

    @cached_property
    def shares(self) -> Floats:
        return label_shares(self.tallies, self.items)

    @cached_property
    def by_rating(self) -> _Draw:
        return _Draw(self.tallies, self.items * self.tallies.total)

    def mean(self, values: Floats) -> Floats:
        return weighted_mean(values, self.items)

    def chance(self, name: str, weights: Weights) -> Floats:
        return np.asarray((CHANCE[name](self.shares, weights) * self.shares).sum(axis=-1))


def _agreement(votes: Votes, found: Coefficient, items: Floats) -> Callable[[_Draw], tuple[Floats, Floats]]:
    """Pa and Pe. An item's own agreement is the same in every replicate, except where the weights follow the ranks."""
    name, variant = found.name, found.weights or "unweighted"
    if name != "krippendorff_alpha":
        weights = weights_named(votes, variant)
        own = terms(name, votes, weights, items).observed
        if name in IDENTIFIED:
            return lambda draw: (draw.mean(own), draw.mean(chance_terms(name, votes, weights, draw.items)))
        return lambda draw: (draw.mean(own), draw.chance(name, weights))

    def weighed(drawn: Floats) -> tuple[Weights, Floats]:
        weights = weights_named(votes, variant) if variant == "custom" else level_weights(variant, votes, drawn)
        return weights, np.nan_to_num(votes.tallies.agreement(weights))

    fixed = weighed(items)

    def of_alpha(draw: _Draw) -> tuple[Floats, Floats]:
        (weights, own), ratings = weighed(draw.items) if variant == "ordinal" else fixed, draw.by_rating
        return small_sample_agreement(ratings.mean(own), ratings.items), ratings.chance("fleiss_kappa", weights)

    return of_alpha


def _estimator(
    votes: Votes, found: Coefficient, pairs: Callable[[], RaterPairs], items: Floats
) -> Callable[[_Draw], Floats]:
    if found.name == "light_kappa":
        return lambda draw: pairs().mean_kappa(pairs().estimate(draw.items)[1])
    agreement = _agreement(votes, found, items)

    def estimate(draw: _Draw) -> Floats:
        observed, chance = agreement(draw)
        return np.where(1 - chance < TINY, np.nan, ratio(observed - chance, 1 - chance))

    return estimate


def _together(
    votes: Votes, group: list[Coefficient], pairs: Callable[[], RaterPairs], by_ballot: bool
) -> list[tuple[Interval | None, int]]:
    items = votes.pairable_ballots if by_ballot else votes.pairable_tallies
    width = len(votes.labels) + (len(votes.ballots.value) if by_ballot else len(votes.tallies.label))
    width += pairs().meetings if any(found.name == "light_kappa" for found in group) else 0
    estimators = [_estimator(votes, found, pairs, items) for found in group]

    def estimate(drawn: Floats) -> Floats:
        draw = _Draw(votes.tallies, drawn)
        return np.stack([each(draw) for each in estimators], axis=-1)

    return bca_intervals(estimate, [found.value or 0 for found in group], items, width)


def bootstrapped(votes: Votes, figures: Sequence[Coefficient], pairs: Callable[[], RaterPairs]) -> list[Coefficient]:
    """Those that are sums over the same patterns share their replicates."""
    votes, results = votes.compact, list(figures)
    for by_ballot, names in (False, (*CHANCE, "krippendorff_alpha")), (True, (*IDENTIFIED, "light_kappa")):
        group = {n: c for n, c in enumerate(figures) if c.name in names and c.value is not None and c.n >= 2}
        intervals = _together(votes, list(group.values()), pairs, by_ballot) if group else []
        for n, (interval, undefined) in zip(group, intervals, strict=True):
            results[n] = _with_interval(figures[n], interval, undefined)
    return results


def _with_interval(found: Coefficient, interval: Interval | None, undefined: int) -> Coefficient:
    lost = _("{n:,} of {all:,} resamples had no value and were left out.").format(n=undefined, all=REPLICATES)
    failed = _("The bootstrap gives no interval: the resamples do not spread around the estimate.")
    note = sentences(found.note, lost if undefined else None, None if interval else failed) or None
    return replace(found, bootstrap_ci95=interval, ci95=found.ci95 or interval, note=note)

"""BCa intervals (Efron 1987) from resampling whole items.

Drawing items is the same as drawing how often each pattern occurs, so a replicate is a row of weights.
"""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from review_app.model import progress
from review_app.model.arrays import Floats, Ints, ratio
from review_app.model.i18n import _, sentences
from review_app.stats.agreement import weights_named
from review_app.stats.alpha import alpha_terms, level_weights, small_sample_agreement
from review_app.stats.coefficient import Coefficient
from review_app.stats.intervals import TINY, Interval
from review_app.stats.kappa import CHANCE, IDENTIFIED, Terms, chance_terms, fleiss_chance, terms
from review_app.stats.pairs import RaterPairs
from review_app.stats.quantiles import Z, normal_quantile, normal_share_below
from review_app.stats.votes import Votes

REPLICATES = 2000
_SAMPLED_ITEMS = 200
_BLOCK_CELLS = 200_000
_LONG_ROW = 20_000
_THREADS = min(os.cpu_count() or 1, 4)
Estimator = Callable[[Floats], Floats]


def _resampled_terms(votes: Votes, found: Coefficient, items: Floats) -> Callable[[Floats], Terms]:
    """An item's own agreement is the same in every replicate, except where the weights follow the ranks."""
    variant = found.weights or "unweighted"
    if found.name != "krippendorff_alpha":
        weights = weights_named(votes, variant)
        observed = terms(found.name, votes, weights, items).observed
        return lambda drawn: Terms(observed, chance_terms(found.name, votes, weights, drawn), drawn)
    if variant == "ordinal":
        return lambda drawn: alpha_terms(votes, level_weights(variant, votes, drawn), drawn)
    weights = weights_named(votes, variant) if variant == "custom" else level_weights(variant, votes, items)
    observed, total = alpha_terms(votes, weights, items).observed, votes.tallies.total
    return lambda drawn: Terms(observed, fleiss_chance(votes.tallies, drawn * total, weights), drawn * total)


def _estimator(votes: Votes, found: Coefficient, pairs: Callable[[], RaterPairs], items: Floats) -> Estimator:
    if found.name == "light_kappa":
        return lambda drawn: pairs().mean_kappa(pairs().estimate(drawn)[1])
    terms_of = _resampled_terms(votes, found, items)

    def estimate(drawn: Floats) -> Floats:
        parts = terms_of(drawn)
        observed = small_sample_agreement(parts) if found.name == "krippendorff_alpha" else parts.mean(parts.observed)
        chance = parts.mean(parts.chance)
        return np.where(1 - chance < TINY, np.nan, ratio(observed - chance, 1 - chance))

    return estimate


def _in_blocks(estimate: Estimator, rows: Callable[[Ints], Floats], count: int, width: int) -> Floats:
    def of_block(weights: Floats) -> Floats:
        # NumPy indexes a long row much faster by itself than as part of a table.
        return np.array(list(map(estimate, weights))) if width > _LONG_ROW else estimate(weights)

    results: list[Future[Floats]] = []
    with ThreadPoolExecutor(_THREADS) as pool:
        for block in np.array_split(np.arange(count), min(count * width // _BLOCK_CELLS + 1, count)):
            progress.report(_("Resampling"), block[0] / count)
            # Rows are drawn here, in order, so the result does not depend on the threads.
            results.append(pool.submit(of_block, rows(block)))
            if len(results) > _THREADS:
                results[-_THREADS - 1].result()
    return np.concatenate([result.result() for result in results])


def bca_interval(estimate: Estimator, value: float, items: Floats, width: int) -> tuple[Interval | None, int]:
    """The interval, and how many replicates were undefined. `width` is the work of one replicate."""
    random, total, present = np.random.default_rng(0), int(items.sum()), np.flatnonzero(items)

    # Where hardly two items are alike, drawing the items themselves is the quicker way to the same distribution.
    are_unlike = REPLICATES < total < 2 * len(present)
    pattern_of_item = np.repeat(present, items[present].astype(int)) if are_unlike else None

    def resampled(block: Ints) -> Floats:
        if pattern_of_item is not None:
            drawn = (random.choice(pattern_of_item, total) for _replicate in block)
            return np.array([np.bincount(patterns, minlength=len(items)) for patterns in drawn], dtype=float)
        rows = np.zeros((len(block), len(items)))
        rows[:, present] = random.multinomial(total, items[present] / total, len(block))
        return rows

    replicates = _in_blocks(estimate, resampled, REPLICATES, width)
    replicates = replicates[~np.isnan(replicates)]
    if not len(replicates) or np.ptp(replicates) < TINY:
        return None, REPLICATES - len(replicates)
    # With very many patterns the acceleration is tiny, and a sample of items measures it well enough.
    exact = len(present) <= REPLICATES
    left_out = present if exact else random.choice(present, _SAMPLED_ITEMS, p=items[present] / total)
    times = items[left_out] if exact else np.full(_SAMPLED_ITEMS, total / _SAMPLED_ITEMS)

    def jackknifed(block: Ints) -> Floats:
        return np.asarray(items - (np.arange(len(items)) == left_out[block, None]))

    jackknife = np.nan_to_num(_in_blocks(estimate, jackknifed, len(left_out), width), nan=value)
    influence = np.average(jackknife, weights=times) - jackknife
    acceleration = float(np.nan_to_num(ratio(times @ influence**3, 6 * (times @ influence**2) ** 1.5)))
    below = (np.sum(replicates < value - TINY) + np.sum(np.abs(replicates - value) <= TINY) / 2) / len(replicates)
    if not 0 < below < 1:
        return None, REPLICATES - len(replicates)
    bias = -normal_quantile(below)
    levels = [normal_share_below(bias + z / (1 - acceleration * z)) for z in (bias - Z, bias + Z)]
    low, high = np.quantile(replicates, levels)
    # Where pairs share few items, drawing one twice biases Light's kappa by more than BCa can mend.
    interval = (float(low), float(high)) if low - TINY <= value <= high + TINY else None
    return interval, REPLICATES - len(replicates)


def bootstrapped(votes: Votes, found: Coefficient, pairs: Callable[[], RaterPairs]) -> Coefficient:
    votes = votes.compact
    by_ballot = found.name in (*IDENTIFIED, "light_kappa")
    if found.value is None or found.n < 2 or not (by_ballot or found.name in (*CHANCE, "krippendorff_alpha")):
        return found
    items = votes.pairable_ballots if by_ballot else votes.pairable_tallies
    width = len(votes.labels) + (len(votes.ballots.value) if by_ballot else len(votes.tallies.label))
    width += pairs().meetings if found.name == "light_kappa" else 0
    interval, undefined = bca_interval(_estimator(votes, found, pairs, items), found.value, items, width)
    lost = _("{n:,} of {all:,} resamples had no value and were left out.").format(n=undefined, all=REPLICATES)
    failed = _("The bootstrap gives no interval: the resamples do not spread around the estimate.")
    note = sentences(found.note, lost if undefined else None, None if interval else failed) or None
    return replace(found, bootstrap_ci95=interval, ci95=found.ci95 or interval, note=note)

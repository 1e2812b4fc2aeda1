"""BCa intervals (Efron 1987) from resampling whole items.

Drawing items is the same as drawing how often each pattern occurs, so a replicate is a row of weights.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from review_app.model import progress
from review_app.model.arrays import Floats, Ints, ratio
from review_app.model.i18n import _
from review_app.stats.intervals import TINY, Interval
from review_app.stats.quantiles import Z, normal_quantile, normal_share_below

REPLICATES = 2000
_SAMPLED_ITEMS = 200
_BLOCK_CELLS = 200_000
_LONG_ROW = 20_000
_THREADS = min(os.cpu_count() or 1, 4)
Estimator = Callable[[Floats], Floats]
"""From rows of weights to rows of figures."""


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


def bca_intervals(
    estimate: Estimator, values: Sequence[float], items: Floats, width: int
) -> list[tuple[Interval | None, int]]:
    """Each figure's interval, and how many of its replicates were undefined. `width` is the work of one replicate."""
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
    # With very many patterns the acceleration is tiny, and a sample of items measures it well enough.
    exact = len(present) <= REPLICATES
    left_out = present if exact else random.choice(present, _SAMPLED_ITEMS, p=items[present] / total)
    times = items[left_out] if exact else np.full(_SAMPLED_ITEMS, total / _SAMPLED_ITEMS)

    def jackknifed(block: Ints) -> Floats:
        return np.asarray(items - (np.arange(len(items)) == left_out[block, None]))

    jackknife = _in_blocks(estimate, jackknifed, len(left_out), width)
    return [_bca(*each, times) for each in zip(values, replicates.T, jackknife.T, strict=True)]


def _bca(value: float, replicates: Floats, jackknife: Floats, times: Floats) -> tuple[Interval | None, int]:
    replicates, jackknife = replicates[~np.isnan(replicates)], np.nan_to_num(jackknife, nan=value)
    if not len(replicates) or np.ptp(replicates) < TINY:
        return None, REPLICATES - len(replicates)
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

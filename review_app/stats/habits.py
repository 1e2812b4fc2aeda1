"""What a rater tends to do: score high or low, repeat one label, or rush."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from review_app.model.arrays import Flags, Floats, factorize, group_bounds, paired, ratio, stable_order
from review_app.model.dataset import Ratings
from review_app.stats.choices import Choices
from review_app.stats.intervals import Interval
from review_app.stats.quantiles import t_quantile
from review_app.stats.raters import Rate
from review_app.stats.votes import Votes

_LONGEST_PAUSE = 600
"""A longer gap between two ratings is a break, not time spent on an item."""
_LEAST_TIMED = 10


@dataclass(frozen=True)
class Leniency:
    """How far above the others' mean a rater scores, in steps or in the scale's unit."""

    mean: float
    ci95: Interval | None


@dataclass(frozen=True)
class Favourite:
    label: str
    own: Rate
    others_share: float
    """On the same items."""


def leniencies(votes: Votes) -> dict[int, Leniency]:
    if not votes.scale.ordered or votes.ballots.rater is None:
        return {}
    votes = votes.compact
    tallies, own, raters = votes.tallies, Choices.compared(votes), len(votes.raters)
    place = votes.places[tallies.label]
    gap, n = place[own.cell] - own.others_mean(tallies, place), np.bincount(own.rater, own.times, raters)
    mean = ratio(np.bincount(own.rater, own.times * gap, raters), n)
    se = np.sqrt(ratio(np.bincount(own.rater, own.times * (gap - mean[own.rater]) ** 2, raters), n * (n - 1)))
    found = {}
    for g in np.flatnonzero(n).tolist():
        centre, margin = float(mean[g]), float(t_quantile(int(n[g]) - 1) * se[g]) if n[g] > 1 else None
        found[g] = Leniency(centre, None if margin is None else (centre - margin, centre + margin))
    return found


def favourites(votes: Votes) -> dict[int, Favourite]:
    """Each rater's commonest label on the items that they share."""
    votes = votes.compact
    tallies, own, q = votes.tallies, Choices.compared(votes), len(votes.labels)
    keys, codes = factorize(paired(own.rater, tallies.label[own.cell], q))
    uses, n = np.bincount(codes, own.times, len(keys)), np.bincount(own.rater, own.times, len(votes.raters))
    if not len(keys):
        return {}
    top = np.zeros(len(votes.raters), dtype=np.int64)
    ascending = np.argsort(uses, kind="stable")
    top[keys[ascending] // q] = ascending
    label, tally = keys[top] % q, tallies.tally[own.cell]
    cells, wanted = paired(tallies.tally, tallies.label, q), paired(tally, label[own.rater], q)
    found = np.minimum(np.searchsorted(cells, wanted), len(cells) - 1)
    others = np.where(cells[found] == wanted, tallies.count[found], 0) - (tallies.label[own.cell] == label[own.rater])
    share = ratio(np.bincount(own.rater, own.times * others / (tallies.total[tally] - 1), len(n)), n)
    return {
        g: Favourite(votes.scale.shown(votes.labels[label[g]]), Rate(int(uses[top[g]]), int(n[g])), float(share[g]))
        for g in np.flatnonzero(n).tolist()
    }


@lru_cache(maxsize=2)
def _seconds_between(ratings: Ratings) -> Floats:
    """The time since each rater's previous rating. A page that is submitted at once shares that time."""
    assert ratings.rater is not None
    assert ratings.time is not None
    timed = np.flatnonzero(~np.isnan(ratings.time))
    timed = timed[np.lexsort((ratings.time[timed], ratings.rater[timed]))]
    gap = np.diff(ratings.time[timed], prepend=np.nan)
    gap[np.diff(ratings.rater[timed], prepend=-1) != 0] = np.nan
    pages = np.flatnonzero(gap != 0)
    gap, seconds = gap[pages], np.full(len(ratings), np.nan)
    seconds[timed[pages]] = np.where(gap < _LONGEST_PAUSE, gap, np.nan) / np.diff(pages, append=len(timed))
    return seconds


def seconds_per_item(ratings: Ratings, selected: Flags | None, raters: int) -> Floats:
    """Each rater's median, from durations or else from the gaps between their timestamps. NaN if unknown."""
    medians = np.full(raters, np.nan)
    if ratings.rater is None or (ratings.seconds is None and ratings.time is None):
        return medians
    # Gaps are measured before the filter, which would otherwise add the time spent on the items that it hides.
    seconds = _seconds_between(ratings) if ratings.seconds is None else ratings.seconds
    known = seconds >= 0 if selected is None else (seconds >= 0) & selected[ratings.item]
    rater, seconds = ratings.rater[known], seconds[known]
    bounds, seconds = group_bounds(rater, raters), seconds[stable_order(rater)]
    for g in np.flatnonzero(np.diff(bounds) >= _LEAST_TIMED):
        medians[g] = np.median(seconds[bounds[g] : bounds[g + 1]])
    return medians

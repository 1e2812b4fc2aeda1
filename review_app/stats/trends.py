"""Agreement over a series of periods, for the team and for each rater."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from review_app.model import progress
from review_app.model.arrays import Floats, Ints, ratio
from review_app.model.i18n import _
from review_app.stats.agreement import coefficient
from review_app.stats.coefficient import Coefficient
from review_app.stats.quantiles import Z, normal_quantile
from review_app.stats.rater_kappas import RaterKappas, kappas_against_others
from review_app.stats.suspects import least_items
from review_app.stats.votes import Votes

_TEAM_DROP = 0.05
_RATER_DROP = 0.1
_ROUGHNESS = 0.8


@dataclass(frozen=True)
class Decline:
    since: str
    """The first of the later periods."""
    before: float
    after: float


@dataclass(frozen=True, eq=False)
class RaterTrend:
    rater: int
    by_period: list[RaterKappas]
    decline: Decline | None
    joined: str | None
    """A newcomer's first period."""

    @cached_property
    def kappas(self) -> list[Coefficient | None]:
        return [found.of(self.rater) if found.n[self.rater] else None for found in self.by_period]


@dataclass(frozen=True)
class Trend:
    periods: list[str]
    team: list[Coefficient]
    decline: Decline | None
    raters: dict[str, RaterTrend]


@dataclass(frozen=True, eq=False)
class _Series:
    votes: Votes
    period_of_item: Ints
    periods: Sequence[str]
    least_items: float
    """On each side of a split."""

    def around(self, split: int) -> tuple[Votes, Votes]:
        """The periods before a split, and those from it on."""
        period = self.period_of_item
        return self.votes.only((period >= 0) & (period < split)), self.votes.only(period >= split)


def _steepest_falls(n: Floats, observed: Floats, chance: Floats, least: float) -> tuple[Ints, Floats]:
    """For each column of a table of periods: the split where it falls most clearly, and by roughly how much.

    This only says where to look. The test is made on the pooled ratings either side.
    """
    running = np.cumsum([n, n * (1 - observed), n * (1 - chance)], axis=1)
    before, after = running[:, :-1], running[:, -1:] - running[:, :-1]
    fall = np.nan_to_num(ratio(after[1], after[2]) - ratio(before[1], before[2]))
    fall[np.minimum(before[0], after[0]) < least] = 0
    # A split falls on the first later period that has ratings.
    clarity = np.where(n[1:] > 0, fall * np.sqrt(before[0] * after[0]), 0)
    best = clarity.argmax(axis=0)
    return best + 1, np.where(clarity.max(axis=0) > 0, fall[best, np.arange(len(best))], 0)


def _fall(before: Coefficient, after: Coefficient) -> tuple[float, float]:
    """How much a coefficient fell, and the standard error of that.

    The error comes from the intervals' facing arms, since a perfect score has an interval but no standard error.
    """
    if before.value is None or after.value is None:
        return 0.0, math.inf
    down = (before.value - before.ci95[0]) / Z if before.ci95 else before.n**-0.5
    up = (after.ci95[1] - after.value) / Z if after.ci95 else after.n**-0.5
    return before.value - after.value, math.hypot(max(down, before.se or 0), max(up, after.se or 0))


def _team_decline(series: _Series, key: str, team: list[Coefficient], risk: float) -> Decline | None:
    table = np.array([[found.n, found.observed or 0, found.chance or 0] for found in team])
    n, observed, chance = table.T[:, :, None]
    (split,), (rough_fall,) = _steepest_falls(n, observed, chance, series.least_items)
    if rough_fall <= 0:
        return None
    before, after = (coefficient(part, key) for part in series.around(split))
    fall, noise = _fall(before, after)
    if fall <= max(normal_quantile(risk / (len(team) - 1)) * noise, _TEAM_DROP):
        return None
    return Decline(series.periods[split], before.value or 0, after.value or 0)


def _rater_declines(series: _Series, by_period: list[RaterKappas], risk: float) -> dict[int, Decline]:
    @cache
    def pooled(split: int) -> tuple[RaterKappas, RaterKappas, float]:
        progress.report(_("Computing trends"))
        before, after = map(kappas_against_others, series.around(split))
        # When one rater slips, everybody's kappa against the others falls a little. That is not theirs.
        falls = (before.values - after.values)[np.minimum(before.n, after.n) >= series.least_items]
        falls = falls[~np.isnan(falls)]
        return before, after, max(float(np.median(falls)), 0) if len(falls) else 0

    n, observed, chance = np.array([[found.n, found.observed, found.chance] for found in by_period]).swapaxes(0, 1)
    splits, rough_falls = _steepest_falls(n, observed, chance, series.least_items)
    tests = int(np.maximum((n > 0).sum(axis=0) - 1, 0) @ (n.sum(axis=0) >= 2 * series.least_items))
    z, declines = normal_quantile(risk / max(tests, 1)), {}
    # The test goes over all ratings for each split, so it is spared where the fall is plainly within the noise.
    squared, is_later = np.array([found.squared_influence for found in by_period]), np.arange(len(n))[:, None] >= splits
    sides = (
        ratio((squared * side).sum(axis=0), (n * (1 - chance) * side).sum(axis=0) ** 2)
        for side in (is_later, ~is_later)
    )
    least_fall = np.maximum(_RATER_DROP / 2, _ROUGHNESS * z * np.sqrt(np.nan_to_num(sum(sides))))
    for g in np.flatnonzero(rough_falls > least_fall).tolist():
        earlier, later, shared = pooled(int(splits[g]))
        before, after = earlier.of(g), later.of(g)
        fall, noise = _fall(before, after)
        if fall > z * noise and fall - shared > max(Z * noise, _RATER_DROP):
            declines[g] = Decline(series.periods[splits[g]], before.value or 0, after.value or 0)
    return declines


def _rater_trends(series: _Series, by_period: list[RaterKappas], risk: float) -> dict[str, RaterTrend]:
    declines, active = _rater_declines(series, by_period, risk), np.array([found.n > 0 for found in by_period])
    first = active.argmax(axis=0)
    opening = first[active.any(axis=0)].min(initial=len(by_period))
    return {
        series.votes.raters[g]: RaterTrend(
            g, by_period, declines.get(g), series.periods[first[g]] if first[g] > opening else None
        )
        for g in np.flatnonzero(active.any(axis=0)).tolist()
    }


def trend(votes: Votes, key: str, period_of_item: Ints, periods: Sequence[str], risk: float) -> Trend:
    """`risk` is the chance of a false decline for the team, and again for any of its raters."""
    series, team, by_period = _Series(votes, period_of_item, periods, least_items(votes)), [], []
    for n in range(len(periods)):
        progress.report(_("Computing trends"), n / len(periods))
        period = votes.only(period_of_item == n)
        team.append(coefficient(period, key))
        if votes.ballots.rater is not None:
            by_period.append(kappas_against_others(period))
    raters = _rater_trends(series, by_period, risk) if by_period and votes.raters else {}
    return Trend(list(periods), team, _team_decline(series, key, team, risk), raters)

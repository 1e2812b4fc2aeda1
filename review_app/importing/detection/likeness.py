"""How alike two columns are: in their values, and row by row."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, islice
from statistics import fmean

import numpy as np

from review_app.importing.detection.profile import Profile
from review_app.model.arrays import Floats

_MOST_PAIRS = 60


def matching(first: Profile, second: Profile) -> float | None:
    """How often two columns hold the same value in one row."""
    both = [a == b for a, b in zip(first.sample, second.sample, strict=True) if a and b]
    return sum(both) / len(both) if both else None


def correlation(first: Floats, second: Floats) -> float:
    both = ~np.isnan(first + second)
    if both.sum() < 3 or np.ptp(first[both]) == 0 or np.ptp(second[both]) == 0:
        return 0.0
    return float(np.corrcoef(first[both], second[both])[0, 1])


def agreement(first: Profile, second: Profile) -> float:
    """Roughly how far two columns agree beyond chance: 0 for unrelated ones, 1 at most."""
    luck = sum(first.share_of([value]) * second.share_of([value]) for value in first.counts)
    same = matching(first, second)
    exact = (same - luck) / (1 - luck) if same is not None and luck < 1 else 0.0
    return max(exact, correlation(first.numbers, second.numbers)) if first.numeric and second.numeric else exact


def agrees_with_any(column: Profile, others: Sequence[Profile]) -> bool:
    """Labels agree with other labels, and names with nothing."""
    alike = (other for other in others if other is not column and column.share_within(other.counts) > 0.6)
    return column.filled >= 15 and any(
        agreement(column, other) > 0.3 and (matching(column, other) or 0) > 0.3 for other in alike
    )


def some_pairs(columns: Sequence[Profile]) -> list[tuple[Profile, Profile]]:
    return list(islice(combinations(columns, 2), _MOST_PAIRS))


def mean_matching(pairs: Sequence[tuple[Profile, Profile]]) -> float:
    shares = [share for a, b in pairs[:_MOST_PAIRS] if (share := matching(a, b)) is not None]
    return fmean(shares) if shares else 0.0


def mean_agreement(columns: Sequence[Profile]) -> float:
    return fmean([agreement(a, b) for a, b in some_pairs(columns)] or [0])


def _belongs(column: Profile, group: list[Profile], vocabulary: Counter[str]) -> bool:
    if column.regions or group[0].regions:
        return column.regions == group[0].regions
    inside = column.share_within(vocabulary)
    covers = sum(vocabulary[value] for value in column.counts) / vocabulary.total()
    # A few rows cannot show that two columns of one-character codes differ.
    if (
        column.filled < 12
        and column.numeric == group[0].numeric
        and all(len(v) == 1 and v.isascii() for v in (*column.counts, *vocabulary))
    ):
        return True
    if not (column.numeric and group[0].numeric):
        return (
            max(inside, covers) >= 0.6
            or min(inside, covers) >= 0.4
            or (inside > 0 and (matching(column, group[0]) or 0) >= 0.2)
        )
    # Any two columns of small numbers overlap one way, so they must do so both ways.
    if min(inside, covers) >= 0.5 or (inside >= 0.6 and column.filled < 20):
        return True
    if len(column.counts) < min(8, column.filled / 2) or correlation(column.numbers, group[0].numbers) < 0.3:
        return False
    (low, high), (other_low, other_high) = (np.nanpercentile(c.numbers, [0, 100]) for c in (column, group[0]))
    return bool(min(high, other_high) - max(low, other_low) > 0.4 * (max(high, other_high) - min(low, other_low)))


def by_vocabulary(columns: Sequence[Profile]) -> list[list[Profile]]:
    """Columns grouped by the values that they share, as raters of one question do. Largest group first."""
    groups: list[tuple[list[Profile], Counter[str]]] = []
    for column in sorted((c for c in columns if c.filled), key=lambda c: -c.filled):
        for group, vocabulary in groups[:50]:
            if _belongs(column, group, vocabulary):
                group.append(column)
                vocabulary.update(column.counts)
                break
        else:
            groups.append(([column], Counter(column.counts)))
    ordered = [sorted(group, key=lambda column: column.index) for group, _vocabulary in groups]
    return sorted(ordered, key=lambda group: (-len(group), group[0].index))

"""Columns that hold the raters' labels and are no rater's: outcomes, checks and predictions."""

from collections import Counter

import numpy as np

from review_app.importing.detection.hints import Hint, names_a_machine
from review_app.importing.detection.likeness import agreement
from review_app.importing.detection.profile import Profile


def lookalikes(columns: list[Profile], series: list[Profile]) -> list[Profile]:
    """`series` are those among the columns that are numbered or headed as raters."""
    doubtful = [p for p in columns if p not in series]
    found = [p for p in doubtful if len(series) > 1 and _is_beside_the_series(p, series)]
    machines = [p for p in columns if names_a_machine(p.header)]
    # A bare `label` beside people's names is their outcome, or came with the data.
    unowned = [p for p in doubtful if p.hint is Hint.LABEL and all(other.header for other in columns)]
    for odd in (machines, unowned if len(unowned) == 1 else []):
        found += odd if len(columns) - len(odd) > 1 else []
    if 3 <= len(columns) <= 40:
        found += [p for p in doubtful if _is_computed(p, [other for other in columns if other is not p])]
    return found if len(columns) - len(set(found)) > 1 else []


def _is_beside_the_series(profile: Profile, series: list[Profile]) -> bool:
    if profile.hint is Hint.LABEL and not profile.stem:
        return True
    return profile.numeric and max(agreement(profile, other) for other in series[:10]) < 0.2


def _is_computed(profile: Profile, others: list[Profile]) -> bool:
    """Whether a column follows from the others in every row, which no person manages."""
    rows = zip(profile.sample, *(other.sample for other in others), strict=True)
    votes = [(own, Counter(filter(None, labels))) for own, *labels in rows if own and any(labels)]
    is_last = profile.index > others[-1].index
    return _is_mean_or_sum(profile, others) or _is_majority(votes, 10 if is_last else 20) or _marks_conflicts(votes)


def _is_mean_or_sum(profile: Profile, others: list[Profile]) -> bool:
    if not profile.numeric or not all(other.numeric for other in others):
        return False
    values = np.array([other.numbers for other in others])
    rated = (~np.isnan(values)).sum(axis=0)
    rows = (rated > 1) & ~np.isnan(profile.numbers)
    total, own = np.nansum(values, axis=0)[rows], profile.numbers[rows]
    varying = (np.nanmax(values[:, rows], axis=0, initial=-np.inf) > total / rated[rows]).sum()
    enough = varying >= (8 if profile.whole_numbers else 3)
    return bool(enough and (np.allclose(own, total) or np.allclose(own, total / rated[rows], atol=0.051)))


def _is_majority(votes: list[tuple[str, Counter[str]]], least_contested: int) -> bool:
    decided = [(own, counts) for own, counts in votes if 2 * max(counts.values()) > counts.total()]
    follows = all(own == counts.most_common(1)[0][0] for own, counts in decided)
    return follows and sum(len(counts) > 1 for _own, counts in decided) >= least_contested


def _marks_conflicts(votes: list[tuple[str, Counter[str]]]) -> bool:
    cases = Counter((own, len(counts) == 1) for own, counts in votes)
    return (
        len(cases) == 2
        and all(len(set(side)) == 2 for side in zip(*cases, strict=True))
        and min(cases.values()) >= 3
        and len(votes) >= 15
    )

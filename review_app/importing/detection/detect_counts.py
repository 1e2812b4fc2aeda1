"""Tables with a row per item and a column of votes for each label."""

from itertools import combinations, islice
from statistics import fmean

import numpy as np

from review_app.importing.detection.guess import DEFAULT_QUESTION, Guess
from review_app.importing.detection.hints import Hint
from review_app.importing.detection.likeness import correlation
from review_app.importing.detection.profile import Profile
from review_app.model.mapping import Role

_NOT_VOTES = (Hint.ID, Hint.META, Hint.ROUND, Hint.TIME, Hint.SECONDS, Hint.GOLD)


def detect_counts(guess: Guess, stated: bool) -> bool:
    columns = guess.given.get(Role.LABEL) or _vote_columns(guess, stated)
    if len(columns) < 2 or not (stated or _are_counts(guess, columns)):
        return False
    guess.assign(columns, Role.COUNT, DEFAULT_QUESTION)
    return True


def _vote_columns(guess: Guess, stated: bool) -> list[Profile]:
    """A header here is a label and may be any word, so the columns with the steadiest total are taken."""
    whole = [
        p
        for p in guess.profiles
        if p.index not in guess.columns
        and p.hint is not Hint.IGNORE
        and (p.whole_numbers or (stated and p.header and not p.filled))
        and not (p.row_numbers and p.uniqueness == 1 and (p.index == 0 or p.filled > 9))
    ]
    if guess.height >= 10 and (run := _run_with_a_known_total(whole)):
        return run
    likely = _without_total([p for p in whole if p.hint not in _NOT_VOTES])
    choices = [[p for p in likely if p.hint is not Hint.DERIVED], likely]
    if guess.height >= 10:
        choices.append(
            _without_total([p for p in whole if p.hint not in _NOT_VOTES or (p.few_values and "0" in p.counts)])
        )
    return min(
        (columns for columns in choices if len(columns) > 1),
        key=lambda columns: np.nansum([p.numbers for p in columns], axis=0).var().round(9),
        default=[],
    )


def _run_with_a_known_total(columns: list[Profile]) -> list[Profile]:
    """The most neighbouring columns that add up to the same in every row, or to another column."""
    if not 2 < len(columns) <= 20:
        return []
    counts = np.nan_to_num([p.numbers for p in columns])
    for start, stop in sorted(combinations(range(len(columns) + 1), 2), key=lambda span: span[0] - span[1]):
        own, others = counts[start:stop], np.delete(counts, slice(start, stop), axis=0)
        totals, varies = own.sum(axis=0), np.ptp(own, axis=1) > 0
        if (
            varies.sum() > 1
            and not own[~varies].any()
            and (np.ptp(totals) == 0 or (others == totals).all(axis=1).any())
        ):
            return columns[start:stop]
    return []


def _without_total(columns: list[Profile]) -> list[Profile]:
    if len(columns) < 3:
        return columns
    counts = np.nan_to_num([p.numbers for p in columns])
    totals = counts.sum(axis=0)
    return [p for p, own in zip(columns, counts, strict=True) if not np.array_equal(2 * own, totals)]


def _are_counts(guess: Guess, columns: list[Profile]) -> bool:
    """Counts take votes from each other, so their columns correlate negatively where raters' do positively."""
    if Role.RATER in guess.given or sum(p.hint is Hint.RATER for p in columns) > 1:
        return False
    counts = np.nan_to_num([p.numbers for p in columns])
    totals = counts.sum(axis=0)
    # Blanks may stand for zeros, but a sheet that has both has gaps, which only ratings have.
    missing = np.isnan(np.array([p.numbers for p in columns]))
    blanks = missing[:, totals > 0].any()
    complete = totals[~missing.any(axis=0)]
    if len(complete) >= max(10, 0.8 * len(totals)) and np.ptp(complete) == 0:
        return bool(complete[0] > 1 and counts.std(axis=1).any())
    if len(totals) < 2 or np.median(totals) < 2 or (blanks and any("0" in p.counts for p in columns)):
        return False
    if np.ptp(totals) == 0:
        # In two rows, ratings may add up alike by chance; counts then at least have a zero.
        return bool(counts.std(axis=1).any() and (len(totals) > 2 or not counts.all()))
    zeros = np.mean(counts == 0)
    opposed = len(totals) >= 10 and totals.var() < (0.6 if zeros > 0.2 else 0.3) * counts.var(axis=1).sum()
    steady = np.mean(totals == np.median(totals)) >= 0.7 or (len(totals) >= 40 and totals.std() < 0.25 * totals.mean())
    # With very uneven totals only the shares show it: when one label has votes, the others have none.
    present = [correlation(a, b) for a, b in islice(combinations((counts > 0) * 1.0, 2), 60)]
    exclusive = (
        zeros > 0.2
        and not blanks
        and counts.max() > 1
        and len(totals) >= 20
        and totals.min() > 0
        and fmean(present) < -0.1
    )
    return bool((opposed and (not blanks or steady)) or exclusive)

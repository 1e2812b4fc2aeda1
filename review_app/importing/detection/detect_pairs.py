"""Tables with a row per item in which raters rotate through seats: name, label, name, label."""

from functools import cache
from itertools import pairwise

from review_app.importing.detection.guess import DEFAULT_QUESTION, Guess
from review_app.importing.detection.hints import Hint
from review_app.importing.detection.likeness import (
    agrees_with_any,
    by_vocabulary,
    correlation,
    mean_matching,
    some_pairs,
)
from review_app.importing.detection.profile import Profile
from review_app.model.mapping import Role


def detect_pairs(guess: Guess) -> bool:
    stated = guess.given.get(Role.RATER, [])
    if len(stated) > 1 and len(guess.given.get(Role.LABEL, [])) == len(stated):
        _seat(guess, stated, [guess.given[Role.LABEL]])
        return True
    people, candidates = guess.free(Hint.RATER, Hint.NAME), cache(guess.label_candidates)
    for step in (*range(2, 7), 1) if not stated else ():
        for first in people[:step]:
            names = [p for p in people if p.index >= first.index and (p.index - first.index) % step == 0]
            spaced = len(names) > 1 and all(b.index - a.index == step for a, b in pairwise(names))
            if spaced and _hold_names(names, candidates()[:40]):
                # With a step of one, all the names stand together, before or after all the labels.
                offsets = range(1, step) if step > 1 else [len(names)]
                questions = _beside(candidates(), names, [*offsets]) or _beside(
                    candidates(), names, [k - step if step > 1 else -k for k in offsets]
                )
                if questions and not _are_alike(names[0], questions[0][0]):
                    _seat(guess, names, questions)
                    return True
    return False


def _hold_names(columns: list[Profile], others: list[Profile]) -> bool:
    """One person does not take two seats of a row, whereas two raters' labels often match."""
    measured = any(p.numeric and not p.whole_numbers for p in columns[:3])
    return (
        not measured
        and mean_matching(some_pairs(columns)) < 0.03
        and not any(agrees_with_any(p, others) for p in columns[:3])
    )


def _are_alike(first: Profile, second: Profile) -> bool:
    """Two raters' measurements seldom match, but they rise and fall together."""
    if first.numeric:
        return second.numeric and first.filled >= 10 and correlation(first.numbers, second.numbers) > 0.6
    return first.share_within(second.counts) > 0.5


def _beside(labels: list[Profile], names: list[Profile], offsets: list[int]) -> list[list[Profile]]:
    candidates = {p.index: p for p in labels}
    found = [[candidates[name.index + k] for name in names if name.index + k in candidates] for k in offsets]
    return [
        columns
        for columns in found
        if len(columns) == len(names) and len(by_vocabulary(columns)) == 1 and mean_matching(some_pairs(columns)) > 0
    ]


def _seat(guess: Guess, names: list[Profile], questions: list[list[Profile]]) -> None:
    for seat, name in enumerate(names):
        guess.assign([name], Role.RATER, rater=name.name)
        for columns in questions:
            question = (columns[0].stem or columns[0].name).strip("#_- .") if len(questions) > 1 else DEFAULT_QUESTION
            guess.assign([columns[seat]], Role.LABEL, question, name.name)

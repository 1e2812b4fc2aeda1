"""Tables with a row per item and several questions, each header naming a question and a rater."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from review_app.importing.detection.guess import MAY_NAME_A_QUESTION, Guess
from review_app.importing.detection.hints import Hint, hint_of
from review_app.importing.detection.likeness import by_vocabulary, mean_agreement, mean_matching
from review_app.importing.detection.profile import Profile
from review_app.importing.names import crossed
from review_app.model.mapping import Role

_NUMBERED_RATER = re.compile(r"(?i)(a|c|j|r|w|ann|obs)?[ _.-]?\d+")

Halves = dict[Profile, tuple[str, str]]


def detect_crossed(guess: Guess, candidates: list[Profile], stated: bool) -> bool:
    doubtful = [] if stated else [p for p in guess.free(*MAY_NAME_A_QUESTION, Hint.ROUND) if p.few_values]
    if not stated and sum(p.holds_ticks for p in candidates) > 3:
        # A label that one rater never ticked has an empty column, and a label may be any word.
        others = (p for p in guess.profiles if p.index not in guess.columns and p.hint not in (Hint.GOLD, Hint.DERIVED))
        ticks = [p for p in others if p.holds_ticks and p not in candidates and (p.filled or p.hint is not Hint.REASON)]
        candidates, doubtful = candidates + ticks, [p for p in doubtful if p not in ticks]
    columns = sorted(candidates + doubtful, key=lambda p: p.index)
    halves = {columns[n]: pair for n, pair in crossed([p.name for p in columns]).items()}
    halves = _repeated_headers(candidates) or halves
    largest = max(by_vocabulary(candidates), key=len, default=[]) if halves else []
    if not halves or (len(largest) > 1 and sum(p in halves for p in largest) < 0.6 * len(largest)):
        return False
    if (side := _question_side(halves)) is None:
        return False
    # `mean_fluency` and `gold_fluency` stand beside `ann_fluency`.
    halves = {
        p: pair for p, pair in halves.items() if stated or hint_of(pair[1 - side]) not in (Hint.DERIVED, Hint.GOLD)
    }
    questions = [
        group
        for group in _sharing(halves, side)
        if len(group) > 1 and (not set(group) <= set(doubtful) or 0.1 < mean_agreement(group) < 1)
    ]
    for profile in (profile for group in questions for profile in group):
        guess.assign([profile], Role.LABEL, halves[profile][side], halves[profile][1 - side])
    return bool(questions)


def _repeated_headers(columns: list[Profile]) -> Halves:
    """Where a block of headers comes again, the block's number is the other half of each."""
    uses = Counter(p.header for p in columns if p.header)
    repeated = [p for p in columns if uses[p.header] > 1]
    if len({p.header for p in repeated}) < 2:
        return {}
    return {p: (p.header, str(sum(q.header == p.header for q in repeated[: n + 1]))) for n, p in enumerate(repeated)}


def _sharing(halves: Halves, side: int) -> list[list[Profile]]:
    groups: dict[str, list[Profile]] = {}
    for profile, pair in halves.items():
        groups.setdefault(pair[side], []).append(profile)
    return list(groups.values())


def _is_a_question(part: str) -> bool:
    return hint_of(part) is Hint.ROUND or (hint_of(part) is Hint.LABEL and not re.search(r"\d", part))


def _question_side(halves: Halves) -> int | None:
    """Which half of a header names the question. None if both name the rater, as in `rater_1_a`."""
    sides = [list(dict.fromkeys(pair[side] for pair in halves.values())) for side in (0, 1)]
    people = [[part for part in side if hint_of(part) not in (Hint.DERIVED, Hint.GOLD)] for side in sides]
    named = [len(side) > 1 and all(hint_of(part) is Hint.RATER for part in side) for side in people]
    if all(named) or (any(named) and all(len(part) < 3 for part in sides[named.index(False)]) and len(sides[0]) > 9):
        return None
    if any(named):
        return named.index(False)
    asked = [all(map(_is_a_question, side)) for side in sides]
    if sum(asked) == 1:
        return asked.index(True)
    # Columns of one question agree with each other more than columns of one rater do.
    if all(p.holds_ticks and len(p.counts) < 2 for p in halves):
        halves = {replace(p, cells=p.cells.fill_null("0")): pair for p, pair in halves.items()}
    alike = [mean_matching([pair for group in _sharing(halves, side) for pair in pairwise(group)]) for side in (0, 1)]
    numbered = [bool(side) and all(_NUMBERED_RATER.fullmatch(part) for part in side) for side in people]
    if sum(numbered) == 1 and abs(alike[0] - alike[1]) < 0.2:
        return numbered.index(False)
    return int(alike[1] > alike[0])

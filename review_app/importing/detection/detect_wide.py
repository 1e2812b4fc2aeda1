"""Tables with a row per item and a column per rater."""

import re
from collections import Counter

from review_app.importing.detection.detect_crossed import detect_crossed
from review_app.importing.detection.guess import DEFAULT_QUESTION, Guess
from review_app.importing.detection.hints import Hint
from review_app.importing.detection.likeness import by_vocabulary, mean_agreement
from review_app.importing.detection.lookalikes import lookalikes
from review_app.importing.detection.profile import Profile
from review_app.model.mapping import Role
from review_app.model.marks import NOTHING
from review_app.model.spelling import folded_name

_OVERRULED_BY_CELLS = (Hint.NONE, Hint.TEXT, Hint.META, Hint.ROUND, Hint.REASON, Hint.QUESTION)


def detect_raters(guess: Guess) -> bool:
    stated = guess.given.get(Role.RATER) or guess.given.get(Role.LABEL)
    candidates = stated or guess.label_candidates()
    if not detect_crossed(guess, candidates, bool(stated)):
        raters = stated or _rater_columns(candidates)
        raters = raters if stated or len(raters) > 1 else _agreeing_columns(guess)
        raters = raters if stated else _with_those_who_marked_nothing(guess, raters or candidates) or raters
        if len(raters) < 2:
            return False
        question, names = _question_and_names([p.name for p in raters])
        for profile, name in zip(raters, names, strict=True):
            guess.assign([profile], Role.LABEL, question, name)
    _attach_reasons(guess)
    return True


def _with_those_who_marked_nothing(guess: Guess, raters: list[Profile]) -> list[Profile]:
    marked = [p for p in raters if p.holds_marks]
    others = [p for p in guess.profiles if marked and not p.filled and p.hint in (Hint.NONE, Hint.RATER)]
    empty = [p for p in others if p.index not in guess.columns and (p.cells == NOTHING).any()]
    return sorted(marked + empty, key=lambda p: p.index) if empty and len(marked) == len(raters) else []


def _rater_columns(candidates: list[Profile]) -> list[Profile]:
    stems = Counter(p.stem for p in candidates if p.stem)

    def numbered(profile: Profile) -> bool:
        return bool(profile.stem) and stems[profile.stem or ""] > 1

    def weight(group: list[Profile]) -> int:
        return sum(1 + numbered(p) + (p.hint is Hint.LABEL) + 2 * (p.hint is Hint.RATER) for p in group)

    named = [p for p in candidates if p.hint is Hint.RATER and numbered(p)]
    best = max((g for g in by_vocabulary(candidates) if len(g) > 1 or g[0] in named), key=weight, default=[])
    series = [p for p in best if numbered(p) or p.hint is Hint.RATER]
    # A rater who gave one answer throughout, or spells labels in their own way, is still a rater.
    series_stems = {p.stem for p in series}
    sure = [p for p in candidates if p in series or (numbered(p) and p.stem in series_stems)]
    if len(sure) < 2 and len(best) < 2:
        headed = [p for p in candidates if p.hint is Hint.RATER and not p.varied]
        return headed if len(headed) > 1 else [p for p in candidates if numbered(p) and p.hint is not Hint.NAME]
    raters = [p for p in candidates if p in sure or p in best]
    dropped = lookalikes(raters, sure)
    return [p for p in raters if p not in dropped]


def _agreeing_columns(guess: Guess) -> list[Profile]:
    """Whatever their headers say, and however many labels there are, short cells that often match are ratings."""
    short = [p for p in guess.free(*_OVERRULED_BY_CELLS) if p.few_values or (p.hint is Hint.NONE and p.length <= 40)]
    groups = [group for group in by_vocabulary(short) if len(group) > 1]
    series = [group for group in groups if group[0].few_values and group[0].stem and group[0].stem == group[-1].stem]
    return next((group for group in groups if 0.15 < mean_agreement(group) < 1 or group in series), [])


def _question_and_names(headers: list[str]) -> tuple[str, list[str]]:
    """What all of `Sentiment / ann` or `votes.ann.label` have in common names the question."""
    for sign in (" / ", "."):
        paths = [header.split(sign) for header in headers]
        if len({len(path) for path in paths}) > 1 or (sign == "." and any(re.search(r"[@ ]", h) for h in headers)):
            continue
        levels = list(zip(*paths, strict=True))
        shared = [level[0] for level in levels if len(set(level)) == 1]
        own = [level for level in levels if len(set(level)) > 1]
        if shared and len(own) == 1 and not (sign == "." and own[0][0].isdigit()):
            return shared[-1], list(own[0])
    return DEFAULT_QUESTION, headers


def _attach_reasons(guess: Guess) -> None:
    """A column of reasons is the rater's whom it names, or, where each rater has one, the rater's before it."""
    labels, reasons = guess.having(Role.LABEL), guess.free(Hint.REASON)
    raters = {guess.columns[p.index].rater for p in labels}
    before = {p: guess.columns[q.index].rater for p in reasons for q in labels if q.index < p.index}
    for profile in reasons:
        if owners := [rater for rater in raters if _is_named(rater, profile.name)]:
            guess.assign([profile], Role.REASON, rater=max(owners, key=len))
        elif profile in before and len(set(before.values())) > max(1, len(raters) / 2):
            guess.assign([profile], Role.REASON, rater=before[profile])


def _is_named(rater: str, header: str) -> bool:
    """`Al` is not in `rationale`, nor `r1` in `r10 note`."""
    name = re.escape(folded_name(rater))
    words = (header, re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))
    return any(re.search(rf"(?<![a-z]){name}(?![0-9]|(?<=[a-z])[a-z])", folded_name(own)) for own in words)

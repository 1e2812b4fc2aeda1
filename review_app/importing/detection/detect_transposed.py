"""Tables with a row per rater and a column per item."""

import re
from collections import Counter
from collections.abc import Iterable

from review_app.importing.detection.detect_long import rater_column
from review_app.importing.detection.guess import DEFAULT_QUESTION, Guess
from review_app.importing.detection.hints import Hint, hint_of, may_name_a_subject
from review_app.importing.detection.likeness import by_vocabulary
from review_app.importing.detection.profile import Profile
from review_app.importing.names import crossed
from review_app.importing.platforms import FORM_TIMESTAMPS
from review_app.model.mapping import Role
from review_app.model.spelling import folded_name, number

_ITEM_HEADER = re.compile(r"(item|unit|case|subject|sample|trial|task|img|image|doc|text|q|题|样本)[ _.-]?\d+\b.*")


def _is_form(guess: Guess, answers: list[Profile]) -> bool:
    """A survey's export: when it was sent, perhaps by whom, and then the questions' wording as headers."""
    people = guess.free(Hint.RATER, Hint.NAME)
    if any(p.uniqueness < 0.6 for p in people if p not in answers):
        return False
    keys = [p for p in guess.free(Hint.ID) if p not in answers]
    if folded_name(guess.profiles[0].header) in FORM_TIMESTAMPS:
        return not keys
    worded = sum(len(p.header.encode()) > 20 for p in answers) > 0.8 * len(answers)
    dated = any(p.index < 3 for p in guess.free(Hint.TIME))
    counted = all(p.index == 0 and p.numeric for p in keys)
    return worded and dated and counted and _agreement_down_less_across(answers) > 0


def _name_column(guess: Guess) -> Profile | None:
    if Role.RATER in guess.given:
        return guess.given[Role.RATER][0]
    people = [
        p for p in guess.free(Hint.RATER, Hint.NAME) if p.uniqueness > 0.7 and (p.hint is Hint.NAME or not p.stem)
    ]
    return next((p for p in people if p.index < 5 or len(p.header) < 20), None)


def _looks_transposed(guess: Guess, answers: list[Profile]) -> bool:
    if guess.platform and guess.platform.columns:
        return guess.platform.raters_in_rows
    if len(answers) < 3 or guess.having(Role.ITEM) or len(guess.given.get(Role.RATER, [])) > 1:
        return False
    if sum(p.hint is Hint.RATER for p in answers) > len(answers) / 2 or not all(p.header for p in answers):
        return False
    if any(p.prose and p.uniqueness > 0.9 and p.hint is Hint.TEXT and len(p.header) < 20 for p in guess.free()):
        return False
    if _is_form(guess, answers):
        return True
    lean = _agreement_down_less_across(answers)
    if (rater := rater_column(guess)) and (rater.index < 3 or (lean > 0.1 and rater.uniqueness == 1)):
        rated = may_name_a_subject(rater.header) and Role.RATER not in guess.given and lean < -0.15
        keyed = any(p.index < 3 and not p.stem and not p.row_numbers for p in guess.free(Hint.ID))
        counted = any(p.index < 3 and p.row_numbers for p in guess.free(Hint.ID)) and lean <= 0
        return rater.uniqueness > 0.9 and not (rated or keyed or counted)
    first = guess.profiles[0]
    if first not in answers and first.uniqueness == 1 and all(_is_a_rater(name) for name in first.counts):
        return lean > -0.15
    if any(p.index < 2 and not p.stem and p.uniqueness > 0.9 for p in guess.free(Hint.ID)):
        return False
    items = [p for p in answers if _ITEM_HEADER.fullmatch(folded_name(p.header)) or len(p.header.encode()) > 30]
    numbered = [p for p in answers if re.search(r"\d", p.header)]
    headed_like_items = len(items) > 0.8 * len(answers) or len(numbered) >= max(20, 0.8 * len(answers))
    if len(answers) > guess.height:
        return lean > -0.15 if headed_like_items else lean > 0.2 and len(answers) >= 8
    return len(items) > 0.8 * len(answers) and lean > 0.15


def _is_a_rater(name: str) -> bool:
    return len(name) < 20 and hint_of(name) is Hint.RATER and not may_name_a_subject(name)


def _agreement_down_less_across(answers: list[Profile]) -> float:
    """Ratings of one item match more often than ratings by one rater, which shows where the items lie."""
    columns = [p.sample[:200] for p in answers[:200]]

    def matching(lines: Iterable[Iterable[str | None]]) -> float:
        tallies = [Counter(filter(None, line)) for line in lines]
        pairs = sum(tally.total() * (tally.total() - 1) for tally in tallies)
        return sum(n * (n - 1) for tally in tallies for n in tally.values()) / max(pairs, 1)

    return matching(columns) - matching(zip(*columns, strict=True))


def detect_transposed(guess: Guess, stated: bool) -> bool:
    names = _name_column(guess)
    # A header here is an item's text or id, so that words in it say nothing about the column.
    plain = (Hint.TIME, Hint.SECONDS, Hint.DERIVED, Hint.REASON, Hint.META, Hint.NAME)
    candidates = [
        p
        for p in guess.free()
        if p is not names and p.length <= 60 and (p.hint not in plain or len(p.header.encode()) > 20 or p.stem)
    ]
    groups = by_vocabulary(candidates)
    answers = guess.given.get(Role.LABEL) or _answers(candidates, groups)
    if not answers or not (stated or _looks_transposed(guess, answers)):
        return False
    first, form = guess.profiles[0], _is_form(guess, answers)
    names = names or (first if first in guess.free() and first not in answers and not form else None)
    guess.assign([names] if names else [], Role.RATER)
    if form and not guess.having(Role.TIME):
        guess.assign([p for p in guess.free(Hint.TIME) if p not in answers][:1] or [first], Role.TIME)
    parts = crossed([p.name for p in answers])
    sizes = [len({pair[side] for pair in parts.values()}) for side in (0, 1)]
    item_side = int(sizes[1] > sizes[0])
    # In ids such as `12-3`, both parts are numbers and neither is a question.
    asks = len(parts) == len(answers) == sizes[0] * sizes[1] and not parts[0][1 - item_side].isdigit()
    for n, profile in enumerate(answers):
        question, item = (parts[n][1 - item_side], parts[n][item_side]) if asks else (DEFAULT_QUESTION, profile.name)
        guess.assign([profile], Role.LABEL, question, item=item)
    guess.assign(guess.free(), Role.IGNORE)
    return True


def _answers(candidates: list[Profile], groups: list[list[Profile]]) -> list[Profile]:
    """With few raters a column holds few labels, so all that lies between like columns is taken as well."""
    if not groups:
        return []
    core = [p for group in groups if len(group) > 1 for p in group]
    if not core:
        return []
    vocabulary = {value for p in core for value in p.counts}
    numeric = sum(p.numeric for p in core) > len(core) / 2
    start, most = min(p.index for p in core), max(number(value) or 0 for value in vocabulary)

    def near(profile: Profile) -> bool:
        return not numeric or all((number(value) or 0) <= most + 2 for value in profile.counts)

    return [
        p
        for p in candidates
        if p in core
        or (p.index > start and p.numeric == numeric and len(p.counts) <= max(3, p.filled / 2) and near(p))
        or p.share_of(value for value in p.counts if value in vocabulary) >= 0.5
    ]

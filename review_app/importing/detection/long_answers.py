"""Which columns of a row per rating hold the answers, and which say more about the rating."""

from itertools import groupby

from review_app.importing.detection.grouped_rows import GroupedRows
from review_app.importing.detection.guess import MAY_NAME_A_QUESTION, Guess
from review_app.importing.detection.hints import Hint
from review_app.importing.detection.profile import Profile
from review_app.model.mapping import Role
from review_app.model.marks import NOTHING


def assign_answers(guess: Guess, items: GroupedRows, rater: Profile | None) -> bool:
    variation = {p: items.variation(p) for p in guess.free()}
    varying = [p for p, share in variation.items() if share > _slips(p)]
    by_rater = GroupedRows([rater]) if rater else None
    personal = [p for p in varying if by_rater and p.hint is not Hint.LABEL and by_rater.variation(p) == 0]
    labels = guess.given.get(Role.LABEL) or _labels(guess, items, rater, [p for p in varying if p not in personal])
    if Role.LABEL not in guess.given and (ticks := _tick_columns(guess, items)):
        labels = sorted({*ticks, *(p for p in labels if p in varying or p.hint is Hint.LABEL)}, key=lambda p: p.index)
    for profile in labels:
        guess.assign([profile], Role.LABEL, guess.field_name(profile))
    if not guess.having(Role.SECONDS):
        guess.assign([p for p in guess.free(Hint.SECONDS) if p.numeric][:1], Role.SECONDS)
    if not guess.having(Role.TIME):
        guess.assign([p for p in guess.free() if p in varying and _is_timestamp(p)][:1], Role.TIME)
    guess.assign([p for p in guess.free(Hint.REASON) if p.coverage < 0.9 or p in varying], Role.REASON)
    guess.assign(_raters_own_words(guess, items), Role.REASON)
    for profile in [p for p in guess.free() if p in varying and p.hint not in (Hint.TEXT, Hint.TIME, Hint.GOLD)]:
        # Half of a rating, or about the rater: it must not pass for something that describes the item.
        says_more = profile not in personal and profile.hint in (Hint.NONE, Hint.LABEL, Hint.META, Hint.ROUND)
        guess.assign([profile], Role.REASON if says_more and profile.header else Role.IGNORE)
    return bool(labels)


def _tick_columns(guess: Guess, items: GroupedRows) -> list[Profile]:
    """Three or more in a row that raters tick or leave. Their headers are labels, and may be any word."""
    free = [p for p in guess.profiles if p.index not in guess.columns and p.hint not in (Hint.GOLD, Hint.DERIVED)]
    ticks = [p for p in free if p.holds_ticks]
    for _offset, group in groupby(enumerate(ticks), key=lambda pair: pair[1].index - pair[0]):
        run = [p for _n, p in group if p.filled]
        disputed = [n for n, p in enumerate(run) if items.variation(p, keep_blanks=True)]
        if len(run) > 2 and len(disputed) > 1:
            # An undisputed column at either end may describe the item, unless it is filled in as the others are.
            inside = run[disputed[0] : disputed[-1] + 1]
            values = {value for p in inside for value in p.counts}
            return [p for p in run if p in inside or (p.hint is Hint.NONE and set(p.counts) <= values)]
    return []


def _slips(profile: Profile) -> float:
    """The share of items in which a column about the item may differ through slips of typing."""
    if profile.hint is Hint.LABEL or (profile.hint is Hint.NONE and len(profile.counts) <= 20):
        return 0
    return 0.1 if profile.numeric else 0.02


def _labels(guess: Guess, items: GroupedRows, rater: Profile | None, disputed: list[Profile]) -> list[Profile]:
    named = [p for p in guess.free(Hint.LABEL) if p.may_hold_labels or p.holds_lists]
    unnamed = [p for p in disputed if p.hint is Hint.NONE and (p.regions or _may_be_answers(p, items))]
    misnamed = [p for p in disputed if p.hint in MAY_NAME_A_QUESTION and p.few_values]
    found = [p for p in named if p in disputed] + unnamed
    found += [p for p in misnamed if not (found or named) or items.agreement(p) > 0.15]
    # With full agreement nothing varies, and the answer is what follows the rater's name, or the last thing in the row.
    plain = [p for p in guess.free(Hint.NONE, Hint.LABEL) if p.may_hold_labels or p.hint is Hint.LABEL]
    last = [p for p in plain if rater and p.index > rater.index and p.few_values][:1] or plain[-1:]
    last = last or [p for p in guess.profiles if not p.filled and p.hint is not Hint.GOLD and NOTHING in p.cells]
    if not any(p.hint is Hint.LABEL for p in found):
        found = sorted(found, key=lambda p: p.index)
    return (found or named or last) + [p for p in named if found and p not in found and p.regions]


def _may_be_answers(profile: Profile, items: GroupedRows) -> bool:
    if profile.row_numbers and len(profile.counts) > 12:
        return False
    # In a few rows labels need not recur, but they agree.
    return profile.may_hold_labels or (
        profile.filled < 100 and profile.length <= 40 and items.agreement(profile) > 0.15
    )


def _raters_own_words(guess: Guess, items: GroupedRows) -> list[Profile]:
    """Beside the item's text, one that only some of its raters filled in, such as “other: please specify”."""
    texts = guess.free(Hint.TEXT)
    fullest = max((p.coverage for p in texts + items.key if p.hint is Hint.TEXT), default=0)
    return [p for p in texts if p.coverage < fullest / 2 and items.variation(p, keep_blanks=True) > p.coverage / 2]


def _is_timestamp(profile: Profile) -> bool:
    stamps = profile.cells.drop_nulls().head(50).str.contains(r"^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}[ T]\d{1,2}:\d\d")
    return bool(stamps.all())

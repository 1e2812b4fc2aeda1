"""Tables with a row per rating."""

from review_app.importing.detection.detect_mark_rows import detect_mark_rows
from review_app.importing.detection.grouped_rows import GroupedRows
from review_app.importing.detection.guess import MAY_BE_LABELS, MAY_NAME_A_QUESTION, Guess
from review_app.importing.detection.hints import Hint, names_a_variant
from review_app.importing.detection.likeness import agreement, agrees_with_any
from review_app.importing.detection.long_answers import assign_answers
from review_app.importing.detection.profile import Profile
from review_app.model.mapping import Role

_NEARLY_UNIQUE = 0.9
_MAY_IDENTIFY = (Hint.ID, Hint.TEXT, Hint.NAME, Hint.NONE)


def _holds_labels(profile: Profile, others: list[Profile]) -> bool:
    """Whether a column headed like a person holds that person's labels rather than people's names."""
    for other in others:
        if other is not profile and other.may_hold_labels and profile.share_within(other.counts) > 0.6:
            telling = profile.filled >= 10 or other.hint is Hint.RATER
            if not profile.numeric or (telling and agreement(profile, other) > 0.3):
                return True
    return False


def rater_column(guess: Guess) -> Profile | None:
    """The column that names who rated, if its header says so."""
    if Role.RATER in guess.given:
        return guess.given[Role.RATER][0] if len(guess.given[Role.RATER]) == 1 else None
    people = [p for p in guess.free(Hint.RATER) if not p.prose]
    stems = [p.stem for p in people]
    others = guess.free(Hint.NONE, Hint.RATER, Hint.LABEL)[:20]
    named = [p for p in people if not (p.stem and stems.count(p.stem) > 1) and not _holds_labels(p, others)]
    if len(named) < len(people) - len(named):
        return None
    # Beside `worker_id`, a `worker_country` has fewer values; a `user_id` of the text's author has far more.
    recurring = [p for p in named if p.uniqueness < 0.6] or named
    return max(recurring, key=lambda p: (p.coverage > 0.9, "user" not in p.name.lower(), len(p.counts)), default=None)


def _key_candidates(guess: Guess, rater: Profile | None) -> list[Profile]:
    comments = [p for p in guess.free(Hint.REASON) if p.prose and p.coverage > 0.9]
    sources = [p for p in guess.free(Hint.META) if p.is_address or not p.few_values]
    found = [p for p in guess.free(*_MAY_IDENTIFY) + guess.having(Role.TEXT) + comments + sources if p is not rater]
    found = [p for p in found if p not in guess.given.get(Role.LABEL, []) and (p.coverage > 0.5 or p.hint is Hint.ID)]
    return sorted(found, key=lambda p: (p.hint is not Hint.ID, p.hint is not Hint.TEXT, -len(p.counts)))[:8]


def _is_named_as_key(profile: Profile) -> bool:
    """A `response` that is one of a few words is more likely the label."""
    return profile.hint is Hint.ID or (profile.hint is Hint.TEXT and not (profile.few_values and profile.length <= 20))


def _find_key(guess: Guess, rater: Profile, strict: bool) -> GroupedRows | None:
    """Columns whose values recur, once for each rater."""
    if guess.having(Role.ITEM):
        return _extended(guess, GroupedRows(guess.having(Role.ITEM)), rater, only_questions=True)
    candidates = [GroupedRows([p]) for p in _key_candidates(guess, rater)]
    recurring = [items for items in candidates if items.uniqueness() < (0.7 if strict else 0.995)]
    named = [items for items in recurring if _is_named_as_key(items.key[0])]
    if named and (answer := _only_answer(guess, named[0], rater)):
        recurring = [items for items in recurring if answer not in items.key]
    for pool, extend in ((named, False), (named, True), (recurring, False), (recurring, not strict)):
        for items in pool:
            items = _extended(guess, items, rater, only_questions=not extend)
            if items.uniqueness(rater) >= _NEARLY_UNIQUE and items.uniqueness() < 0.995:
                return items
    # Raters did much of the work twice, or no item was rated twice at all.
    fallback = named + [items for items in candidates if items.key[0].hint in (Hint.ID, Hint.TEXT)]
    return fallback[0] if fallback and not strict else None


def _only_answer(guess: Guess, items: GroupedRows, rater: Profile) -> Profile | None:
    """It is no part of the key, though a row for each label of a set makes it look so."""
    free = [p for p in guess.free(*MAY_BE_LABELS, *MAY_NAME_A_QUESTION) if p is not rater and p not in items.key]
    answers = [p for p in free[:12] if p.hint is Hint.LABEL or items.variation(p) > 0]
    return answers[0] if len(answers) == 1 and Role.LABEL not in guess.given else None


def _extended(guess: Guess, items: GroupedRows, rater: Profile, only_questions: bool) -> GroupedRows:
    """With the further columns that it takes to tell one rater's rows apart."""
    hints = (Hint.QUESTION,) if only_questions else (Hint.QUESTION, Hint.META, *_MAY_IDENTIFY)
    extras = [p for p in guess.free(*hints) if p is not rater and p not in guess.given.get(Role.LABEL, [])][:12]
    answer = _only_answer(guess, items, rater)
    extras = [p for p in extras if p is not answer]
    if not guess.having(Role.ITEM):
        variants = [
            p for p in guess.free() if names_a_variant(p.header) and p is not rater and items.variation(p) > 0.5
        ]
        items = GroupedRows([*items.key, *variants]) if variants else items
    if items.key[0].hint is Hint.TEXT and not guess.having(Role.ITEM):
        # Where the text is the key, all of it is.
        texts = [p for p in guess.free(Hint.TEXT) if p not in items.key and items.variation(p) > 0]
        whole = GroupedRows([*items.key, *texts])
        items = whole if whole.uniqueness(rater) > items.uniqueness(rater) else items
    while extras and len(items.key) < 4 and (now := items.uniqueness(rater)) < _NEARLY_UNIQUE:
        # A row counter tells everything apart, and leaves no item with two ratings.
        useful = [p for p in extras if now < items.uniqueness(rater, p) and items.uniqueness(p) < 0.995]
        if not useful:
            break
        best = max(useful, key=lambda p: (round(items.uniqueness(rater, p), 2), p.hint is Hint.QUESTION, -p.length))
        items = GroupedRows([*items.key, best])
    return items


def _unnamed_rater(guess: Guess) -> tuple[Profile, GroupedRows] | None:
    """With no telling header: the column that occurs once with each value of a recurring key."""
    stems = [p.stem for p in guess.free() if p.stem]
    if guess.free(Hint.RATER) or guess.height < 4 or len(set(stems)) < len(stems):
        return None
    if any(p.uniqueness > 0.9 and (p.hint is Hint.TEXT or (p.prose and p.hint is Hint.NONE)) for p in guess.free()):
        return None
    others = guess.label_candidates()[:20]
    names = [p for p in guess.free(Hint.NONE, Hint.NAME, Hint.ID) if not p.varied and p.coverage > 0.95][:6]
    keys = {p: _find_key(guess, p, strict=True) for p in names if p.uniqueness < 0.9 and not agrees_with_any(p, others)}
    found = [(rater, items) for rater, items in keys.items() if items and _go_together(guess, rater, items)]
    return max(found, key=lambda pair: _likelihood(guess, *pair), default=None)


def _go_together(guess: Guess, rater: Profile, items: GroupedRows) -> bool:
    """In a table with a row per item, two columns of labels may tell the rows apart by chance."""
    first, *further = items.key
    if items.uniqueness(rater) <= 0.97 or any(p.hint is Hint.NONE and p.few_values for p in further):
        return False
    if not rater.numeric and rater.share_within(first.counts) >= 0.5:
        return False
    numbered = any(p.uniqueness == 1 and (p.hint is Hint.ID or p.index < 2) for p in guess.free())
    return first.hint in (Hint.ID, Hint.TEXT) or first.prose or not numbered


def _likelihood(guess: Guess, rater: Profile, items: GroupedRows) -> tuple[bool, float, int, int]:
    """Item and rater can change places, but labels agree within an item more than within a rater."""
    labels = [p for p in guess.label_candidates()[:6] if p is not rater and p not in items.key]
    agreeing = max((items.agreement(p) for p in labels), default=0) if guess.height >= 20 else 0
    return rater.hint is not Hint.ID, agreeing // 0.15 if agreeing > 0 else 0, -len(rater.counts), rater.index


def detect_long(guess: Guess, rater: Profile | None, stated: bool, anonymous: bool = False) -> bool:
    if rater and detect_mark_rows(guess, rater):
        return True
    items = _find_key(guess, rater, strict=False) if rater else None
    if rater is None and (found := _unnamed_rater(guess)):
        rater, items = found
    elif rater is None and anonymous:
        items = _anonymous_key(guess, stated)
    if items is None:
        return False
    if rater:
        guess.assign([rater], Role.RATER)
    for profile in items.key:
        asks = profile.hint is Hint.QUESTION and profile not in guess.given.get(Role.ITEM, [])
        guess.assign([profile], Role.QUESTION if asks else Role.ITEM)
    return assign_answers(guess, items, rater)


def _anonymous_key(guess: Guess, stated: bool) -> GroupedRows | None:
    """Rows of item and label, with nobody named."""
    keys = guess.having(Role.ITEM) or [p for p in _key_candidates(guess, None) if p.hint in (Hint.ID, Hint.TEXT)]
    options = [GroupedRows(keys)] if guess.having(Role.ITEM) else [GroupedRows([p]) for p in keys]
    return next((items for items in options if items.uniqueness() < 0.7), options[0] if options and stated else None)

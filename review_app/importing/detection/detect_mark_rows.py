"""Whether a table has a row per span or box."""

import polars as pl

from review_app.importing.detection.grouped_rows import GroupedRows
from review_app.importing.detection.guess import Guess
from review_app.importing.detection.hints import Hint
from review_app.importing.detection.profile import Profile
from review_app.importing.marks.regions import position_fields
from review_app.model.mapping import Role


def detect_mark_rows(guess: Guess, rater: Profile) -> bool:
    free = [p for p in guess.free() if p is not rater]
    numeric = [p for p in free if p.numeric]
    if not (places := [numeric[n] for n in position_fields([p.header for p in numeric]).values()]):
        return False
    # Each mark may have an id of its own, and a column with its words.
    keys = sorted((p for p in free if p.hint in (Hint.ID, Hint.TEXT)), key=lambda p: p.hint is not Hint.ID)
    quoted = [p for p in keys if _are_the_marked_words(p, places)]
    keys = [p for p in keys if p not in quoted]
    keys += [p for p in free[:2] if p.hint in (Hint.NONE, Hint.NAME) and p.index < places[0].index and p not in places]
    key = guess.having(Role.ITEM) or [p for p in keys if GroupedRows([p]).uniqueness() < 0.7][:1]
    words = [p for p in free if p not in places + key and p.hint in (Hint.LABEL, Hint.NONE, Hint.NAME)]
    labels = guess.given.get(Role.LABEL) or sorted(words, key=lambda p: (p.hint is not Hint.LABEL, len(p.counts)))
    if not key or not labels or not _are_chosen_by_raters(GroupedRows(key), places, rater):
        return False
    guess.assign(key, Role.ITEM)
    guess.assign([rater], Role.RATER)
    guess.assign(places, Role.PLACE)
    guess.assign(labels[:1], Role.LABEL, guess.field_name(labels[0]))
    guess.assign([p for p in guess.free() if p in quoted or GroupedRows(key).variation(p) > 0.02], Role.IGNORE)
    return True


def _are_the_marked_words(column: Profile, places: list[Profile]) -> bool:
    start, end = (p.cells.head(200).cast(pl.Float64, strict=False) for p in places[:2])
    is_as_long = column.cells.head(200).str.len_chars() == (end - start).abs()
    return len(places) == 2 and is_as_long.sum() > 0.8 * is_as_long.count()


def _are_chosen_by_raters(items: GroupedRows, places: list[Profile], rater: Profile) -> bool:
    """Where raters only judge spans that they were given, as many of them come to each span as to its text."""
    per_place = items.uniqueness(*places, rater) / items.uniqueness(*places)
    return per_place < 0.85 * items.uniqueness(rater) / items.uniqueness()

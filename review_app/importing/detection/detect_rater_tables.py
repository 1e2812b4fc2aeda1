"""Tables that rate the same items, stacked, read as a long table whose rater is the table."""

from dataclasses import replace
from statistics import fmean

import numpy as np
import polars as pl

from review_app.importing.detection.detect_long import detect_long, rater_column
from review_app.importing.detection.grouped_rows import GroupedRows
from review_app.importing.detection.guess import Guess
from review_app.importing.detection.hints import Hint, hint_of
from review_app.importing.detection.likeness import by_vocabulary, mean_agreement
from review_app.importing.detection.profile import Profile
from review_app.importing.table import Table
from review_app.model.mapping import Role


def one_per_rater(start: Guess, tables: list[Table]) -> Guess | None:
    named = rater_column(start)
    # Raters who each had a project of their own are all its user number one.
    if len(tables) < 2 or (named and len(named.counts) > 1) or len(start.free(Hint.RATER)) > 1:
        return None
    origin = pl.Series(np.repeat(np.arange(len(tables)), [table.body.height for table in tables])).cast(pl.String)
    rater = Profile(len(start.profiles), "", "", Hint.RATER, origin)
    guess = replace(start.copy(), profiles=[*start.profiles, rater])
    guess.assign([named] if named else [], Role.IGNORE)
    for own_numbering in [p for p in guess.having(Role.ITEM) if guess.platform and p.numeric and p.uniqueness > 0.9]:
        guess.assign([own_numbering], Role.IGNORE)
    if not detect_long(guess, rater, stated=False):
        return None
    del guess.columns[rater.index]
    guess.profiles = start.profiles
    key = guess.having(Role.ITEM)
    # In copies of one template, each rater fills in a column of their own.
    shared = any(origin.filter(p.cells.is_not_null()).n_unique() > 1 for p in guess.having(Role.LABEL))
    if not shared or not _names_items(key, start, len(tables)):
        return None
    return (
        None
        if Role.LABEL not in start.given
        and not guess.having(Role.PLACE)
        and _columns_are_raters(start, GroupedRows(key), tables)
        else guess
    )


def _names_items(key: list[Profile], start: Guess, tables: int) -> bool:
    """In small batches, a few columns of labels may happen to tell the rows of each table apart."""
    if any(p.hint in (Hint.ID, Hint.TEXT) or p.prose for p in key):
        return GroupedRows(key).uniqueness() < 1
    all_different = any(p.uniqueness == 1 for p in start.free(Hint.TEXT) + start.free(Hint.ID))
    return any(p.uniqueness > 0.5 / tables and not (all_different and len(p.counts) <= 12) for p in key)


def _columns_are_raters(start: Guess, items: GroupedRows, tables: list[Table]) -> bool:
    """Batches whose ids restart, and a sheet per question, look the same, but there a row agrees with itself."""
    peers = max(by_vocabulary([p for p in start.label_candidates() if p not in items.key]), key=len, default=[])
    if len(peers) < 2:
        return False
    if not any(p.hint is Hint.LABEL for p in peers) and all(hint_of(t.grid.sheet) is Hint.LABEL for t in tables):
        return len({table.grid.sheet for table in tables}) == len(tables)
    within, across = mean_agreement(peers[:8]), fmean(items.agreement(p) for p in peers[:5])
    texts = [p for p in start.profiles if p.hint is Hint.TEXT]
    if any(p.prose for p in items.key) or (texts and items.variation(texts[0]) < 0.2):
        return across < 0.1 and within > 0.3
    return across <= within

"""How several tables belong together: one per rater, batches, or side tables joined by key."""

import re
from collections import Counter
from dataclasses import replace

import polars as pl

from review_app.importing.detection.found_tables import Found, is_gold, is_lone, keys_in, values_in
from review_app.importing.detection.hints import Hint, hint_of
from review_app.importing.detection.side_tables import as_side_table
from review_app.importing.names import crossed, distinguishing
from review_app.importing.table import Table
from review_app.model.grid import Grid
from review_app.model.mapping import Role, TableMapping
from review_app.model.spelling import folded_name


def _is_outcome(table: Table) -> bool:
    return hint_of(table.grid.sheet) is Hint.DERIVED


def combine(found: Found) -> Found:
    """Settles which tables hold ratings, which describe items, and which are neither."""
    if len(found) < 2:
        return found
    rated = [t for t, mapping in found.items() if _has_ratings(t, mapping) and not is_gold(t, mapping)]
    if not rated:
        return found

    main = _main({table: found[table] for table in rated})
    vocabulary = values_in(main, found[main].having(Role.LABEL))
    peers = [table for table in rated if table is main or _is_peer(table, found, main, vocabulary)]
    if is_lone(found[main]) and len(peers) > 1:
        found = found | _named_after_tables({table: found[table] for table in peers}, found[main])
    return {table: found[table] if table in peers else as_side_table(table, found, peers) for table in found}


def _main(rated: Found) -> Table:
    """The table that the others are measured against."""
    sizes = {
        table: sum(table.column(n).count() for n in mapping.having(Role.LABEL, Role.COUNT)) // len(_questions(mapping))
        for table, mapping in rated.items()
    }
    lone = {table: mapping for table, mapping in rated.items() if is_lone(mapping) and not _is_outcome(table)}
    # A large table of items may have columns that look like raters', so one that names its raters weighs more.
    weights = {table: size * (10 if _names_raters(rated[table]) else 1) for table, size in sizes.items()}
    main = max(rated, key=lambda table: (not is_lone(rated[table]), table in lone, weights[table]))
    # A small table beside the raters' own is a summary of them.
    if sum(sizes[table] for table in lone) > 4 * sizes[main] and _rate_the_same_items(lone):
        return max(lone, key=lambda table: sizes[table])
    return main


def _names_raters(mapping: TableMapping) -> bool:
    raters = [mapping.columns[n].rater for n in mapping.having(Role.LABEL)]
    return bool(mapping.having(Role.RATER)) or any(hint_of(rater) is Hint.RATER for rater in raters)


def _has_ratings(table: Table, mapping: TableMapping) -> bool:
    return any(table.column(n).count() for n in mapping.having(Role.LABEL, Role.COUNT))


def _rate_the_same_items(found: Found) -> bool:
    if len(found) < 2:
        return False
    keys = pl.concat(keys_in(table, _keyed(mapping).having(Role.ITEM)).unique() for table, mapping in found.items())
    return keys.n_unique() < 0.9 * len(keys)


def _questions(mapping: TableMapping) -> list[str]:
    return list(dict.fromkeys(mapping.columns[n].question for n in mapping.having(Role.LABEL, Role.COUNT)))


def _is_peer(table: Table, found: Found, main_table: Table, vocabulary: set[str]) -> bool:
    mapping, main = found[table], found[main_table]
    if (mapping.layout, is_lone(mapping)) != (main.layout, is_lone(main)) or _is_outcome(table):
        return False
    if [folded_name(column.name) for column in mapping.columns] == [folded_name(c.name) for c in main.columns]:
        return True
    # A legend or a tally lists the same labels, but no items.
    keys, known = (keys_in(t, _keyed(found[t]).having(Role.ITEM)) for t in (table, main_table))
    if (
        len(known)
        and not keys.is_in(known.implode()).any()
        and 2 * table.body.height < main_table.body.height
        and is_lone(main)
    ):
        return False
    own = values_in(table, mapping.having(Role.LABEL))
    return mapping.layout == "counts" or len(own & vocabulary) >= 0.5 * min(len(own), len(vocabulary)) > 0


def _table_name(grid: Grid, several_sheets: bool) -> str:
    stem = re.sub(r"\.\w+$", "", grid.file)
    return f"{stem} {grid.sheet}" if several_sheets else stem


def _named_after_tables(found: Found, main: TableMapping) -> Found:
    sheets = Counter(table.grid.file for table in found)
    names = distinguishing([_table_name(table.grid, sheets[table.grid.file] > 1) for table in found])
    keyed = {table: _keyed(mapping) for table, mapping in found.items()}
    parts = crossed(names)
    if len(parts) == len(names):
        # Of `batch1_ann`, the rater is the part whose tables hold different items.
        side = min((0, 1), key=lambda side: _overlap(keyed, [pair[side] for pair in parts.values()]))
        names = [pair[side] for pair in parts.values()]
    questions = _questions(main)
    named = {}
    for (table, mapping), name in zip(keyed.items(), names, strict=True):
        single = len(questions) == len(_questions(mapping)) == 1
        columns = [
            replace(c, rater=name, question=questions[0] if single else c.question) if c.role is Role.LABEL else c
            for c in mapping.columns
        ]
        named[table] = replace(mapping, columns=tuple(columns))
    return named


def _keyed(mapping: TableMapping) -> TableMapping:
    """Without an id, the text is what raters' tables have in common."""
    if mapping.having(Role.ITEM):
        return mapping
    return replace(
        mapping, columns=tuple(replace(c, role=Role.ITEM) if c.role is Role.TEXT else c for c in mapping.columns)
    )


def _overlap(found: Found, names: list[str]) -> tuple[int, int]:
    """How many keys recur among the tables of one name; failing that, how unlike a rater's the names are."""
    keys = [(name, keys_in(t, m.having(Role.ITEM))) for name, (t, m) in zip(names, found.items(), strict=True)]
    frame = pl.concat(cells.to_frame("key").with_columns(name=pl.lit(name)) for name, cells in keys)
    unlike = sum(hint_of(name) in (Hint.META, Hint.ROUND) or name.isdigit() for name in names)
    return unlike, frame.height - frame.n_unique()

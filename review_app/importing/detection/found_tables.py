"""What is asked of tables that have their roles, when they are compared with each other."""

from pathlib import PurePosixPath

import polars as pl

from review_app.importing.detection.hints import Hint, hint_of
from review_app.importing.missing import comparable
from review_app.importing.table import Table
from review_app.model.mapping import Role, TableMapping
from review_app.model.spelling import folded_name

Found = dict[Table, TableMapping]


def is_lone(mapping: TableMapping) -> bool:
    """Whether a table's labels are by nobody that it names."""
    return mapping.layout == "long" and not mapping.having(Role.RATER)


def is_gold(table: Table, mapping: TableMapping) -> bool:
    names = (table.grid.sheet, PurePosixPath(table.grid.file).stem)
    named = any(hint_of(name) is Hint.GOLD or folded_name(name) in ("key", "solutions", "reference") for name in names)
    return named and is_lone(mapping)


def values_in(table: Table, columns: list[int]) -> set[str]:
    cells = (cell for n in columns[:20] for cell in table.column(n).head(5000).unique())
    return set(filter(None, map(comparable, cells)))


def keys_in(table: Table, columns: list[int]) -> pl.Series:
    if not columns:
        return pl.Series(dtype=pl.String)
    parts = (pl.col(table.body.columns[n]).str.strip_chars() for n in columns)
    return table.body.select(pl.concat_str(parts, separator="|")).to_series().drop_nulls()

"""Mappings kept as JSON: saved for the command line, or remembered for files with the same columns."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import msgspec

from review_app.importing.detection.shape import find_shape
from review_app.importing.table import Table
from review_app.model.errors import ReviewError
from review_app.model.grid import Grid
from review_app.model.i18n import _
from review_app.model.mapping import Mapping, TableMapping


def encoded(mapping: Mapping) -> bytes:
    return msgspec.json.format(msgspec.json.encode(mapping))


def read_mapping(path: Path) -> Mapping:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Mapping)
    except (OSError, msgspec.DecodeError, UnicodeError) as error:
        message = _("{path} cannot be read as a mapping ({cause}). Save it again from the import preview.")
        raise ReviewError(message.format(path=path, cause=error)) from error


def fitted(saved: Mapping, grids: Sequence[Grid], detected: Mapping) -> Mapping:
    """The saved roles on other files with the same columns. Rows and raters' file names may differ."""
    tables = []
    for position, (grid, own) in enumerate(zip(grids, detected.tables, strict=True)):
        options = [t for t in saved.tables if [c.name for c in t.columns] == Table.of(grid, t.shape).names]
        options += [replace(t, shape=own.shape) for t in saved.tables if _names(t) == _names(own)]
        same_place = saved.tables[position].grid if len(saved.tables) == len(grids) else None
        best = max(options, key=lambda t: (t.grid == grid.name, t.grid == same_place), default=None)
        if best is None and own.used and own.holds_ratings:
            raise ReviewError(
                _("The mapping was made for other columns than those of {table}.").format(table=grid.name)
            )
        tables.append(_refitted(best, grid, own, {t.table_rater or "" for t in saved.tables}) if best else own)
    return replace(saved, tables=tuple(tables))


def _names(table: TableMapping) -> list[str]:
    return [column.name for column in table.columns]


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name)


def _rater_of(grid: Grid, saved: TableMapping, raters: set[str]) -> str:
    """For a lone table, which has no others from which to tell the rater's part of its name."""
    stem = PurePosixPath(grid.file).stem
    words = _words(f"{stem} {grid.sheet}")
    known = [rater for rater in raters if rater and set(_words(rater)) <= set(words)]
    if known:
        return max(known, key=len)
    return " ".join(word for word in words if word not in _words(saved.grid)) or stem


def _refitted(saved: TableMapping, grid: Grid, own: TableMapping, raters: set[str]) -> TableMapping:
    columns = saved.columns
    named_after_table = [t.table_rater for t in (saved, own)]
    if saved.grid != grid.name and named_after_table[0]:
        rater = named_after_table[1] or _rater_of(grid, saved, raters)
        columns = tuple(replace(column, rater=rater) if column.rater else column for column in columns)
    return replace(
        saved, grid=grid.name, columns=columns, shape=replace(saved.shape, data_end=find_shape(grid).data_end)
    )

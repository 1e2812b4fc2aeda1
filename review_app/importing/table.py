"""A grid cut down to its table: named columns and the rows that hold data."""

import itertools
from dataclasses import dataclass

import numpy as np
import polars as pl

from review_app.model.arrays import Flags, Ints
from review_app.model.grid import Grid
from review_app.model.mapping import Shape
from review_app.model.spelling import unused_name


@dataclass(frozen=True, eq=False)
class Table:
    grid: Grid
    headers: tuple[str, ...]
    """As written: blank where a column has none, and possibly repeated."""
    body: pl.DataFrame
    rows: Ints
    """Each body row's number in the source, from 1."""

    @classmethod
    def of(cls, grid: Grid, shape: Shape) -> Table:
        header = grid.cells.slice(shape.header_start, shape.header_rows).rows()
        body = grid.cells[shape.data_start : shape.data_end]
        table = cls(
            grid,
            _joined(header, grid.cells.width),
            body,
            np.arange(shape.data_start + 1, shape.data_start + 1 + body.height),
        )
        if not body.height:
            return table
        kept = body.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
        # Sheets that were pasted together repeat their header.
        named = [(name, cell) for name, cell in zip(body.columns, header[-1], strict=True) if cell] if header else []
        if len(named) > 1:
            again = body.select(pl.all_horizontal(pl.col(n).eq_missing(cell) for n, cell in named[:3])).to_series()
            kept = kept & ~again if not all(cell.strip().isdigit() for _n, cell in named[:3]) else kept
        return table if kept.all() else table.where(kept.to_numpy())

    def where(self, kept: Flags) -> Table:
        return self if kept.all() else Table(self.grid, self.headers, self.body.filter(kept), self.rows[kept])

    @property
    def names(self) -> list[str]:
        taken: set[str] = set()
        return [unused_name(name or f"Column {n}", taken) for n, name in enumerate(self.headers, 1)]

    def column(self, index: int) -> pl.Series:
        return self.body.to_series(index)

    def places(self, rows: Flags | Ints, most: int = 100) -> tuple[tuple[str, int], ...]:
        return tuple((self.grid.name, row) for row in self.rows[rows][:most].tolist())


def _joined(header: list[tuple[str | None, ...]], width: int) -> tuple[str, ...]:
    """One name from each column's header cells. A gap in an upper row continues the merged cell to its left."""
    if not header:
        return ("",) * width
    rows = [[" ".join((cell or "").split()) for cell in row] for row in header]
    for upper, lower in itertools.pairwise(rows):
        for n in range(1, width):
            if not upper[n] and lower[n] and lower[n - 1] and lower[n - 1] != upper[n - 1]:
                upper[n] = upper[n - 1]
    return tuple(" / ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*rows, strict=True))

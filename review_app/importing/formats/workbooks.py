"""XLSX, XLSM, XLS and ODS to a grid for each sheet."""

from itertools import chain, islice

import polars as pl
from python_calamine import CalamineSheet

from review_app.importing.formats import limits
from review_app.importing.formats.cells import text_frame
from review_app.importing.formats.sheets import loaded_sheets, too_far
from review_app.model import progress
from review_app.model.grid import Grid
from review_app.model.i18n import _

_BATCH_CELLS = 50_000
_WIDEST_GAP = 50


def read_workbook(name: str, data: bytes) -> list[Grid]:
    grids = []
    for sheet in loaded_sheets(name, data):
        cells = _cells(name, sheet.content)
        cells = _fill_merged(cells, sheet.content) if sheet.knows_merges else cells
        cells.columns = list(map(str, range(cells.width)))
        grids.append(Grid(name, sheet.content.name, cells, hidden=sheet.hidden))
    return grids


def _cells(name: str, sheet: CalamineSheet) -> pl.DataFrame:
    if sheet.end is None:
        return pl.DataFrame()
    height, width = sheet.end[0] + 1, sheet.end[1] + 1
    if height * width > limits.CELLS:
        raise too_far(f"{name} [{sheet.name}]")
    rows, parts, step = sheet.iter_rows(empty_as_none=True), [], _BATCH_CELLS // width + 1
    # Short batches let the window paint, and the user cancel, in between.
    while batch := list(islice(rows, step)):
        flat, across = list(chain.from_iterable(batch)), len(batch[0])
        assert len(flat) == across * len(batch)
        columns = enumerate((flat[n::across] for n in range(across)), width - across)
        filled = {str(n): cells for n, cells in columns if cells[0] is not None or cells.count(None) < len(batch)}
        filled = filled or {"0": [None] * len(batch)}
        parts.append(text_frame(list(filled.values())).select(pl.nth(n).alias(own) for n, own in enumerate(filled)))
        progress.report(_("Reading {file}").format(file=name), min(len(parts) * step / height, 1))
    return _in_place(pl.concat(parts, how="diagonal", rechunk=True))


def _in_place(filled: pl.DataFrame) -> pl.DataFrame:
    """With the empty columns put back, short of the thousands that may lie before a stray cell."""
    places = sorted(map(int, filled.columns))
    kept = sorted({n for place in (0, *places) for n in range(place, min(place + _WIDEST_GAP, places[-1] + 1))})
    empty = pl.repeat(None, filled.height, dtype=pl.String, eager=True)
    return pl.DataFrame({str(n): filled.get_column(str(n), default=empty) for n in kept})


def _fill_merged(cells: pl.DataFrame, sheet: CalamineSheet) -> pl.DataFrame:
    """A cell that is merged down a column stands for each of its rows, such as an item's id over its ratings."""
    sources: dict[int, dict[int, int]] = {}
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        if left == right and str(left) in cells.columns:
            sources.setdefault(left, {}).update(dict.fromkeys(range(top + 1, min(bottom + 1, cells.height)), top))
    return cells.with_columns(
        cells[str(column)].clone().scatter(list(rows), cells[str(column)].gather(list(rows.values())))
        for column, rows in sources.items()
        if rows
    )

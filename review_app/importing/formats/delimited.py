"""CSV, TSV and TXT to a grid."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import zip_longest
from typing import cast

import polars as pl

from review_app.importing.formats import limits
from review_app.importing.formats.cells import blanks_as_null, text_frame
from review_app.importing.formats.splitting import Splitting
from review_app.model import progress
from review_app.model.errors import ReviewError
from review_app.model.grid import Grid
from review_app.model.i18n import _
from review_app.model.read_ahead import taken

_TAIL = 16_000
_LEAST_REGULAR_ROWS = 20


def read_delimited(name: str, text: str | bytes) -> Grid:
    """Bytes are UTF-8."""
    data = text.encode(errors="replace") if isinstance(text, str) else text
    split = taken(Splitting, name, data)
    parts, uneven = _tidied(name, split, len(data) // limits.CELL_BYTES + 1), split.uneven
    cells = pl.concat(parts) if parts else pl.DataFrame(schema=dict.fromkeys(split.columns, pl.String))
    cells = _with_rows(name, cells, uneven) if uneven else cells
    # A cell whose quote is never closed runs to the very end of the file.
    last = next(filter(None, reversed(cells.row(-1))), "") if cells.height else ""
    opened = b'"' + last.replace('"', '""').rstrip("\r\n").encode()
    end = _text_end(data)
    if split.quoted and last and data.endswith(opened, 0, end) and not data.endswith(b'"', 0, end):
        message = _(
            '{file}, row {row}: a quotation mark (") opens a cell and is never closed, or the file is cut short. '
            "Close it, or save the sheet as XLSX."
        )
        raise ReviewError(message.format(file=name, row=cells.height))
    if end == len(data) and list(uneven) == [cells.height - 1] and _breaks_off(cells, uneven[cells.height - 1]):
        message = _(
            "{file} ends in the middle of row {row}, so it seems cut short. Save or download it again; or, if "
            "that row is meant so, end it with a line break."
        )
        raise ReviewError(message.format(file=name, row=cells.height))
    return Grid(name, "", cells)


def _tidied(name: str, split: Splitting, block_count: int) -> list[pl.DataFrame]:
    """Two blocks at a time."""
    parts: list[pl.DataFrame] = []
    with ThreadPoolExecutor(2) as pool, closing(split.blocks()) as blocks:
        for part in pool.map(
            lambda block: blanks_as_null(cast(pl.DataFrame, pl.from_arrow(block))), blocks, buffersize=2
        ):
            parts.append(part)
            progress.report(_("Reading {file}").format(file=name), min(len(parts) / block_count, 1))
    return parts


def _breaks_off(cells: pl.DataFrame, last: list[str]) -> bool:
    """Whether the only short row begins like those above it, which a footnote or a total does not."""
    if cells.height < _LEAST_REGULAR_ROWS or not 1 < len(last) < cells.width:
        return False
    return cells.tail(_LEAST_REGULAR_ROWS // 2).to_series().str.replace_all(r"\d+", "0").n_unique() == 1


def _text_end(data: bytes) -> int:
    tail = data[-_TAIL:]
    return len(data) - len(tail) + len(tail.rstrip(b"\r\n"))


def _with_rows(name: str, cells: pl.DataFrame, rows: dict[int, list[str]]) -> pl.DataFrame:
    height, width = cells.height + len(rows), max(map(len, rows.values()))
    limits.check_table(height, width, name)
    numbered = cells.head(3).to_series().to_list() == ["1", "2", "3"]
    if list(rows) == [0] and width == cells.width - 1 and numbered and cells[:, -1].count():
        # R's write.table numbers the rows and gives that column no header.
        rows = {0: ["", *rows[0]]}
    extra = text_frame(list(zip_longest(*rows.values()))).with_columns(row=pl.Series(list(rows)))
    every_row = pl.int_range(height, eager=True)
    regular = cells.with_columns(row=every_row.filter(~every_row.is_in(list(rows))))
    return pl.concat([regular, extra], how="diagonal").sort("row").drop("row")

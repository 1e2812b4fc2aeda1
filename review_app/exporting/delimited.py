"""Tables as CSV that no spreadsheet will run."""

import csv
import io
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO

import polars as pl

from review_app.model import progress
from review_app.model.formula_guard import FORMULA_START
from review_app.model.i18n import _

_PLAIN_NUMBER = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$"
_BATCH = 50_000


def _runs(cells: pl.Expr) -> pl.Expr:
    return cells.str.contains(f"^{FORMULA_START}") & ~cells.str.contains(_PLAIN_NUMBER)


def runs_as_formula(cell: str) -> bool:
    return bool(re.match(FORMULA_START, cell)) and not re.match(_PLAIN_NUMBER, cell)


def _starts_plainly(column: pl.Series) -> bool:
    """Whether every cell begins with a digit, or every one with a letter. Comparing is quicker than a pattern."""
    first, last = str(column.min() or ""), str(column.max() or "")
    return any(low <= first[:1] and last[:1] <= high for low, high in ("09", "Az", "\u4e00\u9fff"))


def _guarded(table: pl.DataFrame) -> tuple[pl.DataFrame, int]:
    # Few columns have a cell that even starts so, and the others are spared the second pattern.
    texts = [column for column in table if column.dtype == pl.String and not _starts_plainly(column)]
    starts = table.select(pl.col(column.name).str.contains(f"^{FORMULA_START}").any() for column in texts)
    if not (suspects := [column.name for column in starts if column.item()]):
        return table, 0
    counts = table.select(_runs(pl.col(name)).sum() for name in suspects).row(0, named=True)
    guards = [
        pl.when(_runs(pl.col(n))).then("'" + pl.col(n)).otherwise(n).alias(n) for n, count in counts.items() if count
    ]
    return table.with_columns(guards), sum(counts.values())


def write_csv(table: pl.DataFrame, target: Path | IO[bytes], exact: bool) -> int:
    """Returns how many cells got a leading apostrophe. A file starts with the mark that tells Excel it is UTF-8."""
    if isinstance(target, Path):
        with target.open("wb") as file:
            file.write("\ufeff".encode())
            return write_csv(table, file, exact)
    csv.writer(header := io.StringIO(), lineterminator="\r\n").writerow(
        f"'{name}" if not exact and runs_as_formula(name) else name for name in table.columns
    )
    guarded = 0 if exact else sum(map(runs_as_formula, table.columns))
    target.write(header.getvalue().removesuffix("\r\n").encode() + b"\n")
    plain = pl.DataFrame({str(n): column for n, column in enumerate(table)})

    def formatted(rows: pl.DataFrame) -> tuple[io.BytesIO, int]:
        rows, count = (rows, 0) if exact else _guarded(rows)
        rows.write_csv(buffer := io.BytesIO(), include_header=False)
        return buffer, count

    # The next batches are formatted while this one goes to the disk.
    with ThreadPoolExecutor(2) as pool:
        for n, (buffer, count) in enumerate(pool.map(formatted, plain.iter_slices(_BATCH), buffersize=2)):
            progress.report(_("Writing"), n * _BATCH / table.height)
            target.write(buffer.getbuffer())
            guarded += count
    return guarded

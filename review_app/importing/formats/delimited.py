"""CSV, TSV and TXT to a grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from typing import cast

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.csv

from review_app.importing.formats import limits
from review_app.importing.formats.cells import blanks_as_null, text_frame
from review_app.model import progress
from review_app.model.errors import ReviewError
from review_app.model.grid import Grid
from review_app.model.i18n import _

_SAMPLE = 16_000
_LEAST_REGULAR_ROWS = 20
_BLOCK = 1 << 18


def read_delimited(name: str, text: str | bytes) -> Grid:
    """Bytes are UTF-8."""
    data = text.encode(errors="replace") if isinstance(text, str) else text
    sample = _whole_lines(name, data).decode()
    if re.match(r"\s*<(!doctype|html|\?xml|table|head|meta)\b", sample, re.IGNORECASE):
        raise ReviewError(_("{file} is a web page or XML. Open it in Excel and save it as XLSX.").format(file=name))
    # Excel's `sep=;` line states the separator. Spaces separate only in .txt files.
    stated = re.match(r"sep=([,;\t|])\s", sample)
    candidates = [stated[1]] if stated else list(",;\t|" + " " * name.lower().endswith(".txt"))
    return Grid(name, "", _split(name, data, sample, *_dialect(sample, candidates)))


def _dialect(sample: str, candidates: list[str]) -> tuple[str, bool]:
    """The separator, and whether cells may be quoted."""
    if not any(other in sample for other in (*candidates[1:], "\t")):
        return candidates[0], True
    # It takes as long to load as a million cells take to read.
    import clevercsv

    dialect = clevercsv.Sniffer().sniff(sample.replace("\0", ""), delimiters=candidates)
    separator = dialect.delimiter if dialect and dialect.delimiter else candidates[0]
    # Programs often write tab-separated text with no quoting, so that a text may begin with a bare quote.
    bare = separator == "\t" and dialect and not dialect.quotechar and re.search(r'(^|[\t\r\n])"', sample)
    return separator, not bare


def _whole_lines(name: str, data: bytes) -> bytes:
    first_line = re.match(rb"[^\r\n]*", data)
    limits.check(first_line.end() if first_line else 0, limits.CELL_BYTES, name, _("bytes in its first row"))
    size = max(_SAMPLE, 4 * first_line.end() if first_line else 0)
    return data if len(data) <= size else data[: max(data.rfind(b"\n", 0, size), data.rfind(b"\r", 0, size)) + 1]


def _split(name: str, data: bytes, sample: str, separator: str, quoted: bool) -> pl.DataFrame:
    def rows_of(part: str) -> list[list[str]]:
        csv.field_size_limit(2**31 - 1)
        return list(csv.reader(io.StringIO(part, newline=""), delimiter=separator, quotechar='"' if quoted else None))

    width = Counter([len(row) for row in rows_of(sample) if row] or [1]).most_common(1)[0][0]
    _check_size(name, data, width)
    # A row of the wrong length is set aside and put back afterwards, because Arrow cannot pad one.
    uneven: dict[int, list[str]] = {}

    def set_aside(row: pa.csv.InvalidRow) -> str:
        uneven[row.number - 1] = rows_of(row.text)[0]
        return "skip"

    names = [str(n) for n in range(width)]
    ends_a_line = data.endswith((b"\n", b"\r"))
    data = data if ends_a_line else data + b"\n"
    stream, parts = pa.BufferReader(data), []
    try:
        reader = pa.csv.open_csv(
            stream,
            pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=limits.CELL_BYTES),
            pa.csv.ParseOptions(
                delimiter=separator,
                quote_char='"' if quoted else False,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pa.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                check_utf8=False,
                strings_can_be_null=True,
                null_values=[""],
            ),
        )
        for batch in _one_ahead(reader):
            parts.append(blanks_as_null(cast(pl.DataFrame, pl.from_arrow(batch))))
            progress.report(_("Reading {file}").format(file=name), min(len(parts) * limits.CELL_BYTES / len(data), 1))
    except pa.ArrowInvalid as error:
        message = _(
            "{file}, from row {row} on: a row is longer than the limit of {limit:,} bytes, or a quotation mark "
            '(") opens a cell and is never closed. Shorten the row, or close the cell.'
        )
        row = sum(map(len, parts)) + len(uneven) + 1
        raise ReviewError(message.format(file=name, row=row, limit=limits.CELL_BYTES)) from error
    cells = pl.concat(parts) if parts else pl.DataFrame(schema=dict.fromkeys(names, pl.String))
    cells = _with_rows(name, cells, uneven) if uneven else cells
    # A cell whose quote is never closed runs to the very end of the file.
    last = next(filter(None, reversed(cells.row(-1))), "") if cells.height else ""
    opened = b'"' + last.replace('"', '""').rstrip("\r\n").encode()
    if quoted and last and data.endswith(opened, 0, _text_end(data)) and not data.endswith(b'"', 0, _text_end(data)):
        message = _(
            '{file}, row {row}: a quotation mark (") opens a cell and is never closed, or the file is cut short. '
            "Close it, or save the sheet as XLSX."
        )
        raise ReviewError(message.format(file=name, row=cells.height))
    if not ends_a_line and list(uneven) == [cells.height - 1] and _breaks_off(cells, uneven[cells.height - 1]):
        message = _(
            "{file} ends in the middle of row {row}, so it seems cut short. Save or download it again; or, if "
            "that row is meant so, end it with a line break."
        )
        raise ReviewError(message.format(file=name, row=cells.height))
    return cells


def _breaks_off(cells: pl.DataFrame, last: list[str]) -> bool:
    """Whether the only short row begins like those above it, which a footnote or a total does not."""
    if cells.height < _LEAST_REGULAR_ROWS or not 1 < len(last) < cells.width:
        return False
    return cells.tail(_LEAST_REGULAR_ROWS // 2).to_series().str.replace_all(r"\d+", "0").n_unique() == 1


def _check_size(name: str, data: bytes, width: int) -> None:
    """Before any cell is made, since an empty line takes one byte in the file and a whole row in memory."""
    if len(data) * width > limits.CELLS or len(data) > limits.ROWS:
        line_end = 10 if b"\n" in data else 13
        blocks = np.array_split(np.frombuffer(data, np.uint8), len(data) // _BLOCK + 1)
        rows = sum(int(np.count_nonzero(block == line_end)) for block in blocks)
        if rows * width > limits.CELLS or rows > limits.ROWS:
            inside_cells = sum(quoted[0].count(line_end) for quoted in re.finditer(rb'"[^"]*"', data))
            limits.check_table(rows - inside_cells, width, name)
    limits.check(width, limits.COLUMNS, name, _("columns"))


def _one_ahead(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """The next block is split while the caller tidies this one."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = pool.submit(next, batches, None)
            yield batch


def _text_end(data: bytes) -> int:
    tail = data[-_SAMPLE:]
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

"""Delimited text to blocks of cells. This needs no Polars, so it can begin while that loads."""

import csv
import io
import re
from collections import Counter
from collections.abc import Generator
from queue import SimpleQueue
from threading import main_thread

import numpy as np
import pyarrow as pa
import pyarrow.csv

from review_app.importing.formats import limits
from review_app.model import progress
from review_app.model.errors import Cancelled, ReviewError
from review_app.model.i18n import _

_SAMPLE = 16_000
_BLOCK = 1 << 18


class Splitting:
    """It begins at once, in a thread of its own. The data is UTF-8."""

    def __init__(self, name: str, data: bytes) -> None:
        sample = _whole_lines(name, data).decode()
        if re.match(r"\s*<(!doctype|html|\?xml|table|head|meta)\b", sample, re.IGNORECASE):
            raise ReviewError(_("{file} is a web page or XML. Open it in Excel and save it as XLSX.").format(file=name))
        # Excel's `sep=;` line states the separator. Spaces separate only in .txt files.
        stated = re.match(r"sep=([,;\t|])\s", sample)
        candidates = [stated[1]] if stated else list(",;\t|" + " " * name.lower().endswith(".txt"))
        self._separator, self.quoted = _dialect(sample, candidates)
        width = Counter([len(row) for row in self._rows(sample) if row] or [1]).most_common(1)[0][0]
        _check_size(name, data, width)
        self.columns = [str(n) for n in range(width)]
        self.uneven: dict[int, list[str]] = {}
        """Rows of another length, which Arrow cannot pad, by their number from 0."""
        self._blocks, self._is_wanted = SimpleQueue[pa.RecordBatch | None](), True
        # Arrow crashes if the program ends under it.
        self._work = progress.in_background(lambda: self._split(name, data), daemon=False)

    def blocks(self) -> Generator[pa.RecordBatch]:
        try:
            while (block := self._blocks.get()) is not None:
                yield block
            self._work.result()
        finally:
            self._is_wanted = False
            pa.default_memory_pool().release_unused()

    def _rows(self, text: str) -> list[list[str]]:
        csv.field_size_limit(2**31 - 1)
        lines = io.StringIO(text, newline="")
        return list(csv.reader(lines, delimiter=self._separator, quotechar='"' if self.quoted else None))

    def _set_aside(self, row: pa.csv.InvalidRow) -> str:
        self.uneven[row.number - 1] = self._rows(row.text)[0]
        return "skip"

    def _split(self, name: str, data: bytes) -> None:
        rows = 0
        try:
            for block in self._reader(data if data.endswith((b"\n", b"\r")) else data + b"\n"):
                if not (self._is_wanted and main_thread().is_alive()):
                    # Whoever may still be reading must not take the blocks so far for the whole file.
                    raise Cancelled
                rows += len(block)
                self._blocks.put(block)
        except pa.ArrowInvalid as error:
            message = _(
                "{file}, from row {row} on: a row is longer than the limit of {limit:,} bytes, or a quotation mark "
                '(") opens a cell and is never closed. Shorten the row, or close the cell.'
            )
            row = rows + len(self.uneven) + 1
            raise ReviewError(message.format(file=name, row=row, limit=limits.CELL_BYTES)) from error
        finally:
            self._blocks.put(None)

    def _reader(self, data: bytes) -> pa.csv.CSVStreamingReader:
        return pa.csv.open_csv(
            pa.BufferReader(data),
            pa.csv.ReadOptions(column_names=self.columns, use_threads=False, block_size=limits.CELL_BYTES),
            pa.csv.ParseOptions(
                delimiter=self._separator,
                quote_char='"' if self.quoted else False,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=self._set_aside,
            ),
            pa.csv.ConvertOptions(
                column_types=dict.fromkeys(self.columns, pa.string()),
                check_utf8=False,
                strings_can_be_null=True,
                null_values=[""],
            ),
        )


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

"""Tables as a workbook. Text is always written as text, never as a formula."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from review_app.model import apart, progress
from review_app.model.errors import Cancelled, ReviewError
from review_app.model.i18n import _
from review_app.model.spelling import display_width

SHEET_ROWS = 1_048_575
"""Under the header."""
_CELL_LENGTH = 32_767
_SHEET_COLUMNS = 16_384
_BATCH_CELLS = 50_000
_MANY_CELLS = 1_000_000
_BYTES_LIKE_A_CELL = 50
_MOST_FITTED = 50_000
_TALLEST_ROW = 409
_A4 = 9
_PAGE_WIDTH = 230
"""In characters, at the smallest print that can still be read."""
Batch = Callable[[int, int], Any]


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    table: pl.DataFrame
    number_formats: dict[str, str] = field(default_factory=dict)
    charts: list[dict[str, Any]] = field(default_factory=list)
    wrapped: Sequence[str] = ()
    """The columns that hold sentences."""
    prose: bool = False
    """Explanations, which all wrap and need no filter."""

    @property
    def sentences(self) -> Sequence[str]:
        return self.table.columns if self.prose else self.wrapped


def column_width(column: pl.Series, widest: int) -> float:
    texts = column.drop_nulls().head(200).to_list() if column.dtype == pl.String else ["0000000"]
    if column.dtype.is_numeric() and column.count():
        # A number that does not fit is shown as ###.
        texts.append(f"{column.abs().top_k(1).item():,.2f} ")
    shown = [display_width(text[:widest]) for text in [*texts, column.name + "   "]]
    return min(max(shown) + 2, widest)


def excerpt(text: pl.Expr, most: int = 1000) -> pl.Expr:
    return pl.when(text.str.len_chars() > most).then(text.str.head(most) + "…").otherwise(text)


def refuse_overflow(table: pl.DataFrame) -> None:
    if table.width > _SHEET_COLUMNS:
        raise ReviewError(_("A sheet holds at most 16,384 columns. Export as CSV instead."))
    for column in table.select(pl.col(pl.String)):
        for row in (column.str.len_bytes() > _CELL_LENGTH).arg_true():
            if len(column[row].encode("utf-16-le")) > 2 * _CELL_LENGTH:
                message = _(
                    "“{column}” of row {row:,} is longer than the 32,767 characters that a workbook's cell "
                    "holds. Export as CSV instead."
                )
                raise ReviewError(message.format(column=column.name, row=row + 1))


class _Page(NamedTuple):
    """One sheet of the file, without its rows."""

    sheet: Sheet
    widths: list[float]
    heights: dict[int, float]
    batches: int


def _work_of(table: pl.DataFrame) -> int:
    """In short cells."""
    return table.height * table.width + int(table.estimated_size()) // _BYTES_LIKE_A_CELL


def _rows(number: int, page: _Page, batch: Batch) -> Any:
    """The writer holds the interpreter while it reads. Between batches the window can paint, and cancel."""
    if page.batches == 1:
        return batch(number, 0)
    import pyarrow as pa

    parts = (part for n in range(page.batches) for part in batch(number, n).to_batches())
    return pa.RecordBatchReader.from_batches(page.sheet.table.to_arrow().schema, parts)


def _formats(sheet: Sheet) -> dict[str, Any]:
    from rustpy_xlsxwriter import Format

    formats = {name: Format().set_align("top") for name in sheet.table.columns if sheet.sentences}
    for name in sheet.table.columns:
        if code := sheet.number_formats.get(name):
            # With a gap, or a number would touch the text in the next column.
            formats[name] = formats.get(name, Format()).set_num_format(code + "_W_W")
        elif name in sheet.sentences:
            formats[name] = formats[name].set_text_wrap()
    return formats


def _row_heights(sheet: Sheet, widths: Sequence[float]) -> dict[int, float]:
    """Excel fits a row to its wrapped text by itself, but LibreOffice would show the first line only."""
    # A Chinese character has three bytes and is two letters wide.
    shown = (pl.element().str.len_chars() + pl.element().str.len_bytes()) / 2
    lines = [
        pl.col(name).cast(pl.String).str.split("\n").list.eval(shown // (width - 1.5) + 1).list.sum()
        for name, width in zip(sheet.table.columns, widths, strict=True)
        if name in sheet.sentences
    ]
    if not lines or sheet.table.height > _MOST_FITTED:
        return {}
    most = sheet.table.select(pl.max_horizontal(lines).fill_null(1)).to_series()
    return {row: min(17 * count + 2, _TALLEST_ROW) for row, count in enumerate(most, 1) if count > 1}


def _page_setup(sheet: Sheet, width: float) -> dict[str, Any]:
    return {
        "landscape": True,
        "paper_size": _A4,
        "fit_to_pages": (1 + int(width // _PAGE_WIDTH), int(bool(sheet.charts))),
        "margins": {"left": 0.4, "right": 0.4},
        "repeat_rows": 0,
        "repeat_columns": 0,
        "footer": "&L&A&R&P / &N",
    }


def _write(pages: Sequence[_Page], target: Path, batch: Batch) -> None:
    from rustpy_xlsxwriter import FastExcel, Format

    buffer = io.BytesIO()
    book = FastExcel(buffer, output_format="xlsx").freeze(row=1, col=1)
    header = Format().set_bold().set_background_color("#E8EDF4").set_border_bottom("thin")
    for number, page in enumerate(pages):
        sheet = page.sheet
        book.sheet(
            sheet.name,
            _rows(number, page, batch),
            column_widths=page.widths,
            column_formats=_formats(sheet),
            row_heights=page.heights,
            banded_rows="#F4F6F9" if sheet.sentences else None,
            header_format=header,
            autofilter=not sheet.prose,
            charts=sheet.charts,
            page_setup=_page_setup(sheet, sum(page.widths)),
        )
    book.save()
    target.write_bytes(buffer.getbuffer())


def _paged(sheets: Sequence[Sheet]) -> Iterator[tuple[_Page, pl.DataFrame]]:
    """A table with more rows than a sheet holds goes on in further sheets."""
    for sheet in sheets:
        refuse_overflow(sheet.table)
        widths = [column_width(column, 100 if sheet.prose else 60) for column in sheet.table]
        for n, start in enumerate(range(0, max(sheet.table.height, 1), SHEET_ROWS), 1):
            rows = sheet.table.slice(start, SHEET_ROWS)
            empty = replace(sheet, name=sheet.name if n == 1 else f"{sheet.name} {n}", table=rows.clear())
            batches = _work_of(rows) // _BATCH_CELLS
            yield _Page(empty, widths, _row_heights(sheet, widths), batches if batches > 2 else 1), rows


def write_workbook(sheets: Sequence[Sheet], target: Path) -> None:
    paged = list(_paged(sheets))
    pages, tables = [page for page, _rows in paged], [rows for _page, rows in paged]
    stops: list[Cancelled] = []

    def batch(page: int, n: int) -> Any:
        table, count = tables[page], pages[page].batches
        try:
            progress.report(_("Writing"), n / count)
        except Cancelled as stop:
            # It would come out of the writer as some other error.
            stops.append(stop)
            raise
        # A slice of a Polars table would take all the table's text along to another process.
        return table if count == 1 else table[table.height * n // count : table.height * (n + 1) // count].to_arrow()

    try:
        # The library also holds the interpreter while the system frees its temporary files.
        if apart.is_allowed and sum(map(_work_of, tables)) > _MANY_CELLS:
            apart.run(partial(_write, pages, target), batch, _("Writing"))
        else:
            _write(pages, target, batch)
    except BaseException as error:
        if stops or "KeyboardInterrupt" in str(error):
            raise (stops[0] if stops else KeyboardInterrupt()) from None
        # The library keeps rows in temporary files, and panics if it cannot. A panic is no `Exception`.
        if cause := re.search(r'Os \{.*message: "(.*)"', str(error)):
            raise OSError(_("there is no room for temporary files ({cause})").format(cause=cause[1])) from error
        raise

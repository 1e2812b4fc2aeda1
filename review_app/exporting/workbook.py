"""Tables as a workbook. Text is always written as text, never as a formula."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl
from rustpy_xlsxwriter import FastExcel, Format

from review_app.model import progress
from review_app.model.errors import Cancelled, ReviewError
from review_app.model.i18n import _
from review_app.model.spelling import display_width

SHEET_ROWS = 1_048_575
"""Under the header."""
_CELL_LENGTH = 32_767
_SHEET_COLUMNS = 16_384
_BATCH_CELLS = 50_000
_MOST_FITTED = 50_000
_TALLEST_ROW = 409
_A4 = 9
_PAGE_WIDTH = 230
"""In characters, at the smallest print that can still be read."""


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


def _in_batches(table: pl.DataFrame, stops: list[Cancelled]) -> Any:
    """The writer holds the interpreter while it reads. Between batches the window can paint, and cancel."""
    if table.height * table.width <= 4 * _BATCH_CELLS:
        return table
    import pyarrow as pa

    def batches() -> Iterator[Any]:
        step = _BATCH_CELLS // table.width
        for start in range(0, table.height, step):
            try:
                progress.report(_("Writing"), start / table.height)
            except Cancelled as stop:
                # It would come out of the writer as some other error.
                stops.append(stop)
                raise
            yield from table.slice(start, step).to_arrow().to_batches()

    return pa.RecordBatchReader.from_batches(table.head(0).to_arrow().schema, batches())


def _formats(sheet: Sheet) -> dict[str, Format]:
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


def _page(sheet: Sheet, width: float) -> dict[str, Any]:
    return {
        "landscape": True,
        "paper_size": _A4,
        "fit_to_pages": (1 + int(width // _PAGE_WIDTH), int(bool(sheet.charts))),
        "margins": {"left": 0.4, "right": 0.4},
        "repeat_rows": 0,
        "repeat_columns": 0,
        "footer": "&L&A&R&P / &N",
    }


def write_workbook(sheets: Sequence[Sheet], target: Path) -> None:
    """A table with more rows than a sheet holds goes on in further sheets."""
    buffer, stops = io.BytesIO(), list[Cancelled]()
    book = FastExcel(buffer, output_format="xlsx").freeze(row=1, col=1)
    header = Format().set_bold().set_background_color("#E8EDF4").set_border_bottom("thin")
    for sheet in sheets:
        refuse_overflow(sheet.table)
        widths = [column_width(column, 100 if sheet.prose else 60) for column in sheet.table]
        for n, start in enumerate(range(0, max(sheet.table.height, 1), SHEET_ROWS), 1):
            book.sheet(
                sheet.name if n == 1 else f"{sheet.name} {n}",
                _in_batches(sheet.table.slice(start, SHEET_ROWS), stops),
                column_widths=widths,
                column_formats=_formats(sheet),
                row_heights=_row_heights(sheet, widths),
                banded_rows="#F4F6F9" if sheet.sentences else None,
                header_format=header,
                autofilter=not sheet.prose,
                charts=sheet.charts,
                page_setup=_page(sheet, sum(widths)),
            )
    progress.report(_("Writing"))
    try:
        book.save()
    except BaseException as error:
        if stops or "KeyboardInterrupt" in str(error):
            raise (stops[0] if stops else KeyboardInterrupt()) from None
        # The library keeps rows in temporary files, and panics if it cannot. A panic is no `Exception`.
        if cause := re.search(r'Os \{.*message: "(.*)"', str(error)):
            raise OSError(_("there is no room for temporary files ({cause})").format(cause=cause[1])) from error
        raise
    target.write_bytes(buffer.getbuffer())

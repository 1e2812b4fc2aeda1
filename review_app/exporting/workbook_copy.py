"""A copy of somebody's workbook with columns added beside their rows."""

import io
import re
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from review_app.exporting.workbook import column_width, refuse_overflow
from review_app.model import progress
from review_app.model.errors import ReviewError
from review_app.model.i18n import _

if TYPE_CHECKING:
    from review_app.exporting.workbook_masking import Disguise

SUFFIXES = (".xlsx", ".xlsm")
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


@dataclass(frozen=True, eq=False)
class Addition:
    sheet: str
    header_row: int
    """From 1, as are `rows`; 0 where the table has no header."""
    rows: Sequence[int]
    table: pl.DataFrame


def losses(workbook: bytes, macros: bool, masked: bool) -> list[str]:
    """What a copy would lack. `masked` is a copy with pseudonyms, which drops all that could hide a name."""
    by_part = {
        r"xl/charts/": _("the formatting of charts"),
        r"xl/(media|richData)/": _("pictures"),
        r"xl/(slicers|timelines)/": _("slicers and timelines"),
        r"xl/threadedComments/": _("comment threads (they become plain notes)"),
        r"xl/comments": _("the size and formatting of cells' notes"),
        r"xl/(ctrlProps|activeX|embeddings)/": _("buttons, controls and embedded objects"),
        r"xl/(connections|queryTables|model/)": _("queries and data connections"),
        r"xl/metadata": _("dynamic arrays and linked data types"),
        r"_xmlsignatures/": _("digital signatures"),
    }
    by_content = {
        rb"<(\w+:)?sp[ >]": _("shapes and text boxes"),
        rb"<x14:sparklineGroup": _("sparklines"),
        rb"<x14:dataValidation": _("drop-down lists that draw on another sheet"),
        rb"<x14:conditionalFormatting": _("the newer kinds of conditional formatting"),
        rb"<(\w+:)?f[ >]": _("the stored results of formulas (Excel works them out again once editing is enabled)"),
    }
    if not macros:
        by_part[r"xl/vbaProject"] = _("macros")
    if masked:
        by_part |= {
            r"xl/pivot": _("pivot tables (they become plain cells)"),
            r"xl/externalLinks/": _("links to other workbooks (their results stay)"),
            r"xl/comments\d|xl/comments/": _("the authors of notes"),
            r"docProps/custom": _("custom document properties"),
        }
        by_content |= {
            rb"<(\w+:)?scenario ": _("scenarios"),
            rb"<(\w+:)?hyperlink [^>]*:id=": _("links to files, to e-mail addresses or with a rater's name"),
        }
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        names = archive.namelist()
        found = [loss for pattern, loss in by_part.items() if any(re.match(pattern, name) for name in names)]
        for name in names:
            if re.match(r"xl/(worksheets|drawings)/[^/]+\.xml$", name):
                progress.report(_("Checking the workbook"))
                content = archive.read(name)
                found += [loss for pattern, loss in by_content.items() if re.search(pattern, content)]
    return list(dict.fromkeys(found))


class _Cancellable(io.BytesIO):
    def read(self, size: int | None = -1) -> bytes:
        progress.report(_("Copying the workbook"))
        return super().read(size)


def _put(cell: Any, text: str | None) -> None:
    if text:
        cell.value = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
        cell.data_type = "s"


def _add(sheet: Any, addition: Addition) -> list[str]:
    """Each new cell looks like its row's last one. Returns the new columns' letters."""
    from openpyxl.utils import get_column_letter

    refuse_overflow(addition.table)
    filled = (cell.column for row in sheet.iter_rows() for cell in row if cell.value is not None)
    last = max([*filled, *(merged.max_col for merged in sheet.merged_cells.ranges)])
    if last + addition.table.width > 16_384:
        raise ReviewError(_("The sheet “{sheet}” has no room for more columns.").format(sheet=addition.sheet))
    header = [(addition.header_row, addition.table.columns)] if addition.header_row else []
    for done, (row, texts) in enumerate([*header, *zip(addition.rows, addition.table.iter_rows(), strict=True)]):
        if done % 1000 == 0:
            progress.report(_("Copying the workbook"), done / (len(addition.rows) + 1))
        for column, text in enumerate(texts, last + 1):
            cell = sheet.cell(row, column)
            cell._style = copy(sheet.cell(row, last)._style)
            cell.number_format = "@"
            _put(cell, text)
    letters = [get_column_letter(last + n + 1) for n in range(addition.table.width)]
    for group in list(sheet.column_dimensions.values()):
        # One entry may span the columns up to the sheet's edge, and entries must not overlap.
        if group.min and group.min <= last < group.max:
            group.max = last
        elif group.min and group.min > last:
            del sheet.column_dimensions[group.index]
    for letter, cells in zip(letters, addition.table, strict=True):
        sheet.column_dimensions[letter].width = column_width(cells, 50)
    if sheet.auto_filter.ref:
        sheet.auto_filter.ref = re.sub(rf":{get_column_letter(last)}(?=\d)", f":{letters[-1]}", sheet.auto_filter.ref)
    return letters


def write_copy(
    workbook: bytes,
    additions: Sequence[Addition],
    meanings: Mapping[str, str],
    target: Path,
    macros: bool,
    disguise: Disguise | None,
) -> None:
    """A last sheet lists the added columns with their `meanings`."""
    import openpyxl
    from openpyxl.styles import Font

    from review_app.exporting.workbook_masking import Masking

    def load(**options: bool) -> Any:
        with warnings.catch_warnings():
            # They are about what `losses` has already said.
            warnings.simplefilter("ignore", UserWarning)
            return openpyxl.load_workbook(_Cancellable(workbook), **options)

    book = load(keep_vba=macros, rich_text=True)
    sheets = [book[addition.sheet] for addition in additions]
    if disguise:
        Masking(book, disguise, lambda: load(data_only=True)).apply()
    legend = [("sheet", "column", "added_column", "meaning")]
    for sheet, addition in zip(sheets, additions, strict=True):
        columns = zip(_add(sheet, addition), addition.table.columns, strict=True)
        legend += [(sheet.title, letter, name, meanings[name]) for letter, name in columns]
    about = book.create_sheet("Added columns")
    for row, texts in enumerate(legend, 1):
        for column, text in enumerate(texts, 1):
            _put(about.cell(row, column), text)
            about.cell(row, column).font = Font(name="Calibri", bold=row == 1)
    for letter, width in zip("ABCD", (20, 9, 24, 70), strict=True):
        about.column_dimensions[letter].width = width
    about.page_setup.orientation = "landscape"
    progress.report(_("Writing"))
    # openpyxl never closes its archive of macros, which then fails noisily when it is collected.
    with book.vba_archive or nullcontext():
        book.save(target)

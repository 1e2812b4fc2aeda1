"""XLSX, XLSM, XLS and ODS to a grid for each sheet."""

import io
import re
import zipfile
from functools import partial, reduce
from itertools import islice

import polars as pl
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from review_app.importing import limits
from review_app.importing.cells import text_frame
from review_app.importing.delimited import wrong_kind
from review_app.model import progress
from review_app.model.errors import ReviewError
from review_app.model.grid import Grid
from review_app.model.i18n import _

_BATCH_CELLS = 50_000
_WIDEST_GAP = 50
_MOST_DEFLATED = 1032
_ODS_MANIFEST = "META-INF/manifest.xml"
# The stream that holds a locked XLSX, or the FilePass record that follows the first record of a locked XLS.
_LOCKED = re.compile(
    "EncryptedPackage".encode("utf-16-le") + rb"|\x09\x08\x10\0\0\x06\x05\0.{12}(\x86\0\0\0)?\x2f\0", re.DOTALL
)
_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*><(?!/)')


def read_workbook(name: str, data: bytes, knows_merges: bool) -> list[Grid]:
    reading = _("Reading {file}").format(file=name)
    try:
        workbook = progress.cancellable(reading, lambda: CalamineWorkbook.from_filelike(io.BytesIO(data)))
        grids = []
        for entry in workbook.sheets_metadata:
            if entry.typ == SheetTypeEnum.WorkSheet:
                progress.report(reading)
                load = partial(workbook.get_sheet_by_name, entry.name, load_merged_cells=knows_merges)
                sheet = progress.cancellable(reading, load)
                cells = _cells(name, sheet)
                cells = _fill_merged(cells, sheet) if knows_merges else cells
                cells.columns = list(map(str, range(cells.width)))
                grids.append(Grid(name, entry.name, cells, hidden=entry.visible != SheetVisibleEnum.Visible))
    except BaseException as error:
        # Some damage makes the library panic, and a panic is no `Exception`.
        if isinstance(error, CalamineError | MemoryError) or type(error).__name__ == "PanicException":
            raise _unreadable(name, data, error) from error
        raise
    return grids


def _unreadable(name: str, data: bytes, error: BaseException) -> ReviewError:
    if "limit exceeded" in str(error):
        return _too_far(name)
    if isinstance(error, PasswordError) or _LOCKED.search(data):
        return _locked(name)
    if "WordDocument".encode("utf-16-le") in data:
        return wrong_kind(name, ".doc")
    message = _(
        "{file} cannot be read as a workbook ({cause}). It may be damaged or cut short: download it again, "
        "or open it in Excel and save it again."
    )
    return ReviewError(message.format(file=name, cause=error))


def _locked(name: str) -> ReviewError:
    return ReviewError(_("{file} is protected by a password. Save a copy without one.").format(file=name))


def read_zipped_workbook(name: str, data: bytes, archive: zipfile.ZipFile) -> list[Grid]:
    # The reader does not stop at the size that a part states. Python does, and then finds its checksum wrong.
    if len(data) * _MOST_DEFLATED > limits.BYTES:
        progress.cancellable(_("Reading {file}").format(file=name), partial(_verify, archive))
    parts = archive.namelist()
    if _ODS_MANIFEST in parts:
        with archive.open(_ODS_MANIFEST) as manifest:
            if b":encryption-data" in manifest.read(1 << 16):
                raise _locked(name)
    _refuse_stray_cells(name, archive)
    return read_workbook(name, data, knows_merges="mimetype" not in parts)


def _verify(archive: zipfile.ZipFile) -> None:
    if part := archive.testzip():
        raise zipfile.BadZipFile(part)


def _refuse_stray_cells(name: str, archive: zipfile.ZipFile) -> None:
    """The reader takes 32 bytes for each position up to a sheet's last cell, and ends the program if it cannot."""
    for entry in filter(re.compile(r"xl/worksheets/[^/]*\.xml").fullmatch, archive.namelist()):
        with archive.open(entry) as sheet:
            stated = _DIMENSION.search(piece := sheet.read(4096))
            if not stated or _column_number(stated[1]) * int(stated[2]) <= limits.MOSTLY_EMPTY_SHEET:
                continue
            # The stated size takes in cells that have a format and no value, which cost nothing.
            filled_columns, filled_rows = set[bytes](), set[bytes]()
            while piece:
                progress.report(_("Reading {file}").format(file=name))
                following = sheet.read(1 << 18)
                for column, row in _FILLED_CELL.findall(piece + following[:200]):
                    filled_columns.add(column)
                    filled_rows.add(row)
                piece = following
        span = max(map(_column_number, filled_columns), default=0) * max(map(int, filled_rows), default=0)
        if span > max(limits.MOSTLY_EMPTY_SHEET, 4 * len(filled_columns) * len(filled_rows)):
            raise _too_far(name)


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - 64, letters, 0)


def _cells(name: str, sheet: CalamineSheet) -> pl.DataFrame:
    if sheet.end is None:
        return pl.DataFrame()
    height, width = sheet.end[0] + 1, sheet.end[1] + 1
    if height * width > limits.CELLS:
        raise _too_far(f"{name} [{sheet.name}]")
    rows, parts, step = sheet.iter_rows(empty_as_none=True), [], _BATCH_CELLS // width + 1
    # Short batches let the window paint, and the user cancel, in between.
    while batch := list(islice(rows, step)):
        columns = enumerate(zip(*batch, strict=True), width - len(batch[0]))
        filled = {str(n): cells for n, cells in columns if cells.count(None) < len(batch)} or {
            "0": (None,) * len(batch)
        }
        parts.append(text_frame(list(filled.values())).select(pl.nth(n).alias(own) for n, own in enumerate(filled)))
        progress.report(_("Reading {file}").format(file=name), min(len(parts) * step / height, 1))
    return _in_place(pl.concat(parts, how="diagonal", rechunk=True))


def _in_place(filled: pl.DataFrame) -> pl.DataFrame:
    """With the empty columns put back, short of the thousands that may lie before a stray cell."""
    places = sorted(map(int, filled.columns))
    kept = sorted({n for place in (0, *places) for n in range(place, min(place + _WIDEST_GAP, places[-1] + 1))})
    empty = pl.repeat(None, filled.height, dtype=pl.String, eager=True)
    return pl.DataFrame({str(n): filled.get_column(str(n), default=empty) for n in kept})


def _too_far(place: str) -> ReviewError:
    message = _(
        "{place} is too large to read, probably because of a stray cell far from the table. "
        "Press Ctrl+End in Excel to find it, delete its row and column, and save."
    )
    return ReviewError(message.format(place=place))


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

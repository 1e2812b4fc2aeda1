"""A workbook's sheets as its reader loads them. This needs no large library, so it can begin while those load."""

import io
import re
import zipfile
from collections.abc import Iterator
from concurrent.futures import Future
from functools import reduce
from typing import NamedTuple

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from review_app.importing.formats import limits
from review_app.model import progress
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.read_ahead import taken

_MOST_DEFLATED = 1032
_MERGE = b"mergeCell"
_ODS_MANIFEST = "META-INF/manifest.xml"
# The stream that holds a locked XLSX, or the FilePass record that follows the first record of a locked XLS.
_LOCKED = re.compile(
    "EncryptedPackage".encode("utf-16-le") + rb"|\x09\x08\x10\0\0\x06\x05\0.{12}(\x86\0\0\0)?\x2f\0", re.DOTALL
)
_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*><(?!/)')


class Sheet(NamedTuple):
    content: CalamineSheet
    hidden: bool
    knows_merges: bool


_Loading = tuple[Iterator[Sheet], Future[Sheet | None]]


def begin_loading(name: str, data: bytes) -> _Loading:
    return _going_on(_sheets(name, data))


def loaded_sheets(name: str, data: bytes) -> Iterator[Sheet]:
    """The reader cannot be interrupted, so it runs in a thread that a cancel leaves behind."""
    sheets, coming = taken(begin_loading, name, data)
    while sheet := progress.awaited(_("Reading {file}").format(file=name), coming):
        yield sheet
        sheets, coming = _going_on(sheets)


def _going_on(sheets: Iterator[Sheet]) -> _Loading:
    return sheets, progress.in_background(lambda: next(sheets, None))


def _sheets(name: str, data: bytes) -> Iterator[Sheet]:
    knows_merges = True
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_parts(name, archive, len(data))
            knows_merges = "mimetype" not in archive.namelist() and _may_have_merges(archive)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for entry in workbook.sheets_metadata:
            if entry.typ == SheetTypeEnum.WorkSheet:
                content = workbook.get_sheet_by_name(entry.name, load_merged_cells=knows_merges)
                yield Sheet(content, entry.visible != SheetVisibleEnum.Visible, knows_merges)
    except BaseException as error:
        # Some damage makes the library panic, and a panic is no `Exception`.
        if isinstance(error, CalamineError | MemoryError) or type(error).__name__ == "PanicException":
            raise _unreadable(name, data, error) from error
        raise


def _may_have_merges(archive: zipfile.ZipFile) -> bool:
    """Looking for the word takes a third of the time in which the reader would parse each sheet again for them."""
    if "xl/workbook.xml" not in archive.namelist():
        return True
    for entry in archive.namelist():
        if entry.endswith(".xml") and "sharedStrings" not in entry:
            with archive.open(entry) as part:
                end = b""
                while piece := part.read(1 << 22):
                    if _MERGE in piece or _MERGE in end + piece[: len(_MERGE)]:
                        return True
                    end = piece[-len(_MERGE) :]
    return False


def _unreadable(name: str, data: bytes, error: BaseException) -> ReviewError:
    if "limit exceeded" in str(error):
        return too_far(name)
    if isinstance(error, PasswordError) or _LOCKED.search(data):
        return _locked(name)
    if "WordDocument".encode("utf-16-le") in data:
        return ReviewError(_("{file} is a Word document. Copy its table into a workbook.").format(file=name))
    message = _(
        "{file} cannot be read as a workbook ({cause}). It may be damaged or cut short: download it again, "
        "or open it in Excel and save it again."
    )
    return ReviewError(message.format(file=name, cause=error))


def _locked(name: str) -> ReviewError:
    return ReviewError(_("{file} is protected by a password. Save a copy without one.").format(file=name))


def too_far(place: str) -> ReviewError:
    message = _(
        "{place} is too large to read, probably because of a stray cell far from the table. "
        "Press Ctrl+End in Excel to find it, delete its row and column, and save."
    )
    return ReviewError(message.format(place=place))


def _check_parts(name: str, archive: zipfile.ZipFile, packed_size: int) -> None:
    limits.check_archive(archive, name)
    # The reader does not stop at the size that a part states. Python does, and then finds its checksum wrong.
    if packed_size * _MOST_DEFLATED > limits.BYTES and (part := archive.testzip()):
        raise zipfile.BadZipFile(part)
    if _ODS_MANIFEST in archive.namelist():
        with archive.open(_ODS_MANIFEST) as manifest:
            if b":encryption-data" in manifest.read(1 << 16):
                raise _locked(name)
    _refuse_stray_cells(name, archive)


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
                following = sheet.read(1 << 18)
                for column, row in _FILLED_CELL.findall(piece + following[:200]):
                    filled_columns.add(column)
                    filled_rows.add(row)
                piece = following
        span = max(map(_column_number, filled_columns), default=0) * max(map(int, filled_rows), default=0)
        if span > max(limits.MOSTLY_EMPTY_SHEET, 4 * len(filled_columns) * len(filled_rows)):
            raise too_far(name)


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - 64, letters, 0)

"""A file's bytes to grids, by what they turn out to be."""

import io
import re
import zipfile
import zlib
from contextlib import suppress
from pathlib import PurePosixPath

import polars as pl

from review_app.importing.formats import limits
from review_app.importing.formats.delimited import read_delimited
from review_app.importing.formats.records import read_json, read_parquet
from review_app.importing.formats.text import as_utf8, wrong_kind
from review_app.importing.formats.workbooks import read_workbook
from review_app.model.errors import ReviewError
from review_app.model.formats import JSON_SUFFIXES, SOURCE_SUFFIXES
from review_app.model.grid import Grid
from review_app.model.i18n import _
from review_app.model.read_ahead import taken
from review_app.model.spelling import natural_key

_NOT_DATA = re.compile(r"(^|/)(\.|~\$|__MACOSX)|(^|/)(read_?me|licen[cs]e|guidelines?|[^/]*说明)\.txt$", re.IGNORECASE)
_OTHER_DOCUMENTS = {"word/document.xml": ".docx", "ppt/presentation.xml": ".pptx", "Index/Document.iwa": ".numbers"}


def is_data(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in SOURCE_SUFFIXES and not _NOT_DATA.search(name)


def read_bytes(name: str, data: bytes, encoding: str | None = None, in_archive: bool = False) -> list[Grid]:
    grids = _by_content(name, data, encoding, in_archive)
    for grid in grids:
        limits.check_table(*grid.cells.shape, grid.name)
    return grids


def _by_content(name: str, data: bytes, encoding: str | None, in_archive: bool) -> list[Grid]:
    """The content decides, because exports are often named for a format that they are not."""
    if PurePosixPath(name).name.startswith("~$"):
        message = _("{file} is the lock file that Excel keeps while a workbook is open. Open the workbook itself.")
        raise ReviewError(message.format(file=name))
    if not data[:4096].strip(b" \t\r\n\xef\xbb\xbf") and len(data) <= 4096:
        raise ReviewError(_("{file} is empty.").format(file=name))
    if not data[:4096].strip(b"\0"):
        message = _("{file} begins with nothing but zero bytes, as after a failed copy or download. Fetch it again.")
        raise ReviewError(message.format(file=name))
    if data.startswith((b"PK\x03", b"PK\x05\x06")):
        return _read_zip(name, data, encoding, in_archive)
    if data.startswith(b"\xd0\xcf\x11"):
        return _with_short_cells(read_workbook(name, data))
    if data.startswith(b"PAR1"):
        _check_parquet(name, data)
        return _with_short_cells([read_parquet(name, data)])
    if data.startswith(b"SQLite format 3"):
        raise ReviewError(
            _("{file} is a database or a project. A project's name must end in .review.").format(file=name)
        )
    text = taken(as_utf8, name, data, encoding)
    # JSON under a comment or a code fence is reported as such, rather than split at its commas.
    if re.match(rb"(.*\n){0,20}?\s*[\[{]" if name.lower().endswith(JSON_SUFFIXES) else rb'\s*(\[\s*)?\{\s*"', text):
        return _with_short_cells([read_json(name, text.decode())])
    return [read_delimited(name, text)]


def _with_short_cells(grids: list[Grid]) -> list[Grid]:
    for grid in grids:
        longest = max(grid.cells.select(pl.all().str.len_bytes().max().fill_null(0)).row(0)) if grid.cells.width else 0
        limits.check(longest, limits.CELL_BYTES, grid.name, _("bytes in one cell"))
    return grids


def _check_parquet(name: str, data: bytes) -> None:
    import pyarrow.parquet

    # The reader reports damage.
    with suppress(pyarrow.ArrowException, OSError):
        stated = pyarrow.parquet.read_metadata(pyarrow.BufferReader(data))
        limits.check_table(stated.num_rows, stated.num_columns, name)
        size = sum(stated.row_group(n).total_byte_size for n in range(stated.num_row_groups))
        limits.check(size, limits.BYTES, name, _("bytes when unpacked"))


def _unpacked(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with archive.open(entry) as file:
        # With a size, so that an entry cannot unpack to more than it states.
        return file.read(entry.file_size + 1)


def _read_zip(name: str, data: bytes, encoding: str | None, in_archive: bool) -> list[Grid]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = {entry.filename: entry for entry in archive.infolist() if not entry.is_dir()}
            limits.check_archive(archive, name)
            if other := next((suffix for entry, suffix in _OTHER_DOCUMENTS.items() if entry in entries), None):
                raise wrong_kind(name, other)
            if "[Content_Types].xml" in entries or "mimetype" in entries:
                return _with_short_cells(read_workbook(name, data))
            if in_archive:
                raise ReviewError(_("{file} is an archive inside an archive. Unpack it first.").format(file=name))
            if not (inside := sorted(filter(is_data, entries), key=natural_key)):
                raise ReviewError(_("{file} is an archive that holds no spreadsheet or data file.").format(file=name))
            limits.check(len(inside), limits.FILES, name, _("files"))
            names = _entry_names([entries[entry] for entry in inside], encoding)
            return [
                grid
                for entry, shown in zip(inside, names, strict=True)
                for grid in read_bytes(f"{name}/{shown}", _unpacked(archive, entries[entry]), encoding, in_archive=True)
            ]
    except RuntimeError as error:
        message = _("{file} is protected by a password or packed in an unusual way. Unpack it first.")
        raise ReviewError(message.format(file=name)) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OSError) as error:
        message = _("{file} is damaged or cut short ({cause}). Save or download it again.")
        raise ReviewError(message.format(file=name, cause=error)) from error


def _entry_names(entries: list[zipfile.ZipInfo], encoding: str | None) -> list[str]:
    """Raters are named after their files, and many archivers write names without saying in what encoding."""
    if all(entry.filename.isascii() or entry.flag_bits & 0x800 for entry in entries):
        return [entry.filename for entry in entries]
    raw = [entry.filename.encode("utf-8" if entry.flag_bits & 0x800 else "cp437") for entry in entries]
    return as_utf8(entries[0].filename, b"\n".join(raw), encoding).decode().split("\n")

"""Paths to grids: files, folders and zip archives."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePosixPath

import polars as pl

from review_app.importing import limits
from review_app.importing.delimited import as_utf8, read_delimited, wrong_kind
from review_app.importing.mturk import with_plain_answers
from review_app.importing.records import read_json, read_parquet
from review_app.importing.workbooks import read_workbook
from review_app.model.errors import ReviewError
from review_app.model.formats import JSON_SUFFIXES, SOURCE_SUFFIXES
from review_app.model.formula_guard import unguarded
from review_app.model.grid import Grid, Source
from review_app.model.i18n import _
from review_app.model.read_ahead import Content, content
from review_app.model.spelling import natural_key, unused_name

_NOT_DATA = re.compile(r"(^|/)(\.|~\$|__MACOSX)|(^|/)(read_?me|licen[cs]e|guidelines?|[^/]*说明)\.txt$", re.IGNORECASE)
_OTHER_DOCUMENTS = {"word/document.xml": ".docx", "ppt/presentation.xml": ".pptx", "Index/Document.iwa": ".numbers"}
_EXPORT_HEADERS = (
    {"final_label", "status", "method"},
    {"item", "open_questions"},
    {"rater", "deviation_rate"},
    {"step", "action", "in_force"},
    {"your_label", "final_label"},
    {"added_column", "meaning"},
    *({"item", "question", answer} for answer in ("revote_label", "agreed_label", "audit_label")),
)


def _is_data(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in SOURCE_SUFFIXES and not _NOT_DATA.search(name)


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise ReviewError(_("{path} does not exist. Check its name and folder.").format(path=path)) from error
    except OSError as error:
        message = _("{path} cannot be opened ({cause}). If another program has it open, close it there.")
        raise ReviewError(message.format(path=path, cause=error.strerror or error)) from error


def _files(paths: Sequence[Path]) -> dict[str, Path]:
    """Each file under a name that is its own."""
    found: dict[Path, str] = {}
    for path in paths:
        with _opening(path):
            if not path.is_dir():
                found.setdefault(path.resolve(), path.name)
                continue
            names = ((file, file.relative_to(path).as_posix()) for file in path.rglob("*"))
            inside = list(islice(((f, n) for f, n in names if _is_data(n) and f.is_file()), limits.FILES + 1))
        if not inside:
            raise ReviewError(_("The folder {path} holds no spreadsheet or data file.").format(path=path))
        limits.check(len(inside), limits.FILES, str(path), _("files or more"))
        for file, name in inside:
            found.setdefault(file.resolve(), name)
    uses, taken = Counter(found.values()), set[str]()
    named = {file: f"{file.parent.name}/{name}" if uses[name] > 1 else name for file, name in found.items()}
    return {unused_name(named[file], taken): file for file in sorted(named, key=lambda f: natural_key(named[f]))}


def _content(path: Path) -> Content:
    with _opening(path):
        limits.check(path.stat().st_size, limits.BYTES, str(path), _("bytes"))
        return content(path)


def checksums(paths: Sequence[Path]) -> list[str]:
    return [_content(path)[1].result() for path in _files(paths).values()]


def read_sources(paths: Sequence[Path], encoding: str | None = None) -> tuple[list[Grid], list[Source]]:
    files, grids, sources = _files(paths), list[Grid](), []
    named = {path.resolve() for path in paths}
    for name, path in files.items():
        data, checksum = _content(path)
        found = read_bytes(name, data, encoding)
        if path not in named and any(map(_is_our_export, found)):
            continue
        grids += (with_plain_answers(_as_exported(grid)) for grid in found)
        sources.append(Source(str(path), checksum.result()))
    if not grids:
        raise ReviewError(_("{path} holds no table of ratings.").format(path=paths[0]))
    if not any(column.count() for grid in grids for column in grid.cells):
        raise ReviewError(_("{file} is empty.").format(file=grids[0].file))
    return grids, sources


def _as_exported(grid: Grid) -> Grid:
    """The apostrophe that our CSV puts before `@ann` would move every span of that text."""
    if grid.sheet or grid.named or not _is_our_export(grid):
        return grid
    return replace(grid, cells=grid.cells.select(unguarded(pl.all())))


def _is_our_export(grid: Grid) -> bool:
    header = set(grid.cells.row(0) if grid.cells.height else ())
    return header == {"rater", "pseudonym"} or any(ours <= header for ours in _EXPORT_HEADERS)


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
    text = as_utf8(name, data, encoding)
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
            if not (inside := sorted(filter(_is_data, entries), key=natural_key)):
                raise ReviewError(_("{file} is an archive that holds no spreadsheet or data file.").format(file=name))
            limits.check(len(inside), limits.FILES, name, _("files"))
            names = _entry_names([entries[entry] for entry in inside])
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


def _entry_names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """Raters are named after their files, and many archivers write names without saying in what encoding."""
    if all(entry.filename.isascii() or entry.flag_bits & 0x800 for entry in entries):
        return [entry.filename for entry in entries]
    raw = [entry.filename.encode("utf-8" if entry.flag_bits & 0x800 else "cp437") for entry in entries]
    return as_utf8(entries[0].filename, b"\n".join(raw), None).decode().split("\n")

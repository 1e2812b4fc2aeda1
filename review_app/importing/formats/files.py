"""Files and folders to grids, with a checksum of each source."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from review_app.importing.formats import limits
from review_app.importing.formats.by_content import is_data, read_bytes
from review_app.importing.formats.mturk import with_plain_answers
from review_app.importing.formats.own_exports import as_exported, is_our_export
from review_app.model import read_ahead
from review_app.model.errors import ReviewError
from review_app.model.grid import Grid, Source
from review_app.model.i18n import _
from review_app.model.spelling import natural_key, unused_name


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
            inside = list(islice(((f, n) for f, n in names if is_data(n) and f.is_file()), limits.FILES + 1))
        if not inside:
            raise ReviewError(_("The folder {path} holds no spreadsheet or data file.").format(path=path))
        limits.check(len(inside), limits.FILES, str(path), _("files or more"))
        for file, name in inside:
            found.setdefault(file.resolve(), name)
    uses, taken = Counter(found.values()), set[str]()
    named = {file: f"{file.parent.name}/{name}" if uses[name] > 1 else name for file, name in found.items()}
    return {unused_name(named[file], taken): file for file in sorted(named, key=lambda f: natural_key(named[f]))}


def _within_limit[T](read: Callable[[Path], T], path: Path) -> T:
    with _opening(path):
        limits.check(path.stat().st_size, limits.BYTES, str(path), _("bytes"))
        return read(path)


def checksums(paths: Sequence[Path]) -> list[str]:
    return [_within_limit(read_ahead.checksum, path) for path in _files(paths).values()]


def read_sources(paths: Sequence[Path], encoding: str | None = None) -> tuple[list[Grid], list[Source]]:
    files, grids, sources = _files(paths), list[Grid](), []
    named = {path.resolve() for path in paths}
    for name, path in files.items():
        data, checksum = _within_limit(read_ahead.content, path)
        found = read_bytes(name, data, encoding)
        if path not in named and any(map(is_our_export, found)):
            continue
        grids += (with_plain_answers(as_exported(grid)) for grid in found)
        sources.append(Source(str(path), checksum.result()))
    if not grids:
        raise ReviewError(_("{path} holds no table of ratings.").format(path=paths[0]))
    if not any(column.count() for grid in grids for column in grid.cells):
        raise ReviewError(_("{file} is empty.").format(file=grids[0].file))
    return grids, sources

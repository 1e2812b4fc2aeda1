"""From what a cell says about a picture to a file on this machine. No address in a cell is ever contacted."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

import polars as pl

_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+://|/data/(upload|local-files)/", re.IGNORECASE)
_ON_THIS_MACHINE = re.compile(r"[A-Za-z]:/" if os.name == "nt" else r"/(?!/|(net|afs|Network|proc)/)")
"""Under those folders, a name leads to another machine."""
_UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}-")
EMBEDDED = "data:image/"


def written_path(cell: str) -> str:
    """With forward slashes, and without what an address adds to a path."""
    text = cell.strip()
    if _ADDRESS.match(text):
        # Label Studio serves local files as /data/local-files/?d=PATH.
        served = re.search(r"[?&]d=([^&]+)", text)
        text = unquote(served[1] if served else text.partition("?")[0])
        text = re.sub(r"^file://(?:/(?=[A-Za-z]:)|(?=/))", "", text)
    return text.replace("\\", "/")


def find_picture(cell: str, folders: Sequence[Path], column: pl.Series) -> Path | None:
    """`column` holds all items' cells, so that `cats/1.jpg` is never answered with the `1.jpg` of the dogs."""
    found = (path for path in _candidates(written_path(cell), folders, column) if _is_file(path, folders))
    return next((Path(os.path.normpath(path)) for path in found), None)


def _is_file(path: Path, folders: Sequence[Path]) -> bool:
    """Merely asking about a path on a server would contact it, so its spelling is checked first."""
    plain = Path(os.path.normpath(path))
    is_local = any(map(plain.is_relative_to, folders)) or _ON_THIS_MACHINE.match(plain.as_posix())
    return bool(is_local) and os.path.isfile(plain)  # noqa: PTH113 - never raises


def _candidates(path: str, folders: Sequence[Path], column: pl.Series) -> Iterator[Path]:
    if _ON_THIS_MACHINE.match(path):
        yield Path(path)
    # Joined to a folder, a drive or a server's name would take the folder's place.
    parts = [part for part in path.rpartition(":")[2].split("/") if part not in ("", ".")]
    yield from (folder.joinpath(*parts) for folder in folders)
    tails = [parts[start:] for start in range(len(parts))]
    if "/upload/" in path and parts:
        tails.append([_UPLOAD_PREFIX.sub("", parts[-1])])
    for start, tail in enumerate(tails):
        found = [folder for folder in folders if _is_file(folder.joinpath(*tail), folders)]
        is_own = bool(found) and _is_unique(tail, column, uploaded=start == len(parts))
        yield from (folder.joinpath(*tail) for folder in found if is_own or folder.name == parts[start - 1])
    names_alone = tails[len(parts) - 1 :] if "/upload/" in path else []
    for tail in tails[:1] + names_alone:
        for folder in folders:
            if len(below := _one_level_down(folder, tail)) == 1 and _is_unique(tail, column, tail != parts):
                yield below[0]


def _is_unique(tail: list[str], column: pl.Series, uploaded: bool) -> bool:
    """Whether no other picture of the column ends in the same way."""
    ending = r"[/\\]".join(map(pl.escape_regex, tail))
    before = r"[/\\=-]" if uploaded else r"[/\\=]"
    return column.filter(column.str.contains(rf"(^|{before}){ending}\s*(\?|$)")).n_unique() <= 1


def _one_level_down(folder: Path, tail: list[str]) -> list[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        paths = (Path(entry.path, *tail) for entry in entries if entry.is_dir())
        return [path for path in paths if _is_file(path, [folder])]
    return []

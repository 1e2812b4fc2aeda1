"""A file's bytes, its checksum and the first steps of reading it, which can begin while libraries still load."""

import hashlib
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from review_app.model.formats import SOURCE_SUFFIXES
from review_app.model.progress import in_background

Content = tuple[bytes, Future[str]]
_LARGEST = 1 << 30
_started: dict[Path, Future[Content]] = {}
_steps: dict[tuple[object, ...], tuple[bytes, Any]] = {}


def _read(path: Path) -> Content:
    data = path.read_bytes()
    return data, in_background(lambda: hashlib.sha256(data).hexdigest())


@contextmanager
def reading_ahead(path: Path, begin: Callable[[Future[Content]], None]) -> Iterator[None]:
    """`begin` may take steps `ahead`."""
    # Whatever fails here is tried again in its turn, and reported then.
    with suppress(Exception):
        if path.suffix.lower() in SOURCE_SUFFIXES and path.is_file() and path.stat().st_size < _LARGEST:
            begin(_started.setdefault(path.resolve(), in_background(lambda: _read(path))))
    try:
        yield
    finally:
        _started.clear()
        _steps.clear()


def content(path: Path) -> Content:
    started = _started.pop(path, None)
    return started.result() if started else _read(path)


def checksum(path: Path) -> str:
    if path in _started:
        return content(path)[1].result()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def ahead[T, *More](step: Callable[[str, bytes, *More], T], name: str, data: bytes, *more: *More) -> T:
    # By identity, since hashing the bytes would cost what is saved. Holding them keeps the identity theirs.
    _steps[step, name, id(data), *more] = data, (result := step(name, data, *more))
    return result


def taken[T, *More](step: Callable[[str, bytes, *More], T], name: str, data: bytes, *more: *More) -> T:
    """The step's result, which may have been begun `ahead`."""
    begun: tuple[bytes, T] | None = _steps.pop((step, name, id(data), *more), None)
    return begun[1] if begun else step(name, data, *more)

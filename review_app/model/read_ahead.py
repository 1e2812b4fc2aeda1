"""A file's bytes and checksum, which a command can start to fetch while its libraries still load."""

import hashlib
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path

from review_app.model.formats import SOURCE_SUFFIXES
from review_app.model.progress import in_background

Content = tuple[bytes, Future[str]]
_LARGEST = 1 << 30
_started: dict[Path, Future[Content]] = {}


def _read(path: Path) -> Content:
    data = path.read_bytes()
    return data, in_background(lambda: hashlib.sha256(data).hexdigest())


@contextmanager
def reading_ahead(path: Path, then: Callable[[bytes], None]) -> Iterator[None]:
    def read() -> Content:
        then((found := _read(path))[0])
        return found

    # What cannot be read is reported when it is asked for.
    with suppress(OSError, ValueError, RuntimeError):
        if path.suffix.lower() in SOURCE_SUFFIXES and path.is_file() and path.stat().st_size < _LARGEST:
            _started[path.resolve()] = in_background(read)
    try:
        yield
    finally:
        _started.clear()


def content(path: Path) -> Content:
    started = _started.pop(path, None)
    return started.result() if started else _read(path)

"""Writing a file so that it is either whole or not there."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from review_app.model.errors import NotSaved
from review_app.model.i18n import _


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yields a path to write. It takes the target's name only once it is complete and on the disk."""
    real = target.resolve()
    draft = real.with_name(f".{os.urandom(6).hex()}.part")
    try:
        # Only trying tells whether another program holds it, as Excel does on Windows.
        if real.is_file():
            real.open("r+b").close()
        draft.touch(exist_ok=False)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if real.exists():
            shutil.copymode(real, draft)
        draft.replace(real)
        _flush_folder(real.parent)
    except OSError as error:
        raise NotSaved(_("{path} could not be written: {cause}").format(path=target, cause=_cause(error))) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _flush_folder(folder: Path) -> None:
    # Windows and some network drives cannot flush a folder.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _cause(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return _("the disk is full. Free some space or choose another place.")
    if isinstance(error, PermissionError) or error.errno == errno.EROFS:
        return _("it is read-only or open in another program. Close it there or choose another place.")
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return _("its folder does not exist. Choose another place.")
    if isinstance(error, IsADirectoryError):
        return _("that is a folder. Give a file's name.")
    return f"{error.strerror or error}."

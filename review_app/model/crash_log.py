"""Where unexpected errors are written down. The log stays on the machine."""

import faulthandler
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from review_app.model.resources import data_folder

_MOST_BYTES = 1 << 20


def _log() -> Path:
    path = data_folder() / "errors.log"
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.stat().st_size > _MOST_BYTES:
            path.replace(path.with_stem("errors-earlier"))
    return path


def log_crash(error: BaseException) -> Path:
    path = _log()
    with suppress(OSError), path.open("a", encoding="utf-8", errors="replace") as log:
        log.write(f"{datetime.now().astimezone().isoformat()}\n{''.join(traceback.format_exception(error))}\n")
    return path


def log_aborts() -> None:
    """A library that ends the process leaves no time for a dialog, but can still leave a trace."""
    with suppress(OSError):
        faulthandler.enable(_log().open("a", encoding="utf-8"))

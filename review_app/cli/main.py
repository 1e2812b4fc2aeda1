"""`review-app`: the window, or one of the commands. Nothing heavy is imported until it is known which."""

import atexit
import gc
import io
import os
import sys
from pathlib import Path
from typing import Any, NoReturn

from review_app.model.crash_log import log_crash
from review_app.model.errors import Cancelled, ReviewError
from review_app.model.i18n import _, asked_language, system_language, use_language


def _open_window(sources: list[Path], keywords: dict[str, Any]) -> None:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise ReviewError(
            _("There is no display to open the window on. `review-app --help` lists what works without one.")
        )
    try:
        from review_app.gui.app import run
    except ImportError as error:
        message = _(
            "Qt cannot be loaded ({cause}). `python3 packaging/bootstrap.py` in the project's folder sets up "
            "what it needs."
        )
        raise ReviewError(message.format(cause=error)) from error
    run(sources, keywords)


def _start() -> None:
    use_language(asked_language() or system_language())
    if sys.argv[1:]:
        from review_app.cli.group import run

        run(_open_window)
    else:
        _open_window([], {})


def _fail(message: str, status: int = 2) -> NoReturn:
    from review_app.cli.terminal import complain

    complain(message)
    sys.exit(status)


def main() -> None:
    # No matrix here is large enough for threads, and idle ones would keep a core busy while the file is read.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage, so collecting only slows the start and the exit.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        _start()
    except ReviewError as error:
        _fail(str(error))
    except Cancelled, KeyboardInterrupt:
        _fail(_("Stopped."), 130)
    except MemoryError:
        _fail(_("There is not enough memory for this. Close other programs, or split the file."))
    except SystemExit:
        raise
    except BaseException as error:
        # A panic in a library written in Rust is no `Exception`.
        message = _("Something unexpected went wrong ({cause}). Nothing was lost. The details are in {log}.")
        _fail(message.format(cause=repr(error), log=log_crash(error)))

"""Library calls that would keep the interpreter from the window run in a process of their own."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from review_app.model import progress
from review_app.model.i18n import _

is_allowed = False
"""The window's program allows it. Starting a process would run a user's own script a second time."""


def run(work: Callable[[Callable[..., Any]], None], supply: Callable[..., Any], activity: str) -> None:
    """`work` is pickled. It gets its data in small parts, from a stand-in for `supply`."""
    import multiprocessing

    context = multiprocessing.get_context("spawn")
    here, there = context.Pipe()
    process = context.Process(target=_serve, args=(there,), daemon=True)
    try:
        with closing(there), _safe_path():
            process.start()
    except OSError:
        # As when the current folder is gone. A pause is better than no file.
        here.close()
        work(supply)
        return
    try:
        here.send(work)
        while True:
            while not here.poll(0.2):
                progress.report(activity)
            match here.recv():
                case None:
                    return
                case Exception() as error:
                    raise error
                case arguments:
                    here.send(supply(*arguments))
    except (EOFError, ConnectionError) as error:
        raise OSError(_("the system stopped the work, perhaps for lack of memory")) from error
    finally:
        process.kill()
        process.join()
        here.close()


@contextmanager
def _safe_path() -> Iterator[None]:
    """Or the new Python would load modules from the current folder, where other people's files may lie."""
    before, os.environ["PYTHONSAFEPATH"] = os.environ.get("PYTHONSAFEPATH", ""), "1"
    try:
        yield
    finally:
        os.environ["PYTHONSAFEPATH"] = before


def _serve(pipe: Any) -> None:
    def supply(*arguments: object) -> object:
        pipe.send(arguments)
        return pipe.recv()

    outcome: Exception | None = None
    try:
        pipe.recv()(supply)
    except BaseException as error:
        # A panic in a library written in Rust cannot be pickled.
        outcome = error if isinstance(error, OSError | MemoryError) else RuntimeError(str(error))
    with suppress(OSError):
        pipe.send(outcome)

"""Long work says how far it is, and learns in the same call whether it was cancelled."""

from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from threading import Thread

Listener = Callable[[str, float | None], None]
_listener: ContextVar[Listener | None] = ContextVar("progress", default=None)


def report(activity: str, fraction: float | None = None) -> None:
    """Call only where stopping is safe: the listener may raise `Cancelled`."""
    if listener := _listener.get():
        listener(activity, fraction)


def counting[T](activity: str, things: Collection[T]) -> Iterator[T]:
    """For a long loop over small things."""
    for n, thing in enumerate(things):
        if n % 2000 == 0:
            report(activity, n / len(things))
        yield thing


def in_background[T](work: Callable[[], T], daemon: bool = True) -> Future[T]:
    """The program's exit does not wait for a daemon."""
    future = Future[T]()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=daemon).start()
    return future


def awaited[T](activity: str, future: Future[T]) -> T:
    """After a cancel the work runs on unheeded, so it must change nothing."""
    report(activity)
    while not wait([future], timeout=0.05).done:
        report(activity)
    return future.result()


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def unheard() -> AbstractContextManager[None]:
    """For work that follows a saved step, which a cancel must no longer stop."""
    return listening(lambda _activity, _fraction: None)

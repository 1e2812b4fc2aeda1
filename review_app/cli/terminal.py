"""Messages and progress, on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from review_app.model import progress
from review_app.model.i18n import printable

_QUIET_SECONDS = 1.0


def _is_watched() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def clear_progress() -> None:
    if _is_watched():
        click.echo("\r\033[K", err=True, nl=False)


def say(message: str) -> None:
    clear_progress()
    click.echo(printable(message), err=True)


def complain(message: str) -> None:
    say(f"review-app: {message}")


@contextmanager
def showing_progress() -> Iterator[None]:
    start, shown = time.monotonic(), ""

    def show(activity: str, fraction: float | None) -> None:
        nonlocal shown
        line = printable(activity) + ("…" if fraction is None else f" {fraction:.0%}")
        if line != shown and _is_watched() and time.monotonic() - start > _QUIET_SECONDS:
            clear_progress()
            click.echo(shown := line, err=True, nl=False)

    with progress.listening(show):
        yield

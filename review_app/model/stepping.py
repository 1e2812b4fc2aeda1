"""A long loop that shows its progress and can be cancelled."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from review_app.model import progress

T = TypeVar("T")
_BETWEEN_REPORTS = 2000


def stepping(activity: str, things: Iterable[T], count: int) -> Iterator[T]:
    for n, thing in enumerate(things):
        if not n % _BETWEEN_REPORTS:
            progress.report(activity, n / count)
        yield thing

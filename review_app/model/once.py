"""Slow results that several threads ask for at the same moment. One works them out, and the others wait for it."""

from collections.abc import Callable
from functools import cached_property
from threading import Lock
from typing import Any, Self, overload


class shared_property[T](cached_property[T]):
    """If the thread at work is cancelled, the next one starts over."""

    @overload
    def __get__(self, instance: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type | None = None) -> T: ...
    def __get__(self, instance: object, owner: type | None = None) -> Any:
        if instance is None:
            return self
        with vars(instance).setdefault(f"lock of {self.attrname}", Lock()):
            return super().__get__(instance, owner)


class Once[T]:
    def __init__(self, work: Callable[[], T]) -> None:
        self._work = work

    @shared_property
    def result(self) -> T:
        return self._work()

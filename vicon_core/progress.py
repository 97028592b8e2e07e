"""Lets slow preparation say how far it is, and be stopped, without a callback in every signature."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Watcher = Callable[[str, float], object]
"""Takes what is being done and the share of it that is done. It may raise, to stop the work."""

_WATCHER: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Send the progress of this thread's work to `watcher`."""
    token = _WATCHER.set(watcher)
    try:
        yield
    finally:
        _WATCHER.reset(token)


def report(task: str, share: float) -> None:
    """Tell whoever is watching how far `task` is."""
    if watcher := _WATCHER.get():
        watcher(task, share)


def tracked(items: Collection[Item], task: str) -> Iterator[Item]:
    """The items, with progress reported before each."""
    for number, item in enumerate(items):
        report(task, number / len(items))
        yield item

"""Notes, progress bars and signals."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event
from typing import Any

from tqdm import tqdm


def note(text: str) -> None:
    print(f"vicon: {text}", file=sys.stderr)


def progress_bar(total: int, unit: str, done: int) -> Any:
    # In a log file the bar is written seldom; on a terminal it moves.
    interval = 0.1 if sys.stderr.isatty() else 5
    return tqdm(
        total=total, initial=done, unit=f" {unit}", delay=max(1, interval), mininterval=interval, leave=False
    )


@contextmanager
def deferred_interrupt() -> Iterator[Event]:
    interrupted = Event()
    before = {
        number: signal.signal(number, lambda *_: interrupted.set())
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield interrupted
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)

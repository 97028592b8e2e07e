"""Notes, the progress bar and signals."""

import codecs
import io
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event
from typing import Any

from ..progress import watching

_SPELLINGS = {
    "σ": "sigma",
    "×": "x",
    "−": "-",
    "–": "-",
    "’": "'",
    "“": '"',
    "”": '"',
    "°": " deg",
    "±": "+/-",
}
_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
_QUIET_SECONDS = 1
_LOG_SECONDS = 5


class _ProgressBar:
    """Shows the task in hand, once it has lasted long enough to wonder about."""

    def __init__(self) -> None:
        self._task = ""
        self._began = 0.0
        self._bar: Any = None

    def show(self, task: str, done: float, total: float = 1, unit: str = "") -> None:
        """Say how far `task` is: as a count of `unit`, or without one, as a share."""
        if task != self._task:
            self.close()
            self._task = task
            self._began = time.monotonic()
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        elif time.monotonic() > self._began + _QUIET_SECONDS:
            from tqdm import tqdm

            self._bar = tqdm(
                desc=task,
                total=total,
                initial=done,
                unit=f" {unit}",
                bar_format=None if unit else "{l_bar}{bar}| [{elapsed}<{remaining}]",
                mininterval=0.1 if sys.stderr.isatty() else _LOG_SECONDS,
                leave=False,
            )

    def close(self) -> None:
        """Clear the line."""
        if self._bar is not None:
            self._bar.close()
        self._bar = None


progress_bar = _ProgressBar()


def note(text: str) -> None:
    """Tell the user something that is not the command's output."""
    progress_bar.close()
    with suppress(OSError):  # The terminal may have been closed, and the work must still be saved.
        print(f"vicon: {text}", file=sys.stderr)


def say(text: str) -> None:
    """Print a line of the command's output."""
    progress_bar.close()
    print(text, flush=True)


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    characters = error.object[error.start : error.end]
    return "".join(_SPELLINGS.get(each) or ascii(each)[1:-1] for each in characters), error.end


@contextmanager
def terminal() -> Iterator[None]:
    """Show the progress of slow work, and spell out any character that the terminal's encoding lacks."""
    codecs.register_error("vicon", _spell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="vicon")
    try:
        with watching(progress_bar.show):
            yield
    finally:
        progress_bar.close()


@contextmanager
def deferred_interrupt() -> Iterator[Event]:
    """An event that is set by Ctrl+C, a request to end or a closed terminal, which then stop nothing."""
    interrupted = Event()
    numbers = [getattr(signal, name) for name in _STOP_SIGNALS if hasattr(signal, name)]
    # Under nohup, a closed terminal is meant to pass unnoticed.
    before = {
        number: signal.signal(number, lambda *_: interrupted.set())
        for number in numbers
        if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield interrupted
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)

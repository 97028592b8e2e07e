"""Keeps several threads in step inside a kernel, where waking them through Python would cost too much.

Each thread counts the phases that it has finished, and starts one only when all have finished the last.
It does not spin for long, as the machine may be busy: the kernel returns, and is called again after a sleep.
"""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from . import subroutine

_APART = 16
"""Counts lie this far apart, so that no two share a cache line."""
_SPINS = 200_000
_SLEEP_SECONDS = 2e-5
_PATIENCE = 20


def _place(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.gep(data, [builder.mul(values[1], values[1].type(_APART))])


@intrinsic
def phases_finished(_: Any, counts: Any, thread: Any) -> Any:
    """A thread's count. All that it wrote in those phases can then be read."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load_atomic(_place(context, builder, signature, values), "acquire", 8)

    return types.int64(counts, types.intp), generate


@intrinsic
def finish_phase(_: Any, counts: Any, thread: Any) -> Any:
    """Add one to a thread's count."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        one = context.get_constant(types.int64, 1)
        builder.atomic_rmw("add", _place(context, builder, signature, values), one, "release")

    return types.none(counts, types.intp), generate


@subroutine
def all_reach(counts: np.ndarray, phase: int) -> bool:
    """Wait a moment for every thread to reach this phase, and say whether they did."""
    thread = 0
    for _ in range(_SPINS):
        thread += phases_finished(counts, thread) >= phase
        if thread == len(counts):
            return True
    return False


def in_lockstep(threads: int, work: Callable[[np.ndarray, int], bool]) -> None:
    """Call `work(counts, thread)` on each thread until it returns true. A failure in one stops them all."""
    counts = np.zeros((threads, _APART), np.int64)
    if threads == 1:
        work(counts, 0)
        return
    failed = Event()

    def keep_on(thread: int) -> None:
        try:
            while not (work(counts, thread) or failed.is_set()):
                time.sleep(_SLEEP_SECONDS)
        except BaseException:
            failed.set()
            raise

    with ThreadPoolExecutor(threads - 1) as pool:
        try:
            others = [pool.submit(keep_on, thread) for thread in range(1, threads)]
            keep_on(0)
        except BaseException:
            failed.set()
            raise
    for other in others:
        other.result()


class Quickest:
    """Chooses among ways to get the same result, by how long they have lately taken.

    Threads in lockstep are much slower than one alone while something else wants the cores.
    """

    def __init__(self, ways: int) -> None:
        self._pace = [0.0] * ways
        self._rest = [0.0] * ways

    def choose(self) -> int:
        """A way that is due for another try, or else the quickest."""
        return min(range(len(self._pace)), key=lambda way: (self._rest[way] > 0, self._pace[way]))

    def record(self, way: int, seconds: float, work: int) -> None:
        """Note how long a way took. It is next due once the others have had many times as long."""
        pace = seconds / work
        self._pace[way] = (pace + (self._pace[way] or pace)) / 2
        self._rest = [rest - seconds for rest in self._rest]
        self._rest[way] = _PATIENCE * seconds

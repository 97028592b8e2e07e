"""Feeds trials to an executor a few at a time, so that memory stays flat however many there are."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import partial
from threading import Event

from ..errors import ViconError, explain
from ..experiment import Experiment
from ..inputs.files import training_bytes
from ..machine import cores, free_memory, one_blas_thread
from ..simulation import memory_needed
from .images import with_pixels
from .trial import Outcome, Result, Trial, run_trial

HELD_BYTES = 100_000_000
"""The memory for the latest outcomes' runs."""
_SENT_BYTES = 2_000_000_000
"""The most that is sent ahead to an executor, whose count of workers we cannot know."""
_MOST_SENT = 1000
_POLL_SECONDS = 0.1


class _HeldRuns:
    """Lets go of the oldest outcomes' runs, once they pass the budget."""

    def __init__(self) -> None:
        self._sizes = deque[tuple[Outcome, int]]()
        self._total = 0

    def add(self, outcome: Outcome) -> None:
        if run := outcome.held_run:
            size = sum(array.nbytes for array in run.latest.arrays.values())
            size += sum(picture.pixels.nbytes for picture in run.experiment.images)
            self._sizes.append((outcome, size))
            self._total += size
        while self._total > HELD_BYTES and len(self._sizes) > 1:
            oldest, size = self._sizes.popleft()
            oldest.held_run = None
            self._total -= size


def run_trials(
    trials: Sequence[Trial], executor: Executor | None, poll: Callable[[], object] | None
) -> Generator[Outcome, None, None]:
    """Yield outcomes as they finish. Closing the generator stops the trials that remain."""
    if not trials:
        return
    run_bytes = max(_run_bytes(trial.experiment) for trial in trials)
    waiting = deque(trials)
    sent: dict[Future[Result], tuple[Trial, Experiment]] = {}
    held = _HeldRuns()
    with ExitStack() as stack:
        work: Callable[[Experiment], Result] = run_trial
        ahead = min(max(min(_SENT_BYTES, free_memory() // 4) // run_bytes, cores()), _MOST_SENT)
        if executor is None:
            largest = max(memory_needed(trial.experiment) for trial in trials)
            workers = max(1, min(cores(), free_memory() // largest))
            ahead = workers + 1
            cancelled = Event()
            work = partial(run_trial, cancelled=cancelled)
            stack.enter_context(one_blas_thread())
            executor = stack.enter_context(ThreadPoolExecutor(workers))
            stack.callback(cancelled.set)
        stack.callback(lambda: [future.cancel() for future in sent])
        while waiting or sent:
            while waiting and len(sent) < ahead:
                trial = waiting.popleft()
                try:
                    experiment = with_pixels(trial.experiment)
                except (ViconError, OSError) as error:
                    yield Outcome(trial, {}, error=explain(error))
                else:
                    sent[executor.submit(work, experiment)] = trial, experiment
            for future in wait(sent, _POLL_SECONDS, FIRST_COMPLETED).done:
                outcome = future.result().as_outcome(*sent.pop(future))
                held.add(outcome)
                yield outcome
            if poll:
                poll()


def _run_bytes(experiment: Experiment) -> int:
    return max(1, experiment.model.state_bytes() + training_bytes(experiment.images))

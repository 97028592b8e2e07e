"""The two ways to lower VICON's objective, each driving its own kernels."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ...compiled.lanes import LANES, aligned_zeros
from ...randomness import Purpose, stream_key
from ..base import Arrays
from ..schedule import annealing, batches
from . import fast_kernels, paper_kernels
from .fast_kernels import BATCH, Batch, Rates
from .kernels import project
from .lattice import blank_sheets, make_lattice, make_smoothing, pack, pack_sheet, unpack, unpack_sheet
from .retina import Retina, input_buffers
from .settings import ViconSettings

_WORK_WORTH_A_THREAD = 400_000


class _Optimiser:
    def __init__(self, settings: ViconSettings, retina: Retina, arrays: Arrays, threads: int) -> None:
        self._retina, self._gains, self._threads = retina, arrays["gains"], threads
        self._neurons, self._key = pack(arrays), stream_key(retina.seed, Purpose.TRAINING)
        self._pixels = math.prod(settings.pair(settings.field))
        self._adopt(settings)

    def _adopt(self, settings: ViconSettings) -> None:
        self._settings, self._world = settings, self._retina.world(settings)
        self._optics = [self._retina.optics(settings, float(self._gains[0])) for _ in range(self._threads)]
        self._lattices = [make_lattice(settings) for _ in range(self._threads)]

    def _explained(self, weighted_errors: np.ndarray) -> np.ndarray:
        # Inputs have unit variance, so a field's mean energy is its number of pixels.
        return weighted_errors / -(math.prod(self._settings.sheet) * self._pixels)

    def arrays(self) -> dict[str, np.ndarray]:
        return unpack(self._neurons, self._settings.sheet) | {"gains": self._gains}


class PaperOptimiser(_Optimiser):
    def __init__(self, settings: ViconSettings, retina: Retina, arrays: Arrays) -> None:
        super().__init__(settings, retina, arrays, threads=1)
        self._sheets = paper_kernels.Sheets(*blank_sheets(settings, 5))
        self._inputs = input_buffers(settings, 2)

    def train(self, settings: ViconSettings, start: int, stop: int) -> np.ndarray:
        if settings != self._settings:
            self._adopt(settings)
        errors = np.zeros(stop - start)
        scratch = (self._lattices[0], self._sheets, self._world, self._optics[0])
        paper_kernels.train(self._neurons, *scratch, self._key, start, settings.step, self._inputs, errors)
        return self._explained(errors)


class FastOptimiser(_Optimiser):
    """Threads share out whole inputs or whole rows, so their number cannot change the result."""

    def __init__(
        self, settings: ViconSettings, retina: Retina, arrays: Arrays, horizon: int, threads: int
    ) -> None:
        work = math.prod(settings.sheet) * (math.prod(settings.pair(settings.field)) + 30)
        super().__init__(settings, retina, arrays, max(1, min(threads, BATCH, work // _WORK_WORTH_A_THREAD)))
        self._horizon, self._mean_squares = horizon, pack_sheet(arrays["mean_squares"])
        self._gradients = aligned_zeros(self._threads, self._pixels, LANES)
        slopes, firings = blank_sheets(settings, BATCH), blank_sheets(settings, BATCH)
        self._batch = Batch(
            input_buffers(settings, BATCH), np.zeros(BATCH, bool), slopes, firings, np.zeros(BATCH)
        )

    def train(self, settings: ViconSettings, start: int, stop: int) -> np.ndarray:
        if settings != self._settings:
            self._adopt(settings)
        with ThreadPoolExecutor(self._threads) as pool:
            if start == stop:
                self._update(pool, 0, inputs=0, rows=0)
            rows = settings.sheet[0]
            errors = [self._update(pool, number, BATCH, rows) for number in batches(start, stop, BATCH)]
        return self._explained(np.array(errors))

    def _adopt(self, settings: ViconSettings) -> None:
        super()._adopt(settings)
        self._smoothings = [make_smoothing(settings) for _ in range(self._threads)]

    def _update(self, pool: ThreadPoolExecutor, number: int, inputs: int, rows: int) -> float:
        def share(count: int, work: Callable[[int, int, int], None]) -> None:
            parts = [
                (t, count * t // self._threads, count * (t + 1) // self._threads)
                for t in range(self._threads)
            ]
            others = [pool.submit(work, *part) for part in parts[1:]]
            work(*parts[0])
            for other in others:
                other.result()

        neurons, batch, rates = self._neurons, self._batch, self._rates(number)
        world, key, first = self._world, self._key, number * BATCH
        share(
            inputs, lambda t, *span: fast_kernels.draw_batch(world, self._optics[t], key, first, batch, *span)
        )
        share(rows, lambda _, *span: project(neurons, batch.inputs, batch.slopes, batch.firings, *span))
        share(
            inputs,
            lambda t, *span: fast_kernels.respond_batch(self._lattices[t], self._smoothings[t], batch, *span),
        )
        state = (neurons, self._mean_squares, batch, rates)
        share(rows, lambda t, *span: fast_kernels.descend(*state, self._gradients[t], *span))
        return float(batch.weighted_errors.mean())

    def _rates(self, number: int) -> Rates:
        pace = self._settings.rate * annealing(number * BATCH, self._horizon, hold=0.5)
        return Rates(
            weight=0.04 * pace / self._pixels**0.3,
            bias=0.2 * pace,
            reference=0.1 * pace,
            # Drives spread as √pixels; under −30 the rate would meet its own floor.
            lowest_bias=-min(1.85 * math.sqrt(self._pixels) - 1.4, 30.0),
            forgetting=max(0.02, 1 / (number + 1)),
        )

    def arrays(self) -> dict[str, np.ndarray]:
        return super().arrays() | {"mean_squares": unpack_sheet(self._mean_squares, self._settings.sheet)}

"""VICON in one state: its answer to inputs, by the compiled kernels or by a variant's equations."""

import math
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..base import Arrays
from ..capabilities import Firing
from .equations import Equations, Response
from .parameters import ViconParameters

if TYPE_CHECKING:
    from .kernels import Neurons
    from .responder import Responder

_EVALUATION_PIXELS = 4_000_000
_BATCH = 16


@dataclass(frozen=True, eq=False)
class Network:
    """The capability that VICON's own views ask for. `fresh_inputs` takes a start and a stop."""

    settings: ViconParameters
    equations: type[Equations]
    arrays: Arrays
    fresh_inputs: Callable[[int, int], np.ndarray]
    featureless: bool
    _per_thread: threading.local = field(default_factory=threading.local)

    def responder(self) -> "Responder":
        """This thread's own, which answers stacks of inputs."""
        from .responder import CompiledResponder, PlainResponder

        if not hasattr(self._per_thread, "responder"):
            self._per_thread.responder = (
                CompiledResponder(self.settings, self._packed)
                if self.equations is Equations
                else PlainResponder(self.equations(self.settings), self.arrays)
            )
        return self._per_thread.responder

    @cached_property
    def _packed(self) -> "Neurons":
        from .lattice import pack

        return pack(self.arrays)

    def respond(self, x: np.ndarray) -> Response:
        """Each step of the answer to one input."""
        return next(self.responder().responses(x[None]))

    def rebuild(self, inputs: np.ndarray) -> np.ndarray:
        """The mean reconstruction n Σ Pr · r of each input."""
        responder = self.responder()
        return self.settings.events * responder.paint(responder.posteriors(inputs))

    @cached_property
    def evaluation(self) -> tuple[float, Firing]:
        """The share of the energy within the events' reach that they explain, and how the neurons fire."""
        rows, columns, high, wide = self.settings.fields_shape
        neurons = rows * columns
        # Featureless inputs differ in a few numbers only, however large the sheet, so need more draws.
        batches = 16 if self.featureless else int(np.clip(_EVALUATION_PIXELS // (_BATCH * neurons), 2, 16))
        coverage = np.outer(
            np.convolve(np.ones(rows), np.ones(high)), np.convolve(np.ones(columns), np.ones(wide))
        )
        responder = self.responder()
        others = max(self.settings.events - 1, 1)
        gains, energies = [], []

        def posteriors() -> Iterator[np.ndarray]:
            for first in range(0, _BATCH * batches, _BATCH):
                inputs = self.fresh_inputs(first, first + _BATCH)
                energies.append(float(np.vdot(np.square(inputs).sum(0), coverage)) / neurons)
                for response in responder.responses(inputs):
                    overlaps = float(np.vdot(response.echo, response.echo)) / others
                    gains.append(overlaps - float(np.vdot(response.posterior, response.error)))
                    yield response.posterior

        firing = Firing.of(posteriors())
        per_event = math.fsum(gains) / max(math.fsum(energies), 1e-30)
        return per_event * self.settings.events / self.settings.reach, firing

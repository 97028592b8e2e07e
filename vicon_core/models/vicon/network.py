"""VICON in one state: its answer to inputs, by the compiled kernels or by a variant's equations."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base import Arrays
from ..capabilities import Firing
from .equations import Equations, Response
from .parameters import ViconParameters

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

    def responder(self) -> Callable[[np.ndarray], Iterator[Response]]:
        """A function that gives the response to each of (inputs, rows, columns). It belongs to one thread."""
        if self.equations is Equations:
            from .lattice import CompiledResponder

            return CompiledResponder(self.settings, self.arrays)
        equations = self.equations(self.settings)
        return lambda inputs: (equations.respond(self.arrays, self.settings.patches(x)) for x in inputs)

    def respond(self, x: np.ndarray) -> Response:
        """Each step of the answer to one input."""
        return next(self.responder()(x[None]))

    @cached_property
    def evaluation(self) -> tuple[float, Firing]:
        """−E[Σ Pr · e] / E[mean ‖X‖²] on fresh inputs, and how the neurons fired for them."""
        rows, columns, high, wide = self.settings.fields_shape
        neurons = rows * columns
        # Featureless inputs differ in a few numbers only, however large the sheet, so need more draws.
        batches = 16 if self.featureless else int(np.clip(_EVALUATION_PIXELS // (_BATCH * neurons), 2, 16))
        coverage = np.outer(
            np.convolve(np.ones(rows), np.ones(high)), np.convolve(np.ones(columns), np.ones(wide))
        )
        respond = self.responder()
        gains, energies = [], []

        def posteriors() -> Iterator[np.ndarray]:
            for first in range(0, _BATCH * batches, _BATCH):
                inputs = self.fresh_inputs(first, first + _BATCH)
                energies.append(float(np.vdot(np.square(inputs).sum(0), coverage)) / neurons)
                for response in respond(inputs):
                    gains.append(-float(np.vdot(response.posterior, response.error)))
                    yield response.posterior

        firing = Firing.of(posteriors())
        return math.fsum(gains) / max(math.fsum(energies), 1e-30), firing

"""Passes the lower layer's answers up, and trains both layers at once."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...inputs.retina import RetinalStream
from ..base import Arrays, State
from ..schedule import batches
from .optimisers import Optimiser
from .parameters import BATCH, ViconParameters
from .responder import Responder

Value = TypeVar("Value")

_UPPER = "upper_"
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_PIXELS_A_GLIMPSE = 2


def parted(arrays: Arrays) -> tuple[State, State]:
    """A stack's state as the lower layer's and the upper one's."""
    lower = {name: array for name, array in arrays.items() if not name.startswith(_UPPER)}
    return lower, {name.removeprefix(_UPPER): arrays[name] for name in arrays if name not in lower}


def named_upper(values: Mapping[str, Value]) -> dict[str, Value]:
    """The upper layer's arrays or measures, under the names that they have in the stack."""
    return {_UPPER + name: value for name, value in values.items()}


def passed_up(posteriors: np.ndarray) -> np.ndarray:
    """M Pr − 1: the firing, less its mean. Nothing is normalised, and there is no gain."""
    return posteriors * math.prod(posteriors.shape[-2:]) - 1


def glimpses(settings: ViconParameters, wide: np.ndarray, number: int) -> np.ndarray:
    """Retinas along a straight drift across a wider input. Each input's heading turns from the last one's."""
    angle = number * _GOLDEN_ANGLE
    heading = np.array([math.sin(angle), 1 if settings.is_line else math.cos(angle)])
    along = np.linspace(-1, 1, 1 + math.ceil(settings.drift / _PIXELS_A_GLIMPSE))[:, None] * heading
    room = np.array([0 if settings.is_line else settings.drift, settings.drift])
    down, across = np.rint(room / 2 * (1 + along)).astype(int).T
    across += -(down + across) % settings.sources  # Each eye keeps its own pixels.
    return sliding_window_view(wide, settings.retina)[down, across]


@dataclass(frozen=True, eq=False)
class Relay:
    """Gives the upper layer's inputs by their numbers. The stream's have room for the drift."""

    settings: ViconParameters
    stream: RetinalStream
    lower: Responder

    def inputs(self, start: int, stop: int) -> np.ndarray:
        """(inputs, rows, columns) of the lower sheet."""
        settings, inputs = self.settings, self.stream.inputs(start, stop)
        if not settings.drift:
            return passed_up(self.lower.posteriors(inputs))
        drifts = np.concatenate([glimpses(settings, wide, n) for n, wide in enumerate(inputs, start)])
        return passed_up(self.lower.posteriors(drifts).reshape(len(inputs), -1, *settings.sheet).mean(1))


@dataclass(frozen=True, eq=False)
class StackedLearner:
    """The lower layer learns from a batch, and then the upper one learns from its answers to that batch."""

    lower: Optimiser
    relay: Relay
    upper: Optimiser
    fed: np.ndarray
    """The inputs that the upper optimiser reads."""

    def train(self, start: int, stop: int) -> np.ndarray:
        if start == stop:
            self.relay.inputs(0, 1)
            self.upper.train(start, stop)
            return self.lower.train(start, stop)
        objectives = [np.zeros(0)]
        for number in batches(start, stop, BATCH):
            span = number * BATCH, (number + 1) * BATCH
            objectives.append(self.lower.train(*span))
            self.fed[..., : self.relay.settings.sheet[1]] = self.relay.inputs(*span)
            self.upper.train(*span)
        return np.concatenate(objectives)

    def arrays(self) -> State:
        return self.lower.arrays() | named_upper(self.upper.arrays())

"""Compiled drawing of GCAL's inputs: Gaussians, noisy discs or pictures, as each eye sees them."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...compiled import kernel, subroutine
from ...compiled.lanes import LANES, spread, store
from ...inputs.retina_kernels import Lenses, World, correlate, look, uniform, wear
from .anatomy import PIXEL_DENSITY

# Lengths are in pixels.
_LENGTH = 0.20624 * PIXEL_DENSITY
_WIDTH = 0.044194 * PIXEL_DENSITY
_GAUSSIAN_STRAY = 0.25 * PIXEL_DENSITY
_RADIUS = 1.0 * PIXEL_DENSITY
_BLUR = 0.1 * PIXEL_DENSITY
_DISC_STRAY = 0.25 * PIXEL_DENSITY
_NOISE = 1 / 3
_REACH = 6.0
"""The number of standard deviations beyond which a Gaussian is lost in rounding."""
_START: Any = np.int64(0)  # A plain int would be a literal to Numba, and compile `look` twice.


class Viewing(NamedTuple):
    """What the eyes are shown and how they are reared, with scratch."""

    discs: bool
    contrast: float
    gaussians: int
    rows: int  # of the retina
    columns: int
    height: float  # of the part that lies under V1
    width: float
    left_brightness: float
    lenses: Lenses
    views: np.ndarray  # (eyes + 1, *padded retina); the last is what the eyes have in common


@subroutine
def _gaussians(viewing: Viewing, key: int, view: np.ndarray) -> None:
    """The brightest of a few elongated Gaussians, at any angle, over V1 or just beyond it."""
    for at in range(0, view.size, LANES):
        store(view, at, spread(0))
    for number in range(0, 3 * viewing.gaussians, 3):
        y = (viewing.rows - 1) / 2 + (uniform(key, number) - 0.5) * (viewing.height + 2 * _GAUSSIAN_STRAY)
        x = (viewing.columns - 1) / 2 + (uniform(key, number + 1) - 0.5) * (
            viewing.width + 2 * _GAUSSIAN_STRAY
        )
        angle = math.pi * uniform(key, number + 2)
        cos, sin = math.cos(angle), math.sin(angle)
        tall, wide = (
            _REACH * math.hypot(_LENGTH * sin, _WIDTH * cos),
            _REACH * math.hypot(_LENGTH * cos, _WIDTH * sin),
        )
        for row in range(max(int(y - tall), 0), min(int(y + tall) + 1, viewing.rows)):
            for column in range(max(int(x - wide), 0), min(int(x + wide) + 1, viewing.columns)):
                along = ((column - x) * cos + (row - y) * sin) * (1 / _LENGTH)
                across = ((row - y) * cos - (column - x) * sin) * (1 / _WIDTH)
                if along**2 + across**2 < _REACH**2:
                    view[row, column] = max(view[row, column], math.exp(-(along**2 + across**2) / 2))


@subroutine
def _disc(viewing: Viewing, key: int, view: np.ndarray) -> None:
    """A large disc with a soft edge, in noise: a retinal wave."""
    y = (viewing.rows - 1) / 2 + (uniform(key, 0) - 0.5) * (viewing.rows + 2 * _DISC_STRAY)
    x = (viewing.columns - 1) / 2 + (uniform(key, 1) - 0.5) * (viewing.columns + 2 * _DISC_STRAY)
    for row in range(viewing.rows):
        for column in range(viewing.columns):
            beyond = (math.sqrt((row - y) ** 2 + (column - x) ** 2) - _RADIUS) / _BLUR
            disc = 1.0 if beyond <= 0 else math.exp(-(beyond**2) / 2) if beyond < _REACH else 0.0
            view[row, column] = (1 - _NOISE) * disc + _NOISE * uniform(
                key, 2 + row * viewing.columns + column
            )


@kernel
def draw(world: World, viewing: Viewing, key: int, first: int, out: np.ndarray) -> None:
    """Fill `out`, which is (inputs, eyes, *retina), from input number `first` of the stream `key`."""
    views, eyes = viewing.views, out.shape[1]
    for number in range(len(out)):
        for eye in range(eyes + (world.shared > 0)):
            # Each view has a stream of its own.
            own = int(uniform(key, (first + number) * (eyes + 1) + eye) * 2.0**53)
            if viewing.discs:
                _disc(viewing, own, views[eye])
            elif len(world.images):
                look(world, own, _START, viewing.rows, viewing.columns, views[eye])
            else:
                _gaussians(viewing, own, views[eye])
        correlate(world, views, eyes)
        wear(viewing.lenses, views, eyes)
        for eye in range(eyes):
            gain = np.float32(viewing.contrast * (viewing.left_brightness if eye == 0 else 1))
            for row in range(viewing.rows):
                for column in range(viewing.columns):
                    out[number, eye, row, column] = gain * views[eye, row, column]

"""Cuts out what a model would see at one place in a picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image

from ..parameters import Pair
from .picture import Picture
from .scale import as_raster, probing_scale

Place = tuple[float, float]
"""A point in a picture, as shares of its height and width."""


@dataclass(frozen=True)
class Footprint:
    """How a model looks at one picture. Sizes are in pixels after scaling."""

    scale: float
    window: Pair
    field: Pair


class Footprints:
    """A model's footprint on any picture: at the training scale if it has one, or else at a fitting one."""

    def __init__(
        self, scales: Mapping[Picture, float], asked_scale: float | str, window: Pair, field: Pair
    ) -> None:
        self._scales = dict(scales)
        self._asked_scale = asked_scale
        self._window = window
        self._field = field

    def __call__(self, picture: Picture) -> Footprint:
        if picture not in self._scales:
            self._scales[picture] = probing_scale(picture, self._asked_scale, self._window)
        return Footprint(self._scales[picture], self._window, self._field)


@lru_cache(maxsize=2)
def raster_of(picture: Picture) -> Image.Image:
    """The picture's brightness, ready for Pillow to resample."""
    return as_raster(picture.brightness())


def probe_box(picture: Picture, footprint: Footprint, centre: Place) -> tuple[float, float, float, float]:
    """The left, top, width and height of the probe's window, in the picture's own pixels."""
    height, width = picture.shape
    high = min(footprint.window[0] / footprint.scale, height)
    wide = min(footprint.window[1] / footprint.scale, width)
    top = min(max(centre[0] * height - high / 2, 0), height - high)
    left = min(max(centre[1] * width - wide / 2, 0), width - wide)
    return left, top, wide, high


def probe_pixels(picture: Picture, footprint: Footprint, centre: Place) -> np.ndarray:
    """The brightness within the probe's window, at the model's scale."""
    left, top, wide, high = probe_box(picture, footprint, centre)
    box = left, top, min(left + wide, picture.shape[1]), min(top + high, picture.shape[0])
    window = raster_of(picture).resize(footprint.window[::-1], Image.Resampling.BICUBIC, box)
    return np.asarray(window).clip(0, 1)


@lru_cache(maxsize=2)
def _without_outliers(picture: Picture) -> Picture:
    return picture.clipped()[0]


def probe_views(picture: Picture, footprint: Footprint, places: Sequence[Place], clip: bool) -> np.ndarray:
    """The probe's window at each place. With `clip`, outlying pixels are clipped, as they are in training."""
    seen = _without_outliers(picture) if clip else picture
    return np.stack([probe_pixels(seen, footprint, place) for place in places])

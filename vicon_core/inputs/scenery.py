"""What a model's eyes look at, and what they look through, prepared for the kernels."""

import math
from collections.abc import Sequence

import numpy as np

from ..compiled.lanes import LANES
from ..compiled.stencil import gaussian_band, make_stencils
from ..parameters import Pair
from ..progress import tracked
from .eyes import EyeSettings
from .picture import Picture
from .retina_kernels import Lenses, World
from .scale import choose_scale, resized

GOGGLES_SIGMA = 6.0
_PIXEL_BUDGET = 64_000_000


class Scenery:
    """A run's images, scaled and ready to be drawn from. Each must come to at least the size `needed`."""

    def __init__(
        self,
        images: Sequence[Picture],
        asked_scale: float | str,
        needed: Pair,
        rotate: bool,
        clip: bool = False,
    ) -> None:
        self.scales: list[float] = []
        self.clipped: list[int] = []
        """The number of outlying pixels that were clipped in each image."""
        planes = []
        for picture in tracked(images, "Measuring the images"):
            picture, outliers = picture.clipped() if clip else (picture, 0)
            self.clipped.append(outliers)
            planes.append(picture.brightness())
            self.scales.append(choose_scale(picture, planes[-1], asked_scale, needed))
        # Enlarging beforehand is smoother and quicker to draw from, while it fits.
        fits = (
            sum(plane.size * scale**2 for plane, scale in zip(planes, self.scales, strict=True))
            <= _PIXEL_BUDGET
        )
        zooms = np.array([1 if fits else max(scale, 1) for scale in self.scales], float)
        for number, scale in enumerate(tracked(self.scales, "Scaling the images")):
            planes[number] = resized(planes[number], scale / zooms[number])
        self.mean_brightness = float(np.mean([plane.mean() for plane in planes] or [0.5]))
        starts = np.cumsum([0, *(plane.size for plane in planes)])
        table = np.array(
            [(start, *plane.shape) for start, plane in zip(starts, planes, strict=False)], np.int64
        )
        spare = np.zeros(LANES + max((plane.shape[1] for plane in planes), default=0), np.float32)
        pixels = np.concatenate([*(plane.ravel() for plane in planes), spare])
        self._world = World(pixels, table.reshape(-1, 3), zooms, rotate, 0.0)

    def world(self, settings: EyeSettings) -> World:
        """What the kernels look at, with the eyes as alike as these settings make them."""
        common, own = math.sqrt(settings.eye_correlation), math.sqrt(1 - settings.eye_correlation)
        return self._world._replace(shared=common / (common + own) if settings.sources > 1 else 0.0)


def make_lenses(settings: EyeSettings, view: Pair, worn: bool = True) -> Lenses:
    """The blur and the goggles that these settings ask for, for views of this size and for one thread."""

    def blur(*sigmas: float) -> tuple[np.ndarray, np.ndarray]:
        down, across = (
            gaussian_band(size, 2 * math.ceil(2.5 * sigma) + 1, max(sigma, 0.01), "asymmetric")
            for size, sigma in zip(view, sigmas, strict=True)
        )
        return down, across

    left_blur, goggles = make_stencils(
        blur(settings.left_blur, settings.left_blur),
        blur(*(GOGGLES_SIGMA * (settings.rearing == way) for way in ("vertical", "horizontal"))),
    )
    return Lenses(left_blur, worn and settings.left_blur > 0, goggles, worn and settings.rearing != "normal")

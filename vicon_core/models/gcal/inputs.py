"""What GCAL's eyes are shown."""

import math
from collections.abc import Sequence

import numpy as np

from ...compiled.lanes import aligned_zeros
from ...compiled.stencil import sheet_shape
from ...inputs.picture import Picture
from ...inputs.scenery import Scenery, make_lenses
from .anatomy import PIXEL_DENSITY
from .input_kernels import Viewing, draw
from .parameters import GcalParameters

_GAUSSIANS_PER_AREA = 2


def prepare_images(settings: GcalParameters, images: Sequence[Picture]) -> Scenery:
    """The images, each large enough for the retina to turn and move about in."""
    side = math.ceil(1.5 * math.hypot(*settings.anatomy.retina))
    return Scenery(images, settings.image_scale, (side, side), settings.rotate, settings.clip_outliers)


class Stream:
    """Gives any of a stage's inputs by their numbers. It belongs to one thread."""

    def __init__(self, settings: GcalParameters, scenery: Scenery, key: int) -> None:
        anatomy = settings.anatomy
        rows, columns = anatomy.retina
        height, width = anatomy.extent
        self._shape = anatomy.eyes, rows, columns
        self._world = scenery.world(settings)
        self._key = key
        self._viewing = Viewing(
            discs=settings.retinal_waves,
            contrast=settings.contrast / 100,
            gaussians=max(1, int(_GAUSSIANS_PER_AREA * height * width)),
            rows=rows,
            columns=columns,
            height=height * PIXEL_DENSITY,
            width=width * PIXEL_DENSITY,
            left_brightness=settings.left_brightness,
            lenses=make_lenses(settings, anatomy.retina),
            views=aligned_zeros(anatomy.eyes + 1, *sheet_shape(rows, columns)),
        )

    def inputs(self, start: int, stop: int) -> np.ndarray:
        """(inputs, eyes, rows, columns), with brightness from 0 to 1."""
        inputs = np.empty((stop - start, *self._shape), np.float32)
        draw(self._world, self._viewing, self._key, start, inputs)
        return inputs

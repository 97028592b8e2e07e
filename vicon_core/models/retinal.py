"""What all models share whose neurons each see a patch of one retina: VICON, and most plugins."""

import math
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Self, TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pydantic import model_validator

from ..errors import ViconError
from ..inputs.eyes import RetinaSettings
from ..inputs.flaws import clipping_methods
from ..inputs.picture import Picture
from ..inputs.probing import Footprints, Place, probe_views
from ..parameters import Pair, Size, as_text, parameter
from ..randomness import Purpose
from .base import Arrays, Given, Model
from .capabilities import Fields, Sight
from .sheet_settings import SheetSettings

if TYPE_CHECKING:
    from ..inputs.retina import RetinalStream

WIDEST = 255
_STIMULUS_CONTRAST = 0.3
_LEAST_ORIENTED_FIELD = 5
_FEATURELESS = "Each eye sees one random brightness, and the eyes' pixels alternate like a chessboard."


class RetinalSettings(RetinaSettings, SheetSettings):
    """A sheet of neurons with the retina under it."""

    retinotopic: ClassVar[bool] = True
    """Whether each field lies one pixel on from its neighbour's. If not, all see the same patch."""

    field: Size = parameter(
        (17,),
        "Receptive field",
        "The patch of the retina that each neuron sees.",
        group="Network",
        unit="pixels",
    )

    @model_validator(mode="after")
    def _check_field(self) -> Self:
        if max(self.pair(self.field)) > WIDEST:
            raise ViconError(f"field can be at most {WIDEST} a side, not {as_text(self.field)}.")
        if sum(self.pair(self.field)) - 1 < self.sources:
            raise ViconError(f"field {as_text(self.field)} is too small to see all {self.sources} sources.")
        return self

    @property
    def sheet(self) -> Pair:
        return super(RetinaSettings, self).sheet

    @property
    def fields_shape(self) -> tuple[int, int, int, int]:
        """The shape of an array with a field for each neuron: rows, columns, height and width."""
        return *self.sheet, *self.pair(self.field)

    @property
    def retina(self) -> Pair:
        rows, columns, high, wide = self.fields_shape
        return (rows + high - 1, columns + wide - 1) if self.retinotopic else (high, wide)

    @property
    def period(self) -> Pair:
        rows, columns = (side if side >= 3 and self.wraps and self.retinotopic else 0 for side in self.sheet)
        return rows, columns

    def patches(self, x: np.ndarray) -> np.ndarray:
        """What each neuron sees of the input `x`, in `fields_shape`. It is a view, not a copy."""
        return np.broadcast_to(sliding_window_view(x, self.pair(self.field)), self.fields_shape)

    def state_bytes(self) -> int:
        return 4 * math.prod(self.sheet) * (2 * math.prod(self.pair(self.field)) + 3)

    def working_bytes(self) -> int:
        padded_canvas = (self.canvas[0] + 3) * (self.canvas[1] + 15)
        padded_state = self.state_bytes() * (self.sheet[1] + 15) // self.sheet[1]
        return 2 * padded_state + 4 * padded_canvas * 120


OwnSettings = TypeVar("OwnSettings", bound=RetinalSettings, covariant=True)


class RetinalModel(Model[OwnSettings]):
    """Its state has `gains`: those that give the first inputs unit variance, with and without equalising."""

    def __init__(self, settings: OwnSettings, given: Given) -> None:
        from ..inputs.retina import Retina

        super().__init__(settings, given)
        self.retina = Retina(settings, given.images, given.seed)
        scales = dict(zip(given.images, self.retina.scales, strict=True))
        field = settings.pair(settings.field)
        self.footprint = Footprints(scales, settings.image_scale, settings.canvas, field)

    def first_gains(self) -> np.ndarray:
        """The state's `gains`, which then hold through every stage."""
        return np.array(self.retina.calibrate(self.first_settings), np.float32)

    def stream(self, arrays: Arrays, purpose: Purpose) -> "RetinalStream":
        """The inputs of this stage. It belongs to one thread."""
        gain, _ = arrays["gains"].tolist()
        return self.retina.stream(self.settings, gain, purpose)

    def fresh_inputs(self, arrays: Arrays, count: int) -> np.ndarray:
        """Inputs of the kind that it trains on, but not those themselves."""
        return self.stream(arrays, Purpose.EVALUATION).inputs(0, count)

    def see(self, arrays: Arrays, views: np.ndarray) -> np.ndarray:
        """The input from one canvas-sized view an eye, with brightness from 0 to 1."""
        gain, _ = arrays["gains"].tolist()
        return self.retina.see(self.settings, gain, views)

    def sight(self, arrays: Arrays) -> Sight:
        """How the probe's pictures and stimuli become inputs."""
        return Sight(
            self.settings.canvas,
            self.footprint,
            partial(self._see_picture, arrays),
            lambda patterns: self.see(
                arrays, self.retina.mean_brightness * (1 + _STIMULUS_CONTRAST * patterns)
            ),
            eyes=self.settings.sources,
            note=_FEATURELESS * self.retina.featureless,
            of_brightness=partial(self._see_brightness, arrays) if self.retina.featureless else None,
            of_tiles=partial(self._see_tiles, arrays),
        )

    def fields(self, arrays: Arrays, key: str) -> Fields:
        """The state's array `key`, which has the settings' `fields_shape`, as a capability."""
        settings = self.settings
        field = settings.pair(settings.field)
        _, plain_gain = arrays["gains"].tolist()
        large = not settings.is_line and min(field) >= _LEAST_ORIENTED_FIELD
        return Fields(
            lambda: arrays[key].reshape(-1, 1, *field),
            key,
            key.capitalize(),
            oriented=large and not self.retina.featureless,
            eyes=settings.sources,
            retinotopic=settings.retinotopic,
            gain=plain_gain,
        )

    def input_methods(self, count: int) -> str:
        trained = self._trained_on_images(count, self.retina.scales, self.settings.image_scale)
        return f"{trained} {clipping_methods(self.retina.clipped)}".strip()

    def _see_tiles(self, arrays: Arrays, picture: Picture, corners: np.ndarray) -> np.ndarray:
        gain, _ = arrays["gains"].tolist()
        views = sliding_window_view(picture.grey(), self.settings.canvas)[corners[:, 0], corners[:, 1]]
        return self.retina.see_each(self.settings, gain, views[:, None])

    def _see_brightness(self, arrays: Arrays, brightness: np.ndarray) -> np.ndarray:
        return self.see(arrays, np.multiply.outer(brightness, np.ones(self.settings.canvas)))

    def _see_picture(
        self, arrays: Arrays, picture: Picture, places: Sequence[Place], contrasts: np.ndarray
    ) -> np.ndarray:
        views = probe_views(picture, self.footprint(picture), places, self.settings.clip_outliers)
        means = views.mean((1, 2), keepdims=True)
        return self.see(arrays, np.maximum(means + contrasts[:, None, None] * (views - means), 0))

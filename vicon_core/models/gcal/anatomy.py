"""GCAL's sheets, connection fields and constants. Lengths are in sheet units, of about 4 mm of cortex."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...parameters import Pair

PIXEL_DENSITY = 24
"""Cells per sheet unit, in the retina and in the thalamus."""
THALAMUS_MARGIN = 18
"""How many cells the thalamus extends beyond V1, on each side."""
RETINA_MARGIN = 9
"""How many cells the retina extends beyond the thalamus, on each side."""

RETINAL_STRENGTH = 13.98
GAIN_FLOOR = 0.11
GAIN_STRENGTH = 0.6
SETTLING_STEPS = 16
FIRST_THRESHOLD = 0.2
AVERAGING = 0.009
"""The part of each unit's running average that its latest activity replaces."""


class Rules(NamedTuple):
    """The numbers that may change during a run. The defaults are the paper's."""

    gain_control: bool = True
    afferent_strength: float = 1.5
    excitation: float = 1.7
    inhibition: float = 1.4
    afferent_rate: float = 0.1
    inhibitory_rate: float = 0.3
    threshold_rate: float = 0.01
    target_activity: float = 0.024


@dataclass(frozen=True)
class Disc:
    """A connection field: the cells within `reach` + ½ of a centre, counted row by row."""

    reach: int

    @classmethod
    def of(cls, radius: float, density: float) -> "Disc":
        """The field of this radius, on a sheet with this many cells per sheet unit."""
        return cls(math.ceil(radius * density) - 1)

    @cached_property
    def offsets(self) -> np.ndarray:
        """Each cell's distance from the centre: a row of distances down, and a row across."""
        grid = np.mgrid[-self.reach : self.reach + 1, -self.reach : self.reach + 1]
        return grid[:, np.hypot(*grid) <= self.reach + 0.5]

    @property
    def size(self) -> int:
        """The number of cells."""
        return self.offsets.shape[1]

    def gaussian(self, sigma: float) -> np.ndarray:
        """Weights that sum to 1, with `sigma` in cells."""
        weights = np.exp(-np.square(self.offsets).sum(0) / (2 * sigma**2))
        return weights / weights.sum()

    def square(self, weights: np.ndarray) -> np.ndarray:
        """Weights along the last axis, laid out as the disc within its square."""
        side = 2 * self.reach + 1
        down, across = self.offsets + self.reach
        square = np.zeros((*weights.shape[:-1], side, side), weights.dtype)
        square[..., down, across] = weights
        return square


RETINAL = Disc.of(0.375, PIXEL_DENSITY)
CENTRE_SURROUND = RETINAL.gaussian(0.036925 * PIXEL_DENSITY) - RETINAL.gaussian(0.1477 * PIXEL_DENSITY)
POOL = Disc.of(0.25, PIXEL_DENSITY)
POOL_WEIGHTS = POOL.gaussian(0.125 * PIXEL_DENSITY)
AFFERENT = Disc.of(0.27083, PIXEL_DENSITY)


@dataclass(frozen=True)
class Anatomy:
    """The sizes that follow from V1's rows and columns, its units per sheet unit, and the number of eyes."""

    sheet: Pair
    density: int
    eyes: int = 1

    @property
    def extent(self) -> tuple[float, float]:
        """V1's height and width, in sheet units."""
        rows, columns = self.sheet
        return rows / self.density, columns / self.density

    @property
    def thalamus(self) -> Pair:
        """The rows and columns of each ON or OFF sheet."""
        rows, columns = (round(side * PIXEL_DENSITY) + 2 * THALAMUS_MARGIN for side in self.extent)
        return rows, columns

    @property
    def retina(self) -> Pair:
        """The rows and columns of each eye's retina."""
        rows, columns = self.thalamus
        return rows + 2 * RETINA_MARGIN, columns + 2 * RETINA_MARGIN

    @property
    def centres(self) -> np.ndarray:
        """The thalamic cell under each unit: a sheet of rows, and a sheet of columns."""
        return ((np.indices(self.sheet) + 0.5) / self.density * PIXEL_DENSITY + THALAMUS_MARGIN).astype(int)

    @cached_property
    def excitatory(self) -> Disc:
        """The field of lateral excitation."""
        return Disc.of(0.104, self.density)

    @property
    def excitatory_weights(self) -> np.ndarray:
        """The same for every unit, and never learned."""
        return self.excitatory.gaussian(0.025 * self.density)

    @cached_property
    def inhibitory(self) -> Disc:
        """The field of lateral inhibition."""
        return Disc.of(0.22917, self.density)

    def neighbours(
        self, field: Disc, rows: np.ndarray | int, columns: np.ndarray | int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows and columns in these units' lateral fields, held within V1; and which really lie there."""
        down, across = field.offsets
        rows, columns = np.add.outer(rows, down), np.add.outer(columns, across)
        held_rows, held_columns = rows.clip(0, self.sheet[0] - 1), columns.clip(0, self.sheet[1] - 1)
        return held_rows, held_columns, (held_rows == rows) & (held_columns == columns)

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The state's arrays.

        `afferent` holds the weights that each unit receives, by eye, ON then OFF. `inhibitory` holds those
        that each unit *sends*; a weight counts as its value over the receiver's `inhibitory_totals`.
        """
        return {
            "afferent": (*self.sheet, self.eyes, 2, AFFERENT.size),
            "inhibitory": (*self.sheet, self.inhibitory.size),
            "inhibitory_totals": self.sheet,
            "thresholds": self.sheet,
            "average_activity": self.sheet,
        }

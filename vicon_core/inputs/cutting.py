"""Cuts patches, each a stack of planes: one grey, three colours, two eyes or some frames."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

Planes = Literal["grey", "colour", "binocular", "motion"]


@dataclass(frozen=True)
class PatchRecipe:
    """How patches are made from images."""

    side: int
    planes: Planes
    frames: int
    shift: float
    """The largest disparity, or drift between frames, in pixels."""
    in_order: bool
    """Consecutive images give the planes, in place of shifted views of one."""
    filtered: bool
    """Images pass through Olshausen and Field's filter."""
    refiltered: bool = True
    """Even those that are whitened already do."""
    aligned: bool = False
    """Pairs and films are matched up by name and content."""
    clipped: bool = False
    """Outlying pixels are clipped."""

    @property
    def depth(self) -> int:
        """The number of planes."""
        return {"grey": 1, "colour": 3, "binocular": 2, "motion": self.frames}[self.planes]

    @property
    def margin(self) -> int:
        """The room around a patch that its shifted views need."""
        shifted = self.planes in ("binocular", "motion") and not self.in_order
        return int(np.ceil(self.shift * (self.depth - 1) / 2)) + 1 if shifted else 0

    @property
    def window(self) -> int:
        """The side of a patch with its margins."""
        return self.side + 2 * self.margin


def cut(
    recipe: PatchRecipe, planes: Sequence[np.ndarray], corners: np.ndarray, motions: np.ndarray
) -> np.ndarray:
    """(count, depth, side, side), each without its mean. `corners` are the windows' top left corners.

    `motions` are (count, 2) shifts from one plane to the next, as shares of the largest.
    """
    side, patches = recipe.side, np.empty((len(corners), recipe.depth, recipe.side, recipe.side), np.float32)
    for number in range(recipe.depth):
        plane = planes[number % len(planes)]
        if not recipe.margin:
            patches[:, number] = sliding_window_view(plane, (side, side))[corners[:, 0], corners[:, 1]]
            continue
        places = corners + recipe.margin - motions * recipe.shift * (number - (recipe.depth - 1) / 2)
        whole, (down, right) = places.astype(int), (places % 1).astype(np.float32).T[..., None, None]
        around = sliding_window_view(plane, (side + 1, side + 1))[whole[:, 0], whole[:, 1]]
        between = around[:, :-1] + down * (around[:, 1:] - around[:, :-1])
        patches[:, number] = between[..., :-1] + right * (between[..., 1:] - between[..., :-1])
    patches -= patches.mean((1, 2, 3), keepdims=True)
    return patches

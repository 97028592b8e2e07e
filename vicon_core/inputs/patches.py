"""Cuts patches, each a stack of planes: one grey, three colours, two eyes or some frames."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..errors import ViconError
from ..machine import require_memory
from .picture import Picture
from .scale import choose_scale, resized

Planes = Literal["grey", "colour", "binocular", "motion"]


@dataclass(frozen=True)
class PatchRecipe:
    side: int
    planes: Planes
    frames: int
    shift: float
    """The largest disparity, or drift between frames, in pixels."""
    in_order: bool
    """Consecutive images give the planes, in place of shifted views of one."""
    filtered: bool

    @property
    def depth(self) -> int:
        return {"grey": 1, "colour": 3, "binocular": 2, "motion": self.frames}[self.planes]

    @property
    def margin(self) -> int:
        shifted = self.planes in ("binocular", "motion") and not self.in_order
        return int(np.ceil(self.shift * (self.depth - 1) / 2)) + 1 if shifted else 0

    @property
    def window(self) -> int:
        return self.side + 2 * self.margin


def flatten_spectrum(image: np.ndarray) -> np.ndarray:
    """Olshausen and Field's filter, f · exp(−(f / f₀)⁴) with f₀ = 0.4 cycles a pixel."""
    padded = np.pad(image, 8, mode="reflect")
    frequency = np.hypot(np.fft.fftfreq(padded.shape[0])[:, None], np.fft.rfftfreq(padded.shape[1]))
    gain = (frequency * np.exp(-((frequency / 0.4) ** 4))).astype(np.float32)
    return np.fft.irfft2(np.fft.rfft2(padded) * gain, padded.shape)[8:-8, 8:-8]


def prepare(recipe: PatchRecipe, picture: Picture, scale: float) -> list[np.ndarray]:
    """The planes that one picture offers, scaled, filtered and of unit variance."""
    planes = [
        resized(plane, scale)
        for plane in (picture.channels() if recipe.planes == "colour" else [picture.brightness()])
    ]
    if recipe.filtered:
        planes = [flatten_spectrum(plane) for plane in planes]
    deviation = np.float32(np.sqrt(np.mean([plane.var() for plane in planes])) + 1e-12)
    return [plane / deviation for plane in planes]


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


class PatchSource:
    """A run's images, ready to be cut."""

    def __init__(self, recipe: PatchRecipe, images: Sequence[Picture], asked_scale: float | str) -> None:
        self.recipe, needed = recipe, (2 * recipe.window,) * 2
        span = recipe.depth if recipe.in_order else 1
        if recipe.in_order and (len(images) < span or len({picture.shape for picture in images}) > 1):
            raise ViconError(f"in_order needs {span} or more images of one size. Add some, or switch it off.")
        self.scales = [
            choose_scale(picture, picture.brightness(), asked_scale, needed)
            for picture in (images[:1] if recipe.in_order else images)
        ] * (len(images) if recipe.in_order else 1)
        enlarged = sum(np.prod(p.shape) * scale**2 for p, scale in zip(images, self.scales, strict=True))
        require_memory(16 * enlarged, "Scaling these images", "Choose a smaller image_scale.")
        prepared = [prepare(recipe, *pair) for pair in zip(images, self.scales, strict=True)]
        # Stereo pairs are taken two by two; a film offers a stack from every frame.
        starts = range(0, len(images) - span + 1, span if recipe.planes == "binocular" else 1)
        self.stacks = [
            [plane for planes in prepared[start : start + span] for plane in planes] for start in starts
        ]

    def sample(self, random: np.random.Generator, count: int) -> np.ndarray:
        """(count, pixels), evenly from all images and in random order."""
        recipe = self.recipe
        patches = np.empty((count, recipe.depth * recipe.side**2), np.float32)
        for stack, rows in zip(
            self.stacks, np.array_split(random.permutation(count), len(self.stacks)), strict=True
        ):
            corners = random.integers(np.subtract(stack[0].shape, recipe.window - 1), size=(len(rows), 2))
            if recipe.planes == "binocular":
                motions = random.uniform(-1, 1, (len(rows), 1)) * [0, 1]
            else:
                heading = np.exp(2j * np.pi * random.random(len(rows))) * np.sqrt(random.random(len(rows)))
                motions = np.column_stack([heading.imag, heading.real])
            patches[rows] = cut(recipe, stack, corners, motions).reshape(len(rows), patches.shape[1])
        return patches

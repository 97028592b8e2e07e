"""What every decoder gives, and the limit that each one keeps."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...errors import ViconError

PIXEL_LIMIT = 250_000_000

Report = Callable[[str], None]
Wanted = Callable[[tuple[int, ...], bool], bool]
"""Whether to read an array of an archive, given its shape and whether it is complex."""


@dataclass(frozen=True)
class Frame:
    """One image of a file: rows × columns, or with a last axis of grey or RGB, and perhaps alpha."""

    pixels: np.ndarray
    part: str = ""
    """The channel, variable or view that it belongs to, in a file that has several."""
    premultiplied: bool = False
    no_data: float | None = None
    """The value that marks a pixel as unknown."""
    number: int | None = None
    """Its place in a film of which only some frames are read."""
    share: float = 0
    """How much of the file has been read, where that is known."""


def require_within_limit(path: Path, pixels: int) -> None:
    """Refuse a file that is too large, before it is decoded."""
    if pixels > PIXEL_LIMIT:
        raise ViconError(
            f"{path.name} has {pixels / 1e6:,.0f} megapixels, and the limit is {PIXEL_LIMIT // 10**6}. "
            "Crop or shrink it first."
        )


def upright(pixels: np.ndarray, orientation: int) -> np.ndarray:
    """Undo one of the eight orientations of EXIF and TIFF."""
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    return pixels[:: -1 if orientation in (3, 4, 7, 8) else 1, :: -1 if orientation in (2, 3, 6, 7) else 1]

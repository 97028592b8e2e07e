"""A named image, identified by its content."""

import hashlib
from collections.abc import Callable
from functools import cached_property

import numpy as np

from ..errors import ViconError

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


class Picture:
    """Pixels are (height, width) or (height, width, 3), in the number type that they came in.

    A `bundled` picture can be had again from its name, and is read only when it is needed.
    """

    def __init__(
        self, name: str, pixels: np.ndarray | Callable[[], np.ndarray], bundled: bool = False
    ) -> None:
        # File names need not be valid Unicode, but everything that we write must be.
        self.name = name.encode(errors="replace").decode()
        self.bundled = bundled
        self._source = pixels if callable(pixels) else _checked(self.name, pixels)

    @cached_property
    def pixels(self) -> np.ndarray:
        return self._source() if callable(self._source) else self._source

    @property
    def shape(self) -> tuple[int, int]:
        return self.pixels.shape[0], self.pixels.shape[1]

    @cached_property
    def digest(self) -> str:
        content = hashlib.sha256(f"{self.pixels.dtype.name}{self.pixels.shape}".encode())
        content.update(self.pixels.data)
        return content.hexdigest()

    @cached_property
    def _range(self) -> tuple[float, float]:
        return min(float(self.pixels.min()), 0), float(self.pixels.max())

    def grey(self) -> np.ndarray:
        """Float32 values as stored, but 8- and 16-bit unsigned ones scaled to 0..1."""
        kind = self.pixels.dtype
        return _grey(self.pixels, 0, np.iinfo(kind).max if kind in (np.uint8, np.uint16) else 1)

    def brightness(self) -> np.ndarray:
        """Float32 from 0 to 1, the same at any bit depth. Signed data is lifted to start at 0."""
        return _grey(self.pixels, *self._range)

    def channels(self) -> list[np.ndarray]:
        """The brightness of red, green and blue."""
        if self.pixels.ndim == 2:
            return [self.brightness()] * 3
        return [_grey(self.pixels[..., channel], *self._range) for channel in range(3)]

    @property
    def identity(self) -> tuple[str, str]:
        return self.name, "" if self.bundled else self.digest

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Picture) and self.identity == other.identity

    def __hash__(self) -> int:
        return hash(self.identity)

    def __repr__(self) -> str:
        return f"Picture({self.name!r})"


def _grey(pixels: np.ndarray, low: float, high: float) -> np.ndarray:
    grey = np.empty(pixels.shape[:2], np.float32)
    # In strips, so that a large photograph is never held as three float planes.
    for top in range(0, len(pixels), 64):
        strip = (pixels[top : top + 64].astype(np.float32) - np.float32(low)) / np.float32(high - low)
        if strip.ndim == 3:
            strip = strip[..., 0] * _LUMA[0] + strip[..., 1] * _LUMA[1] + strip[..., 2] * _LUMA[2]
        grey[top : top + 64] = strip
    return grey


def _checked(name: str, pixels: np.ndarray) -> np.ndarray:
    if (
        pixels.dtype.kind not in "buif"
        or pixels.ndim < 2
        or pixels.shape[2:] not in ((), (3,))
        or not pixels.size
    ):
        raise ViconError(
            f"{name} holds {pixels.dtype} values of shape {pixels.shape}, which is no image. "
            "An image is real numbers, height × width or height × width × 3."
        )
    if pixels.ndim == 3 and _is_grey(pixels[::16, ::16]) and _is_grey(pixels):
        pixels = pixels[..., 0]
    if pixels.dtype.kind == "b":
        pixels = np.where(pixels, np.uint8(255), np.uint8(0))
    with np.errstate(over="ignore"):
        compact = pixels.dtype.kind == "u" and pixels.itemsize <= 2
        pixels = np.ascontiguousarray(pixels, pixels.dtype.newbyteorder("=") if compact else np.float32)
    if not compact and not np.abs(pixels).max() < 1e37:
        raise ViconError(f"{name} has pixels that are NaN or infinite. Replace them with numbers.")
    if (pixels[::16, ::16] == pixels[0, 0]).all() and (pixels == pixels[0, 0]).all():
        raise ViconError(f"{name} is flat: every pixel is the same. Choose an image with some texture.")
    return pixels


def _is_grey(pixels: np.ndarray) -> bool:
    return bool((pixels[..., :1] == pixels[..., 1:]).all())

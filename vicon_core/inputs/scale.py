"""Measures an image's grain, and chooses the scale at which a model should see it."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from ..errors import ViconError
from ..parameters import Pair
from .picture import Picture

TARGET_LENGTH = 3.0
LARGEST_AUTOMATIC = 4.0
_SMALLEST_AUTOMATIC = 1 / 16
_NORMALISING_WIDTH = 9
_SAMPLE_SIDE = 80


def as_raster(brightness: np.ndarray) -> Image.Image:
    """Copied in strips, as Pillow holds up every other thread while it copies."""
    raster = Image.new("F", brightness.shape[::-1], None)
    for top in range(0, len(brightness), 256):
        raster.paste(Image.fromarray(brightness[top : top + 256]), (0, top))
    return raster


def resized(brightness: np.ndarray, scale: float) -> np.ndarray:
    if scale == 1:
        return brightness
    size = tuple(max(1, round(side * scale)) for side in brightness.shape[::-1])
    image = as_raster(brightness).resize((size[0], size[1]), Image.Resampling.BICUBIC, reducing_gap=3)
    return np.clip(np.asarray(image), 0, 1)


def correlation_length(images: np.ndarray) -> float:
    """The lag at which the autocorrelation, averaged over directions (and a stack), falls to 1/e."""
    height, width = images.shape[-2:]
    centred = (images - images.mean((-2, -1), keepdims=True)).reshape(-1, height, width)
    correlation = np.fft.irfft2((abs(np.fft.rfft2(centred)) ** 2).sum(0), (height, width))
    lag = np.hypot(np.fft.fftfreq(height, 1 / height)[:, None], np.fft.fftfreq(width, 1 / width)).ravel()
    ring = lag.round().astype(int)
    counts = np.bincount(ring)
    profile, lags = np.bincount(ring, correlation.ravel()) / counts, np.bincount(ring, lag) / counts
    below = int(np.argmax(profile < profile[0] / math.e))
    if below == 0:
        return 0.0
    return float(np.interp(profile[0] / math.e, profile[[below, below - 1]], lags[[below, below - 1]]))


def _box(stack: np.ndarray) -> np.ndarray:
    ones = np.ones(_NORMALISING_WIDTH, np.float32)
    return sliding_window_view(sliding_window_view(stack, len(ones), 1) @ ones, len(ones), 2) @ ones


def normalised_length(image: Image.Image, scale: float) -> float:
    """The correlation length after scaling and local normalisation, from sixteen samples."""
    span = min(_SAMPLE_SIDE / scale, *image.size)
    corners = [
        (x, y) for x in np.linspace(0, image.width - span, 4) for y in np.linspace(0, image.height - span, 4)
    ]
    side = (round(span * scale),) * 2
    boxes = [(x, y, min(x + span, image.width), min(y + span, image.height)) for x, y in corners]
    samples = (
        np.stack([np.asarray(image.resize(side, Image.Resampling.BICUBIC, box)) for box in boxes]).clip(0, 1)
        + 1e-3
    )
    margin = _NORMALISING_WIDTH - 1
    inputs = samples[:, margin:-margin, margin:-margin] * _box(1 / _box(samples)) - 1
    return correlation_length(inputs / (inputs.std((1, 2), keepdims=True) + 0.02))


def _natural_scale(brightness: np.ndarray) -> float:
    """The scale, to a quarter of an octave, that gives the normalised image the target length."""
    image = as_raster(brightness)
    smallest = max(_SMALLEST_AUTOMATIC, _SAMPLE_SIDE / min(brightness.shape))
    low, high = math.ceil(4 * math.log2(smallest)), round(4 * math.log2(LARGEST_AUTOMATIC))
    while low < high:
        middle = (low + high) // 2
        # A little short is accepted, so that the search rounds to the nearest step.
        if normalised_length(image, 2 ** (middle / 4)) >= 0.96 * TARGET_LENGTH:
            high = middle
        else:
            low = middle + 1
    return 2 ** (high / 4)


def probing_scale(picture: Picture, asked: float | str, needed: Pair) -> float:
    """The scale for an image that is only looked at, and so is never refused."""
    scale = asked if isinstance(asked, float) else _natural_scale(picture.brightness())
    return max(scale, *(want / have for want, have in zip(needed, picture.shape, strict=True)))


def choose_scale(picture: Picture, brightness: np.ndarray, asked: float | str, needed: Pair) -> float:
    """`asked`, or for "auto" the natural scale; refused if the result is smaller than `needed`."""
    least = max(want / have for want, have in zip(needed, picture.shape, strict=True))
    scale = (
        asked if isinstance(asked, float) else min(max(_natural_scale(brightness), least), LARGEST_AUTOMATIC)
    )
    if scale < least:
        enough = math.ceil(10 * least) / 10
        raise ViconError(
            f"{picture.name} is too small for this network: at scale {scale:.3g} it is "
            f"{picture.shape[0] * scale:.0f}x{picture.shape[1] * scale:.0f} pixels, and "
            f"{needed[0]}x{needed[1]} "
            "are needed. "
            + (f"Enlarge it with image_scale={enough:g}, or use" if enough <= 100 else "Use")
            + " a larger image.",
            remedy={"image_scale": enough} if enough <= 100 else None,
            remedy_label=f"Enlarge ×{enough:g}",
        )
    return scale

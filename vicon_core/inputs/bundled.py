"""The images that come with the program, and generated noise."""

import re
from functools import lru_cache, partial

import numpy as np

from vicon_resources import FOLDER

from ..errors import ViconError
from .files import read_file
from .picture import Picture

NAMES = ("gravel", "grass", "brick", "camera", "coffee", "chelsea", "astronaut", "rocket")
NOISE_LENGTHS = (0.5, 50.0)
_NOISE_SIDE = 1024


@lru_cache(maxsize=32)
def bundled(name: str) -> Picture | None:
    """One of `NAMES`, or `noise:LENGTH`; None for any other name."""
    if name in NAMES:
        return Picture(name, partial(_read, name), bundled=True)
    match = re.fullmatch(r"noise:(\d+(?:\.\d+)?)", name)
    if not match:
        return None
    length, (shortest, longest) = float(match[1]), NOISE_LENGTHS
    if not shortest <= length <= longest:
        raise ViconError(f"The noise's correlation length must be from {shortest:g} to {longest:g} pixels.")
    return Picture(name, partial(correlated_noise, length), bundled=True)


def _read(name: str) -> np.ndarray:
    return read_file(next((FOLDER / "images").glob(f"{name}.*")))[0].pixels


def correlated_noise(length: float) -> np.ndarray:
    """Gaussian noise about mid grey, whose autocorrelation is exp(−(lag / length)²)."""
    white = np.random.default_rng(0).standard_normal((_NOISE_SIDE, _NOISE_SIDE), np.float32)
    squared = np.fft.fftfreq(_NOISE_SIDE)[:, None] ** 2 + np.fft.rfftfreq(_NOISE_SIDE) ** 2
    noise = np.fft.irfft2(np.fft.rfft2(white) * np.exp(-((np.pi * length) ** 2) * squared / 2))
    return np.clip(0.5 + 0.15 * (noise - noise.mean()) / noise.std(), 0, 1).astype(np.float32)

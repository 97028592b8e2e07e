"""Laboratory stimuli, as deviations from mid grey between −1 and 1."""

import numpy as np

from ..parameters import Pair


def stimulus(kind: str, shape: Pair, angle: float, size: float, phase: float, seed: int = 0) -> np.ndarray:
    """A grating of wavelength `size`, a bar or spot half that wide, noise of that grain, or a uniform field.

    `angle` is the bars', in degrees anticlockwise from horizontal; 360° of `phase` shifts by `size`.
    """
    y, x = np.indices(shape) - (np.array(shape)[:, None, None] - 1) / 2
    sin, cos = np.sin(np.radians(angle)), np.cos(np.radians(angle))
    across, along = (x * sin + y * cos) / size - phase / 360, (x * cos - y * sin) / size
    if kind == "grating":
        return np.cos(2 * np.pi * across)
    if kind in ("bar", "spot"):
        distance = abs(across) if kind == "bar" else np.hypot(across, along)
        return np.clip((0.25 - distance) * size + 0.5, 0, 1)
    if kind == "noise":
        white = np.fft.fft2(np.random.default_rng(seed).standard_normal(shape))
        squared = np.fft.fftfreq(shape[0])[:, None] ** 2 + np.fft.fftfreq(shape[1]) ** 2
        shift = np.exp(-1j * np.fft.fftfreq(shape[1]) * size * np.radians(phase))
        noise = np.fft.ifft2(white * np.exp(-squared * size**2) * shift).real
        return np.clip(noise / (2 * np.sqrt(np.mean(noise**2)) + 1e-30), -1, 1)
    return np.ones(shape)

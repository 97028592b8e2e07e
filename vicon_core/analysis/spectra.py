"""The spatial period of a map."""

import numpy as np


def radial_spectrum(sheet: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Frequencies in cycles a neuron, and the mean power at each. The sheet may be complex."""
    # Padding a small sheet samples its spectrum finely enough to place the peak.
    wanted = 512 if min(sheet.shape) == 1 else 128
    shape = [1 if side == 1 else side * max(1, wanted // max(sheet.shape)) for side in sheet.shape]
    fine = max(shape)
    is_real = np.isrealobj(sheet)
    power = abs((np.fft.rfft2 if is_real else np.fft.fft2)(sheet - sheet.mean(), shape)) ** 2
    across = (np.fft.rfftfreq if is_real else np.fft.fftfreq)(shape[1])
    ring = (np.hypot(np.fft.fftfreq(shape[0])[:, None], across) * fine).round().astype(np.intp).ravel()
    rings = np.s_[1 : fine // 2 + 1]
    return np.arange(fine)[rings] / fine, np.bincount(ring, power.ravel())[rings] / np.bincount(ring)[rings]


def peak_wavelength(frequencies: np.ndarray, power: np.ndarray) -> float:
    """The centre of the highest peak, over the part of it that is above half height."""
    if not power.max() > 0:
        return np.nan
    above = power >= power.max() / 2
    stretch = np.cumsum(~above)
    peak = above & (stretch == stretch[power.argmax()])
    return float(1 / np.average(frequencies[peak], weights=power[peak]))


def typical_wavelength(sheet: np.ndarray) -> float:
    """From the mean frequency of the strongest rings. Steadier than the peak if the band is broad."""
    frequencies, power = radial_spectrum(sheet)
    rings = power * frequencies
    strong = rings >= rings.max() / 2
    return float(1 / np.average(frequencies[strong], weights=rings[strong])) if rings.max() > 0 else np.nan


def dominant_wavelength(sheet: np.ndarray) -> float:
    return peak_wavelength(*radial_spectrum(sheet))

"""The paper's first-order predictions."""

import math

import numpy as np

from .settings import ViconSettings


def predicted_wavelength(settings: ViconSettings) -> float:
    """2π / k, with k = √ln(2a² / l² + 1) / a (equation 4), for half-width a and leakage σ = l."""
    half_width = max(settings.pair(settings.neighbourhood)) // 2
    return 2 * math.pi * half_width / math.sqrt(math.log(2 * (half_width / settings.leakage_sigma) ** 2 + 1))


def linear_response(settings: ViconSettings, impulse: np.ndarray) -> np.ndarray:
    """Lᵀ(Δ − NᵀNΔ / n²) (equation 3), for an impulse Δ far from any edge."""

    def smooth(sheet: np.ndarray, profiles: list[np.ndarray]) -> np.ndarray:
        for axis, profile in enumerate(profiles):
            sheet = np.apply_along_axis(np.convolve, axis, sheet, profile / profile.sum(), "same")
        return sheet

    box = [np.ones(width) for width in settings.pair(settings.neighbourhood)]
    offsets = [np.arange(width) - width // 2 for width in settings.pair(settings.leakage)]
    leak = [np.exp(-(offset**2) / (2 * settings.leakage_sigma**2)) for offset in offsets]
    return smooth(impulse - smooth(smooth(impulse, box), box), leak)

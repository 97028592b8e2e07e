"""Orientation of receptive fields, and the structure of orientation maps.

An orientation is that of the preferred bar, in radians from 0 to π, anticlockwise from horizontal.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .layout import OrientationLayout
from .ocularity import without_eye_means
from .sheet_map import SheetMap

BLANK_STRENGTH = 0.2
LEAST_FIELD_SELECTIVITY = 0.25
"""The spectrum of a field with no orientation is lopsided by chance, but less than this."""
MOST_NEIGHBOUR_DIFFERENCE = 35.0
MOST_BIAS = 0.6
_VALUES_AT_ONCE = 70_000
_PADDING = 1.8
_BLANK_PATCH = 5


@dataclass(frozen=True)
class OrientationMap:
    """One value a neuron. `strength` is the field's contrast, relative to the map's strong fields."""

    angle: np.ndarray
    selectivity: np.ndarray
    strength: np.ndarray
    least_selectivity: float = 0.1
    """The mean selectivity under which the angles are taken for noise."""

    @property
    def polar(self) -> np.ndarray:
        """Selectivity · exp(2iθ)."""
        return self.selectivity * np.exp(2j * self.angle)


@lru_cache(maxsize=4)
def _votes(shape: tuple[int, int], sources: int) -> np.ndarray:
    """(frequencies, 3): cos 2θ, sin 2θ and 1 over the half of the spectrum that a real FFT gives."""
    down, right = np.meshgrid(np.fft.fftfreq(shape[0]), np.fft.rfftfreq(shape[1]), indexing="ij")
    radius, doubled = np.hypot(down, right), 2 * np.arctan2(right, down)
    # Interleaved eyes alias their differences into the highest frequencies.
    weight = (radius > 0) * (radius < (0.5 if sources == 1 else 0.7 / sources)) * np.where(right > 0, 2, 1)
    return (
        np.stack([weight * np.cos(doubled), weight * np.sin(doubled), weight], -1)
        .reshape(-1, 3)
        .astype(np.float32)
    )


def measure_fields(fields: np.ndarray, sources: int = 1) -> OrientationMap:
    """The angle and modulus of Σ power · exp(2iθ) / Σ power over each field's windowed spectrum."""
    from scipy.fft import next_fast_len, rfft2

    sheet, (high, wide) = fields.shape[:-2], fields.shape[-2:]
    # Unpadded, the few lowest frequencies lie on the axes, and would pull angles towards them.
    shape = next_fast_len(round(_PADDING * high), True), next_fast_len(round(_PADDING * wide), True)
    window = np.outer(np.hanning(high + 2)[1:-1], np.hanning(wide + 2)[1:-1]).astype(np.float32)
    stack, sums = fields.reshape(-1, high, wide), []
    for part in np.array_split(stack, -(-stack.size // _VALUES_AT_ONCE)):
        spectrum = rfft2(without_eye_means(part, sources) * window, shape).reshape(len(part), -1)
        sums.append((spectrum.real**2 + spectrum.imag**2) @ _votes(shape, sources))
    cos, sin, power = np.concatenate(sums).T.reshape(3, *sheet)
    contrast = np.sqrt(power)
    strength = np.minimum(contrast / max(np.percentile(contrast, 75), 1e-30), 1)
    angle = np.arctan2(sin, cos) / 2 % np.pi
    return OrientationMap(angle, np.hypot(cos, sin) / (power + 1e-30), strength, LEAST_FIELD_SELECTIVITY)


def neighbour_pairs(sheet: np.ndarray, wraps: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """The values at the two ends of every link between adjacent neurons."""
    linked = np.s_[:] if wraps else np.s_[:-1]
    return (
        np.concatenate([sheet[linked].ravel(), sheet[:, linked].ravel()]),
        np.concatenate([np.roll(sheet, -1, 0)[linked].ravel(), np.roll(sheet, -1, 1)[:, linked].ravel()]),
    )


def neighbour_difference(angle: np.ndarray, wraps: bool = False) -> float:
    """In degrees; 45 by chance."""
    difference = abs(np.subtract(*neighbour_pairs(angle, wraps)))
    return float(np.degrees(np.nanmean(np.minimum(difference, np.pi - difference))))


def summarise_neurons(tuning: OrientationMap) -> dict[str, float]:
    """The measures that do not depend on where each neuron lies."""
    present = ~np.isnan(tuning.angle)
    angle = tuning.angle[present]
    return {
        "selectivity": float(tuning.selectivity[present].mean()),
        "orientation_bias": float(abs(np.exp(2j * angle).mean())),
        "weave": float(abs(np.exp(4j * angle).mean())),
    }


def layout_of(tuning: OrientationMap, wraps: bool = False) -> OrientationLayout:
    """The map's columns and pinwheels. Faint fields count for less, and a patch of blank ones for nothing."""
    from scipy.ndimage import uniform_filter

    summary = summarise_neurons(tuning)
    doubt = ""
    if summary["selectivity"] < tuning.least_selectivity:
        doubt = "the neurons are too unselective"
    elif neighbour_difference(tuning.angle, wraps) > MOST_NEIGHBOUR_DIFFERENCE:
        doubt = "neighbours are too unlike to form a map"
    elif summary["orientation_bias"] > MOST_BIAS:
        doubt = "one orientation holds most of the map"
    strength = np.nan_to_num(tuning.strength)
    nearby = uniform_filter(strength, _BLANK_PATCH, mode="wrap" if wraps else "nearest")
    return OrientationLayout(SheetMap.of(tuning.polar * strength, nearby >= BLANK_STRENGTH, wraps), doubt)

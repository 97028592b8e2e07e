"""Orientation of receptive fields, and the structure of orientation maps.

An orientation is that of the preferred bar, in radians from 0 to π, anticlockwise from horizontal.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .ocularity import without_eye_means
from .spectra import typical_wavelength

BLANK_STRENGTH = 0.2
LEAST_SELECTIVITY = 0.25
LEAST_COLUMNS_ACROSS = 3.0
MOST_NEIGHBOUR_DIFFERENCE = 35.0
MOST_BIAS = 0.6
_VALUES_AT_ONCE = 70_000
_PADDING = 1.8


@dataclass(frozen=True)
class OrientationMap:
    """One value a neuron. `strength` is the field's contrast, relative to the map's strong fields."""

    angle: np.ndarray
    selectivity: np.ndarray
    strength: np.ndarray

    @property
    def polar(self) -> np.ndarray:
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
    return OrientationMap(np.arctan2(sin, cos) / 2 % np.pi, np.hypot(cos, sin) / (power + 1e-30), strength)


def neighbour_pairs(sheet: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The values at the two ends of every link between adjacent neurons."""
    return (
        np.concatenate([sheet[:-1].ravel(), sheet[:, :-1].ravel()]),
        np.concatenate([sheet[1:].ravel(), sheet[:, 1:].ravel()]),
    )


def neighbour_difference(angle: np.ndarray) -> float:
    """In degrees; 45 by chance."""
    first, second = neighbour_pairs(angle)
    return float(np.degrees(abs(np.angle(np.exp(2j * (first - second))))).mean() / 2)


def pinwheels(tuning: OrientationMap) -> np.ndarray:
    """(count, 3): row, column and sign of each square of neurons round which the angle winds.

    The sign is +1 where orientation turns the same way as the path. Blank fields have none.
    """
    corners = [np.s_[:-1, :-1], np.s_[1:, :-1], np.s_[1:, 1:], np.s_[:-1, 1:]]
    angles = np.stack([tuning.angle[corner] for corner in corners])
    turns = (np.roll(angles, -1, axis=0) - angles + np.pi / 2) % np.pi - np.pi / 2
    winding = np.rint(turns.sum(0) / np.pi)
    winding[np.mean([tuning.strength[corner] for corner in corners], axis=0) < BLANK_STRENGTH] = 0
    return np.column_stack([np.argwhere(winding) + 0.5, np.sign(winding[winding != 0])])


def doubt(summary: dict[str, float], shape: tuple[int, ...], spacing: float) -> str:
    """Why spacing and pinwheel density would mean nothing for this map; empty if they do."""
    if summary["selectivity"] < LEAST_SELECTIVITY:
        return "the fields are too unselective"
    if summary["neighbour_difference"] > MOST_NEIGHBOUR_DIFFERENCE:
        return "neighbours are too unlike to form a map"
    if summary["orientation_bias"] > MOST_BIAS:
        return "one orientation holds most of the map"
    if not min(shape) >= LEAST_COLUMNS_ACROSS * spacing:
        return f"the map is under {LEAST_COLUMNS_ACROSS:g} columns across"
    return ""


def summarise_neurons(tuning: OrientationMap) -> dict[str, float]:
    """The measures that do not depend on where each neuron lies."""
    present = ~np.isnan(tuning.angle)
    angle = tuning.angle[present]
    return {
        "selectivity": float(tuning.selectivity[present].mean()),
        "orientation_bias": float(abs(np.exp(2j * angle).mean())),
        "weave": float(abs(np.exp(4j * angle).mean())),
    }


def assess(tuning: OrientationMap) -> tuple[dict[str, float], str]:
    """The map's measures, and the reason if some are left out."""
    summary = summarise_neurons(tuning) | {
        "neighbour_difference": neighbour_difference(tuning.angle),
        "blank_share": float((tuning.strength < BLANK_STRENGTH).mean()),
    }
    spacing, (rows, columns) = typical_wavelength(tuning.polar), tuning.angle.shape
    reason = doubt(summary, (rows, columns), spacing)
    if not reason:
        density = len(pinwheels(tuning)) * spacing**2 / ((rows - 1) * (columns - 1))
        summary |= {"column_spacing": spacing, "pinwheel_density": density}
    return summary, reason


def summarise(tuning: OrientationMap) -> dict[str, float]:
    return assess(tuning)[0]

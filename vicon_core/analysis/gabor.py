"""Fits a Gabor function to each of many patches at once."""

from dataclasses import dataclass, replace

import numpy as np

from .orientation import OrientationMap, measure_fields, neighbour_pairs

_ITERATIONS = 20
_PADDED = 64


@dataclass(frozen=True)
class GaborFits:
    """One value a unit. Lengths are in pixels; `width` runs across the bars and `length` along them."""

    row: np.ndarray
    column: np.ndarray
    angle: np.ndarray
    frequency: np.ndarray
    phase: np.ndarray
    width: np.ndarray
    length: np.ndarray
    r_squared: np.ndarray
    fitted: np.ndarray


def _evaluate(guess: np.ndarray, y: np.ndarray, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each Gabor's values, and their derivatives by its eight parameters."""
    row, column, angle, wavenumber, narrow, short, even, odd = guess.T[..., None]
    sin, cos = np.sin(angle), np.cos(angle)
    across, along = (x - column) * sin + (y - row) * cos, (x - column) * cos - (y - row) * sin
    envelope = np.exp(np.maximum(-((across * narrow) ** 2 + (along * short) ** 2) / 2, -20))
    cosine, sine = envelope * np.cos(wavenumber * across), envelope * np.sin(wavenumber * across)
    value, turned = even * cosine + odd * sine, odd * cosine - even * sine
    by_across, by_along = wavenumber * turned - across * narrow**2 * value, -along * short**2 * value
    derivatives = [
        by_along * sin - by_across * cos,
        -by_across * sin - by_along * cos,
        by_across * along - by_along * across,
        turned * across,
        -value * across**2 * narrow,
        -value * along**2 * short,
        cosine,
        sine,
    ]
    return value, np.stack(derivatives, axis=1)


def spectral_peaks(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The orientation and frequency of the grating that each patch matches best."""
    spectrum = abs(np.fft.rfft2(patches, (_PADDED, _PADDED)))
    down, right = np.unravel_index(spectrum.reshape(len(patches), -1).argmax(1), spectrum.shape[1:])
    vertical, horizontal = np.fft.fftfreq(_PADDED)[down], right / _PADDED
    return np.arctan2(horizontal, vertical), np.hypot(vertical, horizontal)


def _first_guess(patches: np.ndarray, targets: np.ndarray, y: np.ndarray, x: np.ndarray) -> np.ndarray:
    angle, frequency = spectral_peaks(patches)
    weights = targets**4 / ((targets**4).sum(1, keepdims=True) + 1e-30)
    row, column, ones = weights @ y, weights @ x, np.ones(len(patches))
    narrow = np.clip(2.5 * frequency, 4 / patches.shape[-1], 1)
    guess = np.column_stack([row, column, angle, 2 * np.pi * frequency, narrow, ones / 3, ones, ones]).astype(
        np.float32
    )
    carriers = _evaluate(guess, y, x)[1][:, 6:]
    guess[:, 6:] = (carriers @ targets[..., None])[..., 0] / (np.square(carriers).sum(-1) + 1e-3)
    return guess


def fit(patches: np.ndarray) -> GaborFits:
    """Levenberg–Marquardt on (units, side, side) patches."""
    side = patches.shape[-1]
    y, x = np.indices(patches.shape[1:], np.float32).reshape(2, -1)
    norms = np.linalg.norm(patches.reshape(len(patches), -1), axis=1, keepdims=True) + 1e-30
    targets = (patches.reshape(len(patches), -1) / norms).astype(np.float32)
    # Below a quarter of a cycle a patch, frequency and amplitude trade off without end.
    lowest = np.array([-1, -1, -np.inf, np.pi / 2 / side, 0.5 / side, 0.5 / side, -9, -9], np.float32)
    highest = np.array([side, side, np.inf, 1.42 * np.pi, 2, 2, 9, 9], np.float32)
    guess = np.clip(_first_guess(patches, targets, y, x), lowest, highest)
    value, derivatives = _evaluate(guess, y, x)
    missed, damping = np.square(targets - value).sum(1), np.full(len(patches), 0.1, np.float32)
    for _ in range(_ITERATIONS):
        curvature = derivatives @ derivatives.mT
        curvature += (damping[:, None, None] * curvature + 1e-6) * np.eye(8, dtype=np.float32)
        step = np.linalg.solve(curvature, derivatives @ (targets - value)[..., None])[..., 0]
        trial = np.clip(guess + step, lowest, highest)
        new_value, new_derivatives = _evaluate(trial, y, x)
        new_missed = np.square(targets - new_value).sum(1)
        better = new_missed < missed
        for kept, new in (
            (guess, trial),
            (value, new_value),
            (derivatives, new_derivatives),
            (missed, new_missed),
        ):
            kept[better] = new[better]
        damping = np.clip(np.where(better, damping / 3, damping * 5), 1e-3, 1e4)
    row, column, angle, wavenumber, narrow, short, even, odd = guess.T
    # Half a turn of the bars reverses the odd part.
    phase = np.arctan2(np.where(angle % (2 * np.pi) < np.pi, odd, -odd), even)
    r_squared = 1 - missed / (targets.var(1) * targets.shape[1] + 1e-30)
    fitted = (value * norms).reshape(patches.shape)
    return GaborFits(
        row, column, angle % np.pi, wavenumber / (2 * np.pi), phase, 1 / narrow, 1 / short, r_squared, fitted
    )


def orientation_map(fits: GaborFits, patches: np.ndarray, grid: tuple[int, int]) -> OrientationMap:
    """The fits' angles, dimmed where they fit badly, with selectivity measured as for any field."""
    spectral = measure_fields(patches.reshape(*grid, *patches.shape[1:]))
    strength = (fits.r_squared / 0.7).clip(0, 1)
    return replace(spectral, angle=fits.angle.reshape(grid), strength=strength.reshape(grid))


def summarise(fits: GaborFits) -> dict[str, float]:
    """The median quality and width of the fits."""
    return {"gabor_fit": float(np.median(fits.r_squared)), "gabor_width": float(np.median(fits.width))}


def topography(fits: GaborFits, grid: tuple[int, int]) -> dict[str, float]:
    """How alike neighbours are. A unit's sign is arbitrary, so phases are compared doubled."""
    first, second = neighbour_pairs(np.log(fits.frequency).reshape(grid))
    doubled = np.exp(2j * fits.phase)
    one, other = neighbour_pairs(doubled.reshape(grid))
    return {
        "frequency_correlation": float(np.corrcoef(first, second)[0, 1])
        if min(np.ptp(first), np.ptp(second))
        else np.nan,
        "phase_similarity": float((one * other.conj()).real.mean()),
        "phase_similarity_shuffled": float(abs(doubled.mean()) ** 2),
    }

"""The tuning of linear filters, and of complex cells that sum their squares."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from .gabor import spectral_peaks
from .phase import PHASES

ANGLES = np.linspace(0, np.pi, 24, endpoint=False)


def gratings(shape: tuple[int, ...], angle: np.ndarray | float, frequency: np.ndarray | float) -> np.ndarray:
    """(..., *shape) complex gratings about the centre: the cosine phase, and the sine phase as i."""
    y, x = (np.indices(shape).T - (np.array(shape) - 1) / 2).T.astype(np.float32)
    angle, frequency = (np.asarray(value, np.float32)[..., None, None] for value in (angle, frequency))
    phase = 2 * np.pi * frequency * (x * np.sin(angle) + y * np.cos(angle))
    return np.cos(phase) + 1j * np.sin(phase)


def responses(filters: np.ndarray, stimuli: np.ndarray) -> np.ndarray:
    """(stimuli, filters)."""
    return stimuli.reshape(-1, filters[0].size) @ filters.reshape(len(filters), -1).T


def amplitude_tuning(field: np.ndarray, angles: np.ndarray, frequencies: np.ndarray) -> np.ndarray:
    """(angles, frequencies): a linear field's answer to gratings at their best phase."""
    down, right = _waves(field.shape, tuple(angles), tuple(frequencies))
    return abs(np.einsum("gx,gx->g", down @ field.astype(np.complex64), right)).reshape(len(angles), -1)


@lru_cache(maxsize=4)
def _waves(
    shape: tuple[int, int], angles: tuple[float, ...], frequencies: tuple[float, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """Each grating is a wave down the rows times a wave along the columns."""
    down, right = (
        np.exp(2j * np.pi * np.outer(np.outer(part(angles), frequencies), np.arange(side))).astype(
            np.complex64
        )
        for part, side in zip((np.cos, np.sin), shape, strict=True)
    )
    return down, right


def _pooled_answers(filters: np.ndarray, pools: np.ndarray) -> Iterator[np.ndarray]:
    """For each complex cell, (angles, members): complex answers at its central filter's frequency."""
    for pool, frequency in zip(pools, spectral_peaks(filters)[1], strict=True):
        yield responses(filters[pool > 0], gratings(filters.shape[1:], ANGLES, frequency))


def phase_curves(filters: np.ndarray, pools: np.ndarray) -> np.ndarray:
    """(complex cells, phases): the energy with which each answers its best grating."""
    turns = np.exp(1j * np.radians(PHASES))
    best = (answers[np.square(abs(answers)).sum(1).argmax()] for answers in _pooled_answers(filters, pools))
    return np.array([np.square(np.outer(turns, members).real).sum(1) for members in best])


def summarise(filters: np.ndarray, pools: np.ndarray) -> dict[str, float]:
    """Medians over complex cells, each tried with gratings of its central filter's frequency.

    As the phase drifts, energy is F0 + F2 cos(2φ + c).
    F2 / F0 is 1 for a lone filter, and 0 if phase is ignored.
    """
    modulation, variance = [], []
    for answers in _pooled_answers(filters, pools):
        energy = np.square(abs(answers)).sum(1) + 1e-30
        modulation.append(abs(np.square(answers[energy.argmax()]).sum()) / energy.max())
        variance.append(1 - abs(energy @ np.exp(2j * ANGLES)) / energy.sum())
    return {
        "complex_modulation": float(np.median(modulation)),
        "complex_circular_variance": float(np.median(variance)),
    }

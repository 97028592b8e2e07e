"""The tuning of one linear filter, and of the complex cell around it."""

import numpy as np

from ...analysis import complex_cells, gabor
from ..capabilities import TuningCurves


def filter_tuning(own: np.ndarray, pool: np.ndarray | None) -> dict[str, TuningCurves]:
    """The energy with which a filter, and a pool of filters, answer variations on its best Gabor."""
    fit, side = gabor.fit(own[None]), len(own)
    angle, frequency = float(fit.angle[0]), float(fit.frequency[0])
    y, x = np.indices(own.shape) - np.array([fit.row[0], fit.column[0]])[:, None, None]

    def packet(turn: float = 0, shift: float = 0, phase: float = 0, cycles: float = frequency) -> np.ndarray:
        across = x * np.sin(angle + turn) + y * np.cos(angle + turn) - shift
        along = x * np.cos(angle + turn) - y * np.sin(angle + turn)
        envelope = np.exp(-((across / (1.5 * fit.width[0])) ** 2 + (along / (1.5 * fit.length[0])) ** 2) / 2)
        return envelope * np.cos(2 * np.pi * cycles * across - fit.phase[0] - phase)

    def curves(label: str, steps: np.ndarray, stimuli: list[np.ndarray]) -> TuningCurves:
        answers = {}
        for name, members in (("simple", own[None]), ("complex", pool)):
            if members is not None:
                energy = np.square(complex_cells.responses(members, np.array(stimuli))).sum(1)
                answers[name] = energy / (energy.max() or 1)
        return TuningCurves(steps, answers, label, "energy")

    turns = np.linspace(-90, 90, 37)
    shifts = np.linspace(-side / 3, side / 3, 41)
    frequencies = np.linspace(0.01, 0.5, 40)
    return {
        "Phase": curves("degrees from best", 2 * turns, [packet(phase=np.radians(2 * t)) for t in turns]),
        "Position": curves("pixels from best", shifts, [packet(shift=shift) for shift in shifts]),
        "Orientation": curves("degrees from best", turns, [packet(turn=np.radians(t)) for t in turns]),
        "Frequency": curves("cycles per pixel", frequencies, [packet(cycles=f) for f in frequencies]),
    }

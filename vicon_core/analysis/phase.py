"""How much neurons care about a grating's phase. Curves are (neurons, phases), and never negative."""

import numpy as np

PHASES = np.linspace(0, 360, 16, endpoint=False)
"""In degrees."""


def f1_f0(curves: np.ndarray) -> np.ndarray:
    """The first harmonic over the mean: π/2 for a rectified linear cell, and under 1 for a complex one."""
    return 2 * abs(curves @ np.exp(1j * np.radians(PHASES))) / (curves.sum(1) + 1e-30)


def depth(curves: np.ndarray) -> np.ndarray:
    """(most − least) / (most + least). Unlike F1/F0, it is not fooled by a cell that ignores only sign."""
    return np.ptp(curves, axis=1) / (curves.max(1) + curves.min(1) + 1e-30)


def summarise(curves: np.ndarray) -> dict[str, float]:
    """Medians over the neurons, and the share that count as complex; nothing if there are none."""
    if not len(curves):
        return {}
    return {
        "f1_f0": float(np.median(f1_f0(curves))),
        "complex_share": float((f1_f0(curves) < 1).mean()),
        "phase_modulation": float(np.median(depth(curves))),
    }

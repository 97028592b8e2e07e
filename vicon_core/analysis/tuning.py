"""How sharply neurons are tuned to orientation, and how steady their preferences stay."""

import numpy as np


def circular_variance(curves: np.ndarray) -> np.ndarray:
    """From 0 for a neuron that answers one orientation to 1 for one that answers all alike.

    `curves` is (..., orientations): responses of at least zero, at even steps from 0° to under 180°. A
    silent neuron gives NaN.
    """
    total = curves.sum(-1)
    vector = abs((curves * np.exp(2j * np.pi * np.arange(curves.shape[-1]) / curves.shape[-1])).sum(-1))
    return 1 - np.divide(vector, total, out=np.full(total.shape, np.nan), where=total > 0)


def bandwidth(curves: np.ndarray) -> np.ndarray:
    """The half-width in degrees at 1/√2 of the peak, as in Ringach et al. (2002).

    It is 90 for a curve that never falls so far, and NaN for a silent neuron.
    """
    count = curves.shape[-1]
    peak = curves.argmax(-1)[..., None]
    level = curves.max(-1, keepdims=True) / 2**0.5

    def reach(step: int) -> np.ndarray:
        side = np.take_along_axis(curves, (peak + step * np.arange(count)) % count, -1)
        below = (side < level).argmax(-1)[..., None]
        outer, inner = np.take_along_axis(side, below, -1), np.take_along_axis(side, below - 1, -1)
        overshoot = np.divide(level - outer, inner - outer, out=np.zeros(level.shape), where=below > 0)
        return np.where(below > 0, below - overshoot, count / 2)[..., 0]

    return np.where(level[..., 0] > 0, (reach(1) + reach(-1)) / 2 * 180 / count, np.nan)


def similarity(angle: np.ndarray, final: np.ndarray) -> float:
    """1 for the same preferences, 0 for unrelated ones and −1 for crossed ones (Stevens et al. 2013).

    Angles are in radians. Its mean over a map's development is the map's stability.
    """
    difference = abs((angle - final + np.pi / 2) % np.pi - np.pi / 2)
    return float(1 - 4 / np.pi * np.nanmean(difference))

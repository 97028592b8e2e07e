"""GCAL as the paper states it, on SciPy's sparse matrices.

This is the version to read and to vary. The compiled version, in `kernels.py`, is tested against it.
"""

import numpy as np
from scipy import ndimage, sparse

from ...parameters import Pair
from ..base import Arrays
from .anatomy import (
    AFFERENT,
    AVERAGING,
    CENTRE_SURROUND,
    GAIN_FLOOR,
    GAIN_STRENGTH,
    POOL,
    POOL_WEIGHTS,
    RETINA_MARGIN,
    RETINAL,
    RETINAL_STRENGTH,
    SETTLING_STEPS,
    Anatomy,
    Disc,
    Rules,
)


def thalamus(retinas: np.ndarray, gain_control: bool) -> np.ndarray:
    """The activity of each eye's ON and OFF sheets: (eyes, 2, rows, columns)."""
    inner = slice(RETINA_MARGIN, -RETINA_MARGIN)
    contrast = ndimage.correlate(retinas, RETINAL.square(CENTRE_SURROUND)[None])[:, inner, inner]
    drive = np.maximum(RETINAL_STRENGTH * np.stack([contrast, -contrast], axis=1), 0)
    if not gain_control:
        return drive
    # The eyes share one pool, so gain control keeps the difference between them.
    pooled = ndimage.correlate(drive.mean(0) / GAIN_FLOOR, POOL.square(POOL_WEIGHTS)[None], mode="constant")
    return drive / (GAIN_FLOOR + GAIN_STRENGTH * pooled)


class Cortex:
    """V1, from a state. Row j of each matrix holds the weights that unit j receives, and sums to 1."""

    def __init__(self, anatomy: Anatomy, arrays: Arrays) -> None:
        self.anatomy = anatomy
        units = np.indices(anatomy.sheet)
        channels = arrays["afferent"].reshape(units[0].size, -1, AFFERENT.size).swapaxes(0, 1)
        self.afferent = sparse.hstack(
            [connect(anatomy.centres, anatomy.thalamus, AFFERENT, weights) for weights in channels], "csr"
        )
        self.excitatory = connect(units, anatomy.sheet, anatomy.excitatory, anatomy.excitatory_weights)
        sent = arrays["inhibitory"].reshape(units[0].size, -1)
        self.inhibitory = connect(units, anatomy.sheet, anatomy.inhibitory, sent).T.tocsr()
        for weights in (self.afferent, self.excitatory, self.inhibitory):
            normalise(weights)
        self.thresholds = arrays["thresholds"].flatten()
        self.average_activity = arrays["average_activity"].flatten()

    def settle(self, x: np.ndarray, rules: Rules) -> np.ndarray:
        """The activity y that the thalamic activity x leaves, once V1's units have acted on each other."""
        drive = rules.afferent_strength * (self.afferent @ x) - self.thresholds
        y = np.zeros_like(drive)
        for _ in range(SETTLING_STEPS):
            lateral = rules.excitation * (self.excitatory @ y) - rules.inhibition * (self.inhibitory @ y)
            y = np.maximum(drive + lateral, 0)
        return y

    def update(self, retinas: np.ndarray, rules: Rules) -> np.ndarray:
        """Settle on one input, learn from it, and return the settled activity."""
        x = thalamus(retinas, rules.gain_control).ravel()
        y = self.settle(x, rules)
        hebbian(self.afferent, y, x, rules.afferent_rate / (AFFERENT.size * self.anatomy.eyes))
        hebbian(self.inhibitory, y, y, rules.inhibitory_rate / self.anatomy.inhibitory.size)
        self.average_activity += AVERAGING * (y - self.average_activity)
        self.thresholds += rules.threshold_rate * (self.average_activity - rules.target_activity)
        return y.reshape(self.anatomy.sheet)


def hebbian(weights: sparse.csr_array, post: np.ndarray, pre: np.ndarray, rate: float) -> None:
    """Strengthen each connection by the product of the activities at its two ends, and normalise."""
    weights.data += _per_weight(weights, rate * post) * pre[weights.indices]
    normalise(weights)


def normalise(weights: sparse.csr_array) -> None:
    """Divide each unit's weights by their sum."""
    weights.data /= _per_weight(weights, np.add.reduceat(weights.data, weights.indptr[:-1]))


def connect(centres: np.ndarray, source: Pair, field: Disc, weights: np.ndarray) -> sparse.csr_array:
    """Row j holds unit j's `weights`, about its centre in the `source` sheet, cut at that sheet's border."""
    rows, columns = centres.reshape(2, -1, 1) + field.offsets[:, None]
    kept = (rows >= 0) & (rows < source[0]) & (columns >= 0) & (columns < source[1])
    values = np.broadcast_to(weights, kept.shape)[kept].astype(np.float32)
    cells = (rows * source[1] + columns)[kept]
    starts = np.r_[0, np.cumsum(kept.sum(1))]
    return sparse.csr_array((values, cells, starts), shape=(len(kept), source[0] * source[1]))


def _per_weight(weights: sparse.csr_array, per_unit: np.ndarray) -> np.ndarray:
    return np.repeat(per_unit, np.diff(weights.indptr))

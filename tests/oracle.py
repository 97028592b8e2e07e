"""The retina, and equations 1 and 2, written as literally as can be."""

import numpy as np
from scipy.special import expit

from vicon_core.models.vicon.equations import Operator, box_matrix


class Retina:
    """Draws normalised inputs from an image, or featureless ones when there is none."""

    def __init__(self, settings, image=None, seed=0):
        self.sources, self.canvas = settings.sources, settings.canvas
        self.image, self.random = image, np.random.default_rng(seed)
        self.crop = tuple(
            slice(m, m + size) for size, m in zip(settings.retina, settings.margin, strict=True)
        )
        axes = zip(self.canvas, settings.pair(settings.neighbourhood), strict=True)
        self.box = Operator(*(box_matrix(*axis, "asymmetric").astype(np.float32) for axis in axes))
        self.owner = (np.indices(self.canvas).sum(0) - sum(settings.margin)) % self.sources
        self.gain = np.float32(1)
        self.gain = np.float32(1 / np.std([self.draw() for _ in range(256)]))

    def draw(self):
        return self.see([self._view() for _ in range(self.sources)])

    def see(self, views):
        canvas = views[0]
        for source in range(1, self.sources):
            canvas = np.where(self.owner == source, views[source], canvas)
        canvas = canvas + np.float32(1e-3)
        return ((canvas * (self.box.T @ (1 / (self.box @ canvas))))[self.crop] - 1) * self.gain

    def _view(self):
        if self.image is None:
            return np.full(self.canvas, self.random.random(), np.float32)
        top, left = (
            self.random.integers(a - b + 1) for a, b in zip(self.image.shape, self.canvas, strict=True)
        )
        return self.image[top : top + self.canvas[0], left : left + self.canvas[1]]


def literal_objective(equations, state, x):
    """Equations 1 and 2 by loops, with the error taken over the whole input."""
    drive = (state["weights"] * equations.settings.patches(x)).sum((2, 3)) + state["biases"]
    rate, (high, wide) = expit(drive).ravel(), state["weights"].shape[2:]
    window, leak = (np.kron(matrix.down, matrix.across) for matrix in (equations.N, equations.L))
    total = 0.0
    for y, (row, column) in enumerate(np.ndindex(drive.shape)):
        posterior = sum(
            leak[fired, y]
            * rate[fired]
            * sum(1 / (window[centre] @ rate) for centre in np.flatnonzero(window[:, fired]))
            for fired in np.flatnonzero(leak[:, y])
        ) / len(rate)
        placed = np.zeros_like(x)
        placed[row : row + high, column : column + wide] = state["references"][row, column]
        total += 2 * posterior * ((x - placed) ** 2).sum()
    return total

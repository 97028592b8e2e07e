"""VICON in plain NumPy: the oracle for the kernels, and the benchmark's NumPy baseline."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import expit


def distances(size, periodic):
    apart = abs(np.arange(size)[:, None] - np.arange(size))
    return np.minimum(apart, size - apart) if periodic else apart


def window_matrix(size, width, edges, dtype=np.float32):
    """Row y marks the members of N(y) along one axis."""
    at = np.arange(size)
    room = np.minimum(at, size - 1 - at) if edges == "symmetric" else np.full(size, size)
    return (distances(size, edges == "periodic") <= np.minimum(width // 2, room)[:, None]).astype(dtype)


def leakage_matrix(size, width, sigma, edges, dtype=np.float32):
    """Row y holds Pr(y' | y) along one axis."""
    apart = distances(size, edges == "periodic")
    profile = np.exp(-(apart**2) / (2 * sigma**2)) * (apart <= width // 2)
    return (profile / profile.sum(1, keepdims=True)).astype(dtype)


class Separable:
    """The Kronecker product of a row operator and a column operator."""

    def __init__(self, rows, columns):
        self.rows, self.columns = rows, columns

    def __call__(self, sheet):
        return self.rows @ sheet @ self.columns.T

    def transposed(self, sheet):
        return self.rows.T @ sheet @ self.columns


class Retina:
    """Draws normalised inputs from an image, or featureless ones when there is none."""

    def __init__(self, settings, image=None, seed=0):
        self.sources, self.canvas = settings.sources, settings.canvas
        self.image, self.random = image, np.random.default_rng(seed)
        self.crop = tuple(
            slice(m, m + size) for size, m in zip(settings.retina, settings.margin, strict=True)
        )
        axes = zip(self.canvas, settings.pair(settings.neighbourhood), strict=True)
        self.box = Separable(*(window_matrix(*axis, "asymmetric") for axis in axes))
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
        return ((canvas * self.box.transposed(1 / self.box(canvas)))[self.crop] - 1) * self.gain

    def _view(self):
        if self.image is None:
            return np.full(self.canvas, self.random.random(), np.float32)
        top, left = (
            self.random.integers(a - b + 1) for a, b in zip(self.image.shape, self.canvas, strict=True)
        )
        return self.image[top : top + self.canvas[0], left : left + self.canvas[1]]


def dot(a, b):
    return np.einsum("ijk,ijk->ij", a, b)


class Network:
    """Weights and references have shape (rows, columns, pixels of a field)."""

    def __init__(self, settings, arrays, dtype=np.float32):
        self.field, sheet, edges = settings.pair(settings.field), settings.sheet, settings.edges
        self.weights, self.references = (
            arrays[name].reshape(*sheet, -1).astype(dtype) for name in ("weights", "references")
        )
        self.biases = arrays["biases"].astype(dtype)
        self.window = Separable(
            *(
                window_matrix(*axis, edges, dtype)
                for axis in zip(sheet, settings.pair(settings.neighbourhood), strict=True)
            )
        )
        self.leak = Separable(
            *(
                leakage_matrix(*axis, settings.leakage_sigma, edges, dtype)
                for axis in zip(sheet, settings.pair(settings.leakage), strict=True)
            )
        )

    def fields(self, x):
        return sliding_window_view(x, self.field).reshape(self.weights.shape)

    def respond(self, fields):
        """Pr(y | x), the errors e, and the slope g = (M / 2) dD/db."""
        rate = expit(dot(self.weights, fields) + self.biases) + np.float32(1e-15)
        total = self.window(rate)
        p = rate * self.window.transposed(1 / total)
        error = dot(self.references, self.references) - 2 * dot(self.references, fields)
        leaked = self.leak(error)
        inhibition = rate * self.window.transposed(self.window(rate * leaked) / total / total)
        return self.leak.transposed(p) / p.size, error, (p * leaked - inhibition) * (1 - rate)

    def update(self, x, step):
        """One update of the paper's scheme: the fastest neuron moves by exactly `step`."""
        fields, tiny = self.fields(x), 1e-30
        posterior, error, slope = self.respond(fields)
        energy = dot(fields, fields)
        field_rms = np.sqrt(energy / fields.shape[-1])
        miss_rms = np.sqrt(np.maximum(energy + error, 0) / fields.shape[-1])
        self.biases -= slope * np.float32(step / (abs(slope).max() + tiny))
        self.weights -= (slope * np.float32(step / ((abs(slope) * field_rms).max() + tiny)))[
            ..., None
        ] * fields
        pull = np.minimum(posterior * np.float32(3 * step / ((posterior * miss_rms).max() + tiny)), 1)
        self.references += pull[..., None] * (fields - self.references)

    def objective(self, x):
        """Equations 1 and 2 by literal loops, with the error taken over the whole input."""
        rate = expit(dot(self.weights, self.fields(x)) + self.biases).ravel()
        window, leak = (np.kron(operator.rows, operator.columns) for operator in (self.window, self.leak))
        total = 0.0
        for y, (row, column) in enumerate(np.ndindex(self.biases.shape)):
            posterior = sum(
                leak[fired, y]
                * rate[fired]
                * sum(1 / (window[centre] @ rate) for centre in np.flatnonzero(window[:, fired]))
                for fired in np.flatnonzero(leak[:, y])
            ) / len(rate)
            placed = np.zeros_like(x)
            placed[row : row + self.field[0], column : column + self.field[1]] = self.references[
                row, column
            ].reshape(self.field)
            total += 2 * posterior * ((x - placed) ** 2).sum()
        return total

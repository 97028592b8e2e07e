"""VICON's equations in plain NumPy, under the paper's numbers and symbols.

The compiled kernels are tested against them. To change one, subclass `Equations`, as
examples/vicon_variant.py does. Arrays hold one value a neuron, or one field a neuron.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...analysis.codes import reconstruct
from ..base import Arrays, State
from ..schedule import annealing
from .parameters import BATCH, ViconParameters

RATE_FLOOR = 1e-15
REFERENCE_AGILITY = 3.0
LOWEST_BIAS = -25.0
"""Biases sink without end, and very long runs would lose what they learnt in the rate's floor."""
DRIVE_LIMIT = 60.0
_TINY = 1e-30
_GENTLENESS = 0.75
"""References' steps shrink as this power of the events' overlap. At 0.5 they jitter, and at 1 they lag."""


@dataclass(frozen=True, eq=False)
class Operator:
    """A matrix over the sheet's neurons that acts down the rows and across the columns separately."""

    down: np.ndarray
    across: np.ndarray

    def __matmul__(self, sheet: np.ndarray) -> np.ndarray:
        return self.down @ sheet @ self.across.T

    @property
    def T(self) -> "Operator":
        """Its transpose."""
        return Operator(self.down.T, self.across.T)


def _distances(size: int, edges: str) -> np.ndarray:
    apart = abs(np.arange(size)[:, None] - np.arange(size))
    if edges != "periodic":
        return apart
    # A window is odd, so on a ring of even length it stops short of the far side.
    return np.where(2 * apart == size, np.inf, np.minimum(apart, size - apart))


def box_matrix(size: int, width: int, edges: str) -> np.ndarray:
    """Along one axis, row y marks the members of y's neighbourhood."""
    at = np.arange(size)
    room = np.minimum(at, size - 1 - at) if edges == "symmetric" else np.full(size, size)
    return (_distances(size, edges) <= np.minimum(width // 2, room)[:, None]).astype(float)


def gaussian_matrix(size: int, width: int, sigma: float, edges: str) -> np.ndarray:
    """Along one axis, row y is a Gaussian about y that is cut to a window, and sums to 1."""
    apart = _distances(size, edges)
    profile = np.exp(-(apart**2) / (2 * sigma**2)) * (apart <= width // 2)
    return profile / profile.sum(1, keepdims=True)


def dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The dot product of two fields, for each neuron."""
    return np.einsum("ijkl,ijkl->ij", first, second)


class Response(NamedTuple):
    """Each step of the answer to one input."""

    rate: np.ndarray
    inhibited: np.ndarray
    posterior: np.ndarray
    error: np.ndarray
    slope: np.ndarray
    echo: np.ndarray


class Rates(NamedTuple):
    """The fast optimiser's rates for one batch."""

    weight: float
    bias: float
    reference: float
    lowest_bias: float
    forgetting: float  # the new batch's part in the running mean squares
    overlap: float


def paper_steps(settings: ViconParameters) -> tuple[float, float]:
    """How far the fastest bias and weight vector move, and how far the fastest reference does."""
    return settings.step, REFERENCE_AGILITY * settings.step / settings.overlap**_GENTLENESS


def fast_rates(settings: ViconParameters, batch_number: int, horizon: int) -> Rates:
    """They hold for half of the horizon, and then fall."""
    pixels = math.prod(settings.pair(settings.field))
    pace = settings.rate * annealing(batch_number * BATCH, horizon, hold=0.5)
    return Rates(
        weight=0.04 * pace / pixels**0.3,
        bias=0.2 * pace,
        reference=0.1 * pace / settings.overlap**_GENTLENESS,
        # Drives spread as √pixels; under −30 the rate would meet its own floor.
        lowest_bias=-min(1.85 * math.sqrt(pixels) - 1.4, 30.0),
        forgetting=max(0.02, 1 / (batch_number + 1)),
        overlap=settings.overlap,
    )


def smoothing(neighbourhood: int) -> tuple[int, float]:
    """The window and σ of the blur that the fast optimiser gives the slope, well inside a neighbourhood."""
    sigma = 0.7 + 0.25 * (neighbourhood // 2)
    # Cut off under 3σ, it would reverse the slope at some spatial frequencies.
    return 2 * math.ceil(3 * sigma) + 1, sigma


class Equations:
    """M neurons, each with weights w, a bias b and a reference vector r over its receptive field X.

    N sums over neighbourhoods, and row y of the leakage L holds Pr(y' | y).
    """

    def __init__(self, settings: ViconParameters, precision: type = np.float32) -> None:
        def operator(matrices: Iterable[np.ndarray]) -> Operator:
            return Operator(*(matrix.astype(precision) for matrix in matrices))

        self.settings = settings
        self.M = math.prod(settings.sheet)
        edges = settings.edges
        neighbourhoods = list(zip(settings.sheet, settings.pair(settings.neighbourhood), strict=True))
        windows = zip(settings.sheet, settings.pair(settings.leakage), strict=True)
        self.N = operator(box_matrix(size, width, edges) for size, width in neighbourhoods)
        self.L = operator(gaussian_matrix(*axis, settings.leakage_sigma, edges) for axis in windows)
        self._blur = operator(gaussian_matrix(size, *smoothing(n), edges) for size, n in neighbourhoods)

    def raw_rate(self, drive: np.ndarray) -> np.ndarray:
        """Q = sigmoid(w·X + b). If you change it, change `raw_rate_gain` to match."""
        return 1 / (1 + np.exp(-drive.clip(-DRIVE_LIMIT, DRIVE_LIMIT))) + RATE_FLOOR

    def raw_rate_gain(self, Q: np.ndarray) -> np.ndarray:
        """The derivative of ln Q by the drive."""
        return 1 - Q

    def inhibition(self, Q: np.ndarray) -> np.ndarray:
        """Z = NQ: the total raw rate in each neighbourhood."""
        return self.N @ Q

    def inhibited_rate(self, Q: np.ndarray, Z: np.ndarray) -> np.ndarray:
        """p = Q · Nᵀ(1/Z): a neuron's share of the firing, summed over the neighbourhoods that hold it."""
        return Q * (self.N.T @ (1 / Z))

    def posterior(self, p: np.ndarray) -> np.ndarray:
        """Equation 2: Pr(y | x) = Lᵀp / M."""
        return self.L.T @ p / self.M

    def echo(self, Pr: np.ndarray, r: np.ndarray) -> np.ndarray:
        """(n − 1) Σ Pr · r: what the other events of n give back, on average. The paper has none."""
        others = self.settings.events - 1
        return others * reconstruct(Pr, r) if others else np.zeros(self.settings.retina, r.dtype)

    def residual(self, X: np.ndarray, echo: np.ndarray) -> np.ndarray:
        """ε = x − echo, in each field: what is left for one event to explain. It takes x's place in e."""
        return X - self.settings.patches(echo) if self.settings.events > 1 else X

    def error(self, r: np.ndarray, X: np.ndarray) -> np.ndarray:
        """e = ‖x − r‖² over the whole input, less the ‖x‖² that all neurons share."""
        return dot(r, r) - 2 * dot(r, X)

    def objective(self, Pr: np.ndarray, e: np.ndarray) -> float:
        """Equation 1, for one input: D = 2 Σ Pr · e."""
        return 2 * float(np.vdot(Pr, e))

    def objective_per_event(self, response: Response) -> float:
        """D / n, for n events. Σ Pr · e counts each pair's overlap twice, so it is taken off once."""
        overlaps = float(np.vdot(response.echo, response.echo)) / max(self.settings.events - 1, 1)
        return self.objective(response.posterior, response.error) - 2 * overlaps

    def slope(self, Q: np.ndarray, Z: np.ndarray, p: np.ndarray, e: np.ndarray) -> np.ndarray:
        """g, where ∂D/∂b = 2g/M and ∂D/∂w = 2gX/M. The third gradient is ∂D/∂r = −4 Pr (X − r)."""
        leaked = self.L @ e
        rivals = self.N.T @ (self.N @ (Q * leaked) / Z / Z)
        return (p * leaked - Q * rivals) * self.raw_rate_gain(Q)

    def impulse_response(self, impulse: np.ndarray) -> np.ndarray:
        """Equation 3: δPr ∝ Lᵀ(Δ − NᵀNΔ / n²), with n neurons to a neighbourhood, far from any edge."""
        n = math.prod(self.settings.pair(self.settings.neighbourhood))
        return self.L.T @ (impulse - self.N.T @ (self.N @ impulse) / n**2)

    def respond(self, state: Arrays, X: np.ndarray) -> Response:
        """Take one input through the equations above."""
        Q = self.raw_rate(dot(state["weights"], X) + state["biases"])
        Z = self.inhibition(Q)
        p = self.inhibited_rate(Q, Z)
        Pr = self.posterior(p)
        echo = self.echo(Pr, state["references"])
        e = self.error(state["references"], self.residual(X, echo))
        return Response(Q, p, Pr, e, self.slope(Q, Z, p, e), echo)

    def update(self, state: State, X: np.ndarray) -> float:
        """The paper's optimiser, in place: the fastest neuron moves by exactly the step. Returns D / n."""
        step, reference_step = paper_steps(self.settings)
        r = state["references"]
        _, _, Pr, e, g, echo = response = self.respond(state, X)
        residual = self.residual(X, echo)
        pixels = X[0, 0].size
        energy = dot(X, X)
        residual_energy = energy if residual is X else dot(residual, residual)
        size = np.sqrt(energy / pixels)
        miss = np.sqrt(np.maximum(residual_energy + e, 0) / pixels)
        push = g * (step / ((abs(g) * size).max() + _TINY))
        pull = np.minimum(Pr * (reference_step / ((Pr * miss).max() + _TINY)), 1)
        state["biases"] = np.maximum(state["biases"] - g * (step / (abs(g).max() + _TINY)), LOWEST_BIAS)
        state["weights"] -= push[..., None, None] * X
        r += pull[..., None, None] * (residual - r)
        return self.objective_per_event(response)

    def update_fast(self, state: State, batch: Sequence[np.ndarray], rates: Rates) -> float:
        """Our fast optimiser, in place: smoothed gradients over their running root mean square."""
        w, r = state["weights"], state["references"]
        bias_gradient, firing = np.zeros((2, *self.settings.sheet), w.dtype)
        weight_gradient, fired_for = np.zeros((2, *w.shape), w.dtype)
        total = 0.0
        for X in batch:
            _, _, Pr, _, g, echo = response = self.respond(state, X)
            g = self._blur @ g
            bias_gradient += g
            weight_gradient += g[..., None, None] * X
            firing += self.M * Pr
            fired_for += (self.M * Pr)[..., None, None] * self.residual(X, echo)
            total += self.objective_per_event(response)
        # A reference moves at most all the way to what it fired for, shared among the events.
        pull = 1 / np.maximum(firing * rates.overlap, BATCH / rates.reference)
        r += pull[..., None, None] * (fired_for - firing[..., None, None] * r)
        squares = np.stack([np.square(weight_gradient).mean((2, 3)), np.square(bias_gradient)])
        state["mean_squares"] += rates.forgetting * (squares - state["mean_squares"])
        weight_size, bias_size = np.sqrt(state["mean_squares"] + 1e-20)
        w -= weight_gradient * (rates.weight / weight_size)[..., None, None]
        biases = state["biases"] - bias_gradient * rates.bias / bias_size
        state["biases"] = np.maximum(biases, rates.lowest_bias)
        return total / BATCH


def wavenumber(a: float, spread: float) -> float:
    """Equation 4: k = √ln(2a²/l² + 1) / a, for a neighbourhood's half-width a and the leakage's spread l."""
    return math.sqrt(math.log(2 * (a / spread) ** 2 + 1)) / a


def predicted_wavelength(settings: ViconParameters) -> float:
    """2π / k, with l the spread that the leakage really has: its window may cut the Gaussian short.

    It is NaN where the equation fails, which is as that spread nears 0.
    """
    axes = zip(
        map(min, settings.sheet, settings.pair(settings.neighbourhood)),
        settings.pair(settings.leakage),
        strict=True,
    )
    neighbourhood, window = max(axes)
    offsets = np.arange(window) - window // 2
    variance = np.average(offsets**2, weights=np.exp(-(offsets**2) / (2 * settings.leakage_sigma**2)))
    return 2 * math.pi / wavenumber(neighbourhood // 2, math.sqrt(variance)) if variance > 0.01 else math.nan

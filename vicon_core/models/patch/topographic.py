"""Hyvärinen and Hoyer's two layers: simple cells on a torus, and complex cells that pool their squares."""

import math
from functools import lru_cache
from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import model_validator

from ...errors import ViconError
from ...parameters import Pair, Size, as_text, parameter
from ..base import Arrays, Given, Model, State
from ..schedule import annealing
from . import rules
from .model import PatchModel, unit_rows
from .settings import PatchSettings, dimensions_parameter, rate_parameter

EPSILON = 0.005
_MOST_UNITS = 4096
_WIDE_POOLS_FOR = 0.3
_WARM_UP_BATCHES = 20
_REPULSION = 0.1


class TopographicSettings(PatchSettings):
    """Topographic ICA's parameters."""

    objective: ClassVar[str] = "mean √(pooled energy)"
    batch: ClassVar[int] = 500
    topographic: ClassVar[bool] = True

    kind: Literal["topographic-ica"] = "topographic-ica"
    network: Size = parameter(
        (10, 16),
        "Network",
        "Rows x columns of simple cells. Opposite edges join. More cells than dimensions is overcomplete.",
        group="Network",
        unit="cells",
    )
    dimensions: int = dimensions_parameter(160)
    pool: int = parameter(
        3,
        "Pool",
        "The side of the square of simple cells that each complex cell sums. Odd; 1 is plain ICA.",
        group="Network",
        unit="cells",
        live=True,
        low=1,
        high=15,
    )
    rate: float = rate_parameter()

    @model_validator(mode="after")
    def _check_map(self) -> Self:
        if min(self.grid) < 3 or self.unit_count > _MOST_UNITS:
            raise ViconError(
                f"network must be 3 or more a side and at most {_MOST_UNITS} cells, not "
                f"{as_text(self.network)}."
            )
        if self.pool % 2 == 0 or self.pool > min(self.grid):
            raise ViconError(f"pool must be odd and no wider than the network, not {self.pool}.")
        return self

    @property
    def grid(self) -> Pair:
        return self.network[0], self.network[-1]

    @property
    def unit_count(self) -> int:
        return math.prod(self.grid)

    @property
    def kept(self) -> int:
        return min(self.dimensions, self.unit_count)

    def build(self, given: Given) -> Model[PatchSettings]:
        return Topographic(self, given)

    def methods(self) -> str:
        return (
            f"The model was topographic ICA (Hyvärinen and Hoyer, 2001) on a {self.grid[0]} × "
            f"{self.grid[1]} torus with "
            f"{self.pool} × {self.pool} pools and ε = {EPSILON}, trained by stochastic gradient "
            "with momentum and a "
            f"falling rate. {super().methods()}"
        )


@lru_cache(maxsize=16)
def _ring(size: int, width: int) -> np.ndarray:
    apart = abs(np.arange(size)[:, None] - np.arange(size))
    return (np.minimum(apart, size - apart) <= width // 2).astype(np.float32)


def pooled(values: np.ndarray, grid: Pair, width: int) -> np.ndarray:
    """Sums of (units, patches) values over each unit's pool."""
    rows, columns = grid
    down = _ring(rows, width) @ values.reshape(rows, -1)
    return (_ring(columns, width) @ down.reshape(rows, columns, -1)).reshape(values.shape)


def cost_and_gradient(
    unmixing: np.ndarray, batch: np.ndarray, grid: Pair, width: int
) -> tuple[float, np.ndarray]:
    """E Σ √(ε + pooled energy) over the number of cells, and its gradient."""
    outputs = unmixing @ batch.T
    activity = np.sqrt(EPSILON + pooled(outputs * outputs, grid, width))
    outputs *= pooled(1 / activity, grid, width)
    return float(activity.mean()), outputs @ batch / activity.size


def _towards_tight_frame(unmixing: np.ndarray) -> np.ndarray:
    """One Newton–Schulz step towards WᵀW = (units / dimensions) I; for a square W, orthogonality."""
    units, dimensions = unmixing.shape
    identity = np.eye(dimensions, dtype=np.float32)
    excess = unmixing.T @ unmixing * np.float32(dimensions / units) - identity
    if np.linalg.norm(excess) > 1.5:
        # After a long step the iteration may diverge, so this one is exact.
        values, axes = np.linalg.eigh(excess + identity)
        return unmixing @ (axes / np.sqrt(np.maximum(values, 1e-6)) @ axes.T)
    return unmixing - unmixing @ (excess / 2)


class Topographic(PatchModel[TopographicSettings]):
    """Its state is the simple cells' filters, with the optimiser's momentum."""

    rule = rules.TOPOGRAPHIC

    def first_state(self, random: np.random.Generator) -> State:
        shape = self.settings.unit_count, self.settings.kept
        unmixing = unit_rows(np.linalg.qr(random.standard_normal(shape))[0])
        return {"unmixing": unmixing, "momentum": np.zeros(shape), "mean_square": np.zeros(1)}

    def update(self, state: State, batch: np.ndarray, count: int, horizon: int) -> float:
        settings = self.settings
        unmixing, momentum, number = state["unmixing"], state["momentum"], count // settings.batch
        units, dimensions = unmixing.shape
        # Pools of 3 cannot order a large map, so it starts with wider ones.
        widened = settings.pool == 3 and min(settings.grid) >= 8 and count < _WIDE_POOLS_FOR * horizon
        width = 5 if widened else settings.pool
        cost, gradient = cost_and_gradient(unmixing, batch, settings.grid, width)
        if units > dimensions:
            # Too many to be orthogonal, cells would pair off as near copies; a price on cos⁴ parts them.
            cosines = unmixing @ unmixing.T
            np.fill_diagonal(cosines, 0)
            gradient += _REPULSION * cost / units * (cosines * cosines * cosines) @ unmixing
        gradient -= unmixing @ (gradient.T @ unmixing) * np.float32(dimensions / units)
        if units > dimensions:
            gradient -= unmixing * np.einsum("ij,ij->i", gradient, unmixing)[:, None]
        momentum += 0.1 * (gradient - momentum)
        state["mean_square"] += max(0.01, 1 / (number + 1)) * (
            np.square(gradient).mean() - state["mean_square"]
        )
        rate = 0.04 * settings.rate * annealing(count, horizon) * min(1, (number + 1) / _WARM_UP_BATCHES)
        unmixing -= momentum * (
            np.float32(rate * math.sqrt(160 / dimensions)) / np.sqrt(state["mean_square"] + 1e-30)
        )
        state["unmixing"] = unit_rows(_towards_tight_frame(unit_rows(unmixing)))
        return cost / width * settings.pool

    def unmixing(self, arrays: Arrays) -> np.ndarray:
        return arrays["unmixing"]

    def pools(self) -> np.ndarray:
        return np.kron(*(_ring(side, self.settings.pool) for side in self.settings.grid))

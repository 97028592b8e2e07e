"""Simulates the optic flow of an eye that moves past the ground and a few objects."""

import numpy as np

_HALF_VIEW = np.tan(np.radians(30))
_DISCS = 3
_MOVING_SHARE = 0.5
_TURNING = 0.15
"""The deviation of each rate of turn, in radians for each unit of travel's deviation."""


def retina_places(side: int) -> tuple[np.ndarray, np.ndarray]:
    """How far right and up each of side × side places is, on an image plane at distance 1."""
    steps = np.linspace(-_HALF_VIEW, _HALF_VIEW, side, dtype=np.float32)
    right, up = np.meshgrid(steps, -steps)
    return right, up


def flow_field(side: int, travel: np.ndarray, turn: np.ndarray, nearness: np.ndarray | float) -> np.ndarray:
    """(..., 2, side, side): rightward and upward flow, by Longuet-Higgins and Prazdny's equations.

    `travel` and `turn` have a first axis of (right, up, forward). `nearness` is 1 / depth.
    """
    x, y = retina_places(side)
    (right, up, forward), (pitch, yaw, roll) = travel, turn
    across = (x * forward - right) * nearness + x * y * pitch - (1 + x * x) * yaw + y * roll
    upward = (y * forward - up) * nearness + (1 + y * y) * pitch - x * y * yaw - x * roll
    return np.stack([across, upward], axis=-3)


class FlowSource:
    """Fields of side × side vectors, each from a new scene and a new movement."""

    def __init__(self, side: int) -> None:
        self._side = side

    def sample(self, random: np.random.Generator, count: int) -> np.ndarray:
        """(count, 2 · side²): the rightward components, and then the upward ones."""

        def uniform(low: float, high: float) -> np.ndarray:
            return random.uniform(low, high, (count, 1, 1)).astype(np.float32)

        def vectors() -> np.ndarray:
            return random.standard_normal((3, count, 1, 1), np.float32)

        x, y = retina_places(self._side)
        travel, turn = vectors(), _TURNING * vectors()
        below_horizon = uniform(-0.3, 0.3) + uniform(-0.2, 0.2) * x - y
        nearness = np.maximum(below_horizon, 0) / uniform(1, 2)
        relative = np.broadcast_to(travel, (3, *nearness.shape))
        for _ in range(_DISCS):
            right, up = uniform(-_HALF_VIEW, _HALF_VIEW), uniform(-_HALF_VIEW, _HALF_VIEW)
            own_nearness = 1 / uniform(1, 6)
            radius = uniform(0.1, 0.3)
            seen = ((x - right) ** 2 + (y - up) ** 2 < radius**2) & (own_nearness > nearness)
            own_travel = vectors() * (uniform(0, 1) < _MOVING_SHARE)
            nearness = np.where(seen, own_nearness, nearness)
            relative = np.where(seen, travel - own_travel, relative)
        return flow_field(self._side, relative, turn, nearness).reshape(count, -1)

    def methods(self) -> str:
        """How the fields were made, in sentences for a paper."""
        return (
            "Each field covered 60° of view as the eye travelled and turned at random, past a ground "
            f"plane and {_DISCS} discs at random depths. Each disc moved with probability {_MOVING_SHARE}."
        )

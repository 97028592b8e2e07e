"""The trials by which `auto` sizes were chosen. They are kept in the state, so the choice is made once."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ..base import Arrays, State

TOLERANCE = 0.03
RULES = {
    "field": "where the objective is best",
    "neighbourhood": f"the smallest within {TOLERANCE:.0%} of the best",
}
"""The objective levels off as the neighbourhood grows, so its connections need a price."""


class Trials(NamedTuple):
    """The share of the input that each size explained, with the standard error of its gap to the best."""

    sizes: np.ndarray
    explained: np.ndarray
    error: np.ndarray

    def peak(self) -> int:
        """The top of a parabola, in the size's logarithm, through the best size and its neighbours."""
        best = int(self.explained.argmax())
        if best in (0, len(self.sizes) - 1):
            return int(self.sizes[best])
        near = np.s_[best - 1 : best + 2]
        curvature, slope, _ = np.polyfit(np.log(self.sizes[near]), self.explained[near], 2)
        return round(float(np.exp(-slope / (2 * curvature))))

    def smallest_near_best(self) -> int:
        """The smallest size whose score is within the tolerance of the best."""
        best = self.explained.max()
        return int(self.sizes[np.argmax(self.explained >= best - TOLERANCE * abs(best))])


@dataclass(frozen=True, eq=False)
class Evidence:
    """The trials and the choice for each parameter that was `auto`. Their view asks for this capability."""

    trials: Mapping[str, Trials]
    choices: Mapping[str, int]

    @classmethod
    def recorded_in(cls, arrays: Arrays) -> Self | None:
        """The evidence in a state, if it has any."""
        keys = [key for key in RULES if {f"{key}_trials", f"{key}_choice"} <= arrays.keys()]
        trials = {key: Trials(*arrays[f"{key}_trials"]) for key in keys}
        return cls(trials, {key: arrays[f"{key}_choice"].item() for key in keys}) if keys else None

    @property
    def arrays(self) -> State:
        """As part of a state."""
        choices = {f"{key}_choice": np.array([size]) for key, size in self.choices.items()}
        return choices | {f"{key}_trials": np.array(trials, float) for key, trials in self.trials.items()}

    def methods(self) -> str:
        """The choices, in a sentence for a paper."""
        made = " and ".join(f"a {key} of {size} ({RULES[key]})" for key, size in self.choices.items())
        return made and f"Short trials, scored on fresh inputs, chose {made}."

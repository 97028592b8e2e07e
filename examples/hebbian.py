"""A competitive Hebbian sheet. Try it with: vicon run hebbian --plugin hebbian.py --out hebbian"""

import numpy as np
from scipy.ndimage import gaussian_filter, maximum_filter

from vicon_core import Arrays, State, Step, VisualModel, parameter, register


class Hebbian(VisualModel):
    """The best-driven neuron in each neighbourhood wins. It and those near it then turn their weights
    towards what they see, so neighbours come to prefer similar orientations."""

    kind: str = "hebbian"
    objective = "the winners' drive"

    reach: int = parameter(8, "Reach", "How far competition reaches.", group="Network", low=1, high=30)
    spread: float = parameter(
        1.2, "Spread", "How far a winner's activity spreads.", group="Network", live=True, low=0.3, high=5
    )
    rate: float = parameter(
        0.5, "Rate", "How far a winner turns in one update.", group="Training", live=True, low=0, high=2
    )

    def start(self, random: np.random.Generator) -> State:
        return {"weights": unit_length(random.standard_normal(self.fields_shape, np.float32))}

    def respond(self, state: Arrays, seen: np.ndarray) -> np.ndarray:
        """A bump of activity about each winner, as high as its drive."""
        drive = np.einsum("ijkl,ijkl->ij", state["weights"], seen)
        winners = drive == maximum_filter(drive, 2 * self.reach + 1)
        bumps = gaussian_filter(winners * drive.clip(0), self.spread, mode="constant", truncate=2.5)
        return bumps * 2 * np.pi * self.spread**2

    def update(self, state: State, step: Step) -> float:
        """Hebb's rule, with the weights kept at length 1 and a rate that falls."""
        activity = self.respond(state, step.seen)
        active = activity > 0
        rate = self.rate * (1.05 - step.progress) / step.seen[0, 0].size
        change = rate * activity[active, None, None] * step.seen[active]
        state["weights"][active] = unit_length(state["weights"][active] + change)
        return float(activity.max())


def unit_length(fields: np.ndarray) -> np.ndarray:
    return fields / np.sqrt(np.einsum("...kl,...kl->...", fields, fields))[..., None, None]


register(Hebbian, title="A Hebbian sheet", images=["gravel"], image_scale=2, network="36x36", updates=6000)

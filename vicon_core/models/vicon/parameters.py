"""VICON's parameters, and the rules that tie them together."""

import math
from typing import Literal, Self

from pydantic import model_validator

from ...errors import ViconError
from ...parameters import Pair, Size, as_text, parameter
from ..retinal import WIDEST, RetinalSettings

BATCH = 16
"""The inputs in one update of the fast optimiser."""


class ViconParameters(RetinalSettings):
    """What VICON's equations and kernels need to know."""

    neighbourhood: Size = parameter(
        (9,),
        "Neighbourhood",
        "The neurons that compete with each other. It sets the width of stripes and columns. Odd.",
        group="Network",
        unit="neurons",
    )
    leakage: Size = parameter(
        (3,),
        "Leakage window",
        "How far one neuron's firing can be mistaken for a neighbour's. Odd.",
        group="Network",
        unit="neurons",
    )
    leakage_sigma: float = parameter(
        1.0,
        "Leakage σ",
        "The spread of that mistake. More makes neighbours alike; less makes stripes squarer.",
        group="Network",
        unit="neurons",
        live=True,
        logarithmic=True,
        low=0.05,
        high=10,
    )
    edges: Literal["symmetric", "asymmetric", "periodic"] = parameter(
        "symmetric",
        "Edges",
        "How neighbourhoods meet the edge: cut equally on both sides, as in the paper; cut on the outer "
        "side only; or joined to the opposite edge.",
        group="Network",
        live=True,
    )
    join_retina: bool = parameter(
        True,
        "Join the retina",
        "With periodic edges, join the retina's edges too. Otherwise images leave a seam in the map.",
        group="Network",
    )
    events: int = parameter(
        1,
        "Firing events",
        "How many spikes the input is rebuilt from. The paper has one. More give a sharper picture and a "
        "rougher map.",
        group="Network",
        logarithmic=True,
        low=1,
        high=10_000,
    )
    optimiser: Literal["paper", "fast"] = parameter(
        "paper",
        "Optimiser",
        "The paper's rule learns from one input at a time. The fast one lowers the same objective in "
        "batches of 16, with rates that fall towards the horizon.",
        group="Training",
    )
    step: float = parameter(
        0.01,
        "Step size",
        "How far the fastest neuron moves in one update. Learning fails from about 0.1.",
        group="Training",
        live=True,
        logarithmic=True,
        low=1e-5,
        high=1,
    )
    rate: float = parameter(
        1.0,
        "Rate",
        "Multiplies the fast optimiser's rates.",
        group="Training",
        live=True,
        logarithmic=True,
        low=0.01,
        high=10,
    )

    @model_validator(mode="after")
    def _check_windows(self) -> Self:
        for key in ("neighbourhood", "leakage"):
            size = getattr(self, key)
            if max(size) > WIDEST:
                raise ViconError(f"{key} can be at most {WIDEST} a side, not {as_text(size)}.")
            if any(side % 2 == 0 for side in size):
                raise ViconError(f"{key} must be odd, so that it has a centre, not {as_text(size)}.")
        if max(map(min, self.sheet, self.pair(self.neighbourhood))) < 3:
            raise ViconError("neighbourhood must cover 3 or more neurons along one side, or none compete.")
        return self

    @property
    def margin(self) -> Pair:
        high, wide = self.pair(self.neighbourhood)
        return high - 1, wide - 1

    @property
    def wraps(self) -> bool:
        return self.edges == "periodic"

    @property
    def period(self) -> Pair:
        return super().period if self.join_retina else (0, 0)

    @property
    def overlap(self) -> float:
        """How many events' fields cover a pixel of one event's field, counting that one."""
        return 1 + (self.events - 1) * min(1, math.prod(self.pair(self.field)) / math.prod(self.sheet))

    @property
    def others_per_neuron(self) -> float:
        """(n − 1) / M: how often each neuron fires, on average, besides one given event."""
        return (self.events - 1) / math.prod(self.sheet)

    @property
    def reach(self) -> float:
        """How many fields' worth of the retina the events can cover."""
        return min(self.events, math.prod(self.retina) / math.prod(self.pair(self.field)))

    @property
    def inputs_per_update(self) -> int:
        return BATCH if self.optimiser == "fast" else 1

    def idle(self, image_count: int) -> set[str]:
        idle = {"rate", "horizon"} if self.optimiser == "paper" else {"step"}
        idle |= set() if self.wraps and image_count else {"join_retina"}
        idle |= {"leakage_sigma"} if max(self.leakage) == 1 else set()
        return idle | super().idle(image_count)

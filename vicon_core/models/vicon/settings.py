"""VICON as an experiment names it. Subclass it to offer a variant."""

import math
from typing import ClassVar

from ..base import Given, Model
from .equations import Equations
from .parameters import BATCH, ViconParameters

_TRIAL_BYTES = 100_000_000


class ViconSettings(ViconParameters):
    """Luttrell's visual cortex network. A variant gives its own `kind` and `equations`."""

    objective: ClassVar[str] = "input explained (rises as D falls)"
    equations: ClassVar[type[Equations]] = Equations
    """The paper's own run as compiled kernels. Any others run as they are written."""

    kind: str = "vicon"

    def build(self, given: Given) -> Model[ViconParameters]:
        from .model import Vicon
        from .stack import Stack

        return (Vicon if self.layers == 1 else Stack)(self, given, self.equations)

    def state_bytes(self) -> int:
        return super().state_bytes() + (self.upper.state_bytes() if self.layers > 1 else 0)

    def working_bytes(self) -> int:
        matrices = 0 if self.equations is Equations else 60 * sum(side**2 for side in self.sheet)
        return super().working_bytes() + matrices + self._relay_bytes() + self._trial_bytes()

    def _relay_bytes(self) -> int:
        """A batch of glimpses with their posteriors, and the upper fields as they lie on the retina."""
        if self.layers == 1:
            return 0
        traced = math.prod(map(sum, zip(self.pair(self.field), self.pair(self.upper_field), strict=True)))
        return 4 * math.prod(self.retina) * (3 * BATCH * (2 + self.drift) + 3 * traced + 1200)

    def _trial_bytes(self) -> int:
        return 0 if self.field and self.neighbourhood else _TRIAL_BYTES

    def methods(self) -> str:
        def size(value: tuple[int, ...]) -> str:
            return "{} × {}".format(*self.pair(value)) if value else "a learned number of"

        optimiser = (
            f"the paper's update rule with step {self.step:g}"
            if self.optimiser == "paper"
            else f"batches of {BATCH} with smoothed, RMS-scaled and annealed steps at rate {self.rate:g}"
        )
        drift = f", averaged over a drift of {self.drift} pixels" * bool(self.drift)
        upper = (
            f"A second layer, with fields of {size(self.upper_field)} and neighbourhoods of "
            f"{size(self.upper_neighbourhood)}, read the first one's posterior{drift}. "
        ) * (self.layers > 1)
        events = f"The input was rebuilt from {self.events:,} firing events. " * (self.events > 1)
        own = self.parameters().keys() - ViconSettings.parameters().keys()
        variant = "" if self.equations is Equations else f"{self.kind}, a variant of "
        return (
            f"The model was {variant}VICON (Luttrell, 1999), with {size(self.sheet)} neurons, receptive "
            f"fields of {size(self.field)} pixels, neighbourhoods of {size(self.neighbourhood)} neurons "
            f"with {self.edges} edges, and Gaussian leakage of σ = {self.leakage_sigma:g} in a window of "
            f"{size(self.leakage)}. {events}{upper}{self.values_methods(own)}{self.retina_methods()} "
            f"Learning used {optimiser}."
        )

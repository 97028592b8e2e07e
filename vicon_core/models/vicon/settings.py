"""VICON as an experiment names it. Subclass it to offer a variant."""

from typing import ClassVar

from ..base import Given, Model
from .equations import Equations
from .parameters import BATCH, ViconParameters


class ViconSettings(ViconParameters):
    """Luttrell's visual cortex network. A variant gives its own `kind` and `equations`."""

    objective: ClassVar[str] = "input explained (rises as D falls)"
    equations: ClassVar[type[Equations]] = Equations
    """The paper's own run as compiled kernels. Any others run as they are written."""

    kind: str = "vicon"

    def build(self, given: Given) -> Model[ViconParameters]:
        from .model import Vicon

        return Vicon(self, given, self.equations)

    def working_bytes(self) -> int:
        matrices = 0 if self.equations is Equations else 60 * sum(side**2 for side in self.sheet)
        return super().working_bytes() + matrices

    def methods(self) -> str:
        def size(value: tuple[int, ...]) -> str:
            return "{} × {}".format(*self.pair(value))

        optimiser = (
            f"the paper's update rule with step {self.step:g}"
            if self.optimiser == "paper"
            else f"batches of {BATCH} with smoothed, RMS-scaled and annealed steps at rate {self.rate:g}"
        )
        own = self.parameters().keys() - ViconSettings.parameters().keys()
        variant = "" if self.equations is Equations else f"{self.kind}, a variant of "
        return (
            f"The model was {variant}VICON (Luttrell, 1999), with {size(self.sheet)} neurons, receptive "
            f"fields of {size(self.field)} pixels, neighbourhoods of {size(self.neighbourhood)} with "
            f"{self.edges} edges, and Gaussian leakage of σ = {self.leakage_sigma:g} in a window of "
            f"{size(self.leakage)}. {self.values_methods(own)}{self.retina_methods()} "
            f"Learning used {optimiser}."
        )

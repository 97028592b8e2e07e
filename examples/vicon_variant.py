"""VICON with one equation changed. Try it with: vicon run vicon-variant --plugin vicon_variant.py --out v"""

import numpy as np

from vicon_core import Equations, ViconSettings, parameter, register


class SemiSaturated(Equations):
    """Only the inhibition differs. The gradients, both optimisers and every view follow from it."""

    settings: "Variant"

    def inhibition(self, Q: np.ndarray) -> np.ndarray:
        """Z = NQ + c, where the paper has Z = NQ."""
        return self.N @ Q + self.settings.semisaturation


class Variant(ViconSettings):
    """In the paper, some neuron fires in every neighbourhood, however poor its match. Here a constant is
    added to the inhibition, as in divisive normalisation, so that a neighbourhood can stay quiet."""

    kind: str = "vicon-variant"
    equations = SemiSaturated

    semisaturation: float = parameter(
        2.0,
        "Semi-saturation",
        "The constant c in Z = NQ + c. At 0 this is the paper's network.",
        group="Network",
        live=True,
        low=0,
        high=20,
    )


register(
    Variant,
    title="VICON with a semi-saturation constant",
    updates=4000,
    network="48x48",
    field=3,
    neighbourhood=5,
    sources=2,
    step=0.003,
)

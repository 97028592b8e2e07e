"""The probe's options, which every model's encode-and-decode view shares."""

from typing import Literal

import numpy as np

from ..experiment import Experiment
from ..inputs.stimuli import stimulus
from ..parameters import Pair, parameter
from .scene import Options


class ProbeOptions(Options):
    stimulus: Literal["image", "grating", "bar", "spot", "noise", "uniform"] = parameter(
        "image", "Stimulus", "A patch of the image chosen in the Images panel, or a laboratory stimulus."
    )
    angle: float = parameter(
        45.0, "Angle", "The direction of the bars, anticlockwise from horizontal.", unit="°", low=0, high=180
    )
    size: float = parameter(
        9.0,
        "Size",
        "A grating's wavelength; twice the width of a bar or spot.",
        unit="px",
        logarithmic=True,
        low=2,
        high=64,
    )
    phase: float = parameter(
        0.0, "Phase", "Shifts the stimulus: 360° moves it by its size.", unit="°", low=-360, high=360
    )

    def idle(self, experiment: Experiment) -> set[str]:
        shape = {"angle", "size", "phase"}
        return (
            shape
            if self.stimulus in ("image", "uniform")
            else {"angle"}
            if self.stimulus == "noise"
            else set()
        )

    def pattern(self, shape: Pair, seed: int = 0) -> np.ndarray:
        return stimulus(self.stimulus, shape, self.angle, self.size, self.phase, seed)


def correlation(first: np.ndarray, second: np.ndarray) -> str:
    """Pearson's r as text, or "undefined" for a featureless picture."""
    if any(values.std() <= 1e-4 * abs(values).max() for values in (first, second)):
        return "undefined"
    return f"{np.corrcoef(first.ravel(), second.ravel())[0, 1]:.2f}"

"""GCAL's parameters."""

import math
from typing import Any, ClassVar, Literal, Self

from pydantic import model_validator

from ...errors import ViconError
from ...inputs.eyes import EyeSettings, clip_outliers, image_scale
from ...parameters import Scale, Size, as_text, parameter
from ..sheet_settings import SheetSettings
from .anatomy import Anatomy, Rules

_PAPER = Rules()
_VARIANTS = {(True, True): "GCAL", (True, False): "GCL", (False, True): "AL", (False, False): "L"}


def _rule(key: str, label: str, help: str, group: str, high: float) -> Any:
    return parameter(getattr(_PAPER, key), label, help, group=group, live=True, low=0, high=high)


class GcalParameters(EyeSettings, SheetSettings):
    """GCAL, or with its two switches off, the simpler models L, AL and GCL."""

    objective: ClassVar[str] = "mean activity of V1"

    kind: Literal["gcal"] = "gcal"
    network: Size = parameter(
        (49, 49),
        "Network",
        "Rows x columns of neurons, such as 60x40. More of them cover more cortex, and so more columns.",
        group="Network",
        unit="neurons",
    )
    density: int = parameter(
        49,
        "Density",
        "Neurons along one sheet unit, which is about four columns. More of them give a finer map.",
        group="Network",
        low=20,
        high=200,
    )
    gain_control: bool = parameter(
        True,
        "Gain control",
        "The GC of GCAL: each thalamic cell is divided by the activity around it.",
        group="Network",
        live=True,
    )
    adaptation: bool = parameter(
        True,
        "Adaptation",
        "The A of GCAL: each neuron moves its threshold to keep its mean activity at the target.",
        group="Network",
        live=True,
    )
    afferent_strength: float = _rule(
        "afferent_strength", "Afferent", "The strength of the thalamus's input to V1.", "Network", 5
    )
    excitation: float = _rule(
        "excitation", "Excitation", "The strength of the fixed, short lateral connections.", "Network", 3
    )
    inhibition: float = _rule(
        "inhibition", "Inhibition", "The strength of the learned, longer lateral connections.", "Network", 5
    )
    afferent_rate: float = _rule(
        "afferent_rate", "Afferent rate", "How fast the ON and OFF fields learn.", "Training", 10
    )
    inhibitory_rate: float = _rule(
        "inhibitory_rate", "Inhibitory rate", "How fast lateral inhibition learns.", "Training", 10
    )
    threshold_rate: float = _rule(
        "threshold_rate", "Threshold rate", "How fast the thresholds adapt.", "Training", 0.1
    )
    target_activity: float = _rule(
        "target_activity", "Target activity", "The mean activity that adaptation aims for.", "Training", 0.5
    )
    sources: int = parameter(
        1, "Eyes", "Each eye has its own retina, and its own ON and OFF sheets.", group="Eyes", low=1, high=2
    )
    contrast: float = parameter(
        70.0,
        "Contrast",
        "The peak of a Gaussian or a disc, or the brightness of white in an image.",
        group="Eyes",
        unit="%",
        live=True,
        low=0,
        high=100,
    )
    retinal_waves: bool = parameter(
        False,
        "Retinal waves",
        "Show noisy discs, as before the eyes open, in place of the images or the Gaussians.",
        group="Eyes",
        live=True,
    )
    image_scale: Scale = image_scale("auto")
    rotate: bool = parameter(
        True, "Rotate", "Turn each view by a random angle, so that every orientation is seen.", group="Images"
    )
    clip_outliers: bool = clip_outliers()

    @model_validator(mode="after")
    def _check_sides(self) -> Self:
        if min(self.sheet) < 3:
            raise ViconError(f"network must have 3 or more rows and columns, not {as_text(self.sheet)}.")
        return self

    @property
    def anatomy(self) -> Anatomy:
        """The sizes of the sheets and their connection fields."""
        return Anatomy(self.sheet, self.density, self.sources)

    @property
    def rules(self) -> Rules:
        """The numbers in the equations."""
        rules = Rules(*(getattr(self, key) for key in Rules._fields))
        return rules if self.adaptation else rules._replace(threshold_rate=0.0)

    @property
    def variant(self) -> str:
        """The paper's name for the model that the two switches give."""
        return _VARIANTS[self.gain_control, self.adaptation]

    def idle(self, image_count: int) -> set[str]:
        idle = {"horizon"} if image_count else {"horizon", *self.image_keys()}
        idle |= set() if self.adaptation else {"threshold_rate", "target_activity"}
        return idle | ({"eye_correlation"} if self.sources == 1 else set())

    def state_bytes(self) -> int:
        return 4 * sum(math.prod(shape) for shape in self.anatomy.shapes.values())

    def working_bytes(self) -> int:
        # In tiles, the state of the learner and that of a probe each take over half as much again.
        return 2 * self.state_bytes()

    def methods(self) -> str:
        rows, columns = self.sheet
        paper = GcalParameters()
        changed = [key for key, value in self if value != getattr(paper, key)]
        told = {"network", "density", "gain_control", "adaptation", "contrast", "retinal_waves", "sources"}
        return (
            f"The model was {self.variant} (Stevens, Law, Antolík and Bednar, 2013), with {rows} × {columns} "
            f"neurons at a density of {self.density}, {'one eye' if self.sources == 1 else 'two eyes'} and a "
            f"contrast of {self.contrast:g}%. {self.values_methods(set(changed) - told)}"
            "Orientation was measured from the spectrum of each neuron's ON weights less its OFF weights."
        )

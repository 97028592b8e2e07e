"""VICON's parameters, and the rules that tie them together."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, Self

from pydantic import model_validator

from ...errors import ViconError
from ...inputs.picture import Picture
from ...parameters import Pair, Size, as_text, parameter
from ..base import Model, ModelSettings

_WIDEST = 255


class ViconSettings(ModelSettings):
    objective: ClassVar[str] = "input explained (rises as D falls)"

    kind: Literal["vicon"] = "vicon"
    network: Size = parameter(
        (30, 30),
        "Network",
        "Rows x columns of neurons, such as 60x40. One row, as in 1x30, is a line.",
        group="Network",
        unit="neurons",
    )
    field: Size = parameter(
        (17,),
        "Receptive field",
        "The patch of the retina that each neuron sees.",
        group="Network",
        unit="pixels",
    )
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
    sources: int = parameter(
        1,
        "Eyes",
        "The number of sources, whose pixels interleave on the retina.",
        group="Eyes",
        low=1,
        high=6,
    )
    eye_correlation: float = parameter(
        0.0,
        "Correlation",
        "How alike the eyes' views are: 0 is independent, 1 is identical.",
        group="Eyes",
        live=True,
        low=0,
        high=1,
    )
    left_brightness: float = parameter(
        1.0, "Left brightness", "Under 1 dims the left eye.", group="Eyes", live=True, low=0, high=1
    )
    left_blur: float = parameter(
        0.0,
        "Left blur",
        "The standard deviation of a blur over the left eye. Featureless input has nothing to blur.",
        group="Eyes",
        unit="pixels",
        live=True,
        low=0,
        high=10,
    )
    rearing: Literal["normal", "horizontal", "vertical"] = parameter(
        "normal",
        "Rearing",
        "Goggles that smear every view along one direction, so that only contours of that direction remain.",
        group="Eyes",
        live=True,
    )
    normalise: bool = parameter(
        True,
        "Normalise",
        "Divide each pixel by the brightness around it. The paper says that stripes depend on this.",
        group="Eyes",
        live=True,
    )
    rotate: bool = parameter(
        False,
        "Rotate",
        "Turn each view by a random angle, so that every orientation is seen.",
        group="Images",
    )
    equalise: bool = parameter(
        False,
        "Equalise contrast",
        "Give every input about the same contrast, so that faint parts of an image count too.",
        group="Images",
    )

    @model_validator(mode="before")
    @classmethod
    def _suit_one_eye(cls, values: Any) -> Any:
        return _switches(values.get("sources", 1)) | values

    @model_validator(mode="after")
    def _check_geometry(self) -> Self:
        for key in ("field", "neighbourhood", "leakage"):
            size = getattr(self, key)
            if max(size) > _WIDEST:
                raise ViconError(f"{key} can be at most {_WIDEST} a side, not {as_text(size)}.")
            if key != "field" and any(side % 2 == 0 for side in size):
                raise ViconError(f"{key} must be odd, so that it has a centre, not {as_text(size)}.")
        if max(self.sheet) < 3:
            raise ViconError("network must have 3 or more neurons along one side.")
        if max(map(min, self.sheet, self.pair(self.neighbourhood))) < 3:
            raise ViconError("neighbourhood must cover 3 or more neurons along one side, or none compete.")
        if sum(self.pair(self.field)) - 1 < self.sources:
            raise ViconError(f"field {as_text(self.field)} is too small to see all {self.sources} sources.")
        return self

    @property
    def sheet(self) -> Pair:
        return (1, self.network[0]) if len(self.network) == 1 else (self.network[0], self.network[1])

    @property
    def is_line(self) -> bool:
        return self.sheet[0] == 1

    def pair(self, size: tuple[int, ...]) -> Pair:
        """Rows and columns. One number is a length on a line, and a square on a sheet."""
        return (1 if self.is_line and len(size) == 1 else size[0]), size[-1]

    @property
    def fields_show_orientation(self) -> bool:
        return not self.is_line and min(self.pair(self.field)) >= 5

    @property
    def retina(self) -> Pair:
        (rows, columns), (high, wide) = self.sheet, self.pair(self.field)
        return rows + high - 1, columns + wide - 1

    @property
    def margin(self) -> Pair:
        """What normalising needs around the retina."""
        high, wide = self.pair(self.neighbourhood)
        return high - 1, wide - 1

    @property
    def canvas(self) -> Pair:
        return self.retina[0] + 2 * self.margin[0], self.retina[1] + 2 * self.margin[1]

    def with_changes(self, **changes: Any) -> Self:
        side = str(changes.get("network", "")).strip()
        if side.isdecimal() and not self.is_line:
            changes["network"] = f"{side}x{side}"
        return super().with_changes(**changes)

    def check_input(self, image_count: int) -> None:
        if image_count or not self.normalise:
            return
        if self.sources == 1:
            raise ViconError("One eye on featureless input sees nothing once normalised. Choose an image.")
        if self.eye_correlation == 1:
            raise ViconError("Identical featureless eyes see nothing once normalised. Lower eye_correlation.")

    def for_own_images(self, images: Sequence[Picture], changes: Mapping[str, Any]) -> dict[str, Any]:
        if self.image_scale == "auto":
            return {}
        return {"image_scale": "auto", **_switches(changes.get("sources", self.sources))}

    def idle(self, image_count: int) -> set[str]:
        idle = {"rate", "horizon"} if self.optimiser == "paper" else {"step"}
        idle |= {"eye_correlation"} if self.sources == 1 else set()
        return idle | (
            set() if image_count else {"image_scale", "rotate", "equalise", "left_blur", "rearing"}
        )

    def build(self, images: Sequence[Picture], seed: int) -> Model:
        from .model import Vicon

        return Vicon(self, images, seed)

    def state_bytes(self) -> int:
        return 4 * math.prod(self.sheet) * (2 * math.prod(self.pair(self.field)) + 3)

    def working_bytes(self) -> int:
        padded_canvas = (self.canvas[0] + 3) * (self.canvas[1] + 15)
        padded_state = self.state_bytes() * (self.sheet[1] + 15) // self.sheet[1]
        return 2 * padded_state + 4 * padded_canvas * 120

    def methods(self) -> str:
        def size(value: tuple[int, ...]) -> str:
            return "{} × {}".format(*self.pair(value))

        steps = [
            *(["turned by a random angle"] if self.rotate else []),
            *([f"interleaved from {self.sources} sources"] if self.sources > 1 else []),
            "normalised over the neighbourhood" if self.normalise else "divided by the mean brightness",
            *(["equalised in contrast"] if self.equalise else []),
        ]
        optimiser = (
            f"the paper's update rule with step {self.step:g}"
            if self.optimiser == "paper"
            else f"batches of 16 with smoothed, RMS-scaled and annealed steps at rate {self.rate:g}"
        )
        return (
            f"The model was VICON (Luttrell, 1999), with {size(self.sheet)} neurons, receptive fields of "
            f"{size(self.field)} pixels, neighbourhoods of {size(self.neighbourhood)} with "
            f"{self.edges} edges, "
            f"and Gaussian leakage of σ = {self.leakage_sigma:g} in a window of {size(self.leakage)}. "
            f"Inputs were {', '.join(steps)} and scaled to unit variance. Learning used {optimiser}."
        )


def _switches(sources: Any) -> dict[str, Any]:
    # Without these, most photographs give a one-eyed map of a single orientation, with blank holes.
    return dict.fromkeys(("rotate", "equalise"), str(sources).strip() == "1")

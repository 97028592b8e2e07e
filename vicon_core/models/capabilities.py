"""What a sheet of neurons can offer. Each view and measure is written once, against these.

Making any of them must be cheap, as the window asks for them at every frame. So whatever is costly
is given as a function, or through `Sheet.derive`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from ..analysis.ocularity import left_minus_others
from ..analysis.orientation import OrientationMap
from ..inputs.cutting import Planes
from ..inputs.picture import Picture
from ..inputs.probing import Footprint, Place
from ..parameters import Pair, Settings

__all__ = [
    "Activity",
    "EyeShares",
    "FeatureMap",
    "FeatureMaps",
    "Fields",
    "Firing",
    "Lateral",
    "OrientationMap",
    "OrientationTuning",
    "PhaseTuning",
    "Pixels",
    "PredictedWavelength",
    "Readings",
    "Reconstruction",
    "Responses",
    "Sheet",
    "Sight",
    "Silent",
    "Tuning",
    "TuningCurves",
]

Capability = TypeVar("Capability")


class Sheet:
    """A grid of neurons at one moment, with what it offers: `Fields in sheet`, then `sheet[Fields]`.

    A capability is any class, so a model can offer one of its own to views of its own. `wraps` says
    that opposite edges join. A sheet is `topographic` unless its neurons are merely listed on a grid.
    `first_view` is the key of the view to open on, if that is not the first of those that apply.
    """

    def __init__(
        self,
        name: str,
        shape: Pair,
        *offers: object,
        wraps: bool = False,
        topographic: bool = True,
        first_view: str = "",
    ) -> None:
        self.name = name
        self.shape = shape
        self.wraps = wraps
        self.topographic = topographic
        self.first_view = first_view
        self._made: dict[type, Any] = {type(offer): offer for offer in offers}
        self._makers: dict[type, Callable[[Sheet], object]] = {}

    def offer(self, *offers: object) -> Self:
        """Add capabilities that are ready made."""
        self._made |= {type(offer): offer for offer in offers}
        return self

    def derive(self, kind: type[Capability], make: Callable[["Sheet"], Capability]) -> Self:
        """Add a capability that is worked out when first wanted, unless one of its kind is on offer.

        `make` is given the sheet. It must not hold on to it, or the arrays would outlive their frame.
        """
        self._makers.setdefault(kind, make)
        return self

    def __contains__(self, kind: type) -> bool:
        return kind in self._made or kind in self._makers

    def __getitem__(self, kind: type[Capability]) -> Capability:
        if kind not in self._made:
            self._made[kind] = self._makers[kind](self)
        return self._made[kind]

    def get(self, kind: type[Capability]) -> Capability | None:
        """That capability, or None if it is not on offer."""
        return self[kind] if kind in self else None  # noqa: SIM401

    @property
    def is_line(self) -> bool:
        """Whether it is a single row of neurons."""
        return self.shape[0] == 1


@dataclass(frozen=True, eq=False)
class Fields:
    """Receptive fields. `read` gives (neurons, planes, height, width), with the neurons in row order."""

    read: Callable[[], np.ndarray]
    name: str = "receptive fields"
    title: str = "Receptive field"
    """The heading over one neuron's."""
    planes: Planes = "grey"
    oriented: bool = True
    """Whether they are large enough, and have seen enough, for an orientation to mean something."""
    own_contrast: bool = False
    """Whether a field's size is arbitrary, so that each is best shown at its own contrast."""
    eyes: int = 1
    """The number of eyes whose pixels interleave along the diagonals of a field."""
    retinotopic: bool = True
    """Whether each field lies one pixel on from its neighbour's. If not, all lie on the same pixels."""
    gain: float = 1.0
    """The value in a field that stands for twice the mean brightness."""

    @cached_property
    def values(self) -> np.ndarray:
        """The fields, read once."""
        return self.read()


@dataclass(frozen=True, eq=False)
class EyeShares:
    """Each eye's share in each neuron, as (eyes, rows, columns). The left eye is first."""

    values: np.ndarray
    separate: bool = True
    """Whether each eye's share was found by itself, so that their correlation says something."""

    @classmethod
    def from_ocularity(cls, ocularity: np.ndarray) -> Self:
        """From one number a neuron: +1 for the left eye alone, and −1 for the right."""
        return cls(np.stack([1 + ocularity, 1 - ocularity]) / 2, separate=False)

    @cached_property
    def ocularity(self) -> np.ndarray:
        """The left eye's share less the mean of the others'."""
        return left_minus_others(self.values)


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """One value a neuron, in `unit`. A `cyclic` feature ends where it begins."""

    values: np.ndarray
    unit: str
    limits: tuple[float, float]
    cyclic: bool = False


@dataclass(frozen=True, eq=False)
class FeatureMaps:
    """Maps of other features, such as position, by their titles."""

    maps: Mapping[str, FeatureMap]


@dataclass(frozen=True, eq=False)
class Sight:
    """How pictures and laboratory stimuli become the model's input.

    An input is (height, width), or a stack of `planes`.
    """

    window: Pair
    """The pixels that go into one input."""
    footprint: Callable[[Picture], Footprint]
    of_picture: Callable[[Picture, Sequence[Place], np.ndarray], np.ndarray]
    """Takes a picture, and for each eye the place that it looks at and the contrast."""
    of_pattern: Callable[[np.ndarray], np.ndarray]
    """Takes (eyes, *window) deviations from mid grey, which are about −1 to 1."""
    eyes: int = 1
    """The number of eyes that can be shown different things."""
    planes: Planes = "grey"
    as_seen: Callable[[np.ndarray], np.ndarray] | None = None
    """An input after any further preprocessing, such as whitening, to show to the user."""
    note: str = ""
    """A sentence on what the inputs are made from."""
    of_brightness: Callable[[np.ndarray], np.ndarray] | None = None
    """For a model that trains on featureless scenes: takes each eye's one brightness, from 0 to 1."""
    of_tiles: Callable[[Picture, np.ndarray], np.ndarray] | None = None
    """Takes a picture that is already to scale, and windows' top left corners. All eyes see the same."""


@dataclass(frozen=True, eq=False)
class Activity:
    """One value a neuron, at one step of the answer to an input."""

    key: str
    title: str
    values: np.ndarray
    symbol: str = "activity"
    signed: bool = False
    sheet: str = ""
    """The name of an earlier sheet, if the step is that one's output."""


@dataclass(frozen=True, eq=False)
class Responses:
    """`to` gives the steps of the answer to one input. The last step is the sheet's output."""

    to: Callable[[np.ndarray], Sequence[Activity]]
    fresh_inputs: Callable[[int], np.ndarray]
    """Gives this many inputs of the kind that it trains on, but not those themselves."""
    in_steps: bool = False
    """Whether there are steps before the output."""


@dataclass(frozen=True, eq=False)
class Reconstruction:
    """`of` rebuilds an input from the sheet's output."""

    of: Callable[[np.ndarray], np.ndarray]
    symbol: str = ""
    to_scale: bool = True
    """Whether it is on the input's own scale."""
    border: Pair = (0, 0)
    """How many rows and columns at the input's edges, both sides together, few fields cover."""
    strongest: Callable[[np.ndarray, int], np.ndarray] | None = None
    """The output with all but this many neurons silenced, for a code that can be cut short."""
    events: int = 1
    """Above 1, the output is a rate, and the model was trained to be read from this many spikes."""
    of_inputs: Callable[[np.ndarray], np.ndarray] | None = None
    """Encodes and decodes a stack of inputs, if that is quicker than taking them one by one."""


@dataclass(frozen=True, eq=False)
class Firing:
    """How the neurons answer fresh inputs: the mean size of each one's output, and the share active."""

    mean: np.ndarray
    active_share: float

    @classmethod
    def of(cls, outputs: Iterable[np.ndarray]) -> Self:
        """From the sheet's output for each of some inputs. Places that hold no neuron are NaN."""
        total, shares = np.zeros(()), []
        for output in outputs:
            sizes = abs(output)
            total = total + sizes
            present = sizes[~np.isnan(sizes)]
            energy = float(np.square(present).sum())
            shares.append(float(present.sum()) ** 2 / (present.size * energy) if energy else 0.0)
        return cls(total / len(shares), float(np.mean(shares)))


@dataclass(frozen=True, eq=False)
class Silent:
    """Marks the neurons that no input excites any more. They keep an old preference, but lead nothing."""

    neurons: np.ndarray


@dataclass(frozen=True, eq=False)
class Lateral:
    """`of` gives one neuron's lateral connections by their titles, each over an odd window about it."""

    of: Callable[[Pair], Mapping[str, np.ndarray]]


@dataclass(frozen=True, eq=False)
class TuningCurves:
    """Answers, by the names of their curves, as one property of a stimulus takes the values `x`."""

    x: np.ndarray
    answers: Mapping[str, np.ndarray]
    x_label: str
    y_label: str


@dataclass(frozen=True, eq=False)
class Tuning:
    """`of` gives one neuron's tuning curves, by the property that is varied, such as "Orientation"."""

    of: Callable[[Pair], Mapping[str, TuningCurves]]
    describe: Callable[[Pair], str] | None = None
    """Gives a sentence about the neuron, for the inspector."""


@dataclass(frozen=True, eq=False)
class OrientationTuning:
    """(neurons, orientations): some neurons' answers at even steps from 0° to under 180°."""

    curves: np.ndarray


@dataclass(frozen=True, eq=False)
class PhaseTuning:
    """(neurons, phases): each neuron's answer to its best grating, at each of `analysis.phase.PHASES`."""

    curves: np.ndarray


@dataclass(frozen=True, eq=False)
class Pixels:
    """The sheet is a picture of cortex. Its places are pixels, and its maps' sizes are only relative."""

    size: float | None = None
    """A pixel's width in millimetres, if that is known."""


@dataclass(frozen=True, eq=False)
class PredictedWavelength:
    """The period of the eye stripes, in neurons, according to the theory that `source` names."""

    value: float
    source: str


@dataclass(frozen=True, eq=False)
class Readings:
    """Other ways to read the same neurons, such as by their filters instead of their basis functions.

    `choice` has one parameter. Its default stands for the sheet itself, and its other values for `others`.
    """

    choice: type[Settings]
    others: Mapping[str, Sheet] = field(default_factory=dict)

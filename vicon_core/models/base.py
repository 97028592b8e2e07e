"""What the rest of the program asks of a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol

import numpy as np

from ..errors import ViconError
from ..inputs.picture import Picture
from ..inputs.recording import Recording
from ..parameters import Pair, Scale, Settings, parameter

Arrays = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Footprint:
    """How a model looks at one image. Sizes are in pixels after scaling."""

    scale: float
    window: Pair
    field: Pair


class Learner(Protocol):
    """A model's changing state. It belongs to one thread."""

    def train(self, settings: Any, start: int, stop: int) -> np.ndarray:
        """Learn from inputs `start` to `stop`, and return the objective at each update made.

        The state must come out the same however a span of inputs is cut into calls. An empty span
        compiles whatever needs compiling.
        """

    def arrays(self) -> Arrays:
        """A copy of the whole state."""


class Model(Protocol):
    """A model bound to its images and seed. It never changes, so any thread may use it."""

    def shapes(self) -> Mapping[str, tuple[int, ...]]:
        """The name and shape of each float32 array in the state."""

    def start(self) -> Arrays: ...

    def learner(self, arrays: Arrays, horizon: int, threads: int) -> Learner: ...

    def footprint(self, picture: Picture) -> Footprint: ...

    def results(self, arrays: Arrays) -> Arrays:
        """The arrays that users get."""

    def measures(self, settings: Any, arrays: Arrays) -> dict[str, float]:
        """Summary numbers. One that would mean nothing for this run is left out."""


def image_scale(default: float | str) -> Any:
    help = "How much each image is enlarged before training. Automatic gives every image a like grain."
    return parameter(default, "Scale", help, group="Images")


class ModelSettings(Settings):
    """A model's parameters. Importing them must stay light: no Numba, no SciPy."""

    objective: ClassVar[str]
    """The axis label for the values that `Learner.train` returns."""

    kind: str
    image_scale: Scale = image_scale("auto")

    def build(self, images: Sequence[Picture], seed: int) -> Model:
        raise NotImplementedError

    @property
    def inputs_per_update(self) -> int:
        """The size of a batch. One that is part full waits for the rest."""
        return 1

    @classmethod
    def image_keys(cls) -> list[str]:
        """The parameters that say how images are prepared."""
        return [key for key, declared in cls.parameters().items() if declared.group == "Images"]

    @classmethod
    def read_recordings(cls, source: str | Path) -> Sequence[Recording]:
        """The recordings in a file or under a bundled name, for a model that takes them."""
        raise ViconError("This model takes no recordings.")

    def state_bytes(self) -> int:
        """The size of one checkpoint."""
        raise NotImplementedError

    def working_bytes(self) -> int:
        """The memory that training and analysis need besides the state and the images."""
        raise NotImplementedError

    def methods(self) -> str:
        """The model and its preprocessing, in sentences for a paper."""
        raise NotImplementedError

    def idle(self, image_count: int) -> set[str]:
        """The parameters that have no effect, as the others stand."""
        return set()

    def check_input(self, image_count: int) -> None:
        """Raise `ViconError` if there would be nothing to learn from."""

    def for_own_images(self, images: Sequence[Picture], changes: Mapping[str, Any]) -> dict[str, Any]:
        """The settings that suit images other than a preset's, given other `changes` to be made."""
        return {}

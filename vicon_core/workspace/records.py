"""The little that stays in memory about each run, image and sweep, and the names of their files."""

import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import Field, NonNegativeInt, StringConstraints, TypeAdapter

from .. import __version__
from ..experiment import Experiment
from ..naming import distinguishing_names

Kind = TypeVar("Kind")
Digest = Annotated[str, StringConstraints(pattern=r"^([0-9a-f]{64})?$")]
Time = Annotated[float, Field(ge=0, lt=2**34)]
"""Seconds since 1970."""

FORMAT = "vicon-workspace"
VERSION = 1
LONG_RUN_SECONDS = 10.0

MANIFEST = "workspace.json"
IMAGES = "images.json"
SWEEPS = "sweeps.json"
FIGURES = "figures.json"
WINDOW = "window.json"

RECORD = "record.json"
EXPERIMENT = "experiment.toml"
LATEST = "latest.vicon"
CHECKPOINTS = "checkpoints.vicon"
THUMBNAIL = "thumbnail.png"
SKETCH = "sketch.json"
RUN_FILES = (EXPERIMENT, LATEST, CHECKPOINTS, THUMBNAIL, SKETCH, RECORD)

ID = re.compile(r"\b[0-9a-f]{12}\b")
RUN_FILE = re.compile(r"runs/([0-9a-f]{12})/\w+\.\w+")
DATA_FILE = re.compile(r"data/[0-9a-f]{64}\.(npy|png)")
DRAFT = re.compile(r"(.*/)?\.vicon-\w+\.part")
"""What a write leaves if the program is killed in the middle of it."""


def manifest() -> dict[str, Any]:
    """What says that a folder or a zip is a workspace, and of which version."""
    return {"format": FORMAT, "version": VERSION, "written_by": __version__}


def run_file(run_id: str, part: str) -> str:
    """The name of one of a run's `RUN_FILES`."""
    return f"runs/{run_id}/{part}"


def data_file(digest: str) -> str:
    """The name of the one copy of an image's pixels or a recording's values."""
    return f"data/{digest}.npy"


def preview_file(digest: str) -> str:
    """The name of a listed image's thumbnail."""
    return f"data/{digest}.png"


def new_id() -> str:
    """An id that no other workspace has, so that projects can be merged."""
    return secrets.token_hex(6)


@dataclass(frozen=True, slots=True)
class RunRecord:
    """A run as it is listed. `Project.load` gives the run itself."""

    id: str
    title: str = "Untitled"
    difference: str = ""
    """How it differs from its preset, or from the other runs of its sweep."""
    given_name: str = ""
    kept: bool = False
    deleted: bool = False
    sweep: str = ""
    trial: int = 0
    """Its place among that sweep's trials."""
    made: Time = 0
    used: Time = 0
    count: NonNegativeInt = 0
    updates: NonNegativeInt = 0
    seconds: float = LONG_RUN_SECONDS
    """The computing that it would take to make it again. Where that is not known, the run counts as long."""
    plugin: str = ""
    data: tuple[Digest, ...] | None = None
    """The digests of its images and recordings; None if its record was damaged."""
    measures: dict[str, float] = field(default_factory=dict)
    measured_at: int | None = None
    """The input count that its measures and thumbnail describe."""
    measured_by: str = ""
    """The release that took them."""
    replayed: bool = False
    """Whether it gave up its state to save room, and is trained again when it is opened."""

    @property
    def name(self) -> str:
        """What the user called it; or else what sets it apart."""
        return self.given_name or self.difference or self.title

    @property
    def full_name(self) -> str:
        """Its name; after its preset's, if the name only says how it differs from that."""
        return self.name if self.given_name or not self.difference else f"{self.title}: {self.name}"

    @property
    def long(self) -> bool:
        """Whether making it again would mean a wait."""
        return self.seconds >= LONG_RUN_SECONDS

    def measure(self, key: str) -> float | None:
        """One of its measures, unless it has no such measure or has trained on since it was taken."""
        return self.measures.get(key) if self.measured_at == self.count else None


@dataclass(frozen=True, slots=True)
class ImageRecord:
    """A listed image. With a `path`, its pixels are left in that file until a run needs them."""

    name: str
    digest: Digest
    """Empty for a bundled image."""
    shape: tuple[int, int]
    path: str = ""

    @property
    def identity(self) -> tuple[str, str]:
        """The same as its picture's."""
        return self.name, self.digest


@dataclass(frozen=True, slots=True)
class SweepRecord:
    """A sweep. Its outcomes are the runs that carry its id."""

    id: str
    name: str
    planned: int
    """How many runs it has when it is complete."""
    made: float = 0
    experiment: str = ""
    """The experiment that is varied, as text."""
    vary: dict[str, list[Any]] = field(default_factory=dict)
    images: tuple[ImageRecord, ...] = ()
    """The images that are varied."""
    seeds: int = 1
    data: tuple[Digest, ...] = ()
    """The digests of the images and recordings that it needs."""


def difference_from_preset(experiment: Experiment) -> str:
    """Such as "D4" or "neighbourhood 9"; empty for a preset as it comes."""
    preset = experiment.began_as
    if not preset:
        return ""
    usual, own = distinguishing_names([preset, experiment.model_copy(update={"title": preset.title})])
    return "" if own.startswith((f"{usual} (", preset.title)) else own


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def to_json(value: object) -> bytes:
    """Records, or lists and dictionaries of them, as JSON."""
    return _adapter(Any).dump_json(value, indent=1)


def from_json(kind: type[Kind], text: bytes) -> Kind:
    """Read and check JSON. Raises `ValueError` if it is not of this kind."""
    return _adapter(kind).validate_json(text)

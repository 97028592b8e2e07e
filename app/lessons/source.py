"""The lessons as values. Their files are in `docs/tutorial`, and the manual is written from them too."""

import tomllib
from functools import cache, cached_property
from importlib.resources import files
from string import ascii_lowercase
from typing import Any, Self

from pydantic import model_validator

from vicon_core.experiment import Experiment
from vicon_core.parameters import Settings


class Setup(Settings):
    """An experiment, and how to look at it."""

    preset: str
    changes: dict[str, Any] = {}  # noqa: RUF012
    stages: tuple[dict[str, Any], ...] = ()
    """Each has `at`, and the parameters that change there."""
    until: int | None = None
    """Where to stop, if not where the preset does."""
    view: str
    options: dict[str, Any] = {}  # noqa: RUF012
    gives: dict[str, tuple[float, float]] = {}  # noqa: RUF012
    """The range of each measure that the lesson relies on. `make bench ONLY=lessons` checks them."""

    @cached_property
    def experiment(self) -> Experiment:
        """The experiment to run."""
        experiment = Experiment.preset(self.preset, **self.changes)
        for stage in self.stages:
            experiment = experiment.with_stage(**stage)
        return experiment if self.until is None else experiment.stopping_at(self.until)


class Step(Settings):
    """What is set up, what the student is asked, and the test that answers it. Texts are Markdown."""

    title: str
    text: str
    question: str
    choices: tuple[str, ...]
    right: str
    """The letter of the choice that comes true."""
    answer: str
    before: Setup
    test: Setup
    compare: bool = False
    """Whether the test is shown beside what was set up."""
    reports: str = ""
    """A measure whose value in the student's own run is given with the answer."""
    command: str = ""
    """A command of the window that the test carries out too."""

    @model_validator(mode="after")
    def _check_letter(self) -> Self:
        if self.right not in self.lettered:
            raise ValueError(f"There is no choice {self.right}.")
        return self

    @property
    def lettered(self) -> dict[str, str]:
        """The choices, by their letters."""
        return dict(zip(ascii_lowercase, self.choices, strict=False))


class Lesson(Settings):
    """A few steps on one question. `picture` is the preset whose picture stands for it."""

    title: str
    summary: str
    picture: str
    steps: tuple[Step, ...]
    further: str
    """What to try alone afterwards."""


@cache
def lessons() -> tuple[Lesson, ...]:
    """Every lesson, in the order of their files' names."""
    paths = sorted(
        (path for path in files("vicon_tutorial").iterdir() if path.name.endswith(".toml")), key=str
    )
    return tuple(Lesson.model_validate(tomllib.loads(path.read_text(encoding="utf-8"))) for path in paths)

"""An experiment: one frozen, validated value that says everything about a run."""

import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import tomli_w
from pydantic import ConfigDict, model_validator

from vicon_resources import FOLDER

from .errors import ViconError
from .inputs.bundled import NAMES, bundled
from .inputs.files import Report, read_pictures
from .inputs.picture import Picture
from .models import MODELS, ModelSettings
from .parameters import Parameter, Settings, parameter, refuse_unknown

ImageSource = str | Path | np.ndarray | Picture
FindImages = Callable[[str, str], Sequence[Picture]]
"""Gives the pictures for a name or path and a content hash, which may be empty."""

MOST_UPDATES = 1_000_000_000
PNG_KEY = "vicon-experiment"
_PRESETS = FOLDER / "presets"


class Stage(Settings):
    """From input number `at` onwards, these changes hold."""

    at: int = parameter(0, "From input", "When the changes start.", low=0, high=MOST_UPDATES)
    changes: dict[str, Any]


class Experiment(Settings):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    title: str = "Untitled"
    description: str = ""
    preset_name: str = ""
    seed: int = parameter(
        0, "Seed", "Fixes the starting weights and every input.", group="Training", low=0, high=2**31 - 1
    )
    updates: int = parameter(
        24_000,
        "Stop after",
        "The stopping point: inputs shown since the start, whatever the batch size.",
        group="Training",
        unit="inputs",
        live=True,
        low=0,
        high=MOST_UPDATES,
    )
    horizon: int = parameter(
        0,
        "Horizon",
        "Where falling rates reach their floor. 0 means the first stopping point. "
        "The paper's optimiser keeps its step, and ignores this.",
        group="Training",
        unit="inputs",
        low=0,
        high=MOST_UPDATES,
    )
    images: tuple[Picture, ...] = ()
    model: ModelSettings
    stages: tuple[Stage, ...] = ()

    @model_validator(mode="after")
    def _check_stages(self) -> Self:
        settings, live = self.model, [key for key, known in self.model.parameters().items() if known.live]
        settings.check_input(len(self.images))
        for stage in self.stages:
            refuse_unknown(stage.changes, settings.parameters())
            for key in stage.changes.keys() - live:
                raise ViconError(f"{key} cannot change during a run. These can: {', '.join(live) or 'none'}.")
            settings = settings.with_changes(**stage.changes)
            settings.check_input(len(self.images))
        return self

    @classmethod
    def preset(cls, name: str, **changes: Any) -> "Experiment":
        refuse_unknown([name], preset_names(), "preset")
        return _read_preset(name).with_changes(**changes) if changes else _read_preset(name)

    @property
    def fixed_horizon(self) -> int:
        """The horizon, with 0 read as the stopping point."""
        return self.horizon or self.updates

    def all_parameters(self) -> dict[str, Parameter]:
        return {**self.model.parameters(), **self.parameters()}

    def values_at(self, count: int = -1) -> dict[str, Any]:
        """Every parameter's value once `count` inputs are shown; by default, before any stage."""
        values = dict(self.settings_at(count)) | dict(self)
        return {key: values[key] for key in self.all_parameters()}

    def settings_at(self, count: int) -> ModelSettings:
        changes = {
            key: value for stage in self.stages if stage.at <= count for key, value in stage.changes.items()
        }
        return self.model.model_copy(update=changes) if changes else self.model

    def with_changes(self, **changes: Any) -> Self:
        """A copy with other values for any of its own or its model's parameters."""
        images = changes.get("images", ())
        if not (isinstance(images, tuple) and all(isinstance(image, Picture) for image in images)):
            return self.with_images(changes.pop("images"), **changes)
        refuse_unknown(changes, [*self.all_parameters(), *type(self).model_fields])
        for_model = {key: changes.pop(key) for key in self.model.parameters() if key in changes}
        model = self.model.with_changes(**for_model) if for_model else self.model
        return super().with_changes(**{"model": model, **changes})

    def with_images(self, images: ImageSource | Iterable[ImageSource], **changes: Any) -> Self:
        """A copy that trains on these files, folders, bundled names or arrays.

        It also takes on the preprocessing that suits a user's images, unless `changes` say otherwise.
        """
        pictures = as_pictures(images)
        suited = self.model.for_own_images(pictures, changes) if pictures and pictures != self.images else {}
        return self.with_changes(**{**suited, **changes, "images": pictures})

    def stopping_at(self, count: int) -> Self:
        """The same course of training, with another stopping point."""
        return self if count == self.updates else self.with_changes(updates=count, horizon=self.fixed_horizon)

    def with_stage(self, at: int, **changes: Any) -> Self:
        return self.with_stages([*self.stages, Stage.checked({"at": at, "changes": changes})])

    def with_stages(self, stages: Iterable[Stage]) -> Self:
        """Stages are put in order, and those at one input are merged."""
        merged: dict[int, dict[str, Any]] = {}
        for stage in sorted(stages, key=lambda stage: stage.at):
            refuse_unknown(stage.changes, self.model.parameters())
            checked = self.model.with_changes(**stage.changes)
            merged.setdefault(stage.at, {}).update({key: getattr(checked, key) for key in stage.changes})
        return self.with_changes(stages=[Stage(at=at, changes=made) for at, made in merged.items() if made])

    def to_toml(self) -> str:
        """Users' images appear by name and hash, never by path."""
        table: dict[str, Any] = {
            key: value for key, value in self if isinstance(value, str | int) and value != ""
        }
        table["images"] = [
            picture.name if picture.bundled else {"name": picture.name, "sha256": picture.digest}
            for picture in self.images
        ]
        model = self.model.model_dump()
        stages = [{"at": stage.at, **stage.changes} for stage in self.stages]
        return tomli_w.dumps({**table, "model": model, **({"stages": stages} if stages else {})})

    @classmethod
    def from_toml(cls, text: str, find_images: FindImages | None = None) -> Self:
        try:
            table = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise ViconError(f"This is not valid TOML: {error}.") from None
        model, stages, images = (
            _part(table, *part) for part in (("model", dict), ("stages", list), ("images", list))
        )
        refuse_unknown([str(model.get("kind", "vicon"))], MODELS, "model kind")
        settings = MODELS[model.get("kind", "vicon")]
        for key in table.keys() & settings.parameters().keys():
            raise ViconError(f"{key} belongs under the heading [model].")
        for key in model.keys() & cls.model_fields.keys():
            raise ViconError(f"{key} belongs above the heading [model].")
        if not all(isinstance(stage, dict) and "at" in stage for stage in stages):
            raise ViconError("Each stage needs the heading [[stages]], and a line such as at = 2000.")
        pictures = [picture for entry in images for picture in _find(entry, find_images)]
        experiment = cls.checked(table | {"model": settings.checked(model), "images": pictures})
        return experiment.with_stages(
            Stage.checked({"at": stage.pop("at"), "changes": stage}) for stage in stages
        )


def _part(table: dict[str, Any], key: str, kind: type) -> Any:
    part = table.pop(key, kind())
    if not isinstance(part, kind):
        raise ViconError(f"{key} must be {'a table' if kind is dict else 'a list'}, not {part!r}.")
    return part


def _find(entry: Any, find_images: FindImages | None) -> Sequence[Picture]:
    named: Mapping[str, Any] = entry if isinstance(entry, dict) else {"name": entry}
    name, digest = str(named.get("name")), str(named.get("sha256", ""))
    if find_images:
        return find_images(name, digest)
    return as_pictures(name)


def as_pictures(
    images: ImageSource | Iterable[ImageSource], skipped: Report | None = None
) -> tuple[Picture, ...]:
    pictures: list[Picture] = []
    for source in [images] if isinstance(images, ImageSource) else images:
        if isinstance(source, np.ndarray):
            source = Picture(f"image {len(pictures) + 1}", source.copy())
        elif isinstance(source, str) and not Path(source).is_file():
            source = bundled(source) or source
        if isinstance(source, Picture):
            pictures.append(source)
        elif Path(source).expanduser().exists():
            pictures += read_pictures(source, skipped) if skipped else read_pictures(source)
        else:
            raise ViconError(
                f"There is no image at {source}. Bundled ones are {', '.join(NAMES)} and noise:LENGTH."
            )
    return tuple(pictures)


@cache
def preset_names() -> dict[str, str]:
    """Each preset's name, in the order of `index.toml`, with its heading there."""
    index = tomllib.loads((_PRESETS / "index.toml").read_text(encoding="utf-8"))
    return {name: heading for heading, names in index.items() for name in names}


@cache
def _read_preset(name: str) -> Experiment:
    text = (_PRESETS / f"{name}.toml").read_text(encoding="utf-8")
    return Experiment.from_toml(text, lambda image, _: [p for p in [bundled(image)] if p]).with_changes(
        preset_name=name
    )

"""Brings an experiment that an earlier release wrote up to date, so that it trains as it did then."""

from typing import Any

from .errors import ViconError

FORMAT = 2
"""The version of experiments as text and of saved runs."""

_PATCH_MODELS = ("pca", "sparse-coding", "infomax", "topographic-ica")
_ALWAYS_WRITTEN_IN_1 = {"title", "seed", "updates", "horizon", "images", "model"}
_ALWAYS_WRITTEN_FOR_MODELS_IN_1 = (
    {"kind", "image_scale", "edges", "optimiser", "step", "rate", "left_blur", "rotate", "equalise"},
    {"kind", "image_scale", "patch", "patches", "planes", "frames", "shift", "in_order"},
)


def refuse_later(version: int) -> None:
    """Raise `ViconError` for a format that this release does not know."""
    if version > FORMAT:
        raise ViconError(f"It is in format {version}, from a later version. Update VICON Explorer.")


def upgrade(table: dict[str, Any]) -> None:
    """Change a parsed experiment in place, and remove its `format` key."""
    version = table.pop("format", 1 if _written_by_version_1(table) else FORMAT)
    if type(version) is not int:
        raise ViconError(f"format must be a whole number, not {version!r}.")
    refuse_later(version)
    if version == 1:
        model = table.setdefault("model", {})
        table["model"] = _as_in_version_1(table) | model


def _written_by_version_1(table: dict[str, Any]) -> bool:
    """Version 1 named no format, but it wrote every key, which a person does not."""
    model = table.get("model")
    return (
        table.keys() >= _ALWAYS_WRITTEN_IN_1
        and isinstance(model, dict)
        and any(model.keys() >= keys for keys in _ALWAYS_WRITTEN_FOR_MODELS_IN_1)
    )


def _as_in_version_1(table: dict[str, Any]) -> dict[str, Any]:
    """The values of newer parameters under which a model trains as it did in version 1."""
    if table["model"].get("kind") in _PATCH_MODELS:
        return {"align": False, "clip_outliers": False}
    periodic = any(part.get("edges") == "periodic" for part in [table["model"], *table.get("stages", [])])
    if not table.get("images"):
        return {}
    return {"clip_outliers": False} | ({"join_retina": False} if periodic else {})

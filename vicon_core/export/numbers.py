"""A plot's or a run's numbers, as CSV, NPZ and a paragraph of methods."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import numpy as np

from .. import __version__
from ..atomic import atomic_write
from ..parameters import as_text
from ..views import Plot, Scene
from ..views.plot import Image, Layer, Outline


def _inert(cell: object) -> object:
    # A spreadsheet would run text that starts like a formula.
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def write_csv(path: str | Path, rows: Iterable[Sequence[object]]) -> None:
    with atomic_write(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8", newline="")
        csv.writer(text).writerows(map(_inert, row) for row in rows)
        text.detach()


def _numbers(layer: Layer) -> Iterator[tuple[Any, ...]]:
    """Rows of x, y, value and spread."""
    if isinstance(layer, Image):
        values = layer.values if layer.values.ndim == 2 else layer.values.mean(2)
        rows, columns = np.nonzero(~np.isnan(values))
        return zip(columns.tolist(), rows.tolist(), values[rows, columns], repeat(""))
    if isinstance(layer, Outline):
        return ((x, y, "", "") for x, y in layer.segments.reshape(-1, 2).tolist())
    spread = getattr(layer, "spread", None)
    return zip(layer.x, layer.y, repeat(""), repeat("") if spread is None else spread)


def save_plot_csv(plot: Plot, path: str | Path) -> None:
    """One row for each point of a curve, and for each pixel of an image."""
    rows = (
        (panel.title, key, *numbers)
        for panel in plot.panels.values()
        for key, layer in panel.layers.items()
        for numbers in _numbers(layer)
    )
    write_csv(path, chain([("panel", "layer", "x", "y", "value", "spread")], rows))


def save_arrays(scene: Scene, path: str | Path) -> None:
    with atomic_write(path) as stream:
        np.savez(stream, **scene.model.results(scene.arrays))


def methods(scene: Scene) -> str:
    experiment, count = scene.experiment, scene.snapshot.count
    images = [
        f"{picture.name} (scaled by {scene.model.footprint(picture).scale:.3g})"
        for picture in experiment.images
    ]
    if len(images) > 12:
        images = [
            f"{len(images)} images from {experiment.images[0].name} to "
            f"{experiment.images[-1].name}, with image_scale {as_text(experiment.model.image_scale)}"
        ]
    sentences = [
        experiment.model.methods(),
        f"It was trained on {count:,} inputs from {', '.join(images) or 'featureless scenes'}, with "
        f"seed {experiment.seed}.",
    ]
    if "horizon" not in experiment.model.idle(len(experiment.images)):
        sentences.append(f"Rates fell to their floor at input {experiment.fixed_horizon:,}.")
    for stage in experiment.stages:
        if stage.at < count:
            changes = ", ".join(f"{key} was {as_text(value)}" for key, value in stage.changes.items())
            sentences.append(f"From input {stage.at:,}, {changes}.")
    return " ".join([*sentences, f"The software was VICON Explorer {__version__}."])

"""A plot's or a run's numbers, as CSV or NPZ."""

from collections.abc import Iterator
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import numpy as np

from ..atomic import atomic_write
from ..plots.plot import Arrows, Image, Layer, Outline
from ..plots.shapes import Shape, Words
from ..views import Plot, Scene
from .table import write_csv


def _numbers(layer: Layer) -> Iterator[tuple[Any, ...]]:
    """Rows of x, y, value and spread."""
    if isinstance(layer, Image):
        values = layer.values if layer.values.ndim == 2 else layer.values.mean(2)
        rows, columns = np.nonzero(~np.isnan(values))
        return zip(columns.tolist(), rows.tolist(), values[rows, columns], repeat(""))
    if isinstance(layer, Words):
        return ((line.x, line.y, line.text, "") for line in layer.lines)
    if isinstance(layer, Shape):
        return ((x, y, "", "") for x, y in layer.points[np.isfinite(layer.points).all(1)].tolist())
    if isinstance(layer, Outline):
        return ((x, y, "", "") for x, y in layer.segments.reshape(-1, 2).tolist())
    if isinstance(layer, Arrows):
        # The tail and then the tip of each.
        return ((x, y, "", "") for x, y in layer.segments[::3].reshape(-1, 2).tolist())
    spread = getattr(layer, "spread", None)
    return zip(layer.x, layer.y, repeat(""), repeat("") if spread is None else spread)


def save_plot_csv(plot: Plot, path: str | Path) -> None:
    """One row for each point of a curve, and for each pixel of an image."""
    rows = (
        (panel.title, key, *numbers)
        for panel in plot.without_selection().panels.values()
        for key, layer in panel.layers.items()
        for numbers in _numbers(layer)
    )
    write_csv(path, chain([("panel", "layer", "x", "y", "value", "spread")], rows))


def save_arrays(scene: Scene, path: str | Path) -> None:
    """Write the learnt arrays and the maps as an NPZ file."""
    with atomic_write(path) as stream:
        np.savez(stream, allow_pickle=False, **scene.results())

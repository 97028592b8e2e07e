"""A run's main panel, kept so that lists and contact sheets need not open the run."""

import io
import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import IO, Any, get_args

import numpy as np
from PIL import Image as Raster
from PIL import ImageDraw

from ..plots.colours import LINES, lookup_table
from ..plots.plot import Curve, Layer, Outline, Panel, Points
from ..views import Scene

THUMBNAIL_SIDE = 96
_KINDS = {kind.__name__: kind for kind in (Panel, *get_args(Layer))}


def main_panel(scene: Scene) -> Panel | None:
    """The first panel of the scene's first main view, if it has one."""
    key = next((key for key, view in scene.views.items() if view.place == "main"), None)
    return next(iter(scene.plot(key).without_selection().panels.values()), None) if key else None


def write_sketch(panel: Panel, stream: IO[bytes]) -> None:
    """Write a panel as an NPZ of its arrays, with the rest as JSON."""
    arrays: dict[str, Any] = {}

    def packed(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            name = str(len(arrays))
            arrays[name] = value
            return {"array": name}
        if is_dataclass(value):
            parts = {part.name: packed(getattr(value, part.name)) for part in fields(value)}
            return {"kind": type(value).__name__, "parts": parts}
        if isinstance(value, Mapping):
            return {"items": packed(list(value.items()))}
        if isinstance(value, tuple | list):
            return [packed(item) for item in value]
        return value.item() if isinstance(value, np.generic) else value

    text = json.dumps(packed(panel))
    np.savez(stream, panel=np.frombuffer(text.encode(), np.uint8), **arrays)


def read_sketch(stream: IO[bytes]) -> Panel:
    """The panel that `write_sketch` wrote."""

    def unpacked(value: Any) -> Any:
        match value:
            case {"array": name}:
                return arrays[name]
            case {"kind": kind, "parts": parts}:
                return _KINDS[kind](**{name: unpacked(part) for name, part in parts.items()})
            case {"items": items}:
                return dict(unpacked(items))
            case list():
                return tuple(map(unpacked, value))
        return value

    with np.load(stream, allow_pickle=False) as arrays:
        return unpacked(json.loads(arrays["panel"].tobytes()))


def as_png(raster: Raster.Image) -> bytes:
    """A small picture's bytes."""
    stream = io.BytesIO()
    raster.save(stream, "png", compress_level=1)
    return stream.getvalue()


def thumbnail(panel: Panel) -> bytes:
    """The panel's image, or else its lines, as a small PNG with no axes or text."""
    if not (panel.image and np.isfinite(panel.image.values).any()):
        return as_png(_lines(panel))
    pixels = panel.image.pixels
    raster = Raster.fromarray(pixels if pixels.ndim == 3 else lookup_table(panel.image.colours)[pixels])
    aspect = min(max(panel.image.aspect, 1 / 3), 3)
    size = round(THUMBNAIL_SIDE * min(aspect, 1)), round(THUMBNAIL_SIDE / max(aspect, 1))
    return as_png(raster.resize(size, Raster.Resampling.BOX))


def _lines(panel: Panel) -> Raster.Image:
    side = 2 * THUMBNAIL_SIDE
    raster = Raster.new("RGBA", (side, side))
    pen = ImageDraw.Draw(raster)
    (left, right), (low, high) = panel.ranges

    def points(x: np.ndarray, y: np.ndarray) -> list[tuple[float, float]]:
        up = (y - low) / (high - low)
        places = side * np.column_stack([(x - left) / (right - left), up if panel.image else 1 - up])
        return [(across, down) for across, down in places[np.isfinite(places).all(1)].tolist()]

    for layer in panel.layers.values():
        colour = LINES.get(getattr(layer, "colour", ""), LINES["grey"])
        if isinstance(layer, Curve):
            pen.line(points(layer.x, layer.y), colour, 5)
        elif isinstance(layer, Points):
            for point in points(layer.x, layer.y):
                pen.circle(point, 2, colour)
        elif isinstance(layer, Outline):
            for segment in layer.segments:
                pen.line(points(*segment.T), colour, 2)
    return raster.reduce(2)

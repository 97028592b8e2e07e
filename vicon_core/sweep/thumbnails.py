"""The small panels that stand for a run and its image on a contact sheet."""

from dataclasses import replace

import numpy as np

from ..inputs.picture import Picture
from ..plots.plot import Curve, Image, Layer, Panel
from ..views import Scene

_WIDEST_MAP = 320
_IMAGE_SIDE = 128


def map_thumbnail(scene: Scene) -> Panel | None:
    """The first panel of the first main view, without its axes, legend and marks."""
    key = next((key for key, view in scene.views.items() if view.place == "main"), None)
    panel = next(iter(scene.plot(key).panels.values()), None) if key else None
    if panel is None:
        return None
    layers: dict[str, Layer]
    if panel.image:
        layers = {"values": _thinned(panel.image)}
    else:
        layers = {
            key: replace(layer, label="") for key, layer in panel.layers.items() if isinstance(layer, Curve)
        }
    return Panel(panel.title, layers, x_range=panel.x_range, y_range=panel.y_range, log_y=panel.log_y)


def _thinned(image: Image) -> Image:
    # Not averaged, since the mean of 1° and 179° is no orientation between them.
    every = slice(None, None, -(-max(image.values.shape[:2]) // _WIDEST_MAP))
    strength = None if image.strength is None else image.strength[every, every].astype(np.float32)
    polar = None if image.polar is None else image.polar[every, every].astype(np.complex64)
    values = image.values[every, every].astype(np.float32)
    return replace(image, values=values, strength=strength, polar=polar, extent=image.span)


def image_thumbnail(picture: Picture) -> Panel:
    """The picture's central square, with its contrast stretched."""
    colours = picture.preview(_IMAGE_SIDE)
    values = colours[..., 0].copy() if picture.pixels.ndim == 2 else colours
    return Panel(picture.name, {"values": Image(values, (0, 255))})

"""The image that is being probed, with the probe drawn on it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...inputs.picture import Picture
from ...inputs.probing import Footprint, Place, probe_box, raster_of
from ...inputs.scale import correlation_length
from ...plots.plot import Image, Layer, Panel, rectangle

_PREVIEW_SIDE = 640
_MEASURED_SIDE = 1024


@lru_cache(maxsize=4)
def _preview(picture: Picture) -> Image:
    small = raster_of(picture).reduce(-(-max(picture.shape) // _PREVIEW_SIDE))
    values, (height, width) = np.asarray(small), picture.shape
    low, high = np.percentile(values, [0.2, 99.8])
    return Image(values, (low, high) if high > low else (0, 1), extent=((0, width), (0, height)))


@lru_cache(maxsize=4)
def grain(picture: Picture) -> float:
    """The picture's correlation length, in its own pixels."""
    step = -(-max(picture.shape) // _MEASURED_SIDE)
    return step * correlation_length(np.asarray(raster_of(picture).reduce(step)))


def picture_panel(picture: Picture, footprint: Footprint, places: Sequence[Place]) -> Panel:
    """The image with each eye's window on it, and one receptive field to scale in the first."""
    left, top, wide, high = probe_box(picture, footprint, places[0])
    field_high, field_wide = np.divide(footprint.field, footprint.scale)
    field = left + (wide - field_wide) / 2, top + (high - field_high) / 2, field_wide, field_high
    layers: dict[str, Layer] = {"image": _preview(picture)}
    for number, centre in enumerate(places[1:]):
        layers[f"other eye {number}"] = rectangle(*probe_box(picture, footprint, centre), colour="purple")
    window = rectangle(left, top, wide, high, colour="white")
    layers["window shadow"] = replace(window, colour="black", width=4)
    layers |= {"window": window, "field": rectangle(*field, colour="orange")}
    return Panel(picture.name, layers, space="image", unit="pixels")

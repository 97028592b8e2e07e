"""What filtering did to a measured map."""

import numpy as np

from ..analysis.sheet_map import SheetMap, fermi
from ..analysis.spacing import ring
from ..models.measured import Filtering, MeasuredSettings, relative
from ..plots.plot import Curve, Image, Panel, Plot
from . import parts
from .scene import Scene, offers, view


@view("filtering", "Filtering", "main", offers(Filtering))
def filtering(scene: Scene) -> Plot:
    """The map as it was read and as it is measured, and the part of its spectrum that the filters keep."""
    maps = scene.sheet[Filtering]
    panels = {
        "raw": parts.sheet_panel(scene, "As read", _image(maps.raw)),
        "filtered": parts.sheet_panel(scene, "Filtered", _image(maps.filtered)),
        "spectrum": _spectrum(maps.raw, maps.settings),
    }
    return Plot("Filtering", panels, maps.settings.methods(), shared_keys=True)


def _image(sheet: SheetMap) -> Image:
    values = relative(sheet)
    if np.isrealobj(values):
        return Image(values, (-1, 1), "eyes", "left − right")
    return Image(np.degrees(np.angle(values) / 2 % np.pi), (0, 180), "hues", "orientation", oriented=True)


def _spectrum(raw: SheetMap, settings: MeasuredSettings) -> Panel:
    found = ring(raw)
    frequency = found.frequencies
    gain = np.ones(len(frequency))
    if settings.low_pass:
        gain *= fermi(frequency, settings.low_pass)
    if settings.high_pass:
        gain *= 1 - fermi(frequency, settings.high_pass)
    # Each ring's total power, which is its share of the map's variance.
    total = found.relative(found.power * frequency)
    layers = {
        "raw": Curve(frequency, total, "as read", "grey"),
        "kept": Curve(frequency, total * gain**2, "kept"),
        "gain": Curve(frequency, gain, "filter", "orange", dashed=True),
    }
    highest = min(0.5, 1.5 / settings.low_pass) if settings.low_pass else 0.5
    return Panel(
        "Spectrum", layers, "cycles per pixel", "relative power", x_range=(0, highest), y_range=(0, 1.1)
    )

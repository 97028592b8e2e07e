"""The map of preferred orientation, and how the neurons are shared among orientations."""

import math

import numpy as np

from ...analysis import orientation
from ...models.capabilities import EyeShares, Fields, OrientationMap, Sheet
from ...parameters import parameter
from ...plots.plot import Curve, Image, Layer, Outline, Panel, Plot, Points
from ..parts import DEGREES, histogram, sheet_panel
from ..scene import Options, Scene, view

ANGLE_TICKS: dict[float, str] = {0: "0° —", 45: "45° /", 90: "90° |", 135: "135° \\", 180: "180° —"}
_MOST_BARS = 2500


def has_orientation_map(sheet: Sheet) -> bool:
    """Whether its orientations make a map."""
    return OrientationMap in sheet and sheet.topographic and not sheet.is_line


class OrientationOptions(Options):
    """What to draw over the map."""

    pinwheels: bool = parameter(False, "Pinwheels", "Mark the points round which orientation winds, by sign.")
    bars: bool = parameter(False, "Bars", "Draw each neuron's orientation as a bar as well as a colour.")
    eye_borders: bool = parameter(False, "Eye borders", "Draw the borders of the dominance stripes.")

    def idle(self, scene: Scene) -> set[str]:
        return set() if EyeShares in scene.sheet else {"eye_borders"}


@view("orientation", "Orientation", "main", has_orientation_map, OrientationOptions, readings=True)
def orientation_map(scene: Scene) -> Plot:
    """The bar that each neuron prefers. Grey marks neurons whose preference is unclear."""
    options, sheet = scene.state.options_for(OrientationOptions), scene.reading
    overlays = {}
    if options.eye_borders and EyeShares in scene.sheet:
        overlays["borders"] = borders(scene.sheet[EyeShares].values.argmax(0))
    panel = orientation_panel(scene, sheet[OrientationMap], options, "Preferred orientation", **overlays)
    caption = f"From the {sheet[Fields].name}. " if Fields in sheet else ""
    caption += "Opposite edges join. " * sheet.wraps
    return Plot("Orientation map", {"orientation": panel}, f"{caption}Colours fade where it is unclear.")


@view("orientations", "Orientation histogram", "side", has_orientation_map)
def orientations(scene: Scene) -> Plot:
    """How the neurons are shared among orientations."""
    return Plot("Orientation histogram", {"orientations": orientation_histogram(scene.sheet[OrientationMap])})


def borders(regions: np.ndarray) -> Outline:
    """The lines between neighbouring neurons whose values differ."""
    upright = np.argwhere(regions[:, 1:] != regions[:, :-1])[:, None, ::-1] + [(0.5, -0.5), (0.5, 0.5)]
    level = np.argwhere(regions[1:] != regions[:-1])[:, None, ::-1] + [(-0.5, 0.5), (0.5, 0.5)]
    return Outline(np.concatenate([upright, level]), "eye border")


def orientation_panel(
    scene: Scene, tuning: OrientationMap, options: OrientationOptions, title: str = "", **overlays: Layer
) -> Panel:
    """The map, with whatever the options ask for over it."""
    if options.bars:
        every = math.ceil(math.sqrt(tuning.angle.size / _MOST_BARS))
        rows, columns = np.indices(tuning.angle.shape)[:, ::every, ::every].reshape(2, -1)
        angle, reach = tuning.angle[rows, columns], 0.4 * every * tuning.strength[rows, columns, None]
        centres, arms = (
            np.column_stack([columns, rows]),
            np.column_stack([np.cos(angle), -np.sin(angle)]) * reach,
        )
        overlays["bars"] = Outline(np.stack([centres - arms, centres + arms], axis=1), width=1)
    if options.pinwheels:
        row, column, sign = orientation.pinwheels(tuning).T
        overlays["positive"] = Points(column[sign > 0], row[sign > 0], "pinwheel +", symbol="plus")
        overlays["negative"] = Points(column[sign < 0], row[sign < 0], "pinwheel −", symbol="minus")
    image = Image(np.degrees(tuning.angle), (0, 180), "cyclic", "orientation", ANGLE_TICKS, tuning.strength)
    return sheet_panel(scene, title, image, True, **overlays)


def orientation_histogram(tuning: OrientationMap) -> Panel:
    """The share of the neurons at each orientation, beside an even share."""
    counts = histogram(np.degrees(tuning.angle), (0, 180), 12, tuning.strength)
    even = Curve(np.array([0, 180]), np.full(2, 100 / 12), "even", "grey", dashed=True)
    top = max(20, 1.1 * counts.y.max())
    return Panel(
        "Orientations",
        {"counts": counts, "even": even},
        "orientation (°)",
        "neurons (%)",
        y_range=(0, top),
        x_ticks=DEGREES,
    )

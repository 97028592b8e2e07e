"""Panels and layers that several views are built from."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..analysis import orientation
from ..parameters import parameter
from ..plots.plot import Curve, Image, Layer, Outline, Panel, Points, Range, rectangle
from .scene import Options, Scene

ANGLE_TICKS: dict[float, str] = {0: "0° —", 45: "45° /", 90: "90° |", 135: "135° \\", 180: "180° —"}
DEGREES = {float(angle): str(angle) for angle in range(0, 181, 45)}
_WIDEST_MONTAGE = 2100
_MOST_BARS = 2500


class MapOptions(Options):
    pinwheels: bool = parameter(False, "Pinwheels", "Mark the points round which orientation winds, by sign.")
    bars: bool = parameter(False, "Bars", "Draw each neuron's orientation as a bar as well as a colour.")


def contrast_option() -> float:
    return parameter(
        1.0,
        "Contrast",
        "Above 1, faint detail shows and the strongest saturates.",
        logarithmic=True,
        low=0.25,
        high=8,
    )


def balanced(values: np.ndarray, percentile: float = 100) -> Range:
    """Limits about zero that hold this percentile of the values."""
    sample = abs(values.ravel()[:: max(1, values.size // 20_000) | 1] if percentile < 100 else values)
    reach = float(np.percentile(sample, percentile) if percentile < 100 else sample.max()) or 1.0
    return -reach, reach


def signed_panel(
    title: str,
    values: np.ndarray,
    limits: Range | None = None,
    key: str = "",
    colours: str = "grey",
    along: str = "pixel",
) -> Panel:
    """Values about zero as an image; or as a curve, if they lie in one row."""
    if len(values) == 1 and values.ndim == 2:
        return Panel(title, {"values": Curve(np.arange(values.shape[1]), values[0])}, along, key or "value")
    return Panel(title, {"values": Image(values, limits or balanced(values), colours, key)}, unit=f"{along}s")


def sheet_panel(scene: Scene, title: str, image: Image, labelled: bool = True, **overlays: Layer) -> Panel:
    """One value a neuron, with the selected neuron marked; on a line of neurons, a curve."""
    (left, right), (top, bottom) = image.span
    shape = round(bottom - top), round(right - left)
    if len(image.values) == 1 and image.values.ndim == 2 and not image.key_ticks:
        return line_panel(scene, title, image.key, {"values": Curve(np.arange(shape[1]), image.values[0])})
    layers: dict[str, Layer] = {"values": image, **overlays}
    if scene.state.selection:
        row, column = scene.selection(shape)
        size = max(1.0, max(shape) / 50)
        mark = rectangle(column - size / 2, row - size / 2, size, size, colour="white")
        layers |= {"selection shadow": replace(mark, colour="black", width=4), "selection": mark}
    labels = ("column", "row") if labelled else ("", "")
    return Panel(title, layers, *labels, space="sheet", unit="neurons")


def line_panel(
    scene: Scene,
    title: str,
    y_label: str,
    curves: Mapping[str, Curve],
    y_range: Range | None = None,
    row: int = 0,
) -> Panel:
    """Curves along a row of neurons, with the selected neuron marked."""
    layers: dict[str, Layer] = dict(curves)
    length = len(next(iter(curves.values())).x)
    if scene.state.selection:
        column = scene.selection((1, length))[1]
        heights = np.array([curve.y[column] for curve in curves.values()])
        layers["selection"] = Points(np.full(len(heights), column), heights, colour="red")
    return Panel(
        title, layers, "neuron", y_label, space="line", x_range=(-0.5, length - 0.5), y_range=y_range, row=row
    )


def montage(fields: np.ndarray, limits: Range, key: str = "") -> tuple[Image, int]:
    """Tiles (rows, columns, height, width[, 3]) fields with gaps between, each over its neuron.

    A montage too large for any screen takes every nth neuron; n is returned too.
    """
    rows, columns, high, wide = fields.shape[:4]
    every = math.ceil(max(rows * (high + 1), columns * (wide + 1)) / _WIDEST_MONTAGE)
    shown = fields[::every, ::every]
    tiles = np.full(
        (shown.shape[0], high + 1, shown.shape[1], wide + 1, *fields.shape[4:]), np.nan, np.float32
    )
    tiles[:, :high, :, :wide] = shown.swapaxes(1, 2)
    values = tiles.reshape(shown.shape[0] * (high + 1), shown.shape[1] * (wide + 1), *fields.shape[4:])
    return Image(values, limits, key=key, extent=((-0.5, columns - 0.5), (-0.5, rows - 0.5))), every


def histogram(values: np.ndarray, limits: Range, bins: int, weights: np.ndarray | None = None) -> Curve:
    """The outline of a histogram, in percent."""
    counts, edges = np.histogram(values, bins, limits, weights=weights)
    heights = np.repeat(100 * counts / (counts.sum() or 1), 2)
    return Curve(np.repeat(edges, 2), np.concatenate([[0], heights, [0]]))


def marker(x: float, height: float, label: str, colour: str) -> Curve:
    return Curve(np.array([x, x]), np.array([0, height]), label, colour, dashed=True)


def borders(regions: np.ndarray) -> Outline:
    """The lines between neighbouring neurons whose values differ."""
    upright = np.argwhere(regions[:, 1:] != regions[:, :-1])[:, None, ::-1] + [(0.5, -0.5), (0.5, 0.5)]
    level = np.argwhere(regions[1:] != regions[:-1])[:, None, ::-1] + [(-0.5, 0.5), (0.5, 0.5)]
    return Outline(np.concatenate([upright, level]), "eye border")


def orientation_panel(
    scene: Scene, tuning: orientation.OrientationMap, options: MapOptions, title: str = "", **overlays: Layer
) -> Panel:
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


def orientation_histogram(tuning: orientation.OrientationMap) -> Panel:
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

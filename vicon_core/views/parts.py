"""Panels and layers that several views are built from."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..analysis.layout import Layout
from ..inputs.cutting import Planes
from ..models.capabilities import Pixels, Sheet
from ..models.derive import on_grid
from ..plots.plot import Curve, Image, Layer, Panel, Points, Range, rectangle
from .scene import Scene

DEGREES = {float(angle): str(angle) for angle in range(0, 181, 45)}
_WIDEST_MONTAGE = 2100


def place(sheet: Sheet) -> str:
    """What one place on the sheet is called."""
    return "pixel" if Pixels in sheet else "neuron"


def length(sheet: Sheet, places: float) -> str:
    """A length on the sheet in words, with its millimetres if they are known."""
    size = sheet[Pixels].size if Pixels in sheet else None
    return f"{places:.1f} {place(sheet)}s" + (f" ({places * size:.2f} mm)" if size else "")


def balanced(values: np.ndarray, percentile: float = 100) -> Range:
    """Limits about zero that hold this percentile of the values."""
    sample = abs(values.ravel()[:: max(1, values.size // 20_000) | 1] if percentile < 100 else values)
    sample = np.nan_to_num(sample, copy=False)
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
    if scene.has_selection:
        row, column = scene.selection(shape)
        size = max(1.0, max(shape) / 50)
        mark = rectangle(column - size / 2, row - size / 2, size, size, colour="white")
        layers |= {"selection shadow": replace(mark, colour="black", width=4), "selection": mark}
    labels = ("column", "row") if labelled else ("", "")
    return Panel(
        title, layers, *labels, space="sheet", unit=f"{place(scene.sheet)}s", sheet=scene.sheet_to_pick
    )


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
    if scene.has_selection:
        column = scene.selection((1, length))[1]
        heights = np.array([curve.y[column] for curve in curves.values()])
        layers["selection"] = Points(np.full(len(heights), column), heights, colour="red")
    return Panel(
        title,
        layers,
        place(scene.sheet),
        y_label,
        space="line",
        x_range=(-0.5, length - 0.5),
        y_range=y_range,
        row=row,
        sheet=scene.sheet_to_pick,
    )


def montage(fields: np.ndarray, limits: Range, key: str = "") -> Image:
    """Tiles (rows, columns, height, width[, 3]) fields with gaps between, each over its neuron."""
    rows, columns, high, wide = fields.shape[:4]
    every = montage_step(fields.shape)
    shown = fields[::every, ::every]
    tiles = np.full(
        (shown.shape[0], high + 1, shown.shape[1], wide + 1, *fields.shape[4:]), np.nan, np.float32
    )
    tiles[:, :high, :, :wide] = shown.swapaxes(1, 2)
    values = tiles.reshape(shown.shape[0] * (high + 1), shown.shape[1] * (wide + 1), *fields.shape[4:])
    return Image(values, limits, key=key, extent=((-0.5, columns - 0.5), (-0.5, rows - 0.5)))


def histogram(values: np.ndarray, limits: Range, bins: int, weights: np.ndarray | None = None) -> Curve:
    """The outline of a histogram, in percent."""
    counts, edges = np.histogram(values, bins, limits, weights=weights)
    heights = np.repeat(100 * counts / (counts.sum() or 1), 2)
    return Curve(np.repeat(edges, 2), np.concatenate([[0], heights, [0]]))


def marker(x: float, height: float, label: str, colour: str) -> Curve:
    """A dashed upright line."""
    return Curve(np.array([x, x]), np.array([0, height]), label, colour, dashed=True)


def spectrum_panel(title: str, sheet: Sheet, layout: Layout) -> Panel:
    """A map's power at each frequency, with the period that was measured."""
    ring = layout.ring
    layers = {"power": Curve(ring.frequencies, ring.relative(ring.power))}
    highest = 0.52
    if not layout.doubt:
        layers["measured"] = marker(1 / layout.spacing, 1.05, f"measured {layout.spacing:.1f}", "blue")
        # The ring of a finely sampled map would be lost against the axis.
        highest = highest if layout.spacing < 16 else 4 / layout.spacing
    x_label = f"cycles per {place(sheet)}"
    return Panel(title, layers, x_label, "relative power", x_range=(0, highest), y_range=(0, 1.1))


def tiles(stacks: np.ndarray, planes: Planes, frame: int | None = None) -> np.ndarray:
    """Each (planes, height, width) stack as one picture: in colour, or side by side, or one `frame` of it."""
    if planes == "colour":
        return np.moveaxis(stacks, 1, -1)
    if frame is not None or stacks.shape[1] == 1:
        return stacks[:, (frame or 0) % stacks.shape[1]]
    parted = np.pad(stacks, [(0, 0), (0, 0), (0, 0), (0, 1)], mode="constant")
    return np.concatenate(parted.swapaxes(0, 1), axis=-1)[..., :-1]


def peaks(stacks: np.ndarray) -> np.ndarray:
    """The largest magnitude in each item, shaped to divide the items by."""
    return abs(stacks).max(tuple(range(1, stacks.ndim)), keepdims=True) + np.float32(1e-30)


def mosaic(scene: Scene, title: str, pictures: np.ndarray, reach: float = 1, key: str = "") -> Panel:
    """One picture a neuron, each at its place on the sheet."""
    image = montage(on_grid(pictures, scene.sheet.shape), (-reach, reach), key)
    return sheet_panel(scene, title, image, labelled=scene.sheet.topographic)


def montage_step(shape: tuple[int, ...]) -> int:
    """A montage of (rows, columns, height, width) that is too large for any screen takes every nth neuron."""
    rows, columns, high, wide = shape[:4]
    return math.ceil(max(rows * (high + 1), columns * (wide + 1)) / _WIDEST_MONTAGE)

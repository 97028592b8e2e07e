"""What explains a panel's marks: its colour key and its legend."""

import numpy as np

from ...plots.colours import LINES, orientation_bars
from ...plots.plot import Arrows, Curve, Image, Outline, Panel, Points
from ...plots.shapes import Shape, corners_of, polygons
from ...plots.ticks import Ticks
from .axes import RULE, SMALL, TICK, are_apart, fewest_apart
from .lettering import LEADING, Crowded, width_in_ems, wrapped
from .marks import Bitmap, Box, Dots, Mark, Shade, Stroke, Text, around, separate, stacked, stacked_upward

Entry = Curve | Points | Outline | Arrows | Shape
LINE_WIDTH = 0.14
"""A curve's, in ems."""
DOT_SIZES = {"dot": 0.42, "speck": 0.22, "plus": 0.5, "minus": 0.45}
_TALLEST_KEY = 22
_SAMPLE = 1.9
_BETWEEN_ENTRIES = 1.0
_RAMP = np.linspace(1, 0, 255, dtype=np.float32)[:, None]


def colour_key(image: Image, beside: Box, em: float) -> list[Mark]:
    """The key of `image`, on the right of a box and no taller than it."""
    half = min(beside.height, _TALLEST_KEY * em) / 2
    bar = Box(beside.right + 0.6 * em, beside.y - half, beside.right + 1.3 * em, beside.y + half)
    marks = _oriented_bars(image, bar, em) if image.oriented else _scale(image, bar, em)
    label = wrapped(image.key, beside.height / em + 1)
    return [*marks, *stacked_upward(label, around(bar, marks).right + 0.25 * em, bar.y, em)]


def _scale(image: Image, bar: Box, em: float) -> list[Mark]:
    low, high = image.limits

    def labelled(ticks: Ticks) -> list[Text]:
        x, unit = bar.right + 1.5 * TICK * em, bar.height / ((high - low) or 1)
        return [
            Text(text, x, bar.bottom - (at - low) * unit, SMALL * em, "left") for at, text in ticks.items()
        ]

    if image.key_ticks:
        labels = labelled({at: text for at, text in image.key_ticks.items() if low <= at <= high})
        if not are_apart(labels, across=False):
            raise Crowded
    else:
        most = min(bar.height / (1.7 * em), 7)
        labels = fewest_apart(lambda n: labelled(image.ticks(n)), most, 0, across=False)
    ticks = [[(bar.right, label.y), (bar.right + 0.8 * TICK * em, label.y)] for label in labels]
    return [
        Bitmap(Image(_RAMP, (0, 1), image.colours), bar),
        Stroke(np.concatenate([separate(ticks), bar.outline()]), RULE * em),
        *labels,
    ]


def _oriented_bars(image: Image, bar: Box, em: float) -> list[Mark]:
    bars, marks = orientation_bars(image.colours, bar.height / em), list[Mark]()
    step = min(bar.height / len(bars), 2.3 * em)
    reach = min(0.3 * step, 0.62 * em)
    x = bar.left + reach + 0.15 * em
    for number, (degrees, colour) in enumerate(bars.items()):
        y, angle = bar.y + ((len(bars) - 1) / 2 - number) * step, np.radians(degrees)
        arm = np.outer([-1, 1], [np.cos(angle), -np.sin(angle)])
        # The dark edge keeps a yellow bar visible on white.
        marks += [
            Stroke((x, y) + arm * (reach + 0.04 * em), 0.42 * reach + 0.08 * em, "#333333"),
            Stroke((x, y) + arm * reach, 0.42 * reach, colour),
            Text(f"{degrees}°", x + reach + 0.45 * em, y, SMALL * em, "left"),
        ]
    return marks


def legend_entries(panel: Panel) -> list[Entry]:
    """The layers that have a label."""
    return [layer for layer in panel.layers.values() if isinstance(layer, Entry) and layer.label.strip()]


def legend_width(entries: list[Entry], em: float) -> float:
    """Its width on one line."""
    ems = sum(_SAMPLE + width_in_ems(entry.label) + _BETWEEN_ENTRIES for entry in entries)
    return max(ems - _BETWEEN_ENTRIES, 0) * SMALL * em


def centred_within(room: Box, x: float, width: float) -> float:
    """The left edge of something that is centred as near to `x` as the room allows."""
    return max(room.left, min(x - width / 2, room.right - width))


def legend(entries: list[Entry], room: Box, x: float, em: float) -> list[Mark]:
    """The entries in lines centred on `x`, from the top of `room` down."""
    size, rows = SMALL * em, list[list[Entry]]()
    for entry in entries:
        if rows and legend_width([*rows[-1], entry], em) <= room.width:
            rows[-1].append(entry)
        else:
            rows.append([entry])
    marks: list[Mark] = []
    top, widest = room.top, max((legend_width(row, em) for row in rows), default=0)
    for row in rows:
        left = centred_within(room, x, widest)
        for entry in row:
            lines = wrapped(entry.label, room.width / size - _SAMPLE + 1e-6)
            marks.append(_sample(entry, left, top + LEADING * size / 2, em))
            marks += stacked(lines, left + _SAMPLE * size, top, size, "left")
            left += legend_width([entry], em) + _BETWEEN_ENTRIES * size
        top = around(room._replace(bottom=top), marks).bottom
    return marks


def _sample(entry: Entry, left: float, y: float, em: float) -> Mark:
    length, colour = (_SAMPLE - 0.45) * SMALL * em, LINES.get(entry.colour, entry.colour)
    if isinstance(entry, Points):
        place = np.array([(left + 0.75 * length, y)])
        return Dots(place, entry.symbol, DOT_SIZES[entry.symbol] * em, colour)
    if isinstance(entry, Shape):
        return Shade(
            polygons([corners_of((left, y - 0.4 * em, length, 0.8 * em))]), colour, None, entry.opacity
        )
    if isinstance(entry, Arrows):
        arrow = Arrows(*np.array([[left + length / 2], [y], [length], [0]]))
        return Stroke(separate(arrow.segments), RULE * em, colour)
    dashed = isinstance(entry, Curve) and entry.dashed
    return Stroke(np.array([(left, y), (left + length, y)]), LINE_WIDTH * em, colour, dashed)

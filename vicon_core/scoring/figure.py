"""The scorecard as one figure: the maps in a row, over a chart for each measure."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..export.style import FigureStyle
from ..plots.plot import Curve, Image, Layer, Outline, Panel, Plot, Points, Range
from .rows import CONTROL, Row, published
from .scores import PERIODS_SHOWN

SLIDE = FigureStyle(size="slide", font_size=11, heading=True)
"""The style that the figure is made for."""
_ANIMALS = "green"
_MODELS = ("blue", "red", "purple", "orange", "sky")
_GUIDE = "#e4e4e4"


class _Chart(NamedTuple):
    measure: str
    title: str
    unit: str
    usual: Range
    """The least range to show, so that the axis keeps still as results come in."""


_CHARTS = (
    _Chart("pinwheel_density", "Pinwheel density", "per spacing²", (2, 4.2)),
    _Chart("pinwheel_distance", "Nearest pinwheel", "spacings", (0.25, 0.45)),
    _Chart("ring_width", "Spectrum's width", "0 is one period", (0, 1.1)),
    _Chart("tuning_width", "Tuning width", "degrees", (10, 50)),
    _Chart("stripe_elongation", "Stripe elongation", "1 is parallel", (0, 1)),
    _Chart("crossing_angle", "Crossing angle", "45° by chance", (40, 70)),
)
_COLUMNS = 2 * len(_CHARTS)


def figure(rows: Sequence[Row]) -> Plot:
    """Rows that have no scores yet keep their places."""
    colours = _colours(rows)
    panels = _maps(rows)
    for chart in _CHARTS:
        panels[chart.measure] = _chart(chart, rows, colours, named=chart is _CHARTS[0])
    caption = (
        f"Each map is cut to {PERIODS_SHOWN} periods a side, or shown whole if it is smaller. Hue is "
        "orientation; blue and orange are the eyes. Each dot is one map, and bars are "
        "their means. Published values are from Kaschube et al. (2010), with one standard deviation, and "
        "Ringach et al. (2002). Where noise matches the animals, a match is no evidence for a model."
    )
    return Plot("Is it like cortex?", panels, caption, _COLUMNS)


def _colours(rows: Sequence[Row]) -> list[str]:
    fixed = {row.family: _ANIMALS for row in rows if row.first.from_animal} | {CONTROL: "grey"}
    families = dict.fromkeys(row.family for row in rows if row.family not in fixed)
    colours = fixed | dict(zip(families, itertools.cycle(_MODELS)))
    return [colours[row.family] for row in rows]


def _maps(rows: Sequence[Row]) -> dict[str, Panel]:
    """Each row's orientation map over its stripes, centred in lines that fill the figure's width."""
    a_line = math.ceil(len(rows) / math.ceil(len(rows) / _COLUMNS))
    panels: dict[str, Panel] = {}
    for start in range(0, len(rows), a_line):
        line = rows[start : start + a_line]
        spare = _COLUMNS - len(line)
        levels = [[row.first.orientation for row in line], [row.first.stripes for row in line]]
        for level, pictures in enumerate([each for each in levels if any(each)] or levels[:1]):
            panels |= {f"before {start} {level} {n}": Panel("", {}) for n in range(spare // 2)}
            for row, picture in zip(line, pictures, strict=True):
                panels[f"map {level} {row.name}"] = Panel("" if level else row.name, _layers(picture))
            panels |= {f"after {start} {level} {n}": Panel("", {}) for n in range(spare - spare // 2)}
    return panels


def _layers(picture: Image | None) -> dict[str, Layer]:
    return {"values": picture} if picture else {}


def _chart(chart: _Chart, rows: Sequence[Row], colours: Sequence[str], named: bool) -> Panel:
    """The published value is at height 0, and each row is one lower than the last."""
    values = [row.values(chart.measure) for row in rows]
    everything = np.concatenate([chart.usual, *values])
    margin = 0.04 * np.ptp(everything)
    left = float(everything.min() - margin)
    right = float(everything.max() + margin)
    heights = -np.arange(len(rows) + 1.0)
    y_range = float(heights[-1]) - 0.6, 0.6
    guides = np.array([[(left, height), (right, height)] for height in heights])
    layers: dict[str, Layer] = {"guides": Outline(guides, colour=_GUIDE, width=1)}
    if known := published(chart.measure):
        layers |= _published(*known, y_range)
    for row, colour, own, height in zip(rows, colours, values, heights[1:], strict=True):
        if len(own):
            layers[f"mean {row.name}"] = _bar(own.mean(), height, colour)
            layers[f"maps {row.name}"] = Points(own, np.full(len(own), height), colour=colour)
    names = dict(zip(heights.tolist(), ["Animals, published", *(row.name for row in rows)], strict=True))
    return Panel(
        chart.title,
        layers,
        chart.unit,
        x_range=(left, right),
        y_range=y_range,
        y_ticks=names if named else {},
        span=(1, 2),
    )


def _bar(x: float, height: float, colour: str) -> Outline:
    return Outline(np.array([[(x, height - 0.36), (x, height + 0.36)]]), colour=colour, width=3.5)


def _published(value: float, deviation: float | None, y_range: Range) -> dict[str, Layer]:
    bottom, top = y_range
    layers: dict[str, Layer] = {}
    if deviation:
        # A curve's band is upright, so this one runs above the chart, and only its band shows.
        ends = np.array([value - deviation, value + deviation])
        reach = np.full(2, top + 1 - bottom)
        layers["deviation"] = Curve(ends, np.full(2, top + 1), colour=_ANIMALS, spread=reach)
    layers["published"] = Curve(np.full(2, value), np.array(y_range), colour=_ANIMALS, dashed=True)
    layers["animals"] = _bar(value, 0, _ANIMALS)
    return layers

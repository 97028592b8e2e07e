"""One panel on the page: the room that it needs, and its marks."""

import math
from dataclasses import dataclass

import numpy as np

from ...plots.colours import LINES
from ...plots.plot import Curve, Image, Layer, Panel, Points, mark_size
from ...plots.shapes import INK, Shape, Words
from ..style import FigureStyle
from .axes import RULE, axes, on_page, scale_bar
from .keys import DOT_SIZES, LINE_WIDTH, Entry, centred_within, legend, legend_width
from .lettering import LEADING, width_in_ems, wrapped
from .marks import Bitmap, Box, Dots, Mark, Shade, Stroke, Text, around, separate, stacked

# The least that can be read, in ems.
_LEAST_CHART_WIDTH = 7.5
_LEAST_CHART_HEIGHT = 5.0
_LEAST_MAP = 5.5
_LEAST_BARE_MAP = 3.2
_NAMED_ROW = 1.5
_LETTER = 1.25
_LEAST_TYPE = 5.0
"""A diagram's words grow with it. They must reach this size, in points."""


@dataclass(frozen=True)
class PanelDrawing:
    """A `slot` is the room for the data. Axes hang outside it, and the heading goes above."""

    panel: Panel
    style: FigureStyle
    em: float
    entries: list[Entry]
    """Those of its own legend."""
    has_key: bool

    @property
    def has_scale_bar(self) -> bool:
        """Whether a bar of known length stands under it."""
        return bool(self.style.scale_bar and self.panel.image and self.panel.unit)

    @property
    def has_axes(self) -> bool:
        """Only a map can do without: the axes of any other image say what it shows."""
        is_map = self.panel.image and self.panel.unit
        return self.panel.has_axes and not (is_map and (self.has_scale_bar or not self.style.axes))

    @property
    def is_chart(self) -> bool:
        """Whether it takes any shape, as an image does not."""
        return bool(self.panel.layers) and not self.panel.image

    @property
    def least_height(self) -> float:
        """What its axis or its key needs, however thin the image."""
        return _LEAST_CHART_HEIGHT * self.em if self.has_axes or self.has_key else 0

    def natural_height(self, width: float) -> float:
        """The height that suits this width."""
        if image := self.panel.image:
            return max(min(width / image.aspect, 1.3 * width), self.least_height)
        names = _NAMED_ROW * self.em * len(self.panel.y_ticks or ())
        return max(width * (0.62 if self.is_chart else 0.1), 1.001 * self.least_height, names)

    def useful_width(self, height: float, margins: float) -> float:
        """The width past which, at this height, neither the image nor its text gains anything."""
        if not (image := self.panel.image):
            return math.inf
        heading = max(
            width_in_ems(self.panel.title) * self.em + self._indent, legend_width(self.entries, self.em)
        )
        x_label = width_in_ems(self.panel.x_label) * self.em * self.has_axes
        return max(height * image.aspect, heading - margins + 0.01, x_label)

    def area(self, slot: Box) -> Box:
        """Where the data go: at the top of the slot, so that they stay near their title."""
        if not (image := self.panel.image):
            return slot
        width = min(slot.width, slot.height * image.aspect)
        height = width / image.aspect
        top = slot.top + max(self.least_height - height, 0) / 2
        return Box(slot.x - width / 2, top, slot.x + width / 2, top + height)

    def body(self, slot: Box) -> Box:
        """The area, made as tall as labels beside it may be."""
        area = self.area(slot)
        return area._replace(top=slot.top, bottom=slot.top + max(area.height, self.least_height))

    def ease(self, slot: Box) -> float:
        """The size of the data over the least at which they can be read."""
        area = self.area(slot)
        if self.is_chart:
            return min(slot.width / _LEAST_CHART_WIDTH, slot.height / _LEAST_CHART_HEIGHT) / self.em
        if sizes := [
            line.size for each in self.panel.layers.values() if isinstance(each, Words) for line in each.lines
        ]:
            return min(sizes) * area.width / np.ptp(self.panel.ranges[0]) / _LEAST_TYPE
        if slot.height < self.least_height - 1e-6:
            return 0
        return max(area.width, area.height) / (_LEAST_MAP if self.has_axes else _LEAST_BARE_MAP) / self.em

    def trimmings(self, slot: Box) -> list[Mark]:
        """The axes or the scale bar."""
        if self.has_axes:
            room = self.body(slot)._replace(left=slot.left, right=slot.right)
            return axes(self.panel, self.area(slot), room, self.em)
        return scale_bar(self.panel, self.area(slot), self.em) if self.has_scale_bar else []

    @property
    def _indent(self) -> float:
        return (width_in_ems(self.panel.letter, True) * _LETTER + 0.6) * self.em if self.panel.letter else 0

    def heading(self, room: Box, x: float) -> list[Mark]:
        """The letter at the top left of `room`; the title and the legend at its foot, centred on `x`."""
        letter = Text(
            self.panel.letter, room.left, room.top + 0.77 * self.em, _LETTER * self.em, "left", bold=True
        )
        # At its highest, the title shares the letter's baseline.
        highest = room.top + 0.24 * self.em * bool(self.panel.letter)
        marks = self._title_and_legend(room, x, highest)
        spare = room.bottom - around(room._replace(bottom=highest), marks).bottom
        if spare > 0.2 * self.em:
            marks = self._title_and_legend(room._replace(top=room.top + spare), x, highest + spare)
        return [letter, *marks] if self.panel.letter else marks

    def _title_and_legend(self, room: Box, x: float, top: float) -> list[Mark]:
        em, beside = self.em, room._replace(left=room.left + self._indent)
        lines = wrapped(self.panel.title, beside.width / em, most_lines=4)
        width = max(map(width_in_ems, lines), default=0) * em
        title = stacked(lines, centred_within(beside, x, width) + width / 2, top, em)
        below = max(top + LEADING * em * len(lines), room.top + 1.55 * em * bool(self.panel.letter))
        return [*title, *legend(self.entries, room._replace(top=below), x, em)]

    def data(self, slot: Box) -> list[Mark]:
        """The layers, and a frame about an image."""
        area = self.area(slot)
        marks = [mark for layer in self.panel.layers.values() for mark in self._layer(layer, area)]
        is_framed = self.panel.image and not self.panel.targets
        return [*marks, Stroke(area.outline(), RULE * self.em)] if is_framed else marks

    def _layer(self, layer: Layer, area: Box) -> list[Mark]:
        panel, em = self.panel, self.em
        if isinstance(layer, Image):
            return [Bitmap(layer, Box(*on_page(panel, area, *layer.span).ravel()))]
        colour = "black" if layer.colour == INK else LINES.get(layer.colour, layer.colour)
        if isinstance(layer, Shape):
            return [Shade(on_page(panel, area, *layer.points.T), colour, area, layer.opacity)]
        if isinstance(layer, Words):
            unit = area.width / np.ptp(panel.ranges[0])
            return [
                Text(line.text, x, y, line.size * unit, line.align, bold=line.bold)
                for line in layer.lines
                for x, y in on_page(panel, area, line.x, line.y)
            ]
        if isinstance(layer, Points):
            size = DOT_SIZES[layer.symbol] * em
            if panel.image:
                size = mark_size(len(layer.x), area.width * area.height, size)
            return [Dots(on_page(panel, area, layer.x, layer.y), layer.symbol, size, colour, area)]
        if isinstance(layer, Curve):
            line = Stroke(on_page(panel, area, layer.x, layer.y), LINE_WIDTH * em, colour, layer.dashed, area)
            if layer.spread is None:
                return [line]
            known = np.isfinite(layer.y + layer.spread)
            x, y, spread = layer.x[known], layer.y[known], layer.spread[known]
            band = on_page(panel, area, np.append(x, x[::-1]), np.append(y + spread, (y - spread)[::-1]))
            return [Shade(band, colour, area), line]
        # Lines of full weight would hide a small map.
        weight = RULE * em * min(1, math.sqrt(max(area.width, area.height) / (25 * em)))
        ends = on_page(panel, area, *layer.segments.reshape(-1, 2).T)
        return [Stroke(separate(ends), layer.width * weight, colour, clip=area)]

"""Shares a page among a grid of panels, so that no text can meet any other.

Each row and column has margins, which start at nothing and grow until they hold the measured text of
all their panels. The data take what is left, in columns of equal width.
"""

from collections.abc import Sequence

import numpy as np

from ...plots.grid import Grid, Key, Place
from ...plots.plot import Plot
from ..style import FigureStyle
from .axes import SMALL
from .keys import Entry, colour_key, legend, legend_entries
from .lettering import LEADING, Crowded, wrapped
from .marks import Box, Mark, Text, around, stacked
from .panels import PanelDrawing

# In ems.
_BORDER = 0.4
_HEADING = 1.25
_MOST_PASSES = 30


def _common_legend(plot: Plot) -> list[Entry]:
    """The legend of a plot that shares its keys, if several panels have one and all are alike."""
    legends = [entries for panel in plot.panels.values() if (entries := legend_entries(panel))]
    looks = {tuple((type(entry), entry.label, entry.colour) for entry in entries) for entries in legends}
    return legends[0] if plot.shared_keys and len(legends) > 1 and len(looks) == 1 else []


class _Frame:
    """One plot, ready to be measured and drawn."""

    def __init__(self, plot: Plot, columns: int, style: FigureStyle, em: float) -> None:
        self.plot, self.grid = plot, Grid.with_columns(plot, columns)
        self.keys, self.legend = self.grid.colour_keys(), _common_legend(plot)
        keyed = {key.beside[0] for key in self.keys if len(key.beside) == 1}
        self.panels = {
            name: PanelDrawing(panel, style, em, [] if self.legend else legend_entries(panel), name in keyed)
            for name, panel in plot.panels.items()
        }


class Arrangement:
    """One layout that holds each of `plots`, so that the frames of a film keep still.

    With no `height` it takes the height that suits the panels, up to `tallest`. It raises `Crowded` if
    they cannot be read.
    """

    def __init__(
        self,
        plots: Sequence[Plot],
        columns: int,
        style: FigureStyle,
        em: float,
        width: float,
        height: float | None,
        tallest: float,
    ) -> None:
        self.em, self.width, self._style = em, width, style
        self._asked_height, self._tallest = height, tallest
        self._frames = [_Frame(plot, columns, style, em) for plot in plots]
        rows = max(frame.grid.rows for frame in self._frames)
        last = self._frames[-1]
        dense = len(last.keys) < 2 and not any(p.has_axes or p.panel.letter for p in last.panels.values())
        self._gap = (0.45 if dense else 1.0) * em
        self._left, self._right, self._key = self._column_margins = np.zeros((3, columns))
        self._heading, self._above, self._below = self._row_margins = np.zeros((3, rows))
        page = Box(0, 0, width, 0)
        self._head = max(around(page, self._page_heading(frame, 0)).bottom for frame in self._frames)
        self._head += 0.5 * em * bool(self._head)
        self._foot = max(around(page, self._page_foot(frame, 0)).bottom for frame in self._frames)
        for _ in range(_MOST_PASSES):
            self._share_out()
            before = self._column_margins.sum() + self._row_margins.sum()
            for frame in self._frames:
                self._grow_margins(frame)
            if self._column_margins.sum() + self._row_margins.sum() < before + 0.02:
                return
        raise Crowded

    def _share_out(self) -> None:
        """Give the data the room that the margins leave, and centre the whole."""
        border, frame = _BORDER * self.em, self._frames[-1]
        placed = [(frame.panels[name], place) for name, place in frame.grid.places.items()]
        columns, rows = len(self._left), len(self._heading)
        free_width = self.width - 2 * border - self._column_margins.sum() - (columns - 1) * self._gap
        if free_width <= 0:
            raise Crowded
        self._set_columns(np.full(columns, free_width / columns), border)
        heights = self._natural_heights(placed)
        taken = 2 * border + self._head + self._foot + self._row_margins.sum() + (rows - 1) * self._gap
        self.height = self._asked_height or min(taken + heights.sum(), self._tallest)
        free_height = self.height - taken
        if free_height <= 0:
            raise Crowded
        if free_height < heights.sum():
            heights *= free_height / heights.sum()
        elif charts := sorted({place.row for panel, place in placed if panel.is_chart}):
            heights[charts] *= min(1 + (free_height - heights.sum()) / heights[charts].sum(), 2)
        self._top = border + (free_height - heights.sum()) / 2
        steps = heights + self._row_margins.sum(0) + self._gap
        self._tops = self._top + self._head + np.cumsum(steps) - steps + self._heading + self._above
        self._bottoms = self._tops + heights
        widths = self._useful_widths(placed, free_width)
        self._set_columns(widths, border + (free_width - widths.sum()) / 2)

    def _set_columns(self, widths: np.ndarray, start: float) -> None:
        steps = widths + self._column_margins.sum(0) + self._gap
        self._lefts = start + np.cumsum(steps) - steps + self._left
        self._rights = self._lefts + widths

    def _natural_heights(self, placed: list[tuple[PanelDrawing, Place]]) -> np.ndarray:
        heights = np.full(len(self._heading), self.em, float)
        for panel, place in sorted(placed, key=lambda pair: pair[1].rows):
            width = self._rights[place.last_column] - self._lefts[place.column]
            rows = slice(place.row, place.last_row + 1)
            # A chart that spans columns grows wider, and hardly taller.
            wanted = panel.natural_height(width / place.columns**0.75 if panel.is_chart else width)
            between = self._row_margins[:, rows].sum() + (place.rows - 1) * self._gap
            between -= self._heading[place.row] + self._above[place.row] + self._below[place.last_row]
            heights[rows] += max(wanted - between - heights[rows].sum(), 0) / place.rows
        return heights

    def _useful_widths(self, placed: list[tuple[PanelDrawing, Place]], free_width: float) -> np.ndarray:
        """Equal shares, but no wider than a column's images can fill at their heights."""
        widths = np.zeros(len(self._left))
        for panel, place in placed:
            columns = slice(place.column, place.last_column + 1)
            margins = self._left[place.column] + self._right[place.last_column]
            useful = panel.useful_width(self._bottoms[place.last_row] - self._tops[place.row], margins)
            between = self._slot(place).width - place.columns * free_width / len(widths)
            widths[columns] = np.maximum(widths[columns], (useful - between) / place.columns)
        # A column that the user left empty keeps its share.
        return np.where(widths > 0, np.minimum(widths, free_width / len(widths)), free_width / len(widths))

    def _slot(self, place: Place) -> Box:
        return Box(
            float(self._lefts[place.column]),
            float(self._tops[place.row]),
            float(self._rights[place.last_column]),
            float(self._bottoms[place.last_row]),
        )

    def _heading_room(self, place: Place) -> Box:
        slot = self._slot(place)
        top = slot.top - self._above[place.row] - self._heading[place.row]
        return Box(
            slot.left - self._left[place.column], top, slot.right + self._right[place.last_column], top
        )

    def _key_marks(self, frame: _Frame, key: Key) -> list[Mark]:
        first, last = (frame.grid.places[name] for name in (key.beside[0], key.beside[-1]))
        body = frame.panels[key.beside[-1]].body(self._slot(last))
        if first != last:
            # It passes the titles of the lower rows, so it keeps to its own margin.
            body = body._replace(top=self._slot(first).top, right=self._heading_room(last).right)
        return colour_key(key.image, body, self.em)

    def _grow_margins(self, frame: _Frame) -> None:
        def hold(margins: np.ndarray, index: int, needed: float) -> None:
            margins[index] = max(margins[index], needed)

        def hold_above_and_below(box: Box, row: int, last_row: int) -> None:
            hold(self._above, row, max(self._tops[row] - box.top, 0.15 * self.em))
            hold(self._below, last_row, box.bottom - self._bottoms[last_row])

        for name, place in frame.grid.places.items():
            panel, slot, room = frame.panels[name], self._slot(place), self._heading_room(place)
            panel.check(slot)
            trimmed = around(slot, panel.trimmings(slot))
            hold(self._left, place.column, slot.left - trimmed.left)
            hold(self._right, place.last_column, trimmed.right - slot.right)
            hold_above_and_below(trimmed, place.row, place.last_row)
            hold(self._heading, place.row, around(room, panel.heading(room, slot.x)).height)
        for key in frame.keys:
            first, last = (frame.grid.places[name] for name in (key.beside[0], key.beside[-1]))
            keyed = around(self._slot(last), self._key_marks(frame, key))
            hold(self._key, last.last_column, keyed.right - self._heading_room(last).right)
            hold_above_and_below(keyed, first.row, last.last_row)

    def _page_heading(self, frame: _Frame, top: float) -> list[Text]:
        size = _HEADING * self.em
        title = frame.plot.title if self._style.heading else ""
        return stacked(wrapped(title, (self.width - 2 * self.em) / size), self.width / 2, top, size)

    def _page_foot(self, frame: _Frame, top: float) -> list[Mark]:
        """The common legend, and then the caption."""
        size, room = SMALL * self.em, Box(self.em, top + 0.4 * self.em, self.width - self.em, top)
        marks = legend(frame.legend, room, room.x, self.em)
        lines = wrapped(frame.plot.caption if self._style.caption else "", room.width / size, most_lines=60)
        start = around(room, marks).bottom + 0.5 * LEADING * size
        if len(lines) > 2:
            return [*marks, *stacked(lines, room.left, start, size, "left")]
        return [*marks, *stacked(lines, room.x, start, size)]

    def areas(self) -> dict[str, Box]:
        """Where each panel of the last plot has its data."""
        frame = self._frames[-1]
        return {name: frame.panels[name].area(self._slot(place)) for name, place in frame.grid.places.items()}

    def marks(self, number: int) -> list[Mark]:
        """Everything on the page of one of the plots."""
        frame = self._frames[number]
        marks: list[Mark] = [*self._page_heading(frame, self._top)]
        for name, place in frame.grid.places.items():
            panel, slot = frame.panels[name], self._slot(place)
            marks += [
                *panel.data(slot),
                *panel.trimmings(slot),
                *panel.heading(self._heading_room(place), slot.x),
            ]
        for key in frame.keys:
            marks += self._key_marks(frame, key)
        return marks + self._page_foot(frame, self._bottoms[-1] + self._below[-1])

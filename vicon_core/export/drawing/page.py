"""Finds a size, a grid and a type size at which a plot can be read; or says what size it needs."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from ...errors import ViconError
from ...plots.grid import Grid, column_counts
from ...plots.plot import Plot
from ..style import LONGEST_SIDE, SIZES, FigureStyle, TooSmall
from .arrangement import Arrangement
from .lettering import Crowded, own_settings

POINTS_PER_MM = 72 / 25.4
_MOST_PIXELS = 60_000_000
_MOST_GRIDS = 8
_COMFORTABLE = 1.35


@dataclass(frozen=True)
class Page:
    """A plot, or the frames of a film, laid out. The width and the height are in millimetres."""

    arrangement: Arrangement
    width: float
    height: float
    dpi: float

    @classmethod
    def of(cls, plots: Sequence[Plot], style: FigureStyle) -> Self:
        """Raises `TooSmall` if the plots cannot be read at the size that the style asks for."""
        plots = [plot.without("control") for plot in plots]
        plots = [plot if style.selection else plot.without_selection() for plot in plots]
        with own_settings():
            arrangement = _Search(plots, style).best()
        width, height = (
            round(float(side) / POINTS_PER_MM, 6) for side in (arrangement.width, arrangement.height)
        )
        finest = int(25.4 * math.sqrt(_MOST_PIXELS / (width * height)))
        page = cls(arrangement, width, height, style.dpi or min(SIZES[style.size].dpi, finest))
        if page.dpi > finest:
            raise ViconError(
                "{} × {} is over {} megapixels. Lower the size or resolution.".format(
                    *page.pixels, _MOST_PIXELS // 10**6
                )
            )
        return page

    @property
    def font_size(self) -> float:
        """The size of the labels, in points."""
        return self.arrangement.em

    @property
    def pixels(self) -> tuple[int, int]:
        """The width and the height as a picture."""
        return max(1, round(self.width / 25.4 * self.dpi)), max(1, round(self.height / 25.4 * self.dpi))


def _growing(length: float) -> Iterator[float]:
    """The length, and then ever larger round ones."""
    while length < LONGEST_SIDE:
        yield length
        length = 5 * math.ceil(length * 1.06 / 5)
    yield LONGEST_SIDE


class _Search:
    def __init__(self, plots: Sequence[Plot], style: FigureStyle) -> None:
        self._plots, self._style, self._size = plots, style, SIZES[style.size]
        self._font_sizes = (style.font_size,) if style.font_size else self._size.font_sizes
        self._width, self._height = style.width or self._size.width, style.height or self._size.height

    def best(self) -> Arrangement:
        start = self._width or self._natural_width()
        for font_size in self._font_sizes:
            for width in [start] if self._width else _growing(start):
                if found := self._attempt(font_size, width, self._height, self._size.tallest):
                    return found
        raise self._refusal(start)

    def _natural_width(self) -> float:
        plot, columns = self._plots[-1], self._column_counts(180, None)[0]
        bare = not any(panel.has_axes for panel in plot.panels.values())
        narrow = columns == 1 or len(plot.panels) > columns**2 == 4
        return 140 if narrow else min(max(180, (22 if bare else 60) * columns), LONGEST_SIDE)

    def _column_counts(self, width: float, height: float | None) -> list[int]:
        """The grids worth trying, the best first."""
        plot = self._plots[-1]
        if plot.columns:
            return [plot.columns]
        cells = sum(panel.span[0] * panel.span[1] for panel in plot.panels.values()) or 1
        if height:
            ideal = float(Grid.fitting(plot, width, height).columns)
        else:
            ideal = math.sqrt(cells * (0.6 if width < 100 else 1.4))

        def fault(columns: int) -> float:
            empty = -cells % columns / cells
            return abs(math.log(columns / ideal)) + (0.5 if height else 1.5) * empty

        return sorted(column_counts(plot), key=fault)[:_MOST_GRIDS]

    def _attempt(
        self, font_size: float, width: float, height: float | None, tallest: float = LONGEST_SIDE
    ) -> Arrangement | None:
        room = width * POINTS_PER_MM, height and height * POINTS_PER_MM, tallest * POINTS_PER_MM
        legible = []
        for columns in self._column_counts(width, height):
            with suppress(Crowded):
                legible.append(Arrangement(self._plots, columns, self._style, font_size, *room))
                if legible[-1].ease() >= _COMFORTABLE:
                    break
        return max(legible, key=Arrangement.ease, default=None)

    def _refusal(self, start: float) -> ViconError:
        font_size = self._font_sizes[-1]
        for width in _growing(start):
            if roomy := self._attempt(font_size, width, None):
                natural = math.ceil(roomy.height / POINTS_PER_MM)
                for height in _growing(self._height or min(natural, self._size.tallest)):
                    if self._attempt(font_size, width, height):
                        return TooSmall(width, height, font_size)
        return ViconError(f"This figure cannot be read even at {LONGEST_SIDE} mm. Show fewer panels in each.")

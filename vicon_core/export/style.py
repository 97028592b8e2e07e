"""The size and trimmings of an exported figure."""

from typing import Self

from pydantic import model_validator

from ..errors import ViconError
from ..parameters import Pair, Settings, parameter
from ..plots.grid import Grid
from ..plots.plot import Plot

_MOST_PIXELS = 60_000_000


class FigureStyle(Settings):
    width: float = parameter(140.0, "Width", "The figure's width on the page.", unit="mm", low=30, high=1200)
    height: float = parameter(
        120.0, "Height", "The figure's height on the page.", unit="mm", low=20, high=1200
    )
    dpi: int = parameter(300, "Resolution", "Pixels an inch, for PNG and GIF.", unit="dpi", low=20, high=1200)
    font_size: float = parameter(
        9.0, "Type size", "The size of labels on the page.", unit="pt", low=4, high=40
    )
    scale_bar: bool = parameter(False, "Scale bar", "Draw a bar of known length on each map.")
    caption: bool = parameter(True, "Caption", "Print the view's line of measurements under it.")
    selection: bool = parameter(False, "Selection", "Mark the selected neuron, as the window does.")

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        width, height = self.pixels
        if width * height > _MOST_PIXELS:
            raise ViconError(
                f"{width} × {height} is over {_MOST_PIXELS // 10**6} megapixels. Lower the size or "
                "resolution."
            )
        return self

    @property
    def pixels(self) -> Pair:
        return round(self.width / 25.4 * self.dpi), round(self.height / 25.4 * self.dpi)

    @classmethod
    def suited_to(cls, plot: Plot) -> Self:
        grid = Grid.fitting(plot, 180, 119)
        rows, columns = grid.rows, grid.columns
        shapes = [panel.image.aspect for panel in plot.panels.values() if panel.image]
        width = 140 if columns == 1 else min(max(180, 55 * columns), 600)
        height = min(max(0.8 / min(shapes), 0.35), 1.1) if shapes else 0.62 if columns == 1 else 0.8
        return cls(width=width, height=min(round(rows * (width / columns * height + 6) + 6), 1200))

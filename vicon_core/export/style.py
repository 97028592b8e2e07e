"""The size and trimmings of an exported figure."""

from typing import Literal, NamedTuple

from ..errors import ViconError
from ..parameters import Settings, parameter

LONGEST_SIDE = 1200


class Size(NamedTuple):
    """What a named size asks of a figure, in millimetres, points and dots an inch."""

    width: float | None
    height: float | None
    tallest: float
    font_sizes: tuple[float, ...]
    """The first that fits is used."""
    dpi: int = 300


_SLIDE = 1920 / 144 * 25.4, 1080 / 144 * 25.4
SIZES = {
    "automatic": Size(None, None, LONGEST_SIDE, (9, 8, 7, 6)),
    "column": Size(85, None, 230, (7, 6)),
    "page": Size(180, None, 230, (8, 7, 6)),
    "slide": Size(*_SLIDE, LONGEST_SIDE, (18, 16, 14, 12), dpi=144),
}


class FigureStyle(Settings):
    """How a plot is put on a page. Whatever is None follows from `size` and from the plot."""

    size: Literal["automatic", "column", "page", "slide"] = parameter(
        "automatic",
        "Size",
        "A journal's column is 85 mm wide and its page 180 mm. A slide is 1920 × 1080 pixels.",
    )
    width: float | None = parameter(
        None, "Width", "The figure's width on the page.", unit="mm", low=30, high=LONGEST_SIDE
    )
    height: float | None = parameter(
        None, "Height", "The figure's height on the page.", unit="mm", low=10, high=LONGEST_SIDE
    )
    font_size: float | None = parameter(
        None, "Type size", "The size of labels on the page.", unit="pt", low=4, high=40
    )
    dpi: int | None = parameter(
        None, "Resolution", "Pixels an inch, for pictures and films.", unit="dpi", low=20, high=1200
    )
    axes: bool = parameter(True, "Map axes", "Number the rows and columns of each map.")
    scale_bar: bool = parameter(False, "Scale bar", "Draw a bar of known length in place of a map's axes.")
    heading: bool = parameter(False, "Heading", "Print the figure's title above it.")
    caption: bool = parameter(True, "Caption", "Print the view's line of measurements under it.")
    selection: bool = parameter(False, "Selection", "Mark the selected neuron, as the window does.")


class TooSmall(ViconError):
    """A figure cannot be read at the size asked for. `needed` holds changes of style with which it can."""

    def __init__(self, width: float, height: float, font_size: float) -> None:
        super().__init__(
            f"This figure needs to be {width:.0f} mm wide and {height:.0f} mm high to be read in "
            f"{font_size:g} pt type. Make it larger, or show fewer panels."
        )
        self.needed = {"width": width, "height": height}

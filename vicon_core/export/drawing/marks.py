"""The few kinds of mark that a page is made of."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from ...plots.plot import Image
from .lettering import LEADING, width_in_ems

Align = Literal["left", "center", "right"]
_BEFORE_ANCHOR = {"left": 0.0, "center": 0.5, "right": 1.0}


class Box(NamedTuple):
    """A rectangle, by its edges."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        """From left to right."""
        return self.right - self.left

    @property
    def height(self) -> float:
        """From top to bottom."""
        return self.bottom - self.top

    @property
    def x(self) -> float:
        """Halfway across."""
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        """Halfway down."""
        return (self.top + self.bottom) / 2

    def outline(self) -> np.ndarray:
        """The corners in turn, and the first again."""
        left, top, right, bottom = self
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])


class Text(NamedTuple):
    """One line. (x, y) is halfway up its height, at the end or the centre that `align` names."""

    text: str
    x: float
    y: float
    size: float
    align: Align = "center"
    upward: bool = False
    bold: bool = False

    @property
    def box(self) -> Box:
        """The room that it takes."""
        length, half = width_in_ems(self.text, self.bold) * self.size, LEADING * self.size / 2
        before = _BEFORE_ANCHOR[self.align] * length
        if self.upward:
            return Box(self.x - half, self.y + before - length, self.x + half, self.y + before)
        return Box(self.x - before, self.y - half, self.x - before + length, self.y + half)


class Stroke(NamedTuple):
    """A line through rows of x and y, broken at each NaN."""

    points: np.ndarray
    width: float
    colour: str = "black"
    dashed: bool = False
    clip: Box | None = None


class Shade(NamedTuple):
    """Filled polygons, parted by rows of NaN."""

    points: np.ndarray
    colour: str
    clip: Box | None = None
    opacity: float = 0.2


class Dots(NamedTuple):
    """One of the symbols of `Points` at each row of x and y."""

    points: np.ndarray
    symbol: str
    size: float
    colour: str
    clip: Box | None = None


class Bitmap(NamedTuple):
    """An image that fills a box."""

    image: Image
    box: Box


Mark = Text | Stroke | Shade | Dots | Bitmap


def separate(segments: Sequence[object] | np.ndarray) -> np.ndarray:
    """The points of a stroke that draws each segment by itself."""
    ends = np.asarray(segments, float).reshape(-1, 2, 2)
    return np.concatenate([ends, np.full((len(ends), 1, 2), np.nan)], axis=1).reshape(-1, 2)


def stacked(lines: Sequence[str], x: float, top: float, size: float, align: Align = "center") -> list[Text]:
    """Lines of text, from `top` downward."""
    return [Text(line, x, top + (n + 0.5) * LEADING * size, size, align) for n, line in enumerate(lines)]


def stacked_upward(lines: Sequence[str], left: float, y: float, size: float) -> list[Text]:
    """Lines of text that read upward, from `left` rightward."""
    return [
        Text(line, left + (n + 0.5) * LEADING * size, y, size, upward=True) for n, line in enumerate(lines)
    ]


def around(box: Box, marks: Iterable[Mark]) -> Box:
    """The box, grown to hold all the text among the marks."""
    lefts, tops, rights, bottoms = zip(box, *(m.box for m in marks if isinstance(m, Text)), strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))

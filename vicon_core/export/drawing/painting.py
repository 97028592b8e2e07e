"""Hands a page's marks to matplotlib, which writes them as pixels, SVG or PDF. It needs no screen."""

import math
from typing import IO, Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text as Label
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox
from PIL import Image as Raster

from ...plots.colours import lookup_table
from ...plots.plot import CRISP_FROM, Image
from .lettering import font_for, own_settings
from .marks import Bitmap, Dots, Mark, Shade, Stroke, Text
from .page import Page

# Some viewers smooth every embedded image. Its pixels are repeated until that blur is too fine to see.
_EMBEDDED_DPI = 600
_MOST_REPEATS = 32
_BASELINE = 0.34
"""How far below the middle of a line its baseline lies, in ems."""


def _resized(image: Image, width: int, height: int, crisp: bool) -> np.ndarray:
    """Colours with opacity, from the bottom row up."""
    raster = Raster.fromarray(image.pixels[::-1])
    if image.pixels.ndim == 2:
        raster.putpalette(lookup_table(image.colours).tobytes(), "RGBA")
    method = Raster.Resampling.NEAREST if crisp else Raster.Resampling.BILINEAR
    return np.array(raster.convert("RGBA").resize((width, height), method))


def _embedded_count(image: Image, count: int, points: float) -> int:
    """The pixels to embed along a side that has `count` of its own, and is so many points long."""
    fine = math.ceil(points / 72 * _EMBEDDED_DPI)
    return min(count, fine) if image.smooth else count * min(math.ceil(fine / count), _MOST_REPEATS)


class _Picture(Artist):
    def __init__(self, mark: Bitmap) -> None:
        super().__init__()
        self._mark = mark

    def draw(self, renderer: RendererBase) -> None:
        image, box = self._mark
        corners = self.get_transform().transform([(box.left, box.bottom), (box.right, box.top)])
        (rows, columns), context = image.pixels.shape[:2], renderer.new_gc()
        if renderer.option_scale_image():
            width, height = (
                _embedded_count(image, columns, box.width),
                _embedded_count(image, rows, box.height),
            )
            colours = _resized(image, width, height, crisp=not image.smooth)
            (left, bottom), (right, top) = corners
            # With a transform, the first row is the top one.
            stretch = Affine2D().scale(right - left, bottom - top).translate(0, top - bottom)
            renderer.draw_image(context, left, bottom, colours[::-1], stretch)
        else:
            (left, bottom), (right, top) = corners.round().astype(int).tolist()
            width, height = max(right - left, 1), max(top - bottom, 1)
            crisp = not image.smooth and min(width / columns, height / rows) >= CRISP_FROM
            renderer.draw_image(context, left, bottom, _resized(image, width, height, crisp))
        context.restore()


def _symbol(dots: Dots) -> dict[str, Any]:
    fill, edge = {"plus": ("white", "black"), "minus": ("black", "white")}.get(
        dots.symbol, (dots.colour, None)
    )
    return {
        "marker": "s" if dots.symbol == "minus" else "o",
        "markersize": dots.size,
        "markerfacecolor": fill,
        "markeredgecolor": edge or "none",
        "markeredgewidth": 0.14 * dots.size if edge else 0,
        "alpha": 0.5 if dots.symbol == "speck" else None,
    }


def _artist(mark: Mark, to_page: Transform) -> Artist:
    artist: Artist
    if isinstance(mark, Text):
        drop = _BASELINE * mark.size
        return Label(
            *((mark.x + drop, mark.y) if mark.upward else (mark.x, mark.y + drop)),
            mark.text,
            fontproperties=font_for(mark.text, mark.size, mark.bold),
            horizontalalignment=mark.align,
            rotation=90 * mark.upward,
            rotation_mode="anchor",
        )
    if isinstance(mark, Bitmap):
        return _Picture(mark)
    if isinstance(mark, Stroke):
        style: dict[str, Any] = {"linestyle": (0, (3, 1.6)) if mark.dashed else "-", "solid_capstyle": "butt"}
        artist = Line2D(*mark.points.T, linewidth=mark.width, color=mark.colour, **style)
    elif isinstance(mark, Shade):
        known = np.isfinite(mark.points).all(1)
        codes = np.where(np.append(False, known[:-1]), Path.LINETO, Path.MOVETO)
        outline = Path(mark.points[known], codes[known])
        artist = PathPatch(outline, facecolor=mark.colour, alpha=mark.opacity, linewidth=0, snap=False)
    else:
        artist = Line2D(*mark.points.T, linestyle="", **_symbol(mark))
    if mark.clip:
        left, top, right, bottom = mark.clip
        artist.set_clip_box(TransformedBbox(Bbox([(left, bottom), (right, top)]), to_page))
    return artist


def figure_of(page: Page, number: int, width: float, height: float) -> Figure:
    """One of the page's plots as a matplotlib figure of this size in inches. Call it in `own_settings`."""
    figure = Figure((width, height), page.dpi)
    to_page = Affine2D().scale(1 / 72, -1 / 72).translate(0, height) + figure.dpi_scale_trans
    for mark in page.arrangement.marks(number):
        artist = _artist(mark, to_page)
        artist.set_transform(to_page)
        artist.set_zorder(1)
        figure.add_artist(artist)
    return figure


def as_raster(page: Page, number: int = 0) -> Raster.Image:
    """One of the page's plots as a picture."""
    width, height = (side / page.dpi for side in page.pixels)
    with own_settings():
        figure, renderer = figure_of(page, number, width, height), RendererAgg(*page.pixels, page.dpi)
        figure.draw(renderer)
        # Its artists hold the pixels, which a film cannot leave to the garbage collector.
        figure.artists.clear()
        return Raster.frombytes("RGB", page.pixels, renderer.buffer_rgba(), "raw", "RGBX")


def write_vector(page: Page, stream: IO[bytes], kind: str) -> None:
    """Write the page as "svg" or "pdf". The same page always gives the same bytes."""
    with own_settings():
        figure = figure_of(page, 0, page.width / 25.4, page.height / 25.4)
        figure.savefig(stream, format=kind, metadata={"Date" if kind == "svg" else "CreationDate": None})

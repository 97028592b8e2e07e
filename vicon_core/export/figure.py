"""Writes a plot as a figure for a paper or a slide."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PIL import Image as Raster
from PIL.PngImagePlugin import PngInfo

from ..atomic import atomic_write
from ..errors import ViconError
from ..experiment import PNG_KEY, Experiment
from ..plots.plot import Plot
from .drawing.page import Page
from .drawing.painting import as_raster, write_vector
from .style import FigureStyle

Shown = Experiment | Mapping[str, Experiment] | None
"""What a figure shows: one experiment, or several by name."""


def render(plot: Plot, style: FigureStyle | None = None) -> Raster.Image:
    """The plot as a picture."""
    return as_raster(Page.of([plot], style or FigureStyle()))


def png_bytes(raster: Raster.Image, dpi: float, experiment: Shown) -> bytes:
    """A PNG that carries its resolution, and the experiment that it shows."""
    notes, out = PngInfo(), io.BytesIO()
    if isinstance(experiment, Experiment):
        notes.add_itxt(PNG_KEY, experiment.to_toml())
    else:
        for number, (name, each) in enumerate((experiment or {}).items(), 1):
            notes.add_itxt(f"{PNG_KEY} {number}", each.to_toml(), tkey=name, zip=True)
    raster.save(out, "PNG", pnginfo=notes, dpi=(dpi, dpi), compress_level=2)
    return out.getvalue()


def save_figure(plot: Plot, path: str | Path, experiment: Shown = None, **style: Any) -> None:
    """Write a PNG, SVG or PDF. A PNG carries `experiment`.

    `style` takes `size` ("column", "page" or "slide"), `width` and `height` in millimetres, `font_size`,
    `dpi`, and the switches `axes`, `scale_bar`, `heading`, `caption` and `selection`. Whatever is left out
    suits the plot. A size at which it could not be read is refused, with the size that it needs.
    """
    kind = Path(path).suffix.lower()[1:]
    if kind not in ("png", "svg", "pdf"):
        raise ViconError(f"{Path(path).name} must end in .png, .svg or .pdf.")
    page = Page.of([plot], FigureStyle.checked(style))
    with atomic_write(path) as stream:
        if kind == "png":
            stream.write(png_bytes(as_raster(page), page.dpi, experiment))
        else:
            write_vector(page, stream, kind)

"""Draws a plot for a paper, with matplotlib. It needs no screen."""

import io
import textwrap
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager, patheffects
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from PIL import Image as Raster
from PIL.PngImagePlugin import PngInfo

from ..atomic import atomic_write
from ..errors import ViconError
from ..experiment import PNG_KEY, Experiment
from ..plots.colours import LEVELS, LINES, lookup_table
from ..plots.grid import Grid
from ..plots.plot import Arrows, Curve, Image, Outline, Panel, Plot, Points
from .style import FigureStyle

_MARKERS: dict[str, dict[str, Any]] = {
    "dot": {"marker": "o", "markersize": 3.5},
    "speck": {"marker": "o", "markersize": 2, "alpha": 0.5, "markeredgewidth": 0},
    "plus": {
        "marker": "o",
        "markersize": 3.5,
        "markerfacecolor": "white",
        "markeredgecolor": "black",
        "markeredgewidth": 0.5,
    },
    "minus": {
        "marker": "s",
        "markersize": 3.5,
        "markerfacecolor": "black",
        "markeredgecolor": "white",
        "markeredgewidth": 0.5,
    },
}
_FONTS_FOR_OTHER_SCRIPTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Hiragino Sans", "Arial Unicode MS")
# matplotlib's settings are global, and its text layout is not safe across threads.
_DRAWING = threading.Lock()


@cache
def _fonts() -> list[str]:
    installed = set(font_manager.get_font_names())
    return ["DejaVu Sans", *(name for name in _FONTS_FOR_OTHER_SCRIPTS if name in installed)]


@contextmanager
def _drawn(plot: Plot, style: FigureStyle) -> Iterator[Figure]:
    settings: Any = {
        **{key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"},
        "font.family": _fonts(),
        "font.size": style.font_size,
        "axes.titlesize": "medium",
        "axes.linewidth": 0.6,
        "text.parse_math": False,
        "svg.fonttype": "none",
        "pdf.fonttype": 42,
    }
    with _DRAWING, matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
        width, height = style.pixels
        figure = Figure(
            ((width + 1e-6) / style.dpi, (height + 1e-6) / style.dpi), style.dpi, layout="compressed"
        )
        FigureCanvasAgg(figure)
        plot = plot if style.selection else plot.without_selection()
        grid = Grid.fitting(plot, width, height)
        cells, drawn = figure.add_gridspec(grid.rows, grid.columns), {}
        for name, place in grid.places.items():
            block = cells[place.row : place.last_row + 1, place.column : place.last_column + 1]
            drawn[name] = figure.add_subplot(block)
            _draw_panel(drawn[name], plot.panels[name], style)
        for key in grid.colour_keys():
            _draw_key(drawn[key.beside[0]], key.image)
        if style.caption and plot.caption:
            characters = max(20, int(style.width / 25.4 * 72 / (0.5 * style.font_size)))
            figure.supxlabel(textwrap.fill(plot.caption, characters), fontsize="small")
        _settle(figure)
        yield figure
        figure.clear()


def _settle(figure: Figure) -> None:
    """Lay the panels out until nothing hangs off the page; one pass may not do with square pixels."""
    for _ in range(4):
        figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
        drawn = figure.get_tightbbox()
        if min(drawn.min) >= 0 and (figure.get_size_inches() >= drawn.max).all():
            break
    figure.set_layout_engine("none")


def _draw_panel(axes: Axes, panel: Panel, style: FigureStyle) -> None:
    for layer in panel.layers.values():
        if isinstance(layer, Image):
            _draw_image(axes, layer)
        elif isinstance(layer, Outline | Arrows):
            colour = LINES.get(layer.colour, layer.colour)
            lines = LineCollection(
                list(layer.segments),
                colors=colour,
                linewidths=0.6 * layer.width,
                capstyle="projecting",
                label=layer.label,
            )
            axes.add_collection(lines)
        elif isinstance(layer, Points):
            axes.plot(
                layer.x,
                layer.y,
                linestyle="",
                color=LINES[layer.colour],
                label=layer.label,
                **_MARKERS[layer.symbol],
            )
        else:
            _draw_curve(axes, layer)
    x_range, y_range = panel.ranges
    axes.set(
        title=panel.title,
        xlabel=panel.x_label,
        ylabel=panel.y_label,
        yscale="log" if panel.log_y else "linear",
    )
    axes.set(xlim=x_range, ylim=y_range[::-1] if panel.image else y_range)
    axes.set_title(panel.letter, loc="left", weight="bold")
    if panel.log_y:
        axes.yaxis.set(major_formatter="{x:g}", minor_formatter="")
    if panel.x_ticks:
        axes.set_xticks(list(panel.x_ticks), list(panel.x_ticks.values()))
    if not panel.image:
        axes.spines[["top", "right"]].set_visible(False)
    elif panel.x_label:
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    else:
        axes.set(xticks=[], yticks=[])
    if style.scale_bar and panel.image and panel.unit:
        _draw_scale_bar(axes, x_range[1] - x_range[0], panel.unit)
    if labels := axes.get_legend_handles_labels()[1]:
        # Above the panel, where it can hide no data.
        columns = min(len(labels), 3)
        axes.legend(
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            ncols=columns,
            frameon=False,
            fontsize="small",
            borderaxespad=0,
            columnspacing=1,
            handlelength=1.6,
        )
        axes.set_title(panel.title, pad=style.font_size * (0.8 + 1.3 * -(-len(labels) // columns)))


def _draw_curve(axes: Axes, curve: Curve) -> None:
    colour = LINES[curve.colour]
    axes.plot(curve.x, curve.y, "--" if curve.dashed else "-", color=colour, linewidth=1.2, label=curve.label)
    if curve.spread is not None:
        axes.fill_between(
            curve.x, curve.y - curve.spread, curve.y + curve.spread, color=colour, alpha=0.2, linewidth=0
        )


def _draw_image(axes: Axes, image: Image) -> None:
    table, ((left, right), (top, bottom)) = lookup_table(image.colours), image.span
    colours = image.pixels if image.pixels.ndim == 3 else table[image.pixels]
    # Whole pixels stay crisp; only an image with more pixels than the page can show is smoothed.
    crisp = max(colours.shape) <= min(axes.bbox.size) / 3
    axes.imshow(
        colours,
        extent=(left, right, bottom, top),
        aspect=image.stretch,
        interpolation="none" if crisp else "auto",
    )


def _draw_key(axes: Axes, image: Image) -> None:
    scale = ScalarMappable(
        Normalize(*image.limits), ListedColormap(lookup_table(image.colours)[:LEVELS] / 255)
    )
    key = axes.figure.colorbar(scale, cax=axes.inset_axes((1.03, 0, 0.04, 1)), label=image.key)
    if image.key_ticks:
        key.set_ticks(list(image.key_ticks), labels=list(image.key_ticks.values()))


def _draw_scale_bar(axes: Axes, span: float, unit: str) -> None:
    length = max(
        round_length
        for round_length in np.outer([1, 10, 100, 1000], [1, 2, 5]).flat
        if round_length <= max(span / 4, 1)
    )
    halo = [patheffects.withStroke(linewidth=4, foreground="white")]
    axes.plot(
        [0.04, 0.04 + length / span],
        [0.05, 0.05],
        "k",
        linewidth=2,
        solid_capstyle="butt",
        transform=axes.transAxes,
        path_effects=halo,
    )
    backing = {"facecolor": "white", "linewidth": 0, "pad": 1}
    axes.text(
        0.04,
        0.08,
        f"{length} {unit if length > 1 else unit[:-1]}",
        va="bottom",
        fontsize="small",
        transform=axes.transAxes,
        bbox=backing,
    )


def render(plot: Plot, style: FigureStyle) -> Raster.Image:
    with _drawn(plot, style) as figure:
        figure.canvas.draw()
        return Raster.fromarray(np.asarray(figure.canvas.buffer_rgba())).convert("RGB")  # type: ignore[attr-defined]


def png_bytes(raster: Raster.Image, dpi: int, experiment: Experiment | None) -> bytes:
    notes, out = PngInfo(), io.BytesIO()
    if experiment:
        notes.add_itxt(PNG_KEY, experiment.to_toml())
    raster.save(out, "PNG", pnginfo=notes, dpi=(dpi, dpi), compress_level=2)
    return out.getvalue()


def save_figure(plot: Plot, path: str | Path, experiment: Experiment | None = None, **style: Any) -> None:
    """Write a PNG, SVG or PDF. `style` takes the fields of `FigureStyle`; a PNG carries `experiment`."""
    kind, chosen = Path(path).suffix.lower()[1:], FigureStyle.suited_to(plot).with_changes(**style)
    if kind not in ("png", "svg", "pdf"):
        raise ViconError(f"{Path(path).name} must end in .png, .svg or .pdf.")
    with atomic_write(path) as stream:
        if kind == "png":
            stream.write(png_bytes(render(plot, chosen), chosen.dpi, experiment))
        else:
            with _drawn(plot, chosen) as figure:
                figure.savefig(stream, format=kind)

"""A view through time: an animated GIF, numbered frames, or a strip of moments."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..atomic import atomic_write
from ..experiment import Experiment
from ..machine import require_memory
from ..plots.combine import on_shared_scales
from ..simulation import Simulation
from ..views import Plot, Scene
from .figure import png_bytes, render
from .style import FigureStyle

Progress = Callable[[float], object]
_FRAME_MILLISECONDS = 120
_LAST_FRAME_MILLISECONDS = 1500


def _quiet(share: float) -> None:
    pass


def spaced_moments(end: int, count: int) -> list[int]:
    """Closer together at the start, where maps change fastest."""
    return sorted({round(end * share**2) for share in np.linspace(0, 1, count)})


def develop(scene: Scene, key: str, moments: Sequence[int], progress: Progress = _quiet) -> list[Plot]:
    """The view at each moment, replayed from the run's checkpoints, on scales that all share."""
    simulation, plots = Simulation(scene.run, model=scene.model), []
    for number, moment in enumerate(moments):
        while not simulation.approach(moment):
            progress(number / len(moments))
        plots.append((simulation.count, Scene.of(simulation, replace(scene.state, tick=number)).plot(key)))
    shared = {
        name: on_shared_scales([plot.panels[name] for _, plot in plots]) for name in plots[-1][1].panels
    }
    return [
        replace(
            plot,
            caption="",
            panels={
                name: replace(panels[number], title=f"{panels[number].title}, {count:,} inputs")
                for name, panels in shared.items()
            },
        )
        for number, (count, plot) in enumerate(plots)
    ]


def strip(plots: Sequence[Plot]) -> Plot:
    """Time runs from left to right, with a row for each of the view's panels and one key a row."""
    panels = {}
    for name in plots[0].panels:
        for number, plot in enumerate(plots):
            panel = plot.panels[name]
            if number < len(plots) - 1:
                panel = panel.with_layers(
                    **{
                        key: replace(layer, key="")
                        for key, layer in panel.layers.items()
                        if layer is panel.image
                    }
                )
            labels: dict[str, Any] = {"x_label": "", "y_label": ""} if panel.image else {}
            panels[f"{name} {number}"] = replace(panel, title=panel.title.rsplit(", ", 1)[1], **labels)
    return Plot(plots[0].title, panels, columns=len(plots))


def save_gif(
    plots: Sequence[Plot], path: str | Path, style: FigureStyle, progress: Progress = _quiet
) -> None:
    require_memory(
        4 * len(plots) * style.pixels[0] * style.pixels[1], "This animation", "Lower its size or length."
    )
    frames: list[Any] = []
    for plot in plots:
        progress(len(frames) / len(plots))
        frames.append(render(plot, style).quantize())
    durations = [*[_FRAME_MILLISECONDS] * (len(frames) - 1), _LAST_FRAME_MILLISECONDS]
    with atomic_write(path) as stream:
        frames[0].save(stream, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)


def frame_paths(path: Path, count: int) -> list[Path]:
    return [path.with_name(f"{path.stem}-{number:03}.png") for number in range(count)]


def save_frames(
    plots: Sequence[Plot],
    path: Path,
    style: FigureStyle,
    experiments: Sequence[Experiment],
    progress: Progress = _quiet,
) -> None:
    """Each frame carries its own experiment."""
    for number, target in enumerate(frame_paths(path, len(plots))):
        progress(number / len(plots))
        with atomic_write(target) as stream:
            stream.write(png_bytes(render(plots[number], style), style.dpi, experiments[number]))

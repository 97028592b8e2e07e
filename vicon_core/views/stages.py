"""The frame of a curve against time: its axis, and the stages shaded and named."""

from collections.abc import Mapping
from dataclasses import replace

from ..naming import value_phrase
from ..plots.plot import Layer, Panel, Range
from ..plots.shapes import Shape, corners_of, polygons
from .scene import Scene

_TINTS = ("purple", "green", "sky")
_OPACITY = 0.22


def _periods(scene: Scene) -> dict[str, list[tuple[int, int]]]:
    """The spans of inputs under each set of changes, by its words, with the latest last."""
    experiment, periods = scene.experiment, dict[str, list[tuple[int, int]]]()
    known = experiment.model.parameters()
    starts = [stage.at for stage in experiment.stages]
    for start, end in zip(starts, [*starts[1:], scene.snapshot.count], strict=False):
        changes = [
            value_phrase(known[key], value)
            for key, value in experiment.changes_at(start).items()
            if value != getattr(experiment.model, key)
        ]
        if words := ", ".join(changes):
            periods[words] = [*periods.pop(words, []), (start, end)]
    return periods


def timeline_panel(
    scene: Scene, title: str, layers: Mapping[str, Layer], y_label: str, y_range: Range | None = None
) -> Panel:
    """Curves against thousands of inputs. Wherever the settings differ from the first, it is shaded."""
    end = max(scene.run.experiment.updates, scene.run.latest.count, 1) / 1000
    panel = Panel(title, layers, "inputs (thousands)", y_label, x_range=(0, 1.02 * end), y_range=y_range)
    periods = list(_periods(scene).items())
    earlier = [span for _, spans in periods[: -len(_TINTS)] for span in spans]
    named = [(*period, tint) for period, tint in zip(periods[-len(_TINTS) :], _TINTS, strict=False)]
    low, high = panel.ranges[1]
    shades = {
        f"stage {number}": Shape(
            polygons(corners_of((a / 1000, low, (b - a) / 1000, high - low)) for a, b in spans),
            words,
            tint,
            _OPACITY,
        )
        for number, (words, spans, tint) in enumerate([("earlier changes", earlier, "grey"), *named])
        if spans
    }
    return replace(panel, layers={**layers, **shades})

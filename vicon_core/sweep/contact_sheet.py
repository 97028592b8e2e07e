"""Lays a sweep's maps out in a grid, each image beside the maps that grew from it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from ..plots.combine import on_shared_scales, sharing_scales
from ..plots.plot import Panel, Plot
from .axes import IMAGE, PRESET, Axis
from .trial import Outcome, Trial

MAPS_A_PAGE = 120
_WIDEST_ROW = 16
_EMPTY = Panel("", {})

Item = TypeVar("Item")


def pages(axes: Sequence[Axis], trials: Sequence[Trial], size: int) -> list[list[list[Trial]]]:
    """One seed's trials, as pages of rows. A row has one image, or else one value of the first key."""
    leading = next((place for place, axis in enumerate(axes) if axis.key == IMAGE), 0)
    groups = defaultdict[object, list[Trial]](list)
    for trial in trials:
        groups[trial.values[leading]].append(trial)
    rows = [row for group in groups.values() for row in _in_parts(group, size)]
    return _in_parts(rows, size // len(rows[0]))


def _in_parts(items: list[Item], size: int) -> list[list[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def contact_sheet(axes: Sequence[Axis], rows: Sequence[Sequence[Trial]], outcomes: Sequence[Outcome]) -> Plot:
    """A map's key is its trial's id, and an image's is that id and " image". Maps to come are empty."""
    done = {outcome.trial.id: outcome for outcome in outcomes}
    keys = [axis.key for axis in axes]
    panels = {}
    for row in rows:
        if IMAGE in keys:
            images = (done[trial.id].image for trial in row if trial.id in done)
            name = _phrases(axes, row[0])[IMAGE]
            panels[f"{row[0].id} image"] = replace(next(filter(None, images), _EMPTY), title=name)
        for trial in row:
            outcome = done.get(trial.id)
            words = [phrase for key, phrase in _phrases(axes, trial).items() if key != IMAGE]
            words += ["failed"] if outcome and outcome.error else []
            panels[trial.id] = replace((outcome and outcome.panel) or _EMPTY, title=", ".join(words))
    charts = {key: panel for key, panel in panels.items() if panel.layers and not panel.image}
    if charts and PRESET not in keys:
        panels |= zip(charts, on_shared_scales(list(charts.values())), strict=True)

    shown = dict.fromkeys(panel.title for key in panels if key in done and (panel := done[key].panel))
    caption = f"{'; '.join(shown)}, with seed {rows[0][0].experiment.seed}." if shown else ""
    width = len(rows[0]) + (IMAGE in keys)
    if width > _WIDEST_ROW or (IMAGE not in keys and len(rows) > _WIDEST_ROW):
        return sharing_scales(Plot("Sweep", panels, caption))
    if IMAGE in keys:
        return sharing_scales(Plot("Sweep", panels, caption, together=width))
    return sharing_scales(Plot("Sweep", panels, caption, columns=width if len(keys) == 2 else 0))


def _phrases(axes: Sequence[Axis], trial: Trial) -> dict[str, str]:
    return {axis.key: axis.phrase(value) for axis, value in zip(axes, trial.values, strict=True)}

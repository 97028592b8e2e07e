"""Why an `auto` size came out as it did."""

import numpy as np

from ...models.vicon.evidence import RULES, Evidence, Trials
from ...plots.plot import Curve, Layer, Panel, Plot, Points
from ..scene import Scene, offers, view

_UNITS = {"field": "pixels", "neighbourhood": "neurons"}


def _panel(key: str, trials: Trials, choice: int) -> Panel:
    sizes, explained = trials.sizes, 100 * trials.explained
    layers: dict[str, Layer] = {
        "explained": Curve(sizes, explained, spread=2 * 100 * trials.error),
        "tried": Points(sizes, explained),
        "chosen": Curve(np.full(2, choice), np.array([0, explained.max()]), RULES[key], "red", dashed=True),
    }
    ticks = {float(size): f"{size:.0f}" for size in sizes}
    title = f"{key.capitalize()}: {choice}"
    return Panel(title, layers, f"side ({_UNITS[key]})", "input explained (%)", x_ticks=ticks)


@view("sizes", "Learned sizes", "main", offers(Evidence))
def learned_sizes(scene: Scene) -> Plot:
    """The trials that chose the sizes: a small sheet was trained at each, and scored on fresh inputs."""
    evidence, panels = scene.sheet[Evidence], {}
    caption = (
        "Each size was trained on the same inputs, and scored on the same pixels of fresh ones. The band is "
        "two standard errors of the difference from the best."
    )
    for key, trials in evidence.trials.items():
        panels[key] = _panel(key, trials, evidence.choices[key])
        if evidence.choices[key] == trials.sizes[-1]:
            caption += f" The {key} is the largest that was tried, so a larger one might do better still."
    return Plot("Learned sizes", panels, caption)

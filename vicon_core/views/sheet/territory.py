"""How the eyes share the neurons: now, in Hubel and Wiesel's groups, and over the whole run."""

from dataclasses import replace

import numpy as np

from ...analysis.ocularity import eye_names
from ...models.capabilities import EyeShares, Pixels, Sheet
from ...models.dominance import GROUPS, eye_count, groups, territories
from ...plots.colours import SERIES
from ...plots.plot import Curve, Layer, Panel, Plot
from ...plots.shapes import Shape, corners_of, polygons
from ..scene import Scene, view
from ..stages import timeline_panel

_GROUP_COLOURS = ("#1a62a0", "#4a98cf", "#9ccae8", "#b5b5b5", "#efc872", "#dd9500", "#a66000")
_BAR_WIDTH = 0.8


def _has_eyes(sheet: Sheet) -> bool:
    return EyeShares in sheet and Pixels not in sheet


def groups_panel(sheet: Sheet) -> Panel:
    """The share of the neurons in each group, and in a group of the silent if there are any."""
    known = np.isfinite(sheet[EyeShares].ocularity)
    silent, *percents = 100 * np.bincount(groups(sheet)[known], minlength=GROUPS + 1) / known.sum()
    bars = [*zip(percents, _GROUP_COLOURS, strict=True), *[(silent, "grey")] * bool(silent)]
    ticks = {float(n): str(n) if n <= GROUPS else "silent" for n in range(1, len(bars) + 1)}
    layers: dict[str, Layer] = {
        f"group {name}": Shape(
            polygons([corners_of((x - _BAR_WIDTH / 2, 0, _BAR_WIDTH, height))]), "", colour
        )
        for (x, name), (height, colour) in zip(ticks.items(), bars, strict=True)
    }
    return Panel(
        "Which eye the neurons prefer",
        layers,
        "left eye  ←  both  →  right eye",
        "neurons (%)",
        x_range=(0.4, len(bars) + 0.6),
        y_range=(0, 50 if max(silent, *percents) < 48 else 102),
        x_ticks=ticks,
    )


@view("eye-groups", "Eye preference", "side", lambda sheet: _has_eyes(sheet) and eye_count(sheet) == 2)
def eye_groups(scene: Scene) -> Plot:
    """Hubel and Wiesel's histogram: the neurons in seven groups, from the left eye's to the right eye's."""
    caption = (
        "Hubel and Wiesel's seven groups: 1 leans most to the left eye, 4 to neither, and 7 most to the "
        "right. They judged cells by their responses; these groups are equal steps of ocular dominance."
    )
    return Plot("Ocular dominance histogram", {"groups": groups_panel(scene.sheet)}, caption)


def territory_history(scene: Scene) -> np.ndarray:
    """Rows of the input count and each eye's territory, up to the scene's moment."""
    count, now = scene.snapshot.count, territories(scene.sheet)
    noted = scene.run.territories.get(scene.sheet.name, np.zeros((0, 1 + len(now))))
    noted = noted[noted[:, 0] < count - count % scene.settings.inputs_per_update]
    # A run from an earlier release has no notes, but it has checkpoints.
    before = [
        [each.count, *territories(replace(scene, snapshot=each).sheet)]
        for each in scene.run.checkpoints
        if each.count < noted[:, 0].min(initial=count)
    ]
    return np.vstack([*before, noted, [count, *now]])


@view("territory", "Territory", "main", _has_eyes)
def territory(scene: Scene) -> Plot:
    """The share of the neurons that each eye has held, over the run so far."""
    counts, *shares = territory_history(scene).T
    layers: dict[str, Layer] = {
        name: Curve(counts / 1000, 100 * share, name, colour, dashed=number % 2 == 1)
        for number, (name, share, colour) in enumerate(
            zip(eye_names(len(shares)), shares, SERIES, strict=False)
        )
    }
    if (silent := 100 * (1 - np.sum(shares, axis=0))).max() > 0.5:
        layers["silent"] = Curve(counts / 1000, silent, "silent", "grey")
    panel = timeline_panel(scene, "Each eye's territory", layers, "share of the neurons (%)", (-2, 102))
    caption = (
        "An eye's territory is the neurons that prefer it, however slightly, so the first swings mean little."
    )
    shaded = " Shading marks where the run's settings were changed." * (len(panel.layers) > len(layers))
    return Plot(panel.title, {"territory": panel}, caption + shaded)

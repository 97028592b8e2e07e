"""The inspector: all that a sheet can say of one neuron."""

from dataclasses import replace

import numpy as np

from ...analysis.interleaving import each_eye_whole
from ...analysis.ocularity import eye_names
from ...models.capabilities import (
    EyeShares,
    FeatureMaps,
    Fields,
    Lateral,
    OrientationMap,
    Readings,
    Sheet,
    Tuning,
    TuningCurves,
)
from ...models.derive import field_of
from ...models.dominance import GROUPS, groups
from ...parameters import Pair, parameter
from ...plots.colours import SERIES
from ...plots.plot import Curve, Panel, Plot, Points
from .. import parts
from ..scene import Options, Scene, view
from .fields import LIGHT_AND_DARK
from .territory import groups_panel

_LOCAL_REACH = 7
_HEADROOM = 1.35
"""Without it, an evenly bright field would be white, and lost against the page."""
_GROUPS = (
    "has fallen silent",
    "strongly prefers the left eye",
    "prefers the left eye",
    "slightly prefers the left eye",
    "prefers neither eye",
    "slightly prefers the right eye",
    "prefers the right eye",
    "strongly prefers the right eye",
)


def _has_neurons(sheet: Sheet) -> bool:
    return any(kind in sheet for kind in (Fields, Lateral, Tuning, OrientationMap, EyeShares, FeatureMaps))


class NeuronOptions(Options):
    """How much the inspector shows."""

    connections: bool = parameter(
        False, "All its connections", "Also show the neuron's other weights, and those to its neighbours."
    )

    def idle(self, scene: Scene) -> set[str]:
        has_more = Fields in scene.sheet and (Readings in scene.sheet or Lateral in scene.sheet)
        return set() if has_more else {"connections"}


@view("neuron", "Neuron", "neuron", _has_neurons, NeuronOptions)
def neuron(scene: Scene) -> Plot:
    """The selected neuron's receptive field and tuning, and on request its other connections."""
    sheet, at = scene.sheet, scene.selection()
    more = scene.state.options_for(NeuronOptions).connections or Fields not in sheet
    panels: dict[str, Panel] = {}
    for reading in [sheet, *(sheet[Readings].others.values() if more and Readings in sheet else ())]:
        if Fields in reading:
            panels |= _field_panels(reading[Fields], sheet.shape, at, named=more)
    if more and Lateral in sheet:
        panels |= _lateral_panels(sheet, at)
    if Tuning in sheet:
        for number, (name, curves) in enumerate(sheet[Tuning].of(at).items()):
            panels[name.lower()] = _tuning_panel(f"{name} tuning", curves, legend=number == 0)
    if Fields in sheet and sheet[Fields].eyes == 2 and len(panels) <= 2 and not more:
        panels["groups"] = _among_the_others(sheet, at, len(panels))
    title = f"Neuron at row {at[0]}, column {at[1]}"
    panels = panels or _surroundings(sheet, at)
    return Plot(
        title,
        panels,
        _caption(sheet, at, more),
        columns=1 if sheet.is_line and "groups" in panels else min(len(panels), 2),
    )


def _among_the_others(sheet: Sheet, at: Pair, columns: int) -> Panel:
    """The histogram of all the neurons' preferences, with this one's group marked."""
    panel, group = groups_panel(sheet), int(groups(sheet)[at]) or GROUPS + 1
    height = 0.03 * panel.ranges[1][1]
    mark = Points(np.array([group]), np.array([height]), "this neuron's group", symbol="plus")
    return replace(panel.with_layers(neuron=mark), title="All the neurons", span=(1, columns))


def _field_panels(fields: Fields, shape: Pair, at: Pair, named: bool) -> dict[str, Panel]:
    """With `named`, the titles say which of the neuron's sets of weights this is."""
    field = field_of(fields, shape, at)
    title = fields.title if named or fields.own_contrast else "Receptive field"
    if len(field) > 1:
        return {fields.name: parts.signed_panel(title, parts.tiles(field[None], fields.planes)[0])}
    names = eye_names(fields.eyes)
    eyes = each_eye_whole(field[0], fields.eyes, sum(at) * fields.retinotopic)
    if field.shape[1] == 1:
        curves = {
            name: Curve(np.arange(eye.size), eye[0], name * (len(names) > 1), colour)
            for name, eye, colour in zip(names, eyes, SERIES, strict=False)
        }
        return {fields.name: Panel(title, curves, "pixel", "value")}
    if len(names) == 1:
        return {f"{fields.name} {names[0]}": parts.signed_panel(title, field[0])}
    # On its own scale, the noise of a neuron that prefers neither eye would look like a pattern.
    reach = _HEADROOM * max(*parts.balanced(field), *parts.balanced(fields.values, 90))
    return {
        f"{fields.name} {name}": parts.signed_panel(
            f"{title}, {name.removesuffix(' eye')}" if named else name.capitalize(), eye, (-reach, reach)
        )
        for name, eye in zip(names, eyes, strict=True)
    }


def _lateral_panels(sheet: Sheet, at: Pair) -> dict[str, Panel]:
    windows, panels = sheet[Lateral].of(at), {}
    frame = np.max([weights.shape for weights in windows.values()], axis=0) + np.array(
        [2 * (not sheet.is_line), 2]
    )
    for title, weights in windows.items():
        framed = np.pad(weights, ((frame - weights.shape) // 2)[:, None])
        limits = (0, float(weights.max()))
        panels[title.lower()] = parts.signed_panel(title, framed, limits, colours="ramp", along="neuron")
    return panels


def _tuning_panel(title: str, curves: TuningCurves, legend: bool) -> Panel:
    named = legend and len(curves.answers) > 1
    layers = {
        name: Curve(curves.x, answers, name * named, colour)
        for (name, answers), colour in zip(curves.answers.items(), SERIES, strict=False)
    }
    ticks: dict[float, str] | None = {0: "0", 90: "90", 180: "180"} if curves.x_label == "degrees" else None
    low = min(0.0, *(float(answers.min()) for answers in curves.answers.values()))
    high = max(float(answers.max()) for answers in curves.answers.values())
    y_range = (1.05 * low, 1.05 * high if high > 0 else 1)
    return Panel(title, layers, curves.x_label, curves.y_label, y_range=y_range, x_ticks=ticks)


def _surroundings(sheet: Sheet, at: Pair) -> dict[str, Panel]:
    """For a sheet that has only maps: each of them along the neuron's row, close to it."""
    maps = {}
    if OrientationMap in sheet:
        maps["Orientation"] = np.degrees(sheet[OrientationMap].angle), "degrees"
    if EyeShares in sheet:
        maps["Ocularity"] = sheet[EyeShares].ocularity, "left eye − right eye"
    if FeatureMaps in sheet:
        maps |= {title: (feature.values, feature.unit) for title, feature in sheet[FeatureMaps].maps.items()}
    row, column = at
    near = np.arange(max(column - _LOCAL_REACH, 0), min(column + _LOCAL_REACH + 1, sheet.shape[1]))
    return {
        title.lower(): Panel(title, {"values": Curve(near, values[row, near])}, f"column, in row {row}", unit)
        for title, (values, unit) in maps.items()
    }


def _preference(sheet: Sheet, at: Pair) -> str:
    shares = sheet[EyeShares].values[:, at[0], at[1]]
    if len(shares) > 2:
        return f"It prefers {eye_names(len(shares))[shares.argmax()]}."
    return f"It {_GROUPS[groups(sheet)[at]]}."


def _caption(sheet: Sheet, at: Pair, more: bool) -> str:
    sentences = [f"Row {at[0]}, column {at[1]}."]
    if EyeShares in sheet and np.isfinite(shares := sheet[EyeShares].values[:, at[0], at[1]]).all():
        listed = ", ".join(f"{name} {x:.2f}" for name, x in zip(eye_names(len(shares)), shares, strict=True))
        sentences += [_preference(sheet, at), *[f"Shares: {listed}."] * more]
    if OrientationMap in sheet and np.isfinite(angle := sheet[OrientationMap].angle[at]):
        selectivity = sheet[OrientationMap].selectivity[at]
        sentences.append(f"Orientation {np.degrees(angle):.0f}°, selectivity {selectivity:.2f}.")
    has_eyes = Fields in sheet and sheet[Fields].eyes > 1
    if has_eyes and not more:
        sentences.append("At the top is its patch of the retina, through each eye.")
        sentences += [LIGHT_AND_DARK] * (not sheet.is_line)
    elif Tuning in sheet and (describe := sheet[Tuning].describe):
        sentences.append(describe(at))
    return " ".join(sentences)

"""The inspector: all that a sheet can say of one neuron."""

import numpy as np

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
from ...models.derive import each_eye, field_of
from ...parameters import Pair
from ...plots.colours import SERIES
from ...plots.plot import Curve, Panel, Plot
from .. import parts
from ..scene import Scene, view

_LOCAL_REACH = 7


def _has_neurons(sheet: Sheet) -> bool:
    return any(kind in sheet for kind in (Fields, Lateral, Tuning, OrientationMap, EyeShares, FeatureMaps))


@view("neuron", "Neuron", "neuron", _has_neurons)
def neuron(scene: Scene) -> Plot:
    """The selected neuron's receptive field, lateral connections and tuning."""
    sheet, at = scene.sheet, scene.selection()
    panels: dict[str, Panel] = {}
    for reading in [sheet, *(sheet[Readings].others.values() if Readings in sheet else ())]:
        if Fields in reading:
            panels |= _field_panels(reading[Fields], sheet.shape, at)
    if Lateral in sheet:
        panels |= _lateral_panels(sheet, at)
    if Tuning in sheet:
        for number, (name, curves) in enumerate(sheet[Tuning].of(at).items()):
            panels[name.lower()] = _tuning_panel(f"{name} tuning", curves, legend=number == 0)
    title = f"Neuron at row {at[0]}, column {at[1]}"
    return Plot(title, panels or _surroundings(sheet, at), _caption(sheet, at), columns=2)


def _field_panels(fields: Fields, shape: Pair, at: Pair) -> dict[str, Panel]:
    field = field_of(fields, shape, at)
    if len(field) > 1:
        return {fields.name: parts.signed_panel(fields.title, parts.tiles(field[None], fields.planes)[0])}
    eyes = each_eye(fields, shape, at)
    if field.shape[1] == 1:
        curves = {
            name: Curve(np.flatnonzero(np.isfinite(eye[0])), eye[np.isfinite(eye)], colour=colour)
            for (name, eye), colour in zip(eyes.items(), SERIES, strict=False)
        }
        return {fields.name: Panel(fields.title, curves, "pixel", "value")}
    return {
        f"{fields.name} {name}": parts.signed_panel(
            fields.title if len(eyes) == 1 else f"{fields.title}, {name.removesuffix(' eye')}",
            np.nan_to_num(eye),
            parts.balanced(field),
        )
        for name, eye in eyes.items()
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
        maps["Ocularity"] = sheet[EyeShares].ocularity, "left − right share"
    if FeatureMaps in sheet:
        maps |= {title: (feature.values, feature.unit) for title, feature in sheet[FeatureMaps].maps.items()}
    row, column = at
    near = np.arange(max(column - _LOCAL_REACH, 0), min(column + _LOCAL_REACH + 1, sheet.shape[1]))
    return {
        title.lower(): Panel(title, {"values": Curve(near, values[row, near])}, f"column, in row {row}", unit)
        for title, (values, unit) in maps.items()
    }


def _caption(sheet: Sheet, at: Pair) -> str:
    sentences = [f"Row {at[0]}, column {at[1]}."]
    if EyeShares in sheet:
        shares = sheet[EyeShares].values[:, at[0], at[1]]
        listed = zip(eye_names(len(shares)), shares, strict=True)
        sentences.append(f"Shares: {', '.join(f'{name} {share:.2f}' for name, share in listed)}.")
    if OrientationMap in sheet and np.isfinite(angle := sheet[OrientationMap].angle[at]):
        selectivity = sheet[OrientationMap].selectivity[at]
        sentences.append(f"Orientation {np.degrees(angle):.0f}°, selectivity {selectivity:.2f}.")
    if Tuning in sheet and (describe := sheet[Tuning].describe):
        sentences.append(describe(at))
    return " ".join(sentences)

"""Plots one measure against what was varied."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..analysis.glossary import MEASURES, glossary_entry, measure_label
from ..naming import in_sentence
from ..parameters import as_text, refuse_unknown
from ..plots.colours import SERIES
from ..plots.plot import Curve, Layer, Panel, Plot, Points
from .grid import Grid, Values
from .trial import Outcome

_MOST_TICKS = 12
_GROUP_WIDTH = 0.4


def measure_names(outcomes: Sequence[Outcome]) -> list[str]:
    """Every measure that any of the outcomes has."""
    return list(dict.fromkeys(name for outcome in outcomes for name in outcome.measures))


def leading_measure(outcomes: Sequence[Outcome]) -> str:
    """The measure that a sweep plots unless another is asked for."""
    names = measure_names(outcomes)
    headlines = [name for name, entry in MEASURES.items() if entry.headline and name in names]
    return max(headlines or names, key=lambda name: sum(name in o.measures for o in outcomes), default="")


def summary(grid: Grid, outcomes: Sequence[Outcome], measure: str) -> Plot:
    """The mean over seeds with its spread, and dashed beside it, whatever theory predicts."""
    names = measure_names(outcomes)
    refuse_unknown([measure], [*names, *MEASURES], "measure")
    theories = [name for name in names if glossary_entry(name).predicts == measure]
    by_cell = defaultdict[Values, list[Outcome]](list)
    for outcome in outcomes:
        by_cell[outcome.trial.values].append(outcome)

    # The second key gets the colours, unless there are too few of them.
    along = int(len(grid.axes) == 2 and len(grid.axes[1]) > max(len(SERIES), len(grid.axes[0])))
    key = grid.keys[along]
    numbers = {value: _as_number(value) for value in grid.axes[along]}
    numeric = None not in numbers.values()
    values = sorted(numbers, key=lambda value: numbers[value] or 0) if numeric else list(numbers)
    x = np.array([numbers[value] for value in values] if numeric else range(len(values)), float)
    series = grid.axes[1 - along] if len(grid.axes) == 2 else [None]

    layers: dict[str, Layer] = {}
    for number, (other, colour) in enumerate(zip(series, itertools.cycle(SERIES))):
        label = "measured" if other is None else grid.phrase(grid.keys[1 - along], other)
        cells = [
            (value,) if other is None else (other, value) if along else (value, other) for value in values
        ]
        groups = [by_cell[cell] for cell in cells]
        mean, spread = _statistics(groups, measure)
        shown = label if len(series) <= len(SERIES) and (theories or other is not None) else ""
        places = x if numeric else x + _GROUP_WIDTH * (number - (len(series) - 1) / 2) / len(series)
        if numeric:
            layers[label] = Curve(places, mean, shown, colour, spread=spread)
        else:
            layers[label] = _bars(places, mean, spread, colour)
        layers[f"{label} points"] = Points(places, mean, "" if numeric else shown, colour)
        for name in theories:
            legend = "" if number else f"theory: {glossary_entry(name).theory}"
            predicted = _statistics(groups, name)[0]
            theory = Curve(places, predicted, legend, colour, dashed=True)
            layers[f"{label} predicted"] = theory if numeric else _levels(theory, _GROUP_WIDTH / len(series))

    panel = Panel("", layers, _axis_label(grid, key), measure_label(measure))
    if not numeric:
        texts = [as_text(value) if key in grid.parameters else grid.phrase(key, value) for value in values]
        ticks = list(enumerate(texts))[:: -(-len(texts) // _MOST_TICKS)]
        panel = replace(panel, x_ticks=dict(ticks), x_range=(-0.5, len(values) - 0.5))
    title = f"{measure.replace('_', ' ')} against {panel.x_label.partition(' (')[0]}"
    title = title[0].upper() + title[1:]
    counts = {sum(measure in outcome.measures for outcome in group) for group in by_cell.values()} - {0}
    return Plot(title, {"summary": replace(panel, title=title)}, _caption(counts, numeric, bool(theories)))


def _as_number(value: Any) -> float | None:
    """A number, a length, or the side of a square."""
    if isinstance(value, tuple) and (len(set(value)) == 1 or value[0] == 1):
        value = value[-1]
    return value if type(value) in (int, float) else None


def _statistics(groups: Sequence[Sequence[Outcome]], name: str) -> np.ndarray:
    samples = [[outcome.measures[name] for outcome in group if name in outcome.measures] for group in groups]
    pairs = [
        (np.mean(each), np.std(each, ddof=len(each) > 1)) if each else (np.nan, np.nan) for each in samples
    ]
    return np.array(pairs).T


def _bars(x: np.ndarray, mean: np.ndarray, spread: np.ndarray, colour: str) -> Curve:
    """Error bars, as one curve with gaps. A line from one image to the next would mean nothing."""
    heights = np.stack([mean - spread, mean + spread, np.full_like(mean, np.nan)], axis=1)
    return Curve(np.repeat(x, 3), heights.ravel(), colour=colour)


def _levels(curve: Curve, half_width: float) -> Curve:
    """A short level line at each of the curve's points."""
    x = curve.x[:, None] + [-half_width, half_width, half_width]
    return replace(curve, x=x.ravel(), y=(curve.y[:, None] + [0, 0, np.nan]).ravel())


def _axis_label(grid: Grid, key: str) -> str:
    if key not in grid.parameters:
        return key
    parameter = grid.parameters[key]
    return in_sentence(parameter.label) + (f" ({parameter.unit})" if parameter.unit else "")


def _caption(counts: set[int], numeric: bool, theory: bool) -> str:
    sentences = ["Each point is one run."]
    if counts - {1}:
        seeds = " to ".join(map(str, sorted({min(counts), max(counts)})))
        spread = "The band shows" if numeric else "Bars show"
        sentences = [f"Points are means over {seeds} seeds.", f"{spread} one standard deviation either side."]
    return " ".join([*sentences, *(["Dashed lines are theory, not data."] if theory else [])])

"""What stands to the left of a panel's data and under it: ticks and labels, or a scale bar."""

import math
from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np

from ...plots.plot import Panel
from ...plots.ticks import Ticks, linear_ticks, log_ticks, round_step
from .lettering import LEADING, Crowded, one_line, width_in_ems, wrapped
from .marks import Box, Mark, Stroke, Text, around, separate, stacked, stacked_upward

SMALL = 0.88
"""The size of ticks, legends and captions, in ems."""
RULE = 0.065
"""The width of axes and frames, in ems."""
TICK = 0.3
_MOST_NAMED_TICKS = 120


def on_page(panel: Panel, area: Box, x: object, y: object) -> np.ndarray:
    """Rows of x and y on the page, for values in the panel's own units."""
    (left, right), y_range = panel.ranges
    heights = np.asarray(y, float)
    if panel.log_y:
        heights, y_range = np.log10(np.maximum(heights, 1e-300)), tuple(np.log10(y_range))
    top, bottom = y_range if panel.image else y_range[::-1]
    across = (np.asarray(x, float) - left) / ((right - left) or 1)
    down = (heights - top) / ((bottom - top) or 1)
    return np.column_stack(
        np.broadcast_arrays(area.left + across * area.width, area.top + down * area.height)
    )


def are_apart(labels: Iterable[Text], gap: float = 0, *, across: bool) -> bool:
    """Whether labels along a row, or down a column, keep `gap` between them."""
    boxes = [label.box for label in labels]
    ends = sorted((box.left, box.right) if across else (box.top, box.bottom) for box in boxes)
    return all(start - end >= gap for (_, end), (start, _) in pairwise(ends))


def fewest_apart(
    labelled: Callable[[float], list[Text]], most: float, gap: float, *, across: bool
) -> list[Text]:
    """The labels for up to `most` steps, thinned until they keep apart."""
    while not are_apart(labels := labelled(most), gap, across=across):
        if most <= 1:
            return labels[:1]
        most /= 1.4
    return labels


def _x_labels(panel: Panel, area: Box, em: float) -> list[Text]:
    size, top, (low, high) = SMALL * em, area.bottom + 1.7 * TICK * em, panel.ranges[0]

    def labelled(ticks: Ticks) -> list[Text]:
        places = on_page(panel, area, list(ticks), 1)[:, 0]
        y = top + LEADING * size / 2
        return [Text(text, x, y, size) for text, x in zip(ticks.values(), places, strict=True)]

    if not panel.x_ticks:
        whole = panel.space == "line" or (panel.image is not None and abs(high - low) >= 2)
        most = min(area.width / (2.2 * em), 8)
        return fewest_apart(
            lambda n: labelled(linear_ticks((low, high), n, whole)), most, 0.6 * em, across=True
        )
    named = [(value, one_line(text)) for value, text in panel.x_ticks.items() if low <= value <= high]
    level = labelled(dict(named[:: math.ceil(len(named) / _MOST_NAMED_TICKS) or 1]))
    if are_apart(level, 0.35 * em, across=True):
        return level
    if all(label.text.isdecimal() for label in level) and are_apart(level[::2], 0.35 * em, across=True):
        return level[::2]
    upright = [label._replace(y=top, align="right", upward=True) for label in level]
    if not are_apart(upright, across=True):
        raise Crowded
    return upright


def _y_labels(panel: Panel, area: Box, em: float) -> list[Text]:
    limits = panel.ranges[1]
    whole = panel.image is not None and abs(limits[1] - limits[0]) >= 1

    def labelled(ticks: Ticks) -> list[Text]:
        places, x = on_page(panel, area, 0, list(ticks))[:, 1], area.left - 1.7 * TICK * em
        return [Text(text, x, y, SMALL * em, "right") for text, y in zip(ticks.values(), places, strict=True)]

    def numbered(most: float) -> list[Text]:
        return labelled(log_ticks(limits, most) if panel.log_y else linear_ticks(limits, most, whole))

    if panel.y_ticks is None:
        most = min(area.height / ((3 if panel.image else 1.7) * em), 8)
        return fewest_apart(numbered, most, 0, across=False)
    names = labelled({value: one_line(text) for value, text in panel.y_ticks.items()})
    if not are_apart(names, across=False):
        raise Crowded
    return names


def axes(panel: Panel, area: Box, room: Box, em: float) -> list[Mark]:
    """The axes of `area`. Their labels are wrapped to `room`, which is larger about a thin image."""
    x_labels, y_labels = _x_labels(panel, area, em), _y_labels(panel, area, em)
    lines = [[(label.x, area.bottom), (label.x, area.bottom + TICK * em)] for label in x_labels]
    lines += [[(area.left, label.y), (area.left - TICK * em, label.y)] for label in y_labels]
    corner = area.left, area.bottom
    lines += [] if panel.image else [[(area.left, area.top), corner], [corner, (area.right, area.bottom)]]
    ticked = around(area, [*x_labels, *y_labels])
    x_title = wrapped(panel.x_label, room.width / em + 1)
    y_title = wrapped(panel.y_label, room.height / em + 1)
    return [
        Stroke(separate(lines), RULE * em),
        *x_labels,
        *y_labels,
        *stacked(x_title, area.x, ticked.bottom + 0.1 * em, em),
        *stacked_upward(y_title, ticked.left - (0.25 + LEADING * len(y_title)) * em, area.y, em),
    ]


def scale_bar(panel: Panel, area: Box, em: float) -> list[Mark]:
    """A bar of a round length under the image, with that length beside it."""
    left, right = panel.ranges[0]
    length = round_step((right - left) / 9)
    length = max(length, 1) if right - left >= 3 else length
    text = f"{length:g} {panel.unit.removesuffix('s') if length == 1 else panel.unit}"
    end, y, size = area.left + area.width * length / (right - left), area.bottom + 0.8 * em, SMALL * em
    bar = Stroke(np.array([(area.left, y), (end, y)]), 0.22 * em)
    if end + 0.4 * em + width_in_ems(text) * size <= area.right:
        return [bar, Text(text, end + 0.4 * em, y, size, "left")]
    return [bar, Text(text, area.left, y + 0.85 * em, size, "left")]

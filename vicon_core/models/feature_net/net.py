"""What a net offers: maps of orientation, eye and position, and its own shape in the space of features."""

from dataclasses import dataclass

import numpy as np

from ..capabilities import EyeShares, FeatureMap, FeatureMaps, OrientationMap, Sheet
from .equations import COSINE, EYE, SINE, X, Y, even_net
from .parameters import FeatureNetParameters

_CLEAR_SELECTIVITY = 0.2


@dataclass(frozen=True, eq=False)
class FoldedNet:
    """The point that each neuron prefers, as in `equations.py`, and how far the stimuli extend."""

    points: np.ndarray
    most_oriented: float
    most_monocular: float


def sheet_of(settings: FeatureNetParameters, points: np.ndarray) -> Sheet:
    """The sheet, which has no map of a feature that the stimuli leave out."""
    net = FoldedNet(points, settings.most_oriented, settings.most_monocular)
    first_view = "orientation" if net.most_oriented and not settings.is_line else "folding"
    sheet = Sheet("cortex", settings.sheet, net, wraps=True, first_view=first_view)
    sheet.derive(FeatureMaps, lambda _: _positions(points))
    if net.most_oriented:
        sheet.derive(OrientationMap, lambda _: _orientations(net))
    if net.most_monocular:
        sheet.derive(EyeShares, lambda _: EyeShares.from_ocularity(points[EYE] / net.most_monocular))
    return sheet


def _orientations(net: FoldedNet) -> OrientationMap:
    polar = (net.points[COSINE] + 1j * net.points[SINE]) / net.most_oriented
    selectivity = abs(polar)
    # Below the threshold the stimuli still leave faint ripples, which must not pass for a map.
    strength = np.full_like(selectivity, min(1, selectivity.mean() / _CLEAR_SELECTIVITY) ** 2)
    return OrientationMap(np.angle(polar) / 2 % np.pi, selectivity, strength)


def _positions(points: np.ndarray) -> FeatureMaps:
    _, rows, columns = points.shape
    shift = np.hypot(*(points - even_net((rows, columns)))[[X, Y]])
    maps = {
        "Horizontal position": FeatureMap(points[X] % columns, "steps", (0, columns), cyclic=True),
        "Vertical position": FeatureMap(points[Y] % rows, "steps", (0, rows), cyclic=True),
        "Distortion": FeatureMap(shift, "steps from an even map", (0, max(1.0, float(shift.max())))),
    }
    if rows == 1:
        del maps["Vertical position"]
    return FeatureMaps(maps)

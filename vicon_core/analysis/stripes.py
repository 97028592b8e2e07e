"""The shape of eye stripes, and how an orientation map lies on them."""

from dataclasses import dataclass

import numpy as np

from .sheet_map import SheetMap

ZONES = 5
"""Each eye's territory is cut into this many zones of equal area, from its border to its centre."""


@dataclass(frozen=True)
class Borders:
    """Points on the lines where neither eye leads."""

    places: np.ndarray
    """(count, 2): rows and columns."""
    normals: np.ndarray
    """(count, 2): the unit vector across the border at each."""
    lengths: np.ndarray
    """The length of border that each stands for."""


def borders(ocularity: SheetMap) -> Borders:
    """Wherever the sign changes between two neighbours."""
    values, inside = ocularity.closed(ocularity.values), ocularity.closed(ocularity.inside)
    rows, columns = ocularity.shape
    found = []
    for step, start, end in (
        ((1, 0), np.s_[:-1, :columns], np.s_[1:, :columns]),
        ((0, 1), np.s_[:rows, :-1], np.s_[:rows, 1:]),
    ):
        crossed = ((values[start] > 0) != (values[end] > 0)) & inside[start] & inside[end]
        before, after = values[start][crossed], values[end][crossed]
        found.append(np.argwhere(crossed) + np.outer(before / (before - after), step))
    places = np.concatenate(found)
    down, right = (ocularity.at(slope, places) for slope in ocularity.gradient())
    direction = np.arctan2(down, right)
    normals = np.column_stack([np.sin(direction), np.cos(direction)])
    # A slanting border crosses more links in each unit of its length.
    return Borders(places, normals, 1 / abs(normals).sum(1))


def width(ocularity: SheetMap, edges: Borders, wavelength: float) -> float:
    """The mean width of one eye's stripe: the striped area over the length of border.

    A place that is over a wavelength from any border is not striped.
    """
    from scipy.ndimage import maximum_filter

    on_border = np.zeros(ocularity.shape, bool)
    on_border[*edges.places.astype(np.intp).T % np.array(ocularity.shape)[:, None]] = True
    striped = maximum_filter(
        on_border, 2 * round(wavelength) + 1, mode="wrap" if ocularity.wraps else "nearest"
    )
    return float(np.count_nonzero(striped & ocularity.inside) / edges.lengths.sum())


def elongation(ocularity: SheetMap, wavelength: float) -> float:
    """How far slopes share one axis within half a wavelength: 1 for parallel stripes, near 0 for spots."""
    down, right = ocularity.gradient()
    doubled = (right + 1j * down) ** 2
    aligned = abs(ocularity.blurred(doubled, wavelength / 2))[ocularity.inside].sum()
    return float(aligned / ocularity.blurred(abs(doubled), wavelength / 2)[ocularity.inside].sum())


def crossing_angles(orientation: SheetMap, edges: Borders) -> np.ndarray:
    """The angle in degrees at which a line of equal orientation crosses each point of the borders.

    Weighted by the borders' lengths, the angles of unrelated maps are even from 0 to 90.
    """
    polar = orientation.at(orientation.values, edges.places)
    down, right = (
        (polar.conj() * orientation.at(slope, edges.places)).imag for slope in orientation.gradient()
    )
    normal_down, normal_right = edges.normals.T
    across = down * normal_down + right * normal_right
    along = down * normal_right - right * normal_down
    return np.degrees(np.arctan2(abs(along), abs(across)))


def zone_shares(ocularity: SheetMap, places: np.ndarray) -> np.ndarray:
    """The share of the places that lies in each zone, from the border to the centre. Chance is a fifth."""
    dominance = ocularity.at(ocularity.values, places)
    # Sampled between neurons too, as the places are: interpolating makes values less extreme.
    grid = np.argwhere(ocularity.inside)[:: 1 + ocularity.area // 20_000]
    scattered = grid + np.random.default_rng(0).uniform(-0.5, 0.5, grid.shape)
    everywhere = ocularity.at(ocularity.values, scattered)
    counts = np.zeros(ZONES)
    for sign in (1, -1):
        territory = sign * everywhere[sign * everywhere > 0]
        if len(territory):
            limits = np.quantile(territory, np.arange(1, ZONES) / ZONES)
            zones = np.searchsorted(limits, sign * dominance[sign * dominance > 0])
            counts += np.bincount(zones, minlength=ZONES)
    return counts / max(counts.sum(), 1)

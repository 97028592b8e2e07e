"""Pinwheels: where they are, how dense, and how far apart."""

from dataclasses import dataclass

import numpy as np

from .sheet_map import SheetMap, fermi, frequencies
from .spacing import HIGH_PASS

CUT_OFFS = np.linspace(0.2, 1.0, 17)
"""The wavelengths of the low-pass filters under which pinwheels are counted, in column spacings."""

_LEAST_PLATEAU = 8
"""In steps of the cut-off, so 0.4 spacings."""
_SAMPLES_A_SPACING = 8
_EDGE_MARGIN = 0.5


@dataclass(frozen=True)
class Pinwheels:
    """The points round which orientation turns through 180°."""

    places: np.ndarray
    """(count, 2): rows and columns."""
    signs: np.ndarray
    """+1 where orientation turns the same way as a path round the pinwheel, and −1 where it turns back."""

    def __len__(self) -> int:
        return len(self.signs)


@dataclass(frozen=True)
class Plateau:
    """Pinwheels in one square of the column spacing, as more and more fine detail is filtered away."""

    densities: np.ndarray
    """The density under each of `CUT_OFFS`."""
    span: slice
    """The cut-offs that form the plateau."""
    density: float
    """The plateau's height."""
    pinwheels: Pinwheels
    """Those found under the plateau's cut-off whose count is nearest to its height."""
    cut_off: float
    """That cut-off, in column spacings."""


def _windings(polar: np.ndarray) -> np.ndarray:
    """How often the value circles zero round each square of four places, anticlockwise as drawn."""
    real, imaginary = np.ascontiguousarray(polar.real), np.ascontiguousarray(polar.imag)
    above = (imaginary >= 0).view(np.int8)

    def crossings(start: tuple[slice, ...], end: tuple[slice, ...]) -> np.ndarray:
        """+1 where a step crosses the positive real axis upwards, and −1 where it does so downwards."""
        rise = above[end] - above[start]
        turns_left = real[start] * imaginary[end] > imaginary[start] * real[end]
        return rise * (turns_left == (rise > 0))

    down = crossings(np.s_[:-1, :], np.s_[1:, :])
    right = crossings(np.s_[:, :-1], np.s_[:, 1:])
    return down[:, :-1] + right[1:] - down[:, 1:] - right[:-1]


def _whole_squares(sheet: SheetMap) -> np.ndarray:
    inside = sheet.closed(sheet.inside)
    return inside[:-1, :-1] & inside[1:, :-1] & inside[:-1, 1:] & inside[1:, 1:]


def find(sheet: SheetMap) -> Pinwheels:
    """Every pinwheel of a complex map as it stands, unfiltered."""
    polar = sheet.closed(sheet.values)
    winding = _windings(polar) * _whole_squares(sheet)
    rows, columns = np.nonzero(winding)
    top_left, top_right, bottom_left, bottom_right = (
        polar[rows + down, columns + right].astype(complex) for down, right in np.ndindex(2, 2)
    )
    # The zero of the plane that best fits the four corners.
    middle = (top_left + top_right + bottom_left + bottom_right) / 4
    down = (bottom_left + bottom_right - top_left - top_right) / 2
    right = (top_right + bottom_right - top_left - bottom_left) / 2
    shift = np.column_stack([(right.conj() * middle).imag, (middle.conj() * down).imag])
    determinant = (down.conj() * right).imag[:, None]
    shift = np.divide(shift, determinant, out=np.zeros_like(shift), where=determinant != 0)
    return Pinwheels(np.column_stack([rows, columns]) + 0.5 + shift.clip(-0.5, 0.5), winding[rows, columns])


def plateau(sheet: SheetMap, spacing: float) -> Plateau:
    """Pinwheel density by the method of Kaschube et al. (2010).

    Noise adds pinwheels under a fine filter, and a coarse filter removes true ones. Between the two, the
    count hardly depends on the filter.
    """
    from scipy.fft import fft2, ifft2

    sheet, block = sheet.reduced(spacing, _SAMPLES_A_SPACING + 2)
    spacing /= block
    shape = sheet.padded_shape(spacing)
    spectrum = fft2(sheet.high_passed(HIGH_PASS * spacing).centred, shape)
    # A coarse map is interpolated, as two pinwheels within one square would cancel.
    zoom = 2 if spacing < _SAMPLES_A_SPACING else 1
    inside = sheet.inside
    if zoom > 1:
        spectrum = _widened(spectrum)
        inside = sheet.inside.repeat(2, 0).repeat(2, 1)
        inside = inside if sheet.wraps else inside[:-1, :-1]
    frequency = frequencies(spectrum.shape)

    def filtered(cut_off: float) -> SheetMap:
        polar = ifft2(spectrum * fermi(frequency, cut_off * spacing * zoom), overwrite_x=True)
        return SheetMap(polar[: inside.shape[0], : inside.shape[1]], inside, sheet.wraps)

    squares = _whole_squares(SheetMap(inside, inside, sheet.wraps))
    counts = [np.count_nonzero(_windings(sheet.closed(filtered(cut).values)) * squares) for cut in CUT_OFFS]
    densities = np.array(counts) * (spacing * zoom) ** 2 / max(int(squares.sum()), 1)
    span, density = _fit_plateau(densities)
    # Of equal counts, the one from the middle of the plateau has the best placed pinwheels.
    remoteness = abs(densities[span] - density) + 0.01 * abs(CUT_OFFS[span] - CUT_OFFS[span].mean())
    cut_off = float(CUT_OFFS[span][remoteness.argmin()])
    found = find(filtered(cut_off))
    places = (found.places / zoom + 0.5) * block - 0.5
    return Plateau(densities, span, density, Pinwheels(places, found.signs), cut_off)


def _widened(spectrum: np.ndarray) -> np.ndarray:
    """The spectrum of the same map, sampled twice as finely."""
    rows, columns = (np.rint(np.fft.fftfreq(side) * side).astype(np.intp) for side in spectrum.shape)
    wide = np.zeros((2 * len(rows), 2 * len(columns)), spectrum.dtype)
    wide[np.ix_(rows, columns)] = spectrum
    return wide


def _fit_plateau(densities: np.ndarray) -> tuple[slice, float]:
    """The level stretch, with a straight slope on either side, that best fits the curve; and its height."""
    steps = np.arange(len(densities))
    first, last = np.triu_indices(len(steps), _LEAST_PLATEAU)
    before = np.maximum(first[:, None] - steps, 0)
    after = np.maximum(steps - last[:, None], 0)
    design = np.stack([np.ones(before.shape), before, after], -1)
    # In logarithms, so that the flood of pinwheels in a noisy map does not rule the fit.
    heights = np.log1p(densities)
    fits = np.linalg.pinv(design) @ heights
    best = int((((design @ fits[..., None])[..., 0] - heights) ** 2).sum(1).argmin())
    span = slice(int(first[best]), int(last[best]) + 1)
    return span, float(densities[span].mean())


def neighbour_distances(sheet: SheetMap, pinwheels: Pinwheels, spacing: float) -> dict[str, np.ndarray]:
    """From each pinwheel to the nearest of "any", the "same" and the "opposite" sign, in column spacings.

    Distances are not taken from pinwheels within half a spacing of the outline, whose nearest may be unseen.
    """
    from scipy.spatial import KDTree

    places = pinwheels.places % sheet.shape if sheet.wraps else pinwheels.places
    central = sheet.at(sheet.depth(), places) >= _EDGE_MARGIN * spacing
    same, opposite = np.full((2, len(places)), np.inf)
    for sign in (1, -1):
        alike = pinwheels.signs == sign
        tree = KDTree(places[alike], boxsize=sheet.shape if sheet.wraps else None)
        same[alike] = tree.query(places[alike], [2])[0][:, 0]
        opposite[~alike] = tree.query(places[~alike])[0]
    distances = {"any": np.minimum(same, opposite), "same": same, "opposite": opposite}
    return {name: found[central & np.isfinite(found)] / spacing for name, found in distances.items()}

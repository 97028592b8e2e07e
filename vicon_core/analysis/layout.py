"""The layout of whole maps, by one code for a model's and an animal's.

Each class works out what it is asked for once. Its `measures()` leaves out whatever would mean nothing for
the map, and its `doubt` says why.
"""

from functools import cached_property

import numpy as np

from . import stripes
from .pinwheels import Pinwheels, Plateau, find, neighbour_distances, plateau
from .sheet_map import SheetMap
from .spacing import Ring, is_strip, local_spacing, ring

LEAST_SPACING = 3.0
"""In samples. A finer pattern cannot be told from the grid."""
LEAST_PROMINENCE = 1.5
LEAST_PERIODS = 2.0
"""How many periods must fit across a map."""
LEAST_PINWHEELS = 10
LEAST_TERRITORY = 0.05
DISTANCE_KEYS = {
    "any": "pinwheel_distance",
    "same": "pinwheel_distance_same",
    "opposite": "pinwheel_distance_opposite",
}
_FINEST_DETAIL = 0.4
"""In periods. Anything finer is taken for noise, which would lengthen borders and scatter angles."""


class Layout:
    """What any periodic map has: a ring in its spectrum, and a spacing."""

    def __init__(self, sheet: SheetMap, doubt: str = "") -> None:
        """`doubt` is any reason that the caller already has not to measure the map."""
        self.sheet = sheet
        self._known_doubt = doubt

    @cached_property
    def ring(self) -> Ring:
        """The spectrum, averaged over directions."""
        return ring(self.sheet)

    @cached_property
    def doubt(self) -> str:
        """Why the map has no spacing, as a clause; empty if it has one."""
        if self._known_doubt:
            return self._known_doubt
        if np.isnan(self.ring.wavelength):
            return "the map is flat"
        if self.periods_across < LEAST_PERIODS:
            return f"the map is under {LEAST_PERIODS:g} periods across"
        if self.ring.wavelength < LEAST_SPACING or self.ring.prominence < LEAST_PROMINENCE:
            return "the pattern has no clear period"
        return ""

    @property
    def periods_across(self) -> float:
        """How many of the ring's wavelengths fit across the map."""
        extent = max(self.sheet.shape) if is_strip(self.sheet) else self.sheet.area**0.5
        return extent / self.ring.wavelength

    @property
    def _is_narrow(self) -> bool:
        return is_strip(self.sheet) or min(self.sheet.shape) < LEAST_PERIODS * self.ring.wavelength

    @cached_property
    def local_spacing(self) -> np.ndarray:
        """The period from place to place, in samples; NaN outside."""
        return local_spacing(self.sheet, self.ring.wavelength)

    @cached_property
    def spacing(self) -> float:
        """The median of the local spacing. A strip is too narrow for wavelets, and takes its ring's."""
        if self._is_narrow or np.isnan(self.local_spacing).all():
            return self.ring.wavelength
        return float(np.nanmedian(self.local_spacing))

    @cached_property
    def smooth(self) -> SheetMap:
        """The map without its finest detail."""
        return self.sheet.low_passed(_FINEST_DETAIL * self.spacing)


class OrientationLayout(Layout):
    """Columns and pinwheels, from a map of selectivity · exp(2iθ)."""

    @property
    def periods_across(self) -> float:
        """Pinwheels need room both ways."""
        return min(super().periods_across, min(self.sheet.shape) / self.ring.wavelength)

    @cached_property
    def plateau(self) -> Plateau:
        """Pinwheel density under each filter, and the pinwheels that count."""
        return plateau(self.sheet, self.spacing)

    @property
    def pinwheels(self) -> Pinwheels:
        """Those of the plateau; or, in a map with no spacing to filter by, every one."""
        return find(self.sheet) if self.doubt else self.plateau.pinwheels

    @cached_property
    def distances(self) -> dict[str, np.ndarray]:
        """To the nearest pinwheel of "any", the "same" and the "opposite" sign, in column spacings."""
        return neighbour_distances(self.sheet, self.plateau.pinwheels, self.spacing)

    @property
    def density_interval(self) -> tuple[float, float]:
        """Where the density of a much larger map of this kind would lie, 19 times in 20.

        It joins the errors of counting, of the spacing, and of a plateau that is not level.
        """
        density, columns = self.plateau.density, self.sheet.area / self.spacing**2
        # Pinwheels keep apart, so that their count varies about half as much as a Poisson count.
        counting = 0.5 * max(density, 1 / columns) / columns
        # One wavelet covers about eight columns, and density goes with the square of the spacing.
        spread = np.nanstd(self.local_spacing) / self.spacing
        spacing = (2 * density * spread) ** 2 / max(columns / 8, 1)
        levelness = self.plateau.densities[self.plateau.span].var()
        reach = 1.96 * float(np.sqrt(counting + spacing + levelness))
        return max(density - reach, 0), density + reach

    def measures(self) -> dict[str, float]:
        """The measures that mean something for this map, under the glossary's keys."""
        if self.doubt:
            return {}
        low, high = self.density_interval
        measures = {
            "column_spacing": self.spacing,
            "pinwheel_density": self.plateau.density,
            "pinwheel_density_low": low,
            "pinwheel_density_high": high,
            "pinwheel_count": len(self.plateau.pinwheels),
            "ring_width": self.ring.width,
            "ring_anisotropy": self.ring.anisotropy,
        }
        for name, distances in self.distances.items():
            if len(distances) >= LEAST_PINWHEELS:
                measures[DISTANCE_KEYS[name]] = float(distances.mean())
        return measures


class StripeLayout(Layout):
    """Eye stripes, from a map that is positive where one eye leads and negative where the other does."""

    def __init__(self, sheet: SheetMap) -> None:
        territory = min(np.count_nonzero(sheet.values > 0), np.count_nonzero(sheet.values < 0))
        is_ruled = sheet.centred.any() and territory < LEAST_TERRITORY * sheet.area
        super().__init__(sheet, "one eye leads nearly everywhere" if is_ruled else "")

    def measures(self) -> dict[str, float]:
        """The measures that mean something for this map, under the glossary's keys."""
        return {} if self.doubt else dict(self._measures)

    @cached_property
    def _measures(self) -> dict[str, float]:
        measures = {"wavelength": self.spacing}
        if self._is_narrow:
            return measures
        reduced, block = self.sheet.reduced(self.spacing, 10)
        wavelength = self.spacing / block
        smooth = reduced.low_passed(_FINEST_DETAIL * wavelength)
        measures["stripe_elongation"] = stripes.elongation(smooth, wavelength)
        borders = stripes.borders(smooth)
        # Where one eye holds nearly everything, there are islands and no stripes.
        if borders.lengths.sum() > smooth.area / (2 * wavelength):
            measures["stripe_width"] = block * stripes.width(smooth, borders, wavelength)
        return measures


class JointLayout:
    """How an orientation map lies on the eye stripes of the same sheet."""

    def __init__(self, columns: OrientationLayout, eyes: StripeLayout) -> None:
        self.columns = columns
        self.eyes = eyes

    @cached_property
    def borders(self) -> stripes.Borders:
        """The lines where neither eye leads."""
        return stripes.borders(self.eyes.smooth)

    @property
    def doubt(self) -> str:
        """Why the two maps cannot be related, as a clause; empty if they can."""
        if doubt := self.eyes.doubt or self.columns.doubt:
            return doubt
        return "" if self.borders.lengths.sum() > self.eyes.spacing else "the stripes have no clear borders"

    @cached_property
    def crossing_angles(self) -> np.ndarray:
        """In degrees, at each point of `borders`. Weigh them by its lengths."""
        return stripes.crossing_angles(self.columns.smooth, self.borders)

    @cached_property
    def zone_shares(self) -> np.ndarray:
        """The share of pinwheels in each fifth of the stripes, from border to centre."""
        return stripes.zone_shares(self.eyes.smooth, self.columns.plateau.pinwheels.places)

    def measures(self) -> dict[str, float]:
        """The measures that mean something for these maps, under the glossary's keys."""
        if self.doubt:
            return {}
        measures = {"crossing_angle": float(np.average(self.crossing_angles, weights=self.borders.lengths))}
        if len(self.columns.plateau.pinwheels) >= LEAST_PINWHEELS:
            measures["pinwheels_at_centres"] = float(self.zone_shares[-1])
        return measures

"""What a linear code offers as a sheet."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

import numpy as np

from ...analysis import codes, gabor, planes
from ...parameters import Pair, Settings, parameter
from ..capabilities import (
    Activity,
    EyeShares,
    FeatureMap,
    FeatureMaps,
    Fields,
    OrientationMap,
    Readings,
    Reconstruction,
    Responses,
    Sheet,
    Sight,
    Tuning,
    TuningCurves,
)
from ..derive import field_of, on_grid
from .settings import PatchSettings
from .tuning import filter_tuning

SHEET = "units"


class Units(Settings):
    """Which of a unit's two pictures is read as its receptive field."""

    units: Literal["basis", "filters"] = parameter(
        "basis", "Show", "Basis functions are what units add to the picture; filters are what they look for."
    )


@dataclass(frozen=True, eq=False)
class Code:
    """The capability that the patch models' own views ask for. Patches are (count, pixels)."""

    settings: PatchSettings
    basis: Fields
    filters: Fields
    encode: Callable[[np.ndarray], np.ndarray]
    fresh_patches: Callable[[], np.ndarray]
    variances: np.ndarray
    """The training patches' variance along each principal component."""
    pools: Callable[[], np.ndarray | None]

    @cached_property
    def sample_coefficients(self) -> np.ndarray:
        """(patches, units) for 1,000 fresh patches."""
        return self.encode(self.fresh_patches()[:1000])


def code_sheet(code: Code, sight: Sight) -> Sheet:
    """The sheet as read by its basis functions, with the filters as its other reading."""
    settings = code.settings
    sheet = _read_by(code.basis, settings).offer(
        code,
        sight,
        Readings(Units, {"filters": _read_by(code.filters, settings)}),
        Responses(partial(_respond, code), partial(_fresh_inputs, code)),
        Reconstruction(
            lambda output: np.tensordot(_listed(code, output), code.basis.values, 1),
            strongest=partial(_strongest, code),
        ),
        Tuning(partial(_tuning, code), partial(_describe, code)),
    )
    if settings.topographic and settings.planes == "binocular":
        sheet.derive(EyeShares, _shares)
    return sheet


def _read_by(fields: Fields, settings: PatchSettings) -> Sheet:
    topographic = settings.topographic
    sheet = Sheet(
        SHEET, settings.grid, fields, wraps=topographic, topographic=topographic, first_view="fields"
    )
    sheet.derive(gabor.GaborFits, lambda _: gabor.fit(planes.principal_plane(fields.values)))
    sheet.derive(OrientationMap, _orientation)
    return sheet.derive(FeatureMaps, _features) if topographic else sheet


def _orientation(sheet: Sheet) -> OrientationMap:
    principal = planes.principal_plane(sheet[Fields].values)
    row = gabor.orientation_map(sheet[gabor.GaborFits], principal, (1, len(principal)))
    parts = (row.angle, row.selectivity, row.strength)
    angle, selectivity, strength = (on_grid(part[0], sheet.shape) for part in parts)
    return OrientationMap(angle, selectivity, strength, row.least_selectivity)


def _features(sheet: Sheet) -> FeatureMaps:
    fits, grid = sheet[gabor.GaborFits], sheet.shape
    across = (0, fits.fitted.shape[-1] - 1)
    phase = np.degrees(fits.phase) % 180
    return FeatureMaps(
        {
            "Frequency": FeatureMap(on_grid(fits.frequency, grid), "cycles per pixel", (0, 0.5)),
            "Phase": FeatureMap(on_grid(phase, grid), "degrees, sign ignored", (0, 180), cyclic=True),
            "Horizontal position": FeatureMap(on_grid(fits.column, grid), "pixels", across),
            "Vertical position": FeatureMap(on_grid(fits.row, grid), "pixels", across),
        }
    )


def _shares(sheet: Sheet) -> EyeShares:
    return EyeShares.from_ocularity(on_grid(planes.ocular_dominance(sheet[Fields].values), sheet.shape))


def _respond(code: Code, patch: np.ndarray) -> list[Activity]:
    coefficients = on_grid(code.encode(patch[None])[0], code.settings.grid)
    return [Activity("coefficients", "Coefficients", coefficients, "coefficient", signed=True)]


def _fresh_inputs(code: Code, count: int) -> np.ndarray:
    return code.fresh_patches()[:count].reshape(count, -1, code.settings.patch, code.settings.patch)


def _listed(code: Code, output: np.ndarray) -> np.ndarray:
    return output.ravel()[: code.settings.unit_count]


def _strongest(code: Code, output: np.ndarray, count: int) -> np.ndarray:
    return on_grid(codes.strongest(_listed(code, output), code.basis.values, count), code.settings.grid)


def _number(code: Code, neuron: Pair) -> int:
    return min(neuron[0] * code.settings.grid[1] + neuron[1], code.settings.unit_count - 1)


def _tuning(code: Code, neuron: Pair) -> dict[str, TuningCurves]:
    number, pools, filters = _number(code, neuron), code.pools(), code.filters.values
    pool = None if pools is None else planes.principal_plane(filters[pools[number] > 0])
    return filter_tuning(planes.principal_plane(filters[[number]])[0], pool)


def _describe(code: Code, neuron: Pair) -> str:
    fit = gabor.fit(planes.principal_plane(field_of(code.basis, code.settings.grid, neuron)[None]))
    return (
        f"The basis function of unit {_number(code, neuron)} fits a Gabor of {fit.frequency[0]:.2f} cycles "
        f"per pixel, with R² {fit.r_squared[0]:.2f}. The tuning is that of its filter."
    )

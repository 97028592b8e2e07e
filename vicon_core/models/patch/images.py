"""A code for patches of images: its units have orientations, and are probed with pictures."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from ...analysis import complex_cells, gabor, planes
from ...inputs.cutting import PatchRecipe, cut
from ...inputs.patches import PatchSource, prepare
from ...inputs.picture import Picture
from ...inputs.probing import Footprints, Place
from ...parameters import Pair
from ..base import Given
from ..capabilities import (
    EyeShares,
    FeatureMap,
    FeatureMaps,
    Fields,
    OrientationMap,
    PhaseTuning,
    Readings,
    Sheet,
    Sight,
    Tuning,
    TuningCurves,
)
from ..derive import field_of, on_grid
from .code import Code, Signal, Units, coding, read_by, unit_rows
from .settings import PatchSettings
from .tuning import filter_tuning

_prepared = lru_cache(maxsize=1)(prepare)


class ImageSignal(Signal):
    """Patches of grey, of colour, of two eyes' views or of some frames."""

    source: PatchSource

    def __init__(self, settings: PatchSettings, given: Given) -> None:
        super().__init__(settings, given)
        self.source = PatchSource(settings.recipe, given.images, settings.image_scale)
        scales = dict(zip(given.images, self.source.scales, strict=True))
        window, side = settings.recipe.window, settings.patch
        self.footprint = Footprints(scales, settings.image_scale, (window, window), (side, side))

    def shortfall(self, where: str) -> str:
        if self.source.lacks_colour:
            return (
                f"These images are grey, so they vary {where}. Choose colour images, or set planes to grey."
            )
        return f"These images vary {where}. Ask for fewer, or choose images with finer detail."

    def arranged(self, code: Code) -> Code:
        kind = code.settings.planes
        return replace(
            code, basis=replace(code.basis, planes=kind), filters=replace(code.filters, planes=kind)
        )

    def sheet(self, code: Code) -> Sheet:
        settings, recipe = code.settings, self.source.recipe
        sheet = _with_gabors(code.basis, settings).offer(
            *coding(code),
            Readings(Units, {"filters": _with_gabors(code.filters, settings)}),
            Tuning(partial(_tuning, code), partial(_describe, code)),
            Sight(
                (recipe.window, recipe.window),
                self.footprint,
                self._patch_of,
                lambda patterns: _cut_one(recipe, list(patterns), (0.5, 0.5)),
                planes=settings.planes,
                as_seen=partial(_whitened_in_place, code.whitening),
                note=self.source.summary,
                of_tiles=partial(_cut_still, recipe),
            ),
        )
        if settings.topographic:
            sheet.derive(PhaseTuning, lambda _: _phase_tuning(code))
        if settings.topographic and settings.planes == "binocular":
            sheet.derive(EyeShares, _shares)
        return sheet

    def measures(self, sheet: Sheet) -> dict[str, float]:
        code, fits = sheet[Code], sheet[gabor.GaborFits]
        measures = gabor.summarise(fits) | planes.summarise(code.basis.values, code.settings.planes)
        if (pools := code.pools()) is not None:
            measures |= gabor.topography(fits, sheet.shape)
            measures |= complex_cells.summarise(planes.principal_plane(code.filters.values), pools)
        return measures

    def _patch_of(self, picture: Picture, places: Sequence[Place], contrasts: np.ndarray) -> np.ndarray:
        images, recipe = self.given.images, self.source.recipe
        number = self.source.stack_numbers.get(images.index(picture)) if picture in images else None
        if number is None:
            views = _prepared(recipe, picture, self.footprint(picture).scale)
        else:
            views = self.source.stacks[number]
        return _cut_one(recipe, views, places[0]) * np.float32(contrasts[0])


def _cut_one(recipe: PatchRecipe, views: list[np.ndarray], centre: Place) -> np.ndarray:
    """Further planes are shifted sideways by half the largest shift."""
    room = np.subtract(views[0].shape, recipe.window)
    corner = np.clip(np.multiply(centre, views[0].shape) - recipe.window / 2, 0, room).astype(int)
    return cut(recipe, views, corner[None], np.array([[0, 0.5]]))[0]


def _cut_still(recipe: PatchRecipe, picture: Picture, corners: np.ndarray) -> np.ndarray:
    """Patches with no disparity or motion."""
    return cut(recipe, prepare(recipe, picture, 1.0), corners, np.zeros(corners.shape))


def _whitened_in_place(whitening: np.ndarray, patch: np.ndarray) -> np.ndarray:
    """The patch after whitening, turned back from principal components into pixels."""
    return ((whitening @ patch.ravel()) @ unit_rows(whitening)).reshape(patch.shape)


def _with_gabors(fields: Fields, settings: PatchSettings) -> Sheet:
    sheet = read_by(fields, settings)
    sheet.derive(gabor.GaborFits, lambda _: gabor.fit(planes.principal_plane(fields.values)))
    sheet.derive(OrientationMap, _orientation)
    return sheet.derive(FeatureMaps, _features) if settings.topographic else sheet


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


def _tuning(code: Code, neuron: Pair) -> dict[str, TuningCurves]:
    number, pools, filters = code.number(neuron), code.pools(), code.filters.values
    pool = None if pools is None else planes.principal_plane(filters[pools[number] > 0])
    return filter_tuning(planes.principal_plane(filters[[number]])[0], pool)


def _phase_tuning(code: Code) -> PhaseTuning:
    pools = code.pools()
    assert pools is not None
    return PhaseTuning(complex_cells.phase_curves(planes.principal_plane(code.filters.values), pools))


def _describe(code: Code, neuron: Pair) -> str:
    fit = gabor.fit(planes.principal_plane(field_of(code.basis, code.settings.grid, neuron)[None]))
    return (
        f"The basis function of unit {code.number(neuron)} fits a Gabor of {fit.frequency[0]:.2f} cycles "
        f"per pixel, with R² {fit.r_squared[0]:.2f}. The tuning is that of its filter."
    )

"""What patch models share: a whitened training set, batches, and a linear code to analyse."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import TypeVar

import numpy as np

from ...analysis import codes, complex_cells, gabor, planes
from ...errors import ViconError
from ...inputs.cutting import PatchRecipe, cut
from ...inputs.patches import PatchSource, prepare
from ...inputs.picture import Picture
from ...inputs.probing import Footprints, Place
from ...randomness import Purpose, generator
from ..base import Arrays, Given, Model, State
from ..capabilities import Fields, Sheet, Sight
from ..schedule import batches
from .settings import PatchSettings
from .sheet import SHEET, Code, code_sheet

OwnSettings = TypeVar("OwnSettings", bound=PatchSettings, covariant=True)

_FRESH_PATCHES = 4000
_LEAST_VARIANCE = 1e-7
_prepared = lru_cache(maxsize=1)(prepare)


def principal_axes(covariance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Variances, largest first, and their axes as rows, each with a sign that does not flicker."""
    variances, axes = np.linalg.eigh(covariance)
    axes = axes.T[::-1]
    return variances[::-1], axes * np.where(axes @ np.cos(np.arange(len(axes)) ** 2) < 0, -1, 1)[:, None]


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    return matrix / (np.linalg.norm(matrix, axis=1, keepdims=True) + np.float32(1e-20))


class PatchModel(Model[OwnSettings]):
    """A subclass supplies `first_state`, `update` and `unmixing`; all else follows from those."""

    def __init__(self, settings: OwnSettings, given: Given) -> None:
        super().__init__(settings, given)
        source = self.source = PatchSource(settings.recipe, given.images, settings.image_scale)
        scales = dict(zip(given.images, source.scales, strict=True))
        window, side = settings.recipe.window, settings.patch
        self.footprint = Footprints(scales, settings.image_scale, (window, window), (side, side))
        self.fresh_patches = cache(
            lambda: source.sample(generator(given.seed, Purpose.EVALUATION), _FRESH_PATCHES)
        )
        self._patches = source.sample(generator(given.seed, Purpose.CALIBRATION), settings.patches)
        self.variances, axes = principal_axes(
            (self._patches.T @ self._patches).astype(float) / settings.patches
        )
        self._whitening = self._choose_whitening(axes)
        self._whitened: dict[bytes, np.ndarray] = {}

    def first_state(self, random: np.random.Generator) -> State:
        """The model's own arrays before any input."""
        raise NotImplementedError

    def update(self, state: State, batch: np.ndarray, count: int, horizon: int) -> float:
        """Learn in place from a whitened batch that starts at input `count`; return the objective."""
        raise NotImplementedError

    def unmixing(self, arrays: Arrays) -> np.ndarray:
        """(units, dimensions): the filters, in whitened space."""
        raise NotImplementedError

    def mixing(self, arrays: Arrays) -> np.ndarray:
        """(units, dimensions): the basis functions, in whitened space."""
        return np.linalg.pinv(self.unmixing(arrays)).T

    def coefficients(self, arrays: Arrays, whitened: np.ndarray) -> np.ndarray:
        """(patches, units): the code for whitened patches."""
        return whitened @ self.unmixing(arrays).T

    def pools(self) -> np.ndarray | None:
        """(complex cells, units): which squared outputs each complex cell sums, if there are any."""
        return None

    def _choose_whitening(self, axes: np.ndarray) -> State:
        kept, variances = self.settings.kept, self.variances
        usable = int((variances > max(_LEAST_VARIANCE * variances[0], 1e-12)).sum())
        if usable < (kept if self.settings.whitens else 1):
            raise ViconError(
                f"These images vary in only {usable} of the {kept} dimensions asked for. "
                "Ask for fewer, or choose images with finer detail.",
                remedy={"dimensions": usable} if usable >= 4 else None,
                remedy_label=f"Keep {usable} dimensions",
            )
        if self.settings.whitens:
            axes, deviations = axes[:kept], np.sqrt(variances[:kept, None])
        else:
            axes, deviations = np.eye(kept), np.sqrt(variances.mean())
        return {"whitening": axes / deviations, "dewhitening": axes * deviations}

    def start(self) -> Arrays:
        state = self._whitening | self.first_state(generator(self.given.seed, Purpose.START))
        return {name: array.astype(np.float32, order="C") for name, array in state.items()}

    def training_set(self, arrays: Arrays) -> np.ndarray:
        """Whitened by the run's own matrix, which another machine may have worked out differently."""
        key = arrays["whitening"].tobytes()
        if key not in self._whitened:
            self._whitened[key] = self._patches @ arrays["whitening"].T
        return self._whitened[key]

    def learner(self, arrays: Arrays, horizon: int, threads: int) -> "PatchLearner":
        return PatchLearner(self, arrays, horizon)

    def basis(self, arrays: Arrays) -> np.ndarray:
        """(units, planes, side, side): what each unit adds to the picture."""
        return self._as_patches(self.mixing(arrays) @ arrays["dewhitening"])

    def filters(self, arrays: Arrays) -> np.ndarray:
        """(units, planes, side, side): what each unit looks for in the picture."""
        return self._as_patches(self.unmixing(arrays) @ arrays["whitening"])

    def encode(self, arrays: Arrays, patches: np.ndarray) -> np.ndarray:
        """(patches, units): the code for patches as they were cut."""
        return self.coefficients(arrays, patches.reshape(len(patches), -1) @ arrays["whitening"].T)

    def _as_patches(self, rows: np.ndarray) -> np.ndarray:
        return rows.reshape(len(rows), -1, self.settings.patch, self.settings.patch)

    def results(self, arrays: Arrays) -> Arrays:
        stacks = {"basis": self.basis(arrays), "filters": self.filters(arrays)}
        return {name: stack[:, 0] if stack.shape[1] == 1 else stack for name, stack in stacks.items()}

    def sheets(self, arrays: Arrays) -> list[Sheet]:
        settings, recipe = self.settings, self.settings.recipe
        fields = partial(Fields, planes=settings.planes, own_contrast=True)
        code = Code(
            settings,
            fields(partial(self.basis, arrays), "basis functions", "Basis function"),
            fields(partial(self.filters, arrays), "filters", "Filter"),
            partial(self.encode, arrays),
            self.fresh_patches,
            self.variances,
            self.pools,
        )
        sight = Sight(
            (recipe.window, recipe.window),
            self.footprint,
            self._patch_of,
            lambda patterns: _cut_one(recipe, list(patterns), (0.5, 0.5)),
            planes=settings.planes,
            as_seen=partial(_whitened_in_place, arrays["whitening"]),
            note=self.source.summary,
        )
        return [code_sheet(code, sight)]

    def _patch_of(self, picture: Picture, places: Sequence[Place], contrasts: np.ndarray) -> np.ndarray:
        images, recipe = self.given.images, self.settings.recipe
        number = self.source.stack_numbers.get(images.index(picture)) if picture in images else None
        if number is None:
            views = _prepared(recipe, picture, self.footprint(picture).scale)
        else:
            views = self.source.stacks[number]
        return _cut_one(recipe, views, places[0]) * np.float32(contrasts[0])

    def measures(self, arrays: Arrays, sheets: Mapping[str, Sheet]) -> dict[str, float]:
        code, fits = sheets[SHEET][Code], sheets[SHEET][gabor.GaborFits]
        basis, patches, pools = code.basis.values, self.fresh_patches(), self.pools()
        measures = codes.summarise(patches, code.encode(patches), basis) | gabor.summarise(fits)
        measures |= planes.summarise(basis, self.settings.planes)
        if pools is not None:
            measures |= gabor.topography(fits, self.settings.grid)
            measures |= complex_cells.summarise(planes.principal_plane(code.filters.values), pools)
        return measures

    def input_methods(self, count: int) -> str:
        trained = self._trained_on_images(count, self.source.scales, self.settings.image_scale)
        return f"{trained} {self.source.methods()}".strip()


def _cut_one(recipe: PatchRecipe, views: list[np.ndarray], centre: Place) -> np.ndarray:
    """Further planes are shifted sideways by half the largest shift."""
    room = np.subtract(views[0].shape, recipe.window)
    corner = np.clip(np.multiply(centre, views[0].shape) - recipe.window / 2, 0, room).astype(int)
    return cut(recipe, views, corner[None], np.array([[0, 0.5]]))[0]


def _whitened_in_place(whitening: np.ndarray, patch: np.ndarray) -> np.ndarray:
    """The patch after whitening, turned back from principal components into pixels."""
    return ((whitening @ patch.ravel()) @ unit_rows(whitening)).reshape(patch.shape)


class PatchLearner:
    """Goes through the training set in a new random order each time."""

    def __init__(self, model: PatchModel[PatchSettings], arrays: Arrays, horizon: int) -> None:
        self._model = model
        self._horizon = horizon
        self._data = model.training_set(arrays)
        self._state = {name: array.copy() for name, array in arrays.items()}
        self._epoch, self._order = -1, np.arange(0)

    def train(self, start: int, stop: int) -> np.ndarray:
        size, values = self._model.settings.batch, []
        for number in batches(start, stop, size):
            epoch, place = divmod(number, len(self._data) // size)
            if epoch != self._epoch:
                random = generator(self._model.given.seed, Purpose.TRAINING, epoch)
                self._epoch, self._order = epoch, random.permutation(len(self._data))
            batch = self._data.take(self._order[place * size : (place + 1) * size], axis=0)
            # A divergence shows in the objective, and the simulation reports it.
            with np.errstate(all="ignore"):
                values.append(self._model.update(self._state, batch, number * size, self._horizon))
        return np.array(values)

    def arrays(self) -> Arrays:
        return {name: array.copy() for name, array in self._state.items()}

"""What patch models share: a whitened training set, batches, and a linear code to analyse."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from ...analysis import codes, complex_cells, gabor, orientation, planes
from ...errors import ViconError
from ...inputs.patches import PatchSource
from ...inputs.picture import Picture
from ...inputs.scale import probing_scale
from ...randomness import Purpose, generator
from ..base import Arrays, Footprint
from ..schedule import batches
from .settings import PatchSettings

OwnSettings = TypeVar("OwnSettings", bound=PatchSettings)
State = dict[str, np.ndarray]

_FRESH_PATCHES = 4000
_LEAST_VARIANCE = 1e-7


def principal_axes(covariance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Variances, largest first, and their axes as rows, each with a sign that does not flicker."""
    variances, axes = np.linalg.eigh(covariance)
    axes = axes.T[::-1]
    return variances[::-1], axes * np.where(axes @ np.cos(np.arange(len(axes)) ** 2) < 0, -1, 1)[:, None]


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    return matrix / (np.linalg.norm(matrix, axis=1, keepdims=True) + np.float32(1e-20))


class PatchModel(Generic[OwnSettings]):
    """A subclass supplies `first_state`, `update` and `unmixing`; all else follows from those."""

    def __init__(self, settings: OwnSettings, images: Sequence[Picture], seed: int) -> None:
        self.settings, self.seed = settings, seed
        self.source = PatchSource(settings.recipe, images, settings.image_scale)
        self._scales = dict(zip(images, self.source.scales, strict=True))
        self._patches = self.source.sample(generator(seed, Purpose.CALIBRATION), settings.patches)
        self.variances, axes = principal_axes(
            (self._patches.T @ self._patches).astype(float) / settings.patches
        )
        self._whitening = self._choose_whitening(axes)
        self._whitened: tuple[bytes, np.ndarray] | None = None

    def first_state(self, random: np.random.Generator) -> State:
        raise NotImplementedError

    def update(
        self, settings: OwnSettings, state: State, batch: np.ndarray, count: int, horizon: int
    ) -> float:
        """Learn in place from a whitened batch that starts at input `count`; return the objective."""
        raise NotImplementedError

    def unmixing(self, arrays: Arrays) -> np.ndarray:
        """(units, dimensions): the filters, in whitened space."""
        raise NotImplementedError

    def mixing(self, arrays: Arrays) -> np.ndarray:
        """(units, dimensions): the basis functions, in whitened space."""
        return np.linalg.pinv(self.unmixing(arrays)).T

    def coefficients(self, settings: OwnSettings, arrays: Arrays, whitened: np.ndarray) -> np.ndarray:
        return whitened @ self.unmixing(arrays).T

    def pools(self, settings: OwnSettings) -> np.ndarray | None:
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
        state = self._whitening | self.first_state(generator(self.seed, Purpose.START))
        return {name: array.astype(np.float32, order="C") for name, array in state.items()}

    def shapes(self) -> dict[str, tuple[int, ...]]:
        return {name: array.shape for name, array in self.start().items()}

    def training_set(self, arrays: Arrays) -> np.ndarray:
        """Whitened by the run's own matrix, which another machine may have worked out differently."""
        key, known = arrays["whitening"].tobytes(), self._whitened
        if known is None or known[0] != key:
            known = self._whitened = key, self._patches @ arrays["whitening"].T
        return known[1]

    def learner(self, arrays: Arrays, horizon: int, threads: int) -> "PatchLearner":
        return PatchLearner(self, arrays, horizon)

    def footprint(self, picture: Picture) -> Footprint:
        window, side = (self.settings.recipe.window,) * 2, self.settings.patch
        if picture not in self._scales:
            self._scales[picture] = probing_scale(picture, self.settings.image_scale, window)
        return Footprint(self._scales[picture], window, (side, side))

    @cached_property
    def fresh_patches(self) -> np.ndarray:
        return self.source.sample(generator(self.seed, Purpose.EVALUATION), _FRESH_PATCHES)

    def basis(self, arrays: Arrays) -> np.ndarray:
        """(units, planes, side, side): what each unit adds to the picture."""
        return self._as_patches(self.mixing(arrays) @ arrays["dewhitening"])

    def filters(self, arrays: Arrays) -> np.ndarray:
        """(units, planes, side, side): what each unit looks for in the picture."""
        return self._as_patches(self.unmixing(arrays) @ arrays["whitening"])

    def encode(self, settings: OwnSettings, arrays: Arrays, patches: np.ndarray) -> np.ndarray:
        return self.coefficients(settings, arrays, patches.reshape(len(patches), -1) @ arrays["whitening"].T)

    def _as_patches(self, rows: np.ndarray) -> np.ndarray:
        return rows.reshape(len(rows), -1, self.settings.patch, self.settings.patch)

    def results(self, arrays: Arrays) -> Arrays:
        stacks = {"basis": self.basis(arrays), "filters": self.filters(arrays)}
        return {name: stack[:, 0] if stack.shape[1] == 1 else stack for name, stack in stacks.items()}

    def measures(self, settings: Any, arrays: Arrays) -> dict[str, float]:
        basis, coefficients = self.basis(arrays), self.encode(settings, arrays, self.fresh_patches)
        principal = planes.principal_plane(basis)
        fits, pools = gabor.fit(principal), self.pools(settings)
        measures = codes.summarise(self.fresh_patches, coefficients, basis) | gabor.summarise(fits)
        measures |= planes.summarise(basis, settings.planes)
        if pools is not None:
            measures |= orientation.summarise(gabor.orientation_map(fits, principal, settings.grid))
            measures |= gabor.topography(fits, settings.grid)
            measures |= complex_cells.summarise(planes.principal_plane(self.filters(arrays)), pools)
        return {name: value for name, value in measures.items() if np.isfinite(value)}


class PatchLearner:
    """Goes through the training set in a new random order each time."""

    def __init__(self, model: PatchModel[Any], arrays: Arrays, horizon: int) -> None:
        self._model, self._horizon, self._data = model, horizon, model.training_set(arrays)
        self._state = {name: array.copy() for name, array in arrays.items()}
        self._epoch, self._order = -1, np.arange(0)

    def train(self, settings: PatchSettings, start: int, stop: int) -> np.ndarray:
        size, values = settings.batch, []
        for number in batches(start, stop, size):
            epoch, place = divmod(number, len(self._data) // size)
            if epoch != self._epoch:
                self._epoch = epoch
                self._order = generator(self._model.seed, Purpose.TRAINING, epoch).permutation(
                    len(self._data)
                )
            batch = self._data.take(self._order[place * size : (place + 1) * size], axis=0)
            # A divergence shows in the objective, and the simulation reports it.
            with np.errstate(all="ignore"):
                values.append(self._model.update(settings, self._state, batch, number * size, self._horizon))
        return np.array(values)

    def arrays(self) -> Arrays:
        return {name: array.copy() for name, array in self._state.items()}

"""What patch models share: a whitened training set, batches, and a linear code to analyse."""

from collections.abc import Mapping
from functools import cache, partial
from typing import TypeVar

import numpy as np

from ...analysis import codes
from ...errors import ViconError
from ...randomness import Purpose, generator
from ..base import Arrays, Given, Model, State
from ..capabilities import Fields, Sheet
from ..explanation import Explanation
from ..schedule import batches
from .code import SHEET, Code, Signal, unit_rows
from .explanation import Rule, explain
from .flow import FlowSignal
from .images import ImageSignal
from .settings import PatchSettings
from .sound import SoundSignal

__all__ = ["PatchModel", "principal_axes", "unit_rows"]

OwnSettings = TypeVar("OwnSettings", bound=PatchSettings, covariant=True)

_SIGNALS: dict[str, type[Signal]] = {"images": ImageSignal, "sound": SoundSignal, "flow": FlowSignal}
_FRESH_PATCHES = 4000
_LEAST_VARIANCE = 1e-7


def principal_axes(covariance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Variances, largest first, and their axes as rows, each with a sign that does not flicker."""
    variances, axes = np.linalg.eigh(covariance)
    axes = axes.T[::-1]
    return variances[::-1], axes * np.where(axes @ np.cos(np.arange(len(axes)) ** 2) < 0, -1, 1)[:, None]


class PatchModel(Model[OwnSettings]):
    """A subclass supplies `rule`, `first_state`, `update` and `unmixing`; all else follows from those."""

    def __init__(self, settings: OwnSettings, given: Given) -> None:
        super().__init__(settings, given)
        self.signal = _SIGNALS[settings.signal](settings, given)
        source = self.source = self.signal.source
        self.fresh_patches = cache(
            lambda: source.sample(generator(given.seed, Purpose.EVALUATION), _FRESH_PATCHES)
        )
        self._patches = source.sample(generator(given.seed, Purpose.CALIBRATION), settings.patches)
        self.variances, self._axes = principal_axes(
            (self._patches.T @ self._patches).astype(float) / settings.patches
        )
        self._whitening = self._choose_whitening(self._axes)
        self._whitened: dict[bytes, np.ndarray] = {}

    @property
    def rule(self) -> Rule:
        """Its rule in words and equations."""
        raise NotImplementedError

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
                self.signal.shortfall(f"in only {usable} of the {kept} dimensions asked for"),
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
        """(units, planes, rows, columns): what each unit adds to the input."""
        return self._as_patches(self.mixing(arrays) @ arrays["dewhitening"])

    def filters(self, arrays: Arrays) -> np.ndarray:
        """(units, planes, rows, columns): what each unit looks for in the input."""
        return self._as_patches(self.unmixing(arrays) @ arrays["whitening"])

    def encode(self, arrays: Arrays, patches: np.ndarray) -> np.ndarray:
        """(patches, units): the code for patches as they were cut."""
        return self.coefficients(arrays, patches.reshape(len(patches), -1) @ arrays["whitening"].T)

    def _as_patches(self, rows: np.ndarray) -> np.ndarray:
        return rows.reshape(len(rows), *self.settings.patch_shape)

    def _code(self, arrays: Arrays) -> Code:
        fields = partial(Fields, own_contrast=True)
        return self.signal.arranged(
            Code(
                self.settings,
                fields(partial(self.basis, arrays), "basis functions", "Basis function"),
                fields(partial(self.filters, arrays), "filters", "Filter"),
                partial(self.encode, arrays),
                self.fresh_patches,
                self.variances,
                self._as_patches(self._axes[: min(self.settings.unit_count, self.settings.kept)]),
                arrays["whitening"],
                self.pools,
            )
        )

    def results(self, arrays: Arrays) -> Arrays:
        code = self._code(arrays)
        return {"basis": code.basis.values.squeeze(), "filters": code.filters.values.squeeze()}

    def sheets(self, arrays: Arrays) -> list[Sheet]:
        return [self.signal.sheet(self._code(arrays)).derive(Explanation, partial(explain, self.rule))]

    def measures(self, arrays: Arrays, sheets: Mapping[str, Sheet]) -> dict[str, float]:
        code, patches = sheets[SHEET][Code], self.fresh_patches()
        measures = codes.summarise(patches, code.encode(patches), code.basis.values)
        components = code.components.reshape(len(code.components), -1)
        measures["kurtosis_pca"] = codes.kurtosis(patches @ components.T.astype(np.float32))
        return measures | self.signal.measures(sheets[SHEET])

    def input_methods(self, count: int) -> str:
        if isinstance(self.signal, ImageSignal):
            trained = self._trained_on_images(count, self.signal.source.scales, self.settings.image_scale)
        else:
            trained = super().input_methods(count)
        return f"{trained} {self.source.methods()}".strip()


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

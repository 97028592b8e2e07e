"""Principal components: the compact code."""

from typing import ClassVar, Literal

import numpy as np

from ..base import Arrays, Given, Model, State
from . import rules
from .model import PatchModel, principal_axes
from .settings import PatchSettings, dimensions_parameter


class PcaSettings(PatchSettings):
    """The parameters of principal components."""

    objective: ClassVar[str] = "variance in the first tenth"
    batch: ClassVar[int] = 500

    kind: Literal["pca"] = "pca"
    dimensions: int = dimensions_parameter(160)

    @property
    def whitens(self) -> bool:
        return False

    @property
    def kept(self) -> int:
        return self.pixels

    @property
    def unit_count(self) -> int:
        return min(self.dimensions, self.pixels - 1)

    def idle(self, image_count: int) -> set[str]:
        return super().idle(image_count) | {"horizon"}

    def build(self, given: Given) -> Model[PatchSettings]:
        return Pca(self, given)

    def methods(self) -> str:
        return f"The model was the first {self.unit_count} principal components. {super().methods()}"


class Pca(PatchModel[PcaSettings]):
    """The eigenvectors of the covariance of the patches so far."""

    rule = rules.PCA

    def first_state(self, random: np.random.Generator) -> State:
        pixels = self.settings.pixels
        axes = np.linalg.qr(random.standard_normal((pixels, self.settings.unit_count)))[0].T
        return {"covariance": np.zeros((pixels, pixels)), "components": axes}

    def update(self, state: State, batch: np.ndarray, count: int, horizon: int) -> float:
        covariance, components = state["covariance"], state["components"]
        leading = np.square(batch @ components[: max(1, len(components) // 10)].T).sum()
        covariance += (batch.T @ batch / len(batch) - covariance) * (len(batch) / (count + len(batch)))
        components[:] = principal_axes(covariance)[1][: len(components)]
        return float(leading / (np.square(batch).sum() + 1e-30))

    def unmixing(self, arrays: Arrays) -> np.ndarray:
        return arrays["components"]

    def mixing(self, arrays: Arrays) -> np.ndarray:
        return arrays["components"]

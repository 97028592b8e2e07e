"""Bell and Sejnowski's Infomax: independent components by the natural gradient."""

from typing import ClassVar, Literal

import numpy as np

from ...parameters import parameter
from ..base import Arrays, Given, Model, State
from ..schedule import annealing
from . import rules
from .model import PatchModel
from .settings import PatchSettings, dimensions_parameter, rate_parameter

Density = Literal["logistic", "laplace"]
_SHARPNESS = {"logistic": 0.5, "laplace": 1.0}
"""−log p(y) is log cosh(a y) / a: exactly logistic for a = ½, and Laplace with a rounded peak for a = 1."""
_ROTATION_BOOST = 4
_WARM_UP_BATCHES = 20
_LONGEST_STEP = 0.15


class InfomaxSettings(PatchSettings):
    """Infomax's parameters."""

    objective: ClassVar[str] = "negative log-likelihood"
    batch: ClassVar[int] = 500

    kind: Literal["infomax"] = "infomax"
    dimensions: int = dimensions_parameter(160)
    density: Density = parameter(
        "logistic",
        "Density",
        "The distribution assumed for each output. Laplace is the more sharply peaked; its tip is "
        "rounded, as log cosh.",
        group="Network",
        live=True,
    )
    rate: float = rate_parameter()

    def build(self, given: Given) -> Model[PatchSettings]:
        return Infomax(self, given)

    def methods(self) -> str:
        return (
            f"The model was Infomax ICA (Bell and Sejnowski) with a {self.density} density, trained "
            "by the natural "
            f"gradient with momentum and a falling rate. {super().methods()}"
        )


def cost_and_gradient(unmixing: np.ndarray, batch: np.ndarray, density: Density) -> tuple[float, np.ndarray]:
    """E Σ −log p(y) up to a constant, and the relative gradient E[ψ(y) yᵀ] − I of that less log |det W|."""
    outputs = batch @ unmixing.T
    sharpness = _SHARPNESS[density]
    score = np.tanh(sharpness * outputs)
    cost = np.abs(outputs).sum() - np.log(1 + np.abs(score)).sum() / sharpness
    gradient = score.T @ outputs / len(batch)
    gradient[np.diag_indices_from(gradient)] -= 1
    return float(cost) / len(batch), gradient


class Infomax(PatchModel[InfomaxSettings]):
    """Its state is the unmixing matrix, with the optimiser's momentum."""

    rule = rules.INFOMAX

    def first_state(self, random: np.random.Generator) -> State:
        square = (self.settings.kept,) * 2
        unmixing = np.linalg.qr(random.standard_normal(square))[0]
        return {"unmixing": unmixing, "momentum": np.zeros(square), "log_determinant": np.zeros(1)}

    def update(self, state: State, batch: np.ndarray, count: int, horizon: int) -> float:
        settings = self.settings
        unmixing, momentum = state["unmixing"], state["momentum"]
        if count % (20 * settings.batch) == 0:
            state["log_determinant"][0] = np.linalg.slogdet(unmixing)[1]
        cost, gradient = cost_and_gradient(unmixing, batch, settings.density)
        cost -= float(state["log_determinant"][0])
        momentum += 0.1 * (gradient - momentum)
        warmth = min(1, (count / settings.batch + 1) / _WARM_UP_BATCHES)
        rate = 0.07 * settings.rate * warmth * annealing(count, horizon)
        # The objective curves far less under rotations than under other changes, so they get longer steps.
        step = rate * (momentum + _ROTATION_BOOST * (momentum - momentum.T))
        # A few extreme patches must not throw the filters off.
        step /= max(1, float(np.linalg.norm(step)) / len(step) ** 0.5 / _LONGEST_STEP)
        unmixing -= step @ unmixing
        # Between exact values, log |det(I − S)| ≈ −tr S − tr S² / 2 is far cheaper.
        state["log_determinant"] -= np.trace(step) + np.vdot(step, step.T) / 2
        return cost

    def unmixing(self, arrays: Arrays) -> np.ndarray:
        return arrays["unmixing"]

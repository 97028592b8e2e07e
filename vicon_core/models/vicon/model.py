"""VICON as a model: its starting state, its optimiser, and what its sheet offers."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Literal

import numpy as np

from ...analysis import ocularity, orientation
from ...parameters import Pair, Settings, parameter
from ...randomness import Purpose, generator
from ..base import Arrays, Given, Learner
from ..capabilities import (
    Activity,
    Fields,
    Firing,
    Lateral,
    PredictedWavelength,
    Readings,
    Reconstruction,
    Responses,
    Sheet,
    Silent,
    Tuning,
)
from ..derive import field_tuning, overlaid
from ..dominance import Monocular
from ..retinal import RetinalModel
from .equations import Equations, predicted_wavelength
from .lattice import bands
from .network import Network
from .optimisers import FastOptimiser, PaperOptimiser, PlainOptimiser
from .parameters import ViconParameters

SHEET = "cortex"
_STARTING_SPREAD = 0.01
_SILENT_BELOW = 1e-3
_MATURE_REFERENCE = 0.6
"""What a reference comes to in the middle of a stripe, in standard deviations of the input."""


class Vectors(Settings):
    """Which of a neuron's two vectors is read as its receptive field."""

    vectors: Literal["references", "weights"] = parameter(
        "references", "Show", "References are what neurons stand for; weights are what drives them."
    )


class Vicon(RetinalModel[ViconParameters]):
    """Its state is w, r and b under the names `weights`, `references` and `biases`."""

    def __init__(self, settings: ViconParameters, given: Given, equations: type[Equations]) -> None:
        super().__init__(settings, given)
        self._equations = equations
        self._power = cache(self.retina.power)

    def shapes(self) -> dict[str, tuple[int, ...]]:
        sheet, fields = self.settings.sheet, self.settings.fields_shape
        shapes = {"weights": fields, "references": fields, "biases": sheet, "gains": (2,)}
        return shapes | ({"mean_squares": (2, *sheet)} if self.settings.optimiser == "fast" else {})

    def start(self) -> Arrays:
        random = generator(self.given.seed, Purpose.START)
        arrays = {name: np.zeros(shape, np.float32) for name, shape in self.shapes().items()}
        for name in ("weights", "references"):
            random.standard_normal(dtype=np.float32, out=arrays[name])
            arrays[name] *= _STARTING_SPREAD
        arrays["references"] /= self.settings.overlap
        return arrays | {"gains": self.first_gains()}

    def learner(self, arrays: Arrays, horizon: int, threads: int) -> Learner:
        make_stream = partial(self.stream, arrays, Purpose.TRAINING)
        if self._equations is not Equations:
            return PlainOptimiser(self._equations(self.settings), make_stream(), arrays, horizon)
        if self.settings.optimiser == "fast":
            return FastOptimiser(self.settings, make_stream, arrays, horizon, threads)
        return PaperOptimiser(self.settings, make_stream(), arrays)

    def objective_unit(self) -> float:
        if self.settings == self.first_settings:
            return 1.0
        return self._power(self.settings) / self._power(self.first_settings)

    def network(self, arrays: Arrays) -> Network:
        """The network in this state."""

        def fresh_inputs(start: int, stop: int) -> np.ndarray:
            return self.stream(arrays, Purpose.EVALUATION).inputs(start, stop)

        return Network(self.settings, self._equations, arrays, fresh_inputs, self.retina.featureless)

    def sheets(self, arrays: Arrays) -> list[Sheet]:
        settings, network = self.settings, self.network(arrays)
        shape, wraps = settings.sheet, settings.wraps
        high, wide = settings.pair(settings.field)
        many = settings.events > 1
        references = self._references(arrays)
        weights = self.fields(arrays, "weights")
        sheet = Sheet(SHEET, shape, network, references, self.sight(arrays), wraps=wraps).offer(
            Readings(Vectors, {"weights": Sheet(SHEET, shape, weights, wraps=wraps)}),
            Responses(partial(_steps, network), partial(self.fresh_inputs, arrays), in_steps=True),
            Reconstruction(
                lambda output: overlaid(references, shape, output / output.size * settings.events),
                "n Σ Pr · r" if many else "Σ Pr · r",
                to_scale=many,
                border=(high - 1, wide - 1),
                events=settings.events,
                of_inputs=network.rebuild,
            ),
            Lateral(self._lateral),
            Tuning(
                lambda neuron: field_tuning(weights, shape, neuron) if weights.oriented else {},
                lambda neuron: f"Bias {arrays['biases'][neuron]:.3f}.",
            ),
        )
        if settings.sources > 1 and math.isfinite(wavelength := predicted_wavelength(settings)):
            sheet.offer(PredictedWavelength(wavelength, "equation 4"))
        _, plain_gain = arrays["gains"].tolist()
        sheet.offer(Monocular(2 * _MATURE_REFERENCE / (settings.sources * plain_gain)))
        if settings.left_brightness < 1:
            sheet.derive(Silent, lambda _: _silent(network))
        return [sheet.derive(Firing, lambda _: network.evaluation[1])]

    def _references(self, arrays: Arrays) -> Fields:
        """Events that overlap each give only a part of a pixel's brightness."""
        fields = self.fields(arrays, "references")
        return replace(fields, gain=fields.gain / self.settings.overlap)

    def _lateral(self, neuron: Pair) -> dict[str, np.ndarray]:
        """One neuron's rows of N and of L."""
        rows = (np.outer(down[neuron[0]], across[neuron[1]]) for down, across in bands(self.settings))
        return dict(zip(("Neighbourhood", "Leakage"), rows, strict=True))

    def results(self, arrays: Arrays) -> Arrays:
        # Scripts find the maps here for any VICON, even where the sheet does not offer them.
        results = {name: arrays[name] for name in ("weights", "references", "biases")}
        fields = self._references(arrays)
        if fields.eyes == 1:
            shares = ocularity.eye_shares(arrays["references"], 1, fields.gain)
            results |= {"shares": shares, "ocularity": ocularity.left_minus_others(shares)}
        if not fields.oriented:
            tuning = orientation.measure_fields(arrays["references"], fields.eyes)
            results |= {"orientation": tuning.angle, "selectivity": tuning.selectivity}
        return results

    def measures(self, arrays: Arrays, sheets: Mapping[str, Sheet]) -> dict[str, float]:
        explained, _ = sheets[SHEET][Network].evaluation
        return {"explained": explained}


def _steps(network: Network, x: np.ndarray) -> list[Activity]:
    response = network.respond(x)
    return [
        Activity("rate", "Raw rate", response.rate, "Q"),
        Activity("inhibited", "Inhibited rate", response.inhibited, "p"),
        Activity("posterior", "Activity (posterior)", response.posterior * response.posterior.size, "M · Pr"),
    ]


def _silent(network: Network) -> Silent:
    """Learning is in proportion to firing, so a neuron that stops firing is frozen as it was."""
    mean = Firing.of(network.responder().posteriors(network.fresh_inputs(0, 16))).mean
    return Silent(mean * mean.size < _SILENT_BELOW)

"""VICON as a model: its starting state, its optimiser, and what its sheet offers."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Literal

import numpy as np

from ...analysis import ocularity, orientation
from ...parameters import Settings, parameter
from ...randomness import Purpose, generator
from ..base import Arrays, Given, Learner, State
from ..capabilities import Fields, Readings, Reconstruction, Responses, Sheet
from ..derive import overlaid
from ..dominance import Monocular
from ..explanation import Explanation
from ..retinal import RetinalModel
from .equations import Equations
from .explanation import explain
from .layer import layer_sheet, steps
from .network import Network
from .optimisers import LEARNT, Optimiser, make_optimiser, starting_state, state_shapes
from .parameters import ViconParameters
from .sizes import with_learned_sizes

_MATURE_REFERENCE = 0.6
"""What a reference comes to in the middle of a stripe, in standard deviations of the input."""


class Vectors(Settings):
    """Which of a neuron's two vectors is read as its receptive field."""

    vectors: Literal["references", "weights"] = parameter(
        "references", "Show", "References are what neurons stand for; weights are what drives them."
    )


class Vicon(RetinalModel[ViconParameters]):
    """Its state is w, r and b under the names `weights`, `references` and `biases`.

    Its settings hold the sizes that were chosen, where the experiment's say `auto`.
    """

    def __init__(self, settings: ViconParameters, given: Given, equations: type[Equations]) -> None:
        settings, self._evidence = with_learned_sizes(settings, given, equations)
        super().__init__(settings, replace(given, recorded={}))
        self.equations = equations
        self._power = cache(self.retina.power)

    def shapes(self) -> dict[str, tuple[int, ...]]:
        trials = {name: array.shape for name, array in self._evidence.arrays.items()}
        return state_shapes(self.settings) | {"gains": (2,), **trials}

    def start(self) -> State:
        arrays = starting_state(self.settings, generator(self.given.seed, Purpose.START))
        return arrays | {"gains": self.first_gains(), **self._evidence.arrays}

    def learner(self, arrays: Arrays, horizon: int, threads: int) -> Learner:
        return self.optimiser(arrays, horizon, threads)

    def optimiser(self, arrays: Arrays, horizon: int, threads: int) -> Optimiser:
        """The learner for the layer that reads the retina."""
        make_stream = partial(self.stream, arrays, Purpose.TRAINING)
        return make_optimiser(self.settings, self.equations, make_stream, arrays, horizon, threads)

    def objective_unit(self) -> float:
        if self.settings == self.first_settings:
            return 1.0
        return self._power(self.settings) / self._power(self.first_settings)

    def network(self, arrays: Arrays) -> Network:
        """The network in this state."""

        def fresh_inputs(start: int, stop: int) -> np.ndarray:
            return self.stream(arrays, Purpose.EVALUATION).inputs(start, stop)

        return Network(self.settings, self.equations, arrays, fresh_inputs, self.retina.featureless)

    def sheets(self, arrays: Arrays) -> list[Sheet]:
        return [self.sheet("cortex", arrays)]

    def sheet(self, name: str, arrays: Arrays) -> Sheet:
        """The layer that reads the retina."""
        settings, network = self.settings, self.network(arrays)
        high, wide = settings.pair(settings.field)
        many = settings.events > 1
        _, plain_gain = arrays["gains"].tolist()
        references = self._references(arrays)
        weights = self.fields(arrays, "weights")
        sheet = layer_sheet(name, network, references, weights).offer(
            self.sight(arrays),
            Monocular(2 * _MATURE_REFERENCE / (settings.sources * plain_gain)),
            Readings(Vectors, {"weights": Sheet(name, settings.sheet, weights, wraps=settings.wraps)}),
            Responses(partial(steps, network), partial(self.fresh_inputs, arrays), in_steps=True),
            Reconstruction(
                lambda output: overlaid(references, settings.sheet, output / output.size * settings.events),
                "n Σ Pr · r" if many else "Σ Pr · r",
                to_scale=many,
                border=(high - 1, wide - 1),
                events=settings.events,
                of_inputs=network.rebuild,
            ),
        )
        sheet.derive(Explanation, explain)
        return sheet.offer(self._evidence) if self._evidence.trials else sheet

    def _references(self, arrays: Arrays) -> Fields:
        """Events that overlap each give only a part of a pixel's brightness."""
        fields = self.fields(arrays, "references")
        return replace(fields, gain=fields.gain / self.settings.overlap)

    def results(self, arrays: Arrays) -> Arrays:
        # Scripts find the maps here for any VICON, even where the sheet does not offer them.
        results = {name: arrays[name] for name in LEARNT}
        fields = self._references(arrays)
        if fields.eyes == 1:
            shares = ocularity.eye_shares(arrays["references"], 1, fields.gain)
            results |= {"shares": shares, "ocularity": ocularity.left_minus_others(shares)}
        if not fields.oriented:
            tuning = orientation.measure_fields(arrays["references"], fields.eyes)
            results |= {"orientation": tuning.angle, "selectivity": tuning.selectivity}
        return results

    def measures(self, arrays: Arrays, sheets: Mapping[str, Sheet]) -> dict[str, float]:
        explained, _ = next(iter(sheets.values()))[Network].evaluation
        chosen = {f"chosen_{key}": size for key, size in self._evidence.choices.items()}
        return {"explained": explained, **chosen}

    def input_methods(self, count: int) -> str:
        return f"{super().input_methods(count)} {self._evidence.methods()}".strip()

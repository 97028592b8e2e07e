"""The two models, and their learners."""

from typing import TypeVar

import numpy as np

from ...compiled.lanes import LANES, aligned_zeros
from ..base import Arrays, Learner, Model
from ..capabilities import Sheet
from ..explanation import Explanation
from ..schedule import batches
from . import equations, kernels
from .explanation import explain_elastic_net, explain_kohonen
from .net import sheet_of
from .parameters import ElasticNetParameters, FeatureNetParameters, KohonenParameters
from .stimuli import training_stimuli

NetSettings = TypeVar("NetSettings", bound=FeatureNetParameters, covariant=True)


class FeatureNet(Model[NetSettings]):
    """The state is one array, `net`, as `equations.py` describes it."""

    def start(self) -> Arrays:
        return {"net": equations.even_net(self.settings.sheet)}

    def sheets(self, arrays: Arrays) -> list[Sheet]:
        return [sheet_of(self.settings, arrays["net"]).derive(Explanation, lambda _: self.explanation())]

    def explanation(self) -> Explanation:
        """How its rule works."""
        raise NotImplementedError

    def stimuli(self, start: int, stop: int) -> np.ndarray:
        """Inputs `start` to `stop`."""
        return training_stimuli(self.settings, self.given.seed, start, stop)


class Kohonen(FeatureNet[KohonenParameters]):
    """Each stimulus moves the nearest neuron and its neighbours on the sheet."""

    def learner(self, arrays: Arrays, horizon: int, threads: int) -> Learner:
        return _KohonenLearner(self, arrays["net"])

    def explanation(self) -> Explanation:
        return explain_kohonen(self.settings.width, self.settings.rate)


class ElasticNet(FeatureNet[ElasticNetParameters]):
    """Each stimulus pulls the neurons that are near it, and each neuron pulls its neighbours."""

    def learner(self, arrays: Arrays, horizon: int, threads: int) -> Learner:
        return _ElasticLearner(self, arrays["net"], horizon)

    def explanation(self) -> Explanation:
        return explain_elastic_net(
            self.settings.tension, (self.settings.first_reach, self.settings.last_reach)
        )


class _KohonenLearner:
    def __init__(self, model: Kohonen, net: np.ndarray) -> None:
        settings = model.settings
        rows, columns = settings.sheet
        self._model = model
        self._blocks = kernels.Blocks.of(net)
        self._drift = kernels.drift_of(net)
        self._down = settings.rate * kernels.neighbourhood(rows, settings.width)
        self._across = kernels.neighbourhood(columns, settings.width)

    def train(self, start: int, stop: int) -> np.ndarray:
        stimuli = self._model.stimuli(start, stop)
        width = self._model.settings.width
        distances = np.empty(len(stimuli))
        self._drift = kernels.train_kohonen(
            self._blocks, stimuli, self._down, self._across, width, self._drift, distances
        )
        return distances

    def arrays(self) -> Arrays:
        return {"net": self._blocks.as_sheet(self._blocks.net)}


def elastic_pull(net: np.ndarray, stimuli: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray, float]:
    """What `equations.elastic_pull` gives, and the mean distance from a stimulus to its nearest neuron."""
    blocks = kernels.Blocks.of(net)
    sums = aligned_zeros(len(blocks.net), blocks.rows, equations.FEATURES + 1, LANES)
    distance = kernels.add_elastic_pull(blocks, stimuli, reach, kernels.drift_of(net), sums)
    planes = blocks.as_sheet(sums)
    return planes[:-1], planes[-1], distance


class _ElasticLearner:
    def __init__(self, model: ElasticNet, net: np.ndarray, horizon: int) -> None:
        self._model = model
        self._net = net
        self._horizon = horizon
        elastic_pull(net, model.stimuli(0, 1), 1.0)  # compiles

    def train(self, start: int, stop: int) -> np.ndarray:
        settings = self._model.settings
        size = settings.inputs_per_update
        distances = []
        for batch in batches(start, stop, size):
            stimuli = self._model.stimuli(batch * size, (batch + 1) * size)
            reach = settings.reach(batch * size / self._horizon)
            pull, attention, distance = elastic_pull(self._net, stimuli, reach)
            self._net = equations.elastic_step(
                self._net, pull, attention, size, settings.tension, settings.rate
            )
            distances.append(distance)
        return np.array(distances)

    def arrays(self) -> Arrays:
        return {"net": np.array(self._net, np.float32, order="C")}

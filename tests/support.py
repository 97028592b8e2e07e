"""Small experiments and comparisons that several test files use."""

from pathlib import Path

import numpy as np

from vicon_core import Experiment
from vicon_core.inputs.bundled import bundled
from vicon_core.models import MODELS

EXAMPLES = Path(__file__).parents[1] / "examples"
RULE = """import numpy as np
from vicon_core import SimpleModel, parameter, register

class Rule(SimpleModel):
    kind: str = "rule"
    pace: float = parameter(1.0, "Pace", "Added each time.", live=True)

    def start(self, random):
        return {"total": np.zeros(1), "height": random.random(self.sheet)}

    def update(self, state, step):
        state["total"] += self.pace
        state["height"] += step.random.random(self.sheet)
        return 0.5

    def maps(self, state):
        return {"height": state["height"]}

    def measures(self, state):
        return {"total": state["total"][0]}

register(Rule, network="4x6", updates=40)
"""
"""A plugin whose `total` counts its own training."""

_PATCHES = {"patch": 8, "patches": 2000, "updates": 4000}
SMALL = {
    "line": Experiment.preset("stripes-1d-square"),
    "sheet": Experiment.preset("stripes-2d-texture", network="14x19", updates=600),
    "fast": Experiment.preset(
        "orientation-map",
        network="9x12",
        field=7,
        neighbourhood=5,
        optimiser="fast",
        rotate=True,
        equalise=True,
        updates=600,
    ),
    "pca": Experiment.preset("pca", **_PATCHES),
    "sparse-coding": Experiment.preset("sparse-coding", units=50, gain_control=True, **_PATCHES),
    "infomax": Experiment.preset("infomax", dimensions=23, **_PATCHES),
    "topographic-ica": Experiment.preset("topographic-ica", network="5x7", dimensions=24, **_PATCHES),
}


def gravel(side=512):
    return bundled("gravel").pixels[:side, :side]


def assert_same_run(first, second):
    assert first.latest.count == second.latest.count
    assert first.latest.tally == second.latest.tally
    np.testing.assert_array_equal(first.history, second.history)
    np.testing.assert_equal(first.territories, second.territories)
    assert first.latest.arrays.keys() == second.latest.arrays.keys()
    for name, array in first.latest.arrays.items():
        np.testing.assert_array_equal(array, second.latest.arrays[name], err_msg=name)


def models_without(kind):
    """A copy, because a key that is deleted and put back would change the models' order for later tests."""
    return {name: settings for name, settings in MODELS.items() if name != kind}

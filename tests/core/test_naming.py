import pytest

from tests.support import gravel
from vicon_core import Experiment
from vicon_core.inputs.picture import Picture
from vicon_core.naming import distinguishing_names

LINE = Experiment.preset("stripes-1d", title="Line")
MAP = Experiment.preset("orientation-map", title="Map")


def on(name):
    return MAP.with_images(Picture(name, gravel(64)))


@pytest.mark.parametrize(
    ("experiments", "names"),
    [
        ([], []),
        ([LINE], ["Line"]),
        ([LINE, MAP], ["Line", "Map"]),
        ([LINE, LINE, LINE.with_changes(title="Line (2)")], ["Line", "Line (3)", "Line (2)"]),
        ([MAP, MAP.with_changes(neighbourhood=5)], ["neighbourhood 9", "neighbourhood 5"]),
        (
            [MAP, on("D4.gif"), on("stack.tif [2]"), on("scan 1.25")],
            ["gravel", "D4", "stack [2]", "scan 1.25"],
        ),
        ([MAP, MAP.with_changes(rotate=True), LINE], ["Map: rotate off", "Map: rotate on", "Line"]),
        ([MAP, MAP.stopping_at(500)], ["24,000 inputs", "500 inputs"]),
        ([MAP, MAP.with_stage(1000, step=0.02)], ["no stages", "step size 0.02 from 1,000"]),
        ([MAP, MAP.with_changes(rate=2)], ["Map", "Map (2)"]),
        (
            [MAP, MAP.with_changes(seed=1), MAP.with_changes(field=9), MAP.with_changes(edges="periodic")],
            ["Map", "seed 1", "receptive field 9", "edges periodic"],
        ),
    ],
)
def test_a_name_says_what_differs(experiments, names):
    assert distinguishing_names(experiments) == names

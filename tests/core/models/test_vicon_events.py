import numpy as np
import pytest

from tests.scenes import scene as discs
from tests.support import SMALL
from vicon_core import Experiment, Scene, Simulation
from vicon_core.inputs.picture import Picture
from vicon_core.models.capabilities import Reconstruction, Responses
from vicon_core.models.measures import correlation
from vicon_core.testing import check_model
from vicon_core.views import ViewState
from vicon_core.views.sheet.spikes import SpikeTrain


@pytest.fixture(scope="module")
def many():
    return Simulation(Experiment.preset("many-events", updates=12_000)).train()


def test_three_hundred_events_rebuild_the_input_on_its_own_scale(many):
    assert many.measures()["reconstruction_correlation"] > 0.8
    sheet = Scene.of(many).sheet
    inputs = sheet[Responses].fresh_inputs(9)
    rebuilt = sheet[Reconstruction].of_inputs(inputs)
    # No other gain would bring the picture from 300 spikes, with their noise, closer to the input.
    outputs = [sheet[Responses].to(x)[-1].values for x in inputs]
    spiking = np.stack([sheet[Reconstruction].of(SpikeTrain(output).estimate(300)) for output in outputs])
    assert np.vdot(spiking, inputs) / np.vdot(spiking, spiking) == pytest.approx(1, abs=0.1)
    np.testing.assert_allclose(rebuilt[8], sheet[Reconstruction].of(outputs[8]), atol=1e-4)


def test_the_curve_and_the_measure_agree_on_what_is_explained(many):
    assert many.run.history[-5:, 1].mean() == pytest.approx(many.measures()["explained"], abs=0.03)


def test_more_spikes_add_to_fewer_and_sharpen_the_picture(many):
    few, more = (Scene.of(many).plot("encode", spikes=n).panels for n in (20, 2000))
    assert few["spikes"].image.values.sum() == 20
    assert (more["spikes"].image.values >= few["spikes"].image.values).all()
    x = few["input"].image
    assert more["decoded"].image.limits == x.limits
    assert correlation(x.values, more["decoded"].image.values) > 0.7
    assert correlation(x.values, few["decoded"].image.values) < 0.5


def test_spikes_arrive_as_the_clock_ticks(many):
    plots = [Scene.of(many, ViewState(tick=t)).plot("encode", spikes=100, arriving=True) for t in (0, 12, 25)]
    assert [plot.panels["spikes"].image.values.sum() for plot in plots] == [1, 10, 100]


@pytest.mark.parametrize("optimiser", ["paper", "fast"])
def test_many_events_pass_the_model_check(optimiser):
    assert check_model(SMALL["fast"].with_changes(events=40, optimiser=optimiser))


@pytest.mark.parametrize("name", ["fast", "pca"])
@pytest.mark.parametrize("shape", [(96, 128), (5, 90)])
def test_tiles_join_into_a_picture_that_lies_where_the_image_does(name, shape):
    state = ViewState(probe_image=Picture("discs", discs(0)[: shape[0], : shape[1]]))
    panels = Scene.of(Simulation(SMALL[name]).train(), state).plot("whole-picture", longest=90).panels
    image, seen = (panels[key].image.values for key in ("image", "input"))
    assert {panel.image.values.shape for panel in panels.values()} == {image.shape}
    assert image.shape[1] == 90
    shifts = [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)]
    assert np.argmax([correlation(image, np.roll(seen, shift, (0, 1))) for shift in shifts]) == 0


def test_the_relit_picture_owes_its_detail_to_the_neurons(many):
    def error(simulation):
        panels = Scene.of(simulation).plot("whole-picture").panels
        return np.square(panels["image"].image.values - panels["relit"].image.values).mean()

    assert error(many) < 0.6 * error(Simulation(many.experiment))

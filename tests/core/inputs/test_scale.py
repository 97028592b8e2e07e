import numpy as np
import pytest

from tests.support import gravel
from vicon_core import Experiment, Simulation, ViconError
from vicon_core.inputs.bundled import bundled
from vicon_core.inputs.scale import correlation_length, resized


def automatic_scale(image):
    simulation = Simulation(Experiment.preset("orientation-map").with_images(image))
    return simulation.model.footprint(simulation.experiment.images[0]).scale


@pytest.mark.parametrize("length", [2, 6, 15])
def test_noise_has_the_correlation_length_asked_for(length):
    assert correlation_length(bundled(f"noise:{length}").brightness()) == pytest.approx(length, rel=0.06)


@pytest.mark.parametrize("enlargement", [1, 2, 6])
def test_the_automatic_scale_undoes_an_enlargement(enlargement):
    assert automatic_scale(resized(gravel() / np.float32(255), enlargement)) * enlargement == pytest.approx(
        2, rel=0.2
    )


def test_the_automatic_scale_never_goes_under_the_size_needed():
    assert automatic_scale(gravel(40)) == pytest.approx(124 / 40)


def test_an_image_too_small_is_refused_with_the_size_needed_and_a_cure():
    experiment = Experiment.preset("orientation-map").with_images(gravel(20))
    with pytest.raises(ViconError, match=r"image 1 is too small.*124x124 are needed") as refusal:
        Simulation(experiment)
    assert Simulation(experiment.with_changes(**refusal.value.remedy)).train(50).count == 50

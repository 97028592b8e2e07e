import math

import numpy as np
import pytest

from vicon_core import Experiment, Scene, Simulation, ViconError
from vicon_core.analysis.sheet_map import SheetMap
from vicon_core.analysis.spacing import ring
from vicon_core.models.feature_net import equations
from vicon_core.models.feature_net.equations import COSINE, EYE, SINE, X, Y
from vicon_core.models.feature_net.model import elastic_pull
from vicon_core.testing import check_model
from vicon_core.views import ViewState

PRESETS = ["kohonen", "elastic-net"]
SHAPES = ["1x40", "5x3", "19x37", "70x90"]


def model_of(name, **changes):
    return Simulation(Experiment.preset(name, **changes)).model


def crumpled(model, roughness):
    net = model.start()["net"]
    return net + np.random.default_rng(1).normal(0, roughness, net.shape).astype(np.float32)


@pytest.mark.parametrize("network", SHAPES)
def test_kohonens_kernel_follows_the_plain_rule(network):
    model = model_of("kohonen", network=network, width=2.5, rate=0.3)
    net = crumpled(model, 1)
    learner = model.learner({"net": net}, 1, 1)
    learner.train(0, 150)
    for stimulus in model.stimuli(0, 150):
        net = equations.kohonen_step(net, stimulus, 2.5, 0.3)
    np.testing.assert_allclose(learner.arrays()["net"], net, atol=3e-4)


@pytest.mark.parametrize("roughness", [0.3, 4, 40])
@pytest.mark.parametrize("network", SHAPES)
def test_the_winner_is_the_nearest_of_all_neurons_while_the_net_is_thrown_about(network, roughness):
    model = model_of("kohonen", network=network, width=0.3, rate=1)
    learner = model.learner({"net": crumpled(model, roughness)}, 1, 1)
    for count, stimulus in enumerate(model.stimuli(0, 150)):
        before = learner.arrays()["net"]
        squares = equations.squared_distances(before, stimulus)
        (distance,) = learner.train(count, count + 1)
        assert abs(learner.arrays()["net"] - before).sum(0).argmax() == squares.argmin()
        assert distance == pytest.approx(math.sqrt(squares.min()), abs=1e-4)


def test_a_neuron_that_has_strayed_far_during_training_can_still_win():
    model = model_of("kohonen", network="8x200", width=1, rate=1, orientation_spread=60, eye_spread=60)
    learner = model.learner(model.start(), 1, 1)
    learner.train(0, 3000)
    for count, stimulus in enumerate(model.stimuli(3000, 3200), 3000):
        nearest = math.sqrt(equations.squared_distances(learner.arrays()["net"], stimulus).min())
        assert learner.train(count, count + 1) == pytest.approx([nearest], rel=1e-5)


@pytest.mark.parametrize("reach", [0.4, 3.0])
@pytest.mark.parametrize("network", SHAPES)
def test_the_elastic_kernel_follows_the_plain_rule(network, reach):
    model = model_of("elastic-net", network=network)
    net, stimuli = crumpled(model, 1.5), model.stimuli(0, 100)
    pull, attention, _ = elastic_pull(net, stimuli, reach)
    plain_pull, plain_attention = equations.elastic_pull(net, stimuli, reach)
    np.testing.assert_allclose(pull, plain_pull, atol=2e-3 / reach**2)
    np.testing.assert_allclose(attention, plain_attention, atol=2e-4 / reach**2)


def test_the_elastic_step_balances_the_pull_against_the_neighbours():
    model = model_of("elastic-net", network="9x14")
    net = crumpled(model, 1)
    pull, attention = equations.elastic_pull(net, model.stimuli(0, 200), 3)
    after = equations.elastic_step(net, pull, attention, 200, tension=2, rate=0.1)
    bent = after - model.start()["net"]
    neighbours = sum(np.roll(bent, step, axis) - bent for step in (1, -1) for axis in (1, 2))
    np.testing.assert_allclose(after - net, 0.1 * (9 * 14 / 200 * pull + 2 * neighbours), atol=1e-5)


def trained_net(name, **changes):
    return Simulation(Experiment.preset(name, **changes)).train().arrays()["net"]


def period(values):
    return ring(SheetMap.of(values, wraps=True)).wavelength


@pytest.mark.parametrize(("spread", "plane"), [("eye_spread", EYE), ("orientation_spread", COSINE)])
@pytest.mark.parametrize("width", [3, 4])
def test_kohonens_columns_form_only_above_the_threshold(width, spread, plane):
    threshold = math.sqrt(math.e) / 2 * width
    assert equations.kohonen_threshold(width) == pytest.approx(threshold)
    plain = {"network": 48, "width": width, "rate": 0.01, "orientation_spread": 0, "eye_spread": 0}
    below, above = (
        trained_net("kohonen", **plain | {spread: share * threshold}, updates=250_000)[plane]
        for share in (0.9, 1.1)
    )
    assert below.std() < 0.1 * threshold
    assert above.std() > 0.3 * threshold
    assert 0.9 < period(above) / (math.pi * width) < 1.35


@pytest.mark.parametrize(("spread", "tension"), [(3, 0.5), (4, 3)])
def test_the_elastic_nets_columns_form_only_below_the_critical_reach(spread, tension):
    threshold = equations.elastic_threshold(spread, tension)
    plain = {"network": 48, "orientation_spread": 0, "eye_spread": spread, "tension": tension, "rate": 0.1}
    flat, folded = (
        trained_net("elastic-net", **plain, first_reach=reach, last_reach=reach, updates=350_000)[EYE]
        for reach in (1.1 * threshold, 0.9 * threshold)
    )
    assert flat.std() < 0.1 * spread
    assert folded.std() > 0.25 * spread
    assert period(folded) == pytest.approx(equations.elastic_wavelength(spread, tension), rel=0.15)


def test_a_tension_above_the_variance_allows_no_columns():
    assert equations.elastic_threshold(2, 4.5) == 0


def test_a_reach_that_picks_single_neurons_cannot_throw_them_past_the_stimuli():
    sharp = {"first_reach": 0.3, "last_reach": 0.3, "rate": 1, "tension": 0.01}
    net = trained_net("elastic-net", network=24, updates=20_000, **sharp)
    assert abs(net[EYE]).max() <= 5 * math.sqrt(3)


def test_the_stimuli_have_the_spreads_that_are_asked_for():
    stimuli = model_of("kohonen", network="20x30", orientation_spread=3, eye_spread=7).stimuli(5, 40_000)
    expected = {X: 30 / math.sqrt(12), Y: 20 / math.sqrt(12), COSINE: 3, SINE: 3, EYE: 7}
    assert stimuli.std(0) == pytest.approx([expected[feature] for feature in range(5)], rel=0.02)


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.parametrize(
    ("changes", "views"),
    [
        ({"network": "20x35"}, {"orientation", "stripes", "maps", "folding"}),
        ({"network": "1x50"}, {"maps", "folding"}),
        ({"network": "7x3", "eye_spread": 0}, {"orientation", "maps", "folding"}),
        ({"network": "1x9", "eye_spread": 0, "orientation_spread": 0}, {"maps", "folding"}),
    ],
)
def test_it_passes_the_models_check_and_shows_the_maps_that_it_has(name, changes, views):
    experiment = Experiment.preset(name, **changes)
    check_model(experiment)
    assert (
        Scene.of(Simulation(experiment)).views.keys() & {"orientation", "stripes", "maps", "folding"} == views
    )


@pytest.mark.parametrize("name", PRESETS)
def test_it_says_that_it_takes_no_images(name):
    with pytest.raises(ViconError, match="takes no images"):
        Experiment.preset(name).with_images("grass")


def test_ripples_below_the_threshold_are_not_measured_as_a_map():
    simulation = Simulation(Experiment.preset("kohonen", network=64, width=3, orientation_spread=1.5))
    assert "pinwheel_density" not in simulation.train(40_000).measures()


def test_the_folding_view_draws_the_net_unbroken_across_its_joins():
    scene = Scene.of(Simulation(Experiment.preset("kohonen", network=40)), ViewState(selection=(0, 39)))
    field = scene.plot("folding", piece=10).panels["field"]
    links = field.layers["left"].segments
    assert len(links) == 2 * 10 * 9
    np.testing.assert_allclose(np.linalg.norm(links[:, 0] - links[:, 1], axis=1), 1)
    assert field.marked_point()[0] == 39

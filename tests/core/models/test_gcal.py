"""GCAL as a model: its inputs, what its sheet offers, its views, and what it learns."""

import numpy as np
import pytest

from tests.support import assert_same_run
from vicon_core import Experiment, Scene, Simulation, ViconError
from vicon_core.export.methods import methods
from vicon_core.models.capabilities import Lateral, Responses
from vicon_core.models.gcal import equations
from vicon_core.models.gcal.anatomy import AFFERENT
from vicon_core.randomness import Purpose
from vicon_core.run import Snapshot
from vicon_core.testing import check_model
from vicon_core.views import ViewState
from vicon_core.views.sheet.stability import stability

SMALL = Experiment.preset("gcal", network="14x19", density=24, updates=200)


def inputs(experiment=SMALL, count=100, **changes):
    model = Simulation(experiment.with_changes(**changes)).model
    return model.stream(Purpose.TRAINING).inputs(0, count)


def roughness(views, axis):
    return np.square(np.diff(views, axis=axis)).mean()


def planted(experiment, selection=None, **arrays):
    simulation = Simulation(experiment)
    snapshot = Snapshot(0, dict(simulation.snapshot.arrays) | arrays)
    return Scene(simulation.run, snapshot, simulation.model, ViewState(selection=selection))


def test_it_passes_the_check_with_two_eyes_and_stages():
    staged = SMALL.with_images("gravel", sources=2, eye_correlation=0.4, retinal_waves=True)
    (report,) = check_model(
        staged.with_stage(9, retinal_waves=False, left_blur=1).with_stage(15, adaptation=False)
    )
    assert all(key in report for key in ("stripes", "orientation", "encode", "on-off", "lateral", "settling"))


def test_the_run_is_the_same_one_input_at_a_time():
    stepped = Simulation(SMALL)
    while not stepped.finished:
        stepped.train(1)
    assert_same_run(stepped.run, Simulation(SMALL).train().run)


def test_gaussians_have_the_published_shape_and_every_place_and_angle():
    views = inputs(count=300, contrast=40)[:, 0]
    assert views.max((1, 2)) == pytest.approx(0.4, rel=0.12)
    places = np.indices(views.shape[1:]).reshape(2, -1)
    centres = np.array([np.average(places, 1, view.ravel()) for view in views])
    spreads, axes = np.linalg.eigh([np.cov(places, aweights=view.ravel(), ddof=0) for view in views])
    assert np.sqrt(np.median(spreads, axis=0)) / 24 == pytest.approx([0.044194, 0.20624], rel=1e-3)
    assert abs(np.mean((axes[:, 0, 1] + 1j * axes[:, 1, 1]) ** 2)) < 0.15
    assert centres.mean(0) == pytest.approx((np.array(views.shape[1:]) - 1) / 2, abs=1.5)
    assert np.ptp(centres, axis=0) == pytest.approx([14 + 12, 19 + 12], abs=1)


def test_retinal_waves_are_discs_in_noise_even_with_images():
    views = inputs(SMALL.with_images("gravel"), 300, retinal_waves=True, contrast=100)[:, 0]
    assert (views.min(), views.max()) == pytest.approx((0, 1), abs=1e-3)
    assert np.median(roughness(views, 1)) == pytest.approx(2 / 3**2 / 12, rel=0.05)
    # A whole disc is two thirds bright out to one sheet unit, and then fades.
    assert np.percentile((views - 1 / 6).sum((1, 2)), 98) == pytest.approx(2 / 3 * np.pi * 27.1**2, rel=0.03)


def test_images_take_the_place_of_the_gaussians():
    ramp = np.linspace(0.4, 1.0, 300) * np.ones((300, 1))
    views = inputs(SMALL.with_images(ramp), 5, image_scale=1, rotate=False, contrast=50)
    assert np.diff(views, axis=3) == pytest.approx(0.5 * 0.6 / 299, rel=0.01)


def test_rearing_reaches_the_eye_that_it_should():
    normal = inputs(sources=2)
    assert np.allclose(inputs(sources=2, left_brightness=0.25), normal * [[[0.25]], [[1]]])
    blurred = inputs(sources=2, left_blur=2)
    assert np.array_equal(blurred[:, 1], normal[:, 1])
    assert roughness(blurred[:, 0], 1) < 0.2 * roughness(normal[:, 0], 1)
    upright = inputs(rearing="vertical")
    assert roughness(upright, 2) < 0.2 * roughness(upright, 3)
    left, right = inputs(sources=2, eye_correlation=1).swapaxes(0, 1)
    assert np.allclose(left, right, atol=1e-6)
    assert not np.allclose(normal[:, 0], normal[:, 1], atol=0.1)


@pytest.mark.parametrize(
    ("gain_control", "adaptation", "name"),
    [(False, False, "L"), (False, True, "AL"), (True, False, "GCL"), (True, True, "GCAL")],
)
def test_each_variant_trains_as_its_equations_say(gain_control, adaptation, name):
    experiment = SMALL.with_changes(gain_control=gain_control, adaptation=adaptation, updates=10)
    simulation = Simulation(experiment)
    plain = equations.Cortex(experiment.model.anatomy, simulation.snapshot.arrays)
    rules = equations.Rules(gain_control, threshold_rate=0.01 * adaptation)
    for retinas in inputs(experiment, 10):
        plain.update(retinas, rules)
    learned = equations.Cortex(experiment.model.anatomy, simulation.train().snapshot.arrays)
    np.testing.assert_allclose(learned.afferent.data, plain.afferent.data, rtol=1e-4, atol=1e-7)
    np.testing.assert_allclose(learned.thresholds, plain.thresholds, atol=1e-6)
    assert methods(Scene.of(simulation)).startswith(f"The model was {name} ")


def test_the_lateral_weights_and_the_answer_on_offer_are_those_of_the_equations():
    scene = Scene.of(Simulation(SMALL.with_changes(inhibitory_rate=5)).train(), ViewState(selection=(1, 16)))
    plain = equations.Cortex(SMALL.model.anatomy, scene.arrays)
    received = plain.inhibitory[[1 * 19 + 16]].toarray().reshape(14, 19)
    np.testing.assert_allclose(scene.plot("lateral").panels["inhibition"].image.values, received, rtol=1e-4)
    np.testing.assert_allclose(scene.results()["inhibition"][1, 16, 4:, :8], received[:7, 11:], rtol=1e-4)
    excited = plain.excitatory[[1 * 19 + 16]].toarray().reshape(14, 19)
    np.testing.assert_allclose(
        scene.sheet[Lateral].of((1, 16))["Excitation"][1:], excited[:4, 14:], rtol=1e-4
    )
    x = scene.sheet[Responses].fresh_inputs(1)[0]
    expected = plain.settle(equations.thalamus(x[None], True).ravel(), SMALL.model.rules).reshape(14, 19)
    assert expected.any()
    np.testing.assert_allclose(scene.sheet[Responses].to(x)[-1].values, expected, atol=1e-5)


def test_views_show_a_planted_field_and_its_answer_to_a_bar():
    down, across = AFFERENT.offsets
    rising = down + across == 0
    afferent = np.zeros((14, 19, 2, 2, AFFERENT.size), np.float32)
    afferent[:, :, 0, 0, rising] = 0.75 / rising.sum()
    afferent[:, :, 0, 1, abs(down + across) == 6] = 0.25 / (abs(down + across) == 6).sum()
    scene = planted(SMALL.with_changes(sources=2), afferent=afferent)
    results = scene.results()
    assert np.degrees(results["orientation"]) == pytest.approx(45, abs=1)
    assert results["ocularity"] == pytest.approx(1)
    panels = scene.plot("on-off").panels
    centres = {key: panel.image.values[6, 6] for key, panel in panels.items()}
    assert [key for key, weight in centres.items() if weight] == ["on, left eye"]
    assert panels["off, left eye"].image.values[3, 3] > 0

    def settled(**options):
        plot = scene.plot("settling", stimulus="bar", size=5, **options)
        return plot.panels["step 1"].image.values[7, 9], plot.panels["step 16"].image.values[7, 9]

    first, last = settled(angle=45)
    assert last > first > 0
    assert settled(angle=135) == settled(angle=45, left_contrast=0) == (0, 0)


def test_a_line_is_refused():
    with pytest.raises(ViconError, match="3 or more rows and columns"):
        SMALL.with_changes(network="1x30")


def test_gcal_grows_a_stable_map_at_a_contrast_at_which_l_learns_nothing():
    faint = Experiment.preset("gcal", network=28, density=28, contrast=10, updates=8000)
    scene = Scene.of(Simulation(faint).train())
    measures = scene.measures()
    assert measures["selectivity"] > 0.3
    assert measures["neighbour_difference"] < 25
    assert stability(scene) > 0.5
    assert scene.run.history[-10:, 1].mean() == pytest.approx(0.024, rel=0.1)
    like_to_like = scene.plot("lateral").panels["likeness"].layers["weight"].y
    assert like_to_like[0] > 1 > like_to_like[-1]
    simpler = Simulation(faint.with_changes(gain_control=False, adaptation=False, updates=500)).train()
    assert simpler.run.history[:, 1].max() < 1e-4

"""Each view is shown a state whose answer is known."""

import numpy as np
import pytest

from tests.support import SMALL
from vicon_core import Experiment, Scene, Simulation
from vicon_core.plots.plot import Curve, Image, Points
from vicon_core.run import Snapshot
from vicon_core.views import ViewState

ROWS, COLUMNS = np.indices((12, 32))
OCULARITY = 0.4 * np.cos(2 * np.pi * (COLUMNS + 0.3) / 8) * (1 - ROWS / 24)


def planted(experiment, state=None, **arrays):
    simulation = Simulation(experiment)
    changed = {name: np.asarray(array, np.float32) for name, array in arrays.items()}
    snapshot = Snapshot(0, {**simulation.snapshot.arrays, **changed})
    return Scene(simulation.run, snapshot, simulation.model, state or ViewState())


@pytest.fixture(scope="module")
def stripes():
    """Upright stripes of period 8 that fade down the sheet. The weights are the references, doubled."""
    down, across = np.indices((4, 4))
    is_left = (ROWS[..., None, None] + COLUMNS[..., None, None] + down + across) % 2 == 0
    references = np.where(is_left, 1, -1) * OCULARITY[..., None, None] * 3
    experiment = Experiment.preset("stripes-2d", network="12x32", field=4)
    state = ViewState(selection=(2, 8))
    return planted(experiment, state, references=references, weights=2 * references, gains=[3, 3])


def grating(angle, side, cycles=0.2):
    y, x = np.indices((side, side)) - (side - 1) / 2
    angle = np.asarray(angle)[..., None, None]
    return np.cos(2 * np.pi * cycles * (x * np.sin(angle) + y * np.cos(angle)))


@pytest.fixture(scope="module")
def pinwheel():
    """Orientation turns once round a point between rows 3 and 4, and columns 8 and 9."""
    rows, columns = np.indices((10, 14))
    angle = np.arctan2(3.5 - rows, columns - 8.5) / 2 % np.pi
    experiment = Experiment.preset("orientation-map", network="10x14", field=13)
    fields = grating(angle, 13)
    return planted(experiment, ViewState(selection=(0, 8)), references=fields, weights=fields), angle


@pytest.fixture(scope="module")
def gabors():
    """A 5 x 7 map whose fields move right along its rows, and down its columns."""
    rows, columns = (index.reshape(-1, 1, 1) for index in np.indices((5, 7)))
    y, x = np.indices((12, 12))
    y, x = y - (3.5 + rows), x - (2.5 + columns)
    patches = np.exp(-(x**2 + y**2) / 6) * np.cos(2 * np.pi * 0.25 * (x + y) / 2**0.5)
    experiment = SMALL["topographic-ica"].with_changes(patch=12, dimensions=35)
    basis = patches.reshape(35, -1)
    return planted(experiment, unmixing=np.eye(35), dewhitening=basis, whitening=np.linalg.pinv(basis).T)


def test_the_stripes_are_blue_where_the_left_eye_leads(stripes):
    image = stripes.plot("stripes").panels["stripes"].image
    np.testing.assert_allclose(image.values, OCULARITY, atol=1e-6)
    binary = stripes.plot("stripes", stripes="binary").panels["stripes"].image
    np.testing.assert_array_equal(binary.values, np.sign(OCULARITY))
    assert binary.key_ticks[0.5] == "left eye"


def test_the_ocularity_curves_are_each_eyes_share_along_the_selected_row(stripes):
    layers = stripes.plot("ocularity").panels["ocularity"].layers
    np.testing.assert_allclose(layers["left eye"].y, (1 + OCULARITY[2]) / 2, atol=1e-6)
    np.testing.assert_allclose(layers["right eye"].y, (1 - OCULARITY[2]) / 2, atol=1e-6)
    assert layers["left eye"].label == "left eye"


def test_the_spectrum_peaks_at_the_stripes_period(stripes):
    layers = stripes.plot("wavelength").panels["spectrum"].layers
    assert layers["power"].x[layers["power"].y.argmax()] == pytest.approx(1 / 8, abs=0.01)
    assert 1 / layers["measured"].x[0] == pytest.approx(8, abs=0.3)
    assert 1 / layers["predicted"].x[0] == pytest.approx(stripes.measures()["predicted_wavelength"])


def test_upright_stripes_meet_two_edges_squarely_and_run_along_the_others(stripes):
    counts = stripes.plot("edge-angle").panels["angles"].layers["angles"]
    assert counts.x[counts.y.argmax()] == 80
    assert counts.y[(counts.x > 20) & (counts.x < 60)].max() < 2


def test_reference_space_puts_the_left_eye_on_the_horizontal_axis(stripes):
    points = stripes.plot("reference-space").panels["eyes"].layers["neurons"]
    np.testing.assert_allclose(points.x, (1 + OCULARITY[2]) / 2, atol=1e-6)


def test_the_inspector_parts_a_neurons_field_between_its_eyes(stripes):
    plot = stripes.plot("neuron", connections=True)
    sums = {key: panel.image.values.sum() for key, panel in plot.panels.items()}
    left = 16 * 3 * OCULARITY[2, 8]
    assert sums == pytest.approx(
        {
            "references left eye": left,
            "references right eye": -left,
            "weights left eye": 2 * left,
            "weights right eye": -2 * left,
            "neighbourhood": 25,
            "leakage": 1,
        }
    )
    assert f"left eye {(1 + OCULARITY[2, 8]) / 2:.2f}" in plot.caption


def test_the_mosaic_shows_the_vector_that_is_asked_for(stripes):
    for vectors in ("references", "weights"):
        panels = stripes.plot("fields", vectors=vectors).panels
        for eye, pixel in (("left eye", 0), ("right eye", 1)):
            own = stripes.arrays[vectors][2, 8, 0, pixel]
            assert panels[eye].image.value_at(8, 2) == pytest.approx(own)


def test_the_impulse_response_excites_its_centre_and_inhibits_its_surround(stripes):
    layers = stripes.plot("impulse").panels["impulse"].layers
    for curve in layers.values():
        assert curve.y[curve.x == 0] > 0.1
        assert curve.y[abs(curve.x) == 2].max() < 0
    np.testing.assert_allclose(layers["exact, +2%"].y, layers["linear"].y, atol=1e-3)


def test_the_orientation_map_and_its_pinwheel(pinwheel):
    scene, angle = pinwheel
    panel = scene.plot("orientation", pinwheels=True).panels["orientation"]
    assert np.cos(2 * (np.radians(panel.image.values) - angle)).min() > 0.99
    assert (*panel.layers["positive"].x, *panel.layers["positive"].y) == pytest.approx((8.5, 3.5), abs=0.3)
    assert not len(panel.layers["negative"].x)


def test_the_histogram_counts_the_planted_orientations():
    angle = np.where(np.indices((10, 14))[1] < 7, np.radians(37), np.radians(112))
    experiment = Experiment.preset("orientation-map", network="10x14", field=13)
    plot = planted(experiment, references=grating(angle, 13)).plot("orientations")
    counts = plot.panels["orientations"].layers["counts"]
    assert set(counts.x[counts.y > 45]) == {30, 45, 105, 120}


def test_a_neurons_tuning_peaks_at_its_grating(pinwheel):
    scene, angle = pinwheel
    panels = scene.plot("neuron").panels
    for key, best, tolerance in (("orientation", np.degrees(angle[0, 8]), 5), ("frequency", 0.2, 0.02)):
        (curve,) = panels[key].layers.values()
        assert curve.x[curve.y.argmax()] == pytest.approx(best, abs=tolerance)


def test_a_grating_excites_the_neurons_that_match_it_and_comes_back(pinwheel):
    scene, angle = pinwheel
    panels = scene.plot("encode", stimulus="grating", angle=60, size=5).panels
    winner = np.unravel_index(panels["posterior"].image.values.argmax(), angle.shape)
    x, rebuilt = (panels[key].image.values for key in ("input", "reconstruction"))
    assert np.corrcoef(x.ravel(), grating(np.radians(60), 26)[2:-2].ravel())[0, 1] > 0.95
    assert np.corrcoef(x.ravel(), rebuilt.ravel())[0, 1] > 0.2
    assert scene.plot("encode").panels["posterior"].image.values.argmax() != np.ravel_multi_index(
        winner, angle.shape
    )


def test_the_position_maps_follow_their_own_axes(gabors):
    panels = gabors.plot("maps").panels
    rows, columns = np.indices((5, 7))
    np.testing.assert_allclose(panels["horizontal position"].image.values, 2.5 + columns, atol=0.05)
    np.testing.assert_allclose(panels["vertical position"].image.values, 3.5 + rows, atol=0.05)
    np.testing.assert_allclose(panels["frequency"].image.values, 0.25, atol=0.01)
    np.testing.assert_allclose(gabors.plot("orientation").panels["orientation"].image.values, 45, atol=1)


def test_the_gabor_views_find_the_planted_shapes(gabors):
    panels = gabors.plot("gabor").panels
    np.testing.assert_allclose(panels["fitted"].image.values, panels["actual"].image.values, atol=0.01)
    points = panels["tiling"].layers["units"]
    np.testing.assert_allclose(np.column_stack([points.x, 100 * points.y]), [[45, 25]] * 35, atol=1)
    pairs = gabors.plot("neighbours").panels["horizontal"].layers["pairs"]
    assert set(np.round(pairs.y - pairs.x)) == {0, 1}


@pytest.mark.parametrize("name", SMALL)
def test_every_layer_of_every_view_holds_numbers(name):
    scene = Scene.of(Simulation(SMALL[name]).train(), ViewState(selection=(2, 3)))
    for key in scene.views:
        for panel in scene.plot(key).panels.values():
            for layer in panel.layers.values():
                if isinstance(layer, Image):
                    assert np.isfinite(layer.values).mean() > 0.5, (key, panel.title)
                    assert np.nanmax(layer.values) > np.nanmin(layer.values), (key, panel.title)
                elif isinstance(layer, Curve | Points) and len(layer.y):
                    assert np.isfinite(layer.x).all(), (key, panel.title)
                    assert np.isfinite(layer.y).any() if panel.log_y else np.isfinite(layer.y).all(), key

import numpy as np
import pytest

from tests.support import SMALL
from vicon_core import Experiment, Scene, Simulation, ViconError
from vicon_core.analysis import phase
from vicon_core.analysis.codes import reconstruct
from vicon_core.analysis.glossary import glossary_entry
from vicon_core.models.capabilities import Fields, PhaseTuning, Reconstruction, Responses
from vicon_core.models.vicon.equations import Equations
from vicon_core.models.vicon.relay import glimpses, parted
from vicon_core.randomness import Purpose
from vicon_core.testing import check_model

STACK = SMALL["fast"].with_changes(
    optimiser="paper", network="11x19", layers=2, upper_field="3x4", upper_neighbourhood=5, updates=96
)


def test_the_upper_layer_learns_by_the_same_equations_from_the_lower_ones_posterior():
    simulation = Simulation(STACK)
    settings = simulation.settings
    inputs = simulation.model.stream(simulation.snapshot.arrays, Purpose.TRAINING).inputs(0, 96)
    lower, upper = (
        {k: a.astype(float) for k, a in part.items()} for part in parted(simulation.snapshot.arrays)
    )
    below, above = Equations(settings, float), Equations(settings.upper, float)
    for batch in np.split(inputs, 6):
        for x in batch:
            below.update(lower, settings.patches(x))
        for x in batch:
            firing = below.M * below.respond(lower, settings.patches(x)).posterior
            above.update(upper, settings.upper.patches(firing - 1))
    assert abs(upper["references"]).max() > 0.1
    for name, array in parted(simulation.train().snapshot.arrays)[1].items():
        np.testing.assert_allclose(array, upper[name], atol=1e-4, err_msg=name)


def test_the_lower_layer_learns_as_it_would_alone():
    alone = Simulation(STACK.with_changes(layers=1)).train().snapshot.arrays
    stacked = Simulation(STACK.with_changes(drift=4)).train().snapshot.arrays
    for name, array in alone.items():
        np.testing.assert_array_equal(stacked[name], array)


@pytest.mark.parametrize(
    "changes",
    [
        {"drift": 5, "events": 20, "optimiser": "fast", "edges": "periodic"},
        {"network": "1x30", "upper_field": 5, "sources": 3, "drift": 1, "rotate": False},
    ],
)
def test_a_stack_passes_the_model_check(changes):
    assert "upper_explained" in check_model(STACK.with_changes(**changes))[0]


@pytest.mark.parametrize("sources", [1, 2, 3])
def test_a_drift_goes_the_whole_way_and_keeps_each_eye_on_its_own_pixels(sources):
    settings = STACK.with_changes(sources=sources, drift=12).model
    rows, columns = np.indices(np.add(settings.retina, settings.wander))
    for number in range(20):
        down, across = (glimpses(settings, each, number)[:, 0, 0] for each in (rows, columns))
        assert not ((down + across) % sources).any()
        assert np.hypot(down[-1] - down[0], across[-1] - across[0]) == pytest.approx(12, abs=sources + 0.5)


@pytest.mark.parametrize("events", [1, 30])
def test_decoding_runs_through_both_layers(events):
    scene = Scene.of(Simulation(STACK.with_changes(events=events)).train())
    upper, references = scene.sheets["upper"], scene.arrays["references"]
    x = upper[Responses].fresh_inputs(1)
    output = upper[Responses].to(x[0])[-1].values
    firing = events * reconstruct(output / output.size, scene.arrays["upper_references"]) + (events > 1)
    expected = events * reconstruct(firing / firing.size, references)
    for rebuilt in (upper[Reconstruction].of(output), upper[Reconstruction].of_inputs(x)[0]):
        np.testing.assert_allclose(rebuilt, expected, atol=1e-4 * abs(expected).max())
    traced = reconstruct(scene.arrays["upper_references"][2, 5], references[2:5, 5:9])
    np.testing.assert_allclose(upper[Fields].values[2 * 16 + 5, 0], traced, atol=1e-6)


def test_a_click_on_either_layers_activity_selects_in_that_layer():
    panels = Scene.of(Simulation(STACK)).plot("encode", sheet="upper").panels
    assert panels["lower"].pick(18, 10) == {"selection": (10, 18), "sheet": "lower"}
    assert panels["posterior"].pick(18, 10) == {"selection": (8, 15), "sheet": "upper"}


@pytest.mark.parametrize("reading", ["traced", "references", "weights"])
def test_every_reading_of_the_upper_layer_draws_and_names_its_sheet(reading):
    upper = Scene.of(Simulation(STACK).train()).showing("upper")
    captions = [
        upper.plot(key, upper_vectors=reading).caption for key, v in upper.views.items() if v.readings
    ]
    assert len(captions) >= 2
    assert all(caption.startswith("The upper sheet.") for caption in captions)


def test_upper_stripes_need_no_normalising_and_have_their_own_width():
    experiment = Experiment.preset("two-layers-stripes", network="1x240", upper_neighbourhood=13, step=0.01)
    measures = Simulation(experiment.with_changes(updates=4000)).train().measures()
    assert measures["upper_eye_phase"] < -0.9
    assert measures["upper_wavelength"] > 1.5 * measures["wavelength"]


def test_an_upper_field_that_leaves_no_room_is_refused():
    with pytest.raises(ViconError, match="upper_field 12 leaves no room"):
        STACK.with_changes(upper_field=12)


def test_phase_measures_tell_simple_cells_from_complex_and_from_those_that_ignore_sign():
    wave = np.cos(np.radians(phase.PHASES))
    curves = np.array([wave.clip(0), wave**2, 5 + wave])
    np.testing.assert_allclose(phase.f1_f0(curves), [np.pi / 2, 0, 0.2], atol=0.03)
    np.testing.assert_allclose(phase.depth(curves), [1, 1, 0.2], atol=1e-6)


def test_untrained_neurons_do_not_count_as_complex():
    assert "upper_complex_share" not in Simulation(STACK).measures()


def test_topographic_icas_cells_are_measured_on_the_same_scale():
    scene = Scene.of(Simulation(SMALL["topographic-ica"]).train())
    modulation = phase.summarise(scene.sheet[PhaseTuning].curves)["phase_modulation"]
    assert modulation == pytest.approx(scene.measures()["complex_modulation"], rel=0.08)


def test_a_later_sheets_measures_have_the_glossarys_entries():
    assert glossary_entry("wavelength").meaning in glossary_entry("upper_wavelength").meaning
    assert glossary_entry("upper_predicted_wavelength").predicts == "upper_wavelength"

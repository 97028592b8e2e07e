"""What each VICON preset claims, with an untrained network as the control."""

import numpy as np
import pytest

from tests.support import gravel
from vicon_core import Experiment, Simulation
from vicon_core.analysis.codes import reconstruct
from vicon_core.analysis.orientation import neighbour_pairs

SEEDS = range(3)


def median(trained, name, measure, seeds=range(8)):
    return np.median([trained(name, seed=seed).measures()[measure] for seed in seeds])


@pytest.mark.parametrize(
    ("name", "amplitude"),
    [
        ("stripes-1d", 0.10),
        ("stripes-1d-square", 0.17),
        ("stripes-1d-texture", 0.06),
        ("stripes-1d-texture-square", 0.08),
    ],
)
def test_stripes_on_a_line(trained, name, amplitude):
    assert 6 < median(trained, name, "wavelength") < 8
    assert median(trained, name, "amplitude") == pytest.approx(amplitude, rel=0.25)
    assert median(trained, name, "eye_phase") < -0.95
    control = trained(name, updates=0).measures()
    assert control["amplitude"] < 0.005
    assert control["eye_phase"] > -0.6


@pytest.mark.parametrize("name", ["stripes-1d", "stripes-1d-texture"])
def test_less_leakage_makes_stripes_squarer(trained, name):
    assert median(trained, f"{name}-square", "squareness") > median(trained, name, "squareness")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("name", "wavelength", "explained"), [("stripes-2d", 6.3, 0.32), ("stripes-2d-texture", 7.05, 0.23)]
)
def test_stripes_on_a_sheet(trained, name, wavelength, explained, seed):
    measures, control = (trained(name, seed=seed, updates=n).measures() for n in (24_000, 0))
    assert measures["wavelength"] == pytest.approx(wavelength, abs=0.6)
    assert measures["explained"] == pytest.approx(explained, abs=0.03)
    assert measures["edge_measure"] > 0.88
    assert {"wavelength", "edge_measure"}.isdisjoint(control)
    assert abs(control["explained"]) < 0.01


@pytest.mark.parametrize("seed", SEEDS)
def test_orientation_map(trained, seed):
    def fidelity(simulation):
        network = simulation.model.network(simulation.snapshot.arrays)
        inputs = network.fresh_inputs(0, 20)
        rebuilt = [reconstruct(network.respond(x).posterior, network.arrays["references"]) for x in inputs]
        return np.mean(
            [
                np.corrcoef(x[8:-8, 8:-8].ravel(), r[8:-8, 8:-8].ravel())[0, 1]
                for x, r in zip(inputs, rebuilt, strict=True)
            ]
        )

    simulation, control = (trained("orientation-map", seed=seed, updates=n) for n in (24_000, 0))
    measures = simulation.measures()
    assert measures["neighbour_difference"] < 24 < 42 < control.measures()["neighbour_difference"]
    assert measures["selectivity"] > 0.38 > 0.2 > control.measures()["selectivity"]
    assert measures["active_share"] == pytest.approx(0.25, abs=0.04)
    assert measures["explained"] == pytest.approx(0.099, abs=0.012)
    assert fidelity(simulation) > 0.5 > 0.1 > fidelity(control)


def combed():
    """A texture of nearly one orientation, like a meadow."""
    return sum(np.roll(gravel().astype(float), shift, axis=0) for shift in range(12))


def test_a_one_sided_image_gives_every_orientation_by_default():
    def bias(**changes):
        return (
            Simulation(Experiment.preset("orientation-map").with_images(combed(), **changes))
            .train()
            .measures()
        )

    measures = bias()
    assert max(measures["orientation_bias"], measures["weave"]) < 0.2
    assert bias(rotate=False)["orientation_bias"] > 0.6


@pytest.mark.parametrize("filler", [0, 230])
def test_an_image_that_is_half_blank_still_learns(filler):
    image = gravel().copy()
    image[:256] = filler
    measures = Simulation(Experiment.preset("orientation-map").with_images(image)).train().measures()
    assert measures["selectivity"] > 0.3
    assert measures["neighbour_difference"] < 27
    assert measures["explained"] > 0.05


def test_enlarging_while_looking_gives_like_inputs(monkeypatch):
    experiment = Experiment.preset("orientation-map", updates=6000)
    beforehand = Simulation(experiment).train().measures()
    monkeypatch.setattr("vicon_core.inputs.scenery._PIXEL_BUDGET", 0)
    simulation = Simulation(experiment).train()
    assert simulation.model.retina.world(simulation.settings).zooms[0] == 2
    assert simulation.measures()["explained"] == pytest.approx(beforehand["explained"], rel=0.25)


def test_biases_do_not_sink_for_ever():
    simulation = Simulation(Experiment.preset("stripes-1d-texture", updates=600_000, step=0.05)).train()
    assert simulation.arrays()["biases"].min() == -25
    assert simulation.measures()["explained"] > 0.1


def test_deprivation_shrinks_the_dimmed_eyes_territory_until_it_reopens(trained):
    assert trained("deprivation", updates=14_999).measures()["left_territory"] == pytest.approx(
        1 / 7, abs=0.05
    )
    assert trained("deprivation").measures()["left_territory"] == pytest.approx(0.5, abs=0.03)


def test_stripes_need_the_eyes_to_differ(trained):
    identical, alike, independent = (
        trained("correlated-eyes", updates=n).measures() for n in (7999, 15_999, 24_000)
    )
    assert identical["eye_phase"] > 0.9
    assert alike["eye_phase"] < -0.7
    assert independent["amplitude"] > 1.5 * alike["amplitude"]


def test_blurring_an_eye_takes_the_detail_from_its_pixels():
    simulation = Simulation(Experiment.preset("stripes-2d-texture", left_blur=3, normalise=False))
    x = simulation.model.fresh_inputs(simulation.snapshot.arrays, 1)[0]
    assert np.diff(x[::2, ::2]).std() < 0.6 * np.diff(x[::2, 1::2]).std()


@pytest.mark.parametrize(("rearing", "angle"), [("vertical", 90), ("horizontal", 0)])
def test_rearing_on_one_orientation(trained, rearing, angle):
    angles = trained("one-orientation", rearing=rearing).arrays()["orientation"]
    assert np.cos(2 * (angles - np.radians(angle))).mean() > 0.85


def test_three_sources_share_the_sheet(trained):
    winners = trained("three-sources").arrays()["shares"].argmax(0)
    np.testing.assert_allclose(np.bincount(winners.ravel()) / winners.size, 1 / 3, atol=0.04)
    assert np.equal(*neighbour_pairs(winners)).mean() > 0.7


def test_two_eyes_give_both_maps(trained):
    measures = trained("two-eyes-orientation").measures()
    assert measures["eye_phase"] < -0.9
    assert measures["wavelength"] == pytest.approx(17, abs=2)
    assert measures["selectivity"] > 0.32
    assert measures["neighbour_difference"] < 22


@pytest.mark.parametrize("name", ["asymmetric-edges", "periodic-edges"])
def test_other_edges_do_not_align_the_stripes(trained, name):
    assert trained(name).measures()["edge_measure"] == pytest.approx(0.53, abs=0.1)


def test_without_normalising_the_eyes_are_not_in_antiphase(trained):
    assert abs(trained("no-normalisation").measures()["eye_phase"]) < 0.3


@pytest.mark.parametrize(
    ("name", "image"),
    [
        ("stripes-2d", None),
        ("stripes-2d-texture", None),
        ("orientation-map", None),
        ("orientation-map", "brick"),
    ],
)
def test_the_fast_optimiser_beats_the_papers_with_a_smooth_map(name, image):
    experiment = Experiment.preset(name).with_images(image) if image else Experiment.preset(name)
    paper, early, late = (
        Simulation(experiment.with_changes(optimiser=optimiser, updates=n)).train()
        for optimiser, n in (("paper", 24_000), ("fast", 3200), ("fast", 24_000))
    )
    assert early.measures()["explained"] >= paper.measures()["explained"]
    assert late.measures()["explained"] >= 1.4 * paper.measures()["explained"]
    # In a blocky map most neurons have a far lower bias than the one that rules their block.
    biases = late.arrays()["biases"]
    assert abs(np.subtract(*neighbour_pairs(biases))).mean() < 0.1 * abs(biases).mean()

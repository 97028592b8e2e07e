import numpy as np
import pytest

from tests.support import SMALL, gravel
from vicon_core import Experiment, Scene, Simulation, ViconError
from vicon_core.analysis import planes
from vicon_core.analysis.orientation import neighbour_pairs
from vicon_core.inputs.picture import Picture
from vicon_core.models.moment import Moment
from vicon_core.models.patch import infomax, sparse_coding, topographic
from vicon_core.models.patch.model import unit_rows


def numerical_gradient(function, matrix):
    gradient = np.zeros_like(matrix)
    for index in np.ndindex(matrix.shape):
        nudge = np.zeros_like(matrix)
        nudge[index] = 1e-6
        gradient[index] = (function(matrix + nudge) - function(matrix - nudge)) / 2e-6
    return gradient


def learn(experiment, data, batches):
    """Run a model's own update on planted data, in place of its patches."""
    simulation, random = Simulation(experiment), np.random.default_rng(5)
    state, size = (
        {name: array.copy() for name, array in simulation.snapshot.arrays.items()},
        experiment.model.batch,
    )
    for number in range(batches):
        batch = data[random.integers(len(data), size=size)].astype(np.float32)
        simulation.model.update(state, batch, number * size, batches * size)
    return state


def best_matches(found, planted):
    return abs(unit_rows(found) @ unit_rows(planted).T).max(0)


@pytest.mark.parametrize("density", ["logistic", "laplace"])
def test_infomax_gradient(density):
    random = np.random.default_rng(0)
    unmixing, batch = random.normal(size=(4, 4)), random.normal(size=(30, 4))
    numerical = numerical_gradient(
        lambda w: infomax.cost_and_gradient(w, batch, density)[0] - np.linalg.slogdet(w)[1], unmixing
    )
    np.testing.assert_allclose(
        infomax.cost_and_gradient(unmixing, batch, density)[1], numerical @ unmixing.T, atol=1e-6
    )


def test_topographic_gradient():
    random = np.random.default_rng(0)
    unmixing, batch = random.normal(size=(20, 6)), random.normal(size=(30, 6))
    numerical = numerical_gradient(lambda w: topographic.cost_and_gradient(w, batch, (4, 5), 3)[0], unmixing)
    np.testing.assert_allclose(
        topographic.cost_and_gradient(unmixing, batch, (4, 5), 3)[1], numerical, atol=1e-6
    )


@pytest.mark.parametrize("cost", ["laplace", "cauchy"])
def test_sparse_coding_gradient_and_inference(cost):
    random = np.random.default_rng(0)
    basis, batch = unit_rows(random.normal(size=(9, 6))), random.normal(size=(5, 6))
    code = sparse_coding.infer(basis, batch, cost, 0.3, 2000)

    def objective(basis, code):
        return sparse_coding.cost_and_gradient(basis, batch, code, cost, 0.3)

    np.testing.assert_allclose(
        objective(basis, code)[1], numerical_gradient(lambda b: objective(b, code)[0], basis), atol=1e-6
    )
    nudged = [objective(basis, code + random.normal(0, 1e-3, code.shape))[0] for _ in range(200)]
    assert objective(basis, code)[0] < min(nudged)


@pytest.mark.parametrize("density", ["logistic", "laplace"])
def test_infomax_recovers_planted_sources(density):
    random = np.random.default_rng(0)
    mixing = np.linalg.qr(random.normal(size=(23, 23)))[0]
    data = random.laplace(0, 0.5**0.5, (30_000, 23)) @ mixing
    assert (
        best_matches(
            learn(SMALL["infomax"].with_changes(density=density), data, 600)["unmixing"], mixing
        ).min()
        > 0.98
    )


@pytest.mark.parametrize(("cost", "gain_control"), [("laplace", False), ("cauchy", False), ("laplace", True)])
def test_sparse_coding_recovers_an_overcomplete_dictionary(cost, gain_control):
    random = np.random.default_rng(0)
    dictionary = unit_rows(random.normal(size=(48, 32)))
    data = (random.laplace(0, 3, (30_000, 48)) * (random.random((30_000, 48)) < 0.06)) @ dictionary
    experiment = SMALL["sparse-coding"].with_changes(
        units=48, whitening="pca", dimensions=32, cost=cost, gain_control=gain_control
    )
    assert (best_matches(learn(experiment, data, 600)["basis"], dictionary) > 0.97).mean() > 0.9


def test_topographic_ica_recovers_planted_sources_and_their_order():
    random, grid = np.random.default_rng(0), (8, 9)
    variances = topographic.pooled(random.exponential(size=(72, 40_000)) ** 2, grid, 3)
    sources = random.normal(size=variances.shape) * np.sqrt(variances / variances.mean())
    mixing = np.linalg.qr(random.normal(size=(72, 72)))[0]

    def neighbours_that_were_planted_together(pool):
        experiment = SMALL["topographic-ica"].with_changes(
            network=grid, patch=9, dimensions=72, pool=pool, rate=3
        )
        unmixing = learn(experiment, sources.T @ mixing, 6000)["unmixing"]
        assert np.median(best_matches(unmixing, mixing)) > 0.95
        first, second = neighbour_pairs(abs(unmixing @ mixing.T).argmax(1).reshape(grid))
        return topographic.pooled(np.eye(72), grid, 3)[first, second].mean()

    assert neighbours_that_were_planted_together(3) > 0.7
    assert neighbours_that_were_planted_together(1) < 0.25


def test_the_highest_rate_keeps_the_filters_orthogonal():
    unmixing = (
        Simulation(SMALL["topographic-ica"].with_changes(rate=10, updates=50_000))
        .train()
        .snapshot.arrays["unmixing"]
    )
    assert np.linalg.cond(unmixing) < 1.1


def test_pca_finds_the_covariances_eigenvectors(trained):
    simulation = trained("pca")
    patches, components = (
        simulation.model.training_set(simulation.snapshot.arrays),
        simulation.snapshot.arrays["components"],
    )
    assert best_matches(components[:3], np.linalg.svd(patches[:20_000], full_matrices=False)[2][:1])[0] > 0.9
    covariance = np.cov((patches @ components.T).T)
    assert (np.diff(np.diag(covariance)) < 1e-3).all()
    assert abs(covariance - np.diag(np.diag(covariance))).max() < 1e-3 * covariance[0, 0]


def test_sparse_codes_are_localised_and_heavy_tailed_and_pca_is_neither(trained):
    compact = trained("pca").measures()
    assert compact["gabor_width"] > 6
    for name in ("sparse-coding", "infomax"):
        measures = trained(name).measures()
        assert measures["gabor_fit"] > 0.8
        assert measures["gabor_width"] < 2.5
        assert measures["kurtosis"] > 2 * compact["kurtosis"]


def test_gain_control_evens_out_the_coefficients(trained):
    def unevenness(gain_control):
        simulation = trained("sparse-coding", gain_control=gain_control, updates=100_000)
        model, arrays = simulation.model, simulation.snapshot.arrays
        variances = model.coefficients(arrays, model.training_set(arrays)[:15_000]).var(0)
        return variances.std() / variances.mean()

    assert unevenness(True) < 0.85 * unevenness(False)


@pytest.mark.parametrize("seed", range(3))
def test_the_topographic_map(trained, seed):
    measures = trained("topographic-ica", seed=seed).measures()
    assert measures["neighbour_difference"] < 20
    assert measures["frequency_correlation"] > 0.15
    assert abs(measures["phase_similarity"] - measures["phase_similarity_shuffled"]) < 0.12
    assert measures["complex_modulation"] < 0.55
    assert measures["complex_circular_variance"] < 0.35
    assert measures["gabor_fit"] > 0.8


def test_plain_ica_on_the_same_grid_has_no_map(trained):
    plain = trained("topographic-ica", pool=1)
    measures = Moment(plain.model.at_stage({"pool": 3}), plain.snapshot.arrays).measures()
    assert measures["gabor_fit"] > 0.8
    assert measures["neighbour_difference"] > 35
    assert measures["frequency_correlation"] < 0.15
    assert measures["complex_modulation"] > 0.55
    assert measures["complex_circular_variance"] > 0.35


def test_the_overcomplete_map_has_pinwheels_and_no_near_copies(trained):
    simulation = trained("topographic-ica-large", updates=200_000)
    unmixing = simulation.snapshot.arrays["unmixing"]
    assert np.median(abs(unmixing @ unmixing.T - np.eye(625)).max(1)) < 0.7
    layers = Scene.of(simulation).plot("orientation", pinwheels=True).panels["orientation"].layers
    assert len(layers["positive"].x) > 0
    assert len(layers["negative"].x) > 0


def test_planes_give_opponent_disparity_and_direction_units(trained):
    assert 0.08 < trained("colour").measures()["opponent_share"] < 0.5
    assert (abs(planes.disparity(trained("binocular").arrays()["basis"])) >= 1).mean() > 0.3
    assert trained("motion").measures()["directional_share"] > 0.25
    assert trained("motion", shift=0.01, dimensions=60, updates=200_000).measures()["directional_share"] == 0


def test_a_stereo_pair_gives_its_own_disparity():
    left, right = gravel()[:, 2:], gravel()[:, :-2] + np.random.default_rng(0).normal(0, 2, (512, 510))
    experiment = Experiment.preset("binocular", dimensions=60, updates=200_000).with_images([left, right])
    assert experiment.model.in_order
    assert np.median(planes.disparity(Simulation(experiment).train().arrays()["basis"])) == pytest.approx(
        2, abs=0.3
    )


def test_the_frames_of_one_file_are_taken_as_a_film():
    frames = [Picture(f"film.gif [{n + 1}]", gravel()[:200, 2 * n : 2 * n + 200]) for n in range(8)]
    experiment = Experiment.preset("motion", dimensions=60, updates=200_000).with_images(frames)
    assert experiment.model.in_order
    drifts = planes.disparity(Simulation(experiment).train().arrays()["basis"][:, :2])
    assert (drifts < 0).mean() > 0.7 > 0.05 > (drifts > 0).mean()


def test_images_with_too_few_dimensions_are_refused_with_a_cure():
    experiment = Experiment.preset("colour").with_images("gravel")
    with pytest.raises(ViconError, match="only 143 of the 160") as refusal:
        Simulation(experiment)
    assert Simulation(experiment.with_changes(**refusal.value.remedy)).train(1000).count == 1000


@pytest.mark.parametrize("name", SMALL)
def test_signed_and_half_blank_data_train_every_model(name):
    image = np.diff(gravel().astype(np.float32), axis=1)
    image[:256] = 0
    simulation = Simulation(SMALL[name].with_images(image))
    before = simulation.arrays()
    for key, array in simulation.train().arrays().items():
        assert np.isfinite(array).all()
        assert key not in ("basis", "references") or not np.allclose(array, before[key])

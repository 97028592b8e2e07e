import re

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from tests.support import SMALL, assert_same_run
from vicon_core import Experiment, Scene, Simulation, ViconError
from vicon_core.run import CHECKPOINT_BYTES, Snapshot, thinned


@pytest.mark.parametrize("name", SMALL)
def test_pauses_views_and_looking_back_change_nothing(name):
    experiment, random = SMALL[name], np.random.default_rng(0)
    broken = Simulation(experiment)
    while not broken.finished:
        broken.train(min(int(random.integers(1, experiment.updates // 8)), experiment.updates - broken.count))
        Scene.of(broken).plot("encode")
        reached = broken.count
        broken.seek(int(random.integers(reached))).seek(reached)
    assert_same_run(broken.run, Simulation(experiment).train().run)


@pytest.mark.parametrize("name", SMALL)
def test_the_timeline_shows_what_the_run_was(name):
    simulation, moment = Simulation(SMALL[name]).train(), SMALL[name].updates * 5 // 7
    earlier = Simulation(SMALL[name]).train(moment)
    for key, array in simulation.seek(moment).snapshot.arrays.items():
        np.testing.assert_array_equal(array, earlier.snapshot.arrays[key])
    assert simulation.run.latest.count == SMALL[name].updates


def test_a_change_in_the_past_starts_a_branch_that_replays():
    simulation = Simulation(SMALL["sheet"]).train().seek(250).change(leakage_sigma=0.3)
    assert simulation.run.latest.count == 250
    assert simulation.run.history[-1, 0] <= 250
    assert_same_run(simulation.train().run, Simulation(simulation.experiment).train().run)
    assert not np.array_equal(
        simulation.arrays()["weights"], Simulation(SMALL["sheet"]).train().arrays()["weights"]
    )


def test_editing_an_earlier_stage_goes_back_to_it():
    simulation = Simulation(SMALL["line"]).train()
    simulation.reschedule(simulation.experiment.with_stage(2000, leakage_sigma=0.7))
    assert simulation.count == 2000
    assert_same_run(simulation.train().run, Simulation(simulation.experiment).train().run)


@pytest.mark.parametrize("name", ["fast", "infomax"])
def test_training_further_keeps_the_horizon(name):
    first = SMALL[name].updates
    further = Simulation(SMALL[name]).train().train(first)
    assert_same_run(
        further.run, Simulation(SMALL[name].with_changes(updates=2 * first, horizon=first)).train().run
    )


def test_seeds_differ():
    first, second = (Simulation(SMALL["line"].with_changes(seed=seed)).train().arrays() for seed in (0, 1))
    assert not np.allclose(first["references"], second["references"])


def test_an_interruption_inside_a_chunk_leaves_a_state_that_trains_on_rightly(monkeypatch):
    simulation = Simulation(SMALL["sheet"]).train(300)
    train = simulation._learner.train

    def interrupted(*arguments):
        train(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(simulation._learner, "train", interrupted)
    with pytest.raises(KeyboardInterrupt):
        simulation.train()
    assert_same_run(simulation.train().run, Simulation(SMALL["sheet"]).train().run)


def test_a_large_run_that_has_finished_gives_up_its_learner_and_can_still_train_on(monkeypatch):
    monkeypatch.setattr("vicon_core.simulation.CHECKPOINT_BYTES", 0)
    simulation = Simulation(SMALL["line"].stopping_at(300)).train()
    assert simulation.snapshot.count == 300
    assert simulation._learner is None
    assert_same_run(simulation.train(100).run, Simulation(SMALL["line"].stopping_at(400)).train().run)


def test_checkpoints_stay_within_the_budget_and_spread_out():
    kept = []
    for count in range(100, 10_001, 100):
        kept = thinned([*kept, Snapshot(count, {})], CHECKPOINT_BYTES // 5)
    assert len(kept) == 5
    assert np.diff([0, *(checkpoint.count for checkpoint in kept)]).max() < 4000


def test_a_run_that_would_not_fit_is_refused_with_the_figure():
    with pytest.raises(ViconError, match=r"would need about [\d,.]+ GB"):
        Simulation(Experiment.preset("orientation-map", network="90000x90000"))


def sizes(sides):
    return st.tuples(sides, sides)


def within_limits(experiment, *keys):
    limits = {key: experiment.all_parameters()[key] for key in keys}
    return {
        key: st.sampled_from(p.choices or (False, True))
        if p.low is None
        else st.one_of(st.sampled_from([p.low, p.high]), st.floats(p.low, p.high))
        for key, p in limits.items()
    }


FORESEEN = "3 or more|too small|nothing once normalised|blank once normalised|vary in only"


def trains_or_explains(base, changes, images, updates, turn=None):
    """Hypothesis fails the test if it must set too many aside, as it would if all were refused."""
    try:
        simulation = Simulation(base.with_images(images, updates=updates, **changes)).train()
    except ViconError as error:
        foreseen = FORESEEN + "|diverged" * (changes.get("rate", 0) > 1)
        assert re.search(foreseen, str(error))  # noqa: PT017 (a refusal is allowed, not required)
        reject()
    scene = Scene.of(simulation)
    assert all(np.isfinite(array).all() for array in simulation.arrays().values())
    assert all(np.isfinite(list(scene.measures().values())))
    keys = list(scene.views) if turn is None else list(scene.views)[turn::4]
    assert all(scene.plot(key).prepared().panels for key in keys)


ODD = st.sampled_from([1, 3, 5, 9, 21])


@settings(max_examples=150)
@given(
    st.fixed_dictionaries(
        {
            "network": sizes(st.integers(1, 20)),
            "field": sizes(st.integers(1, 24)),
            "neighbourhood": sizes(ODD),
            "leakage": sizes(ODD),
            "sources": st.integers(1, 6),
        }
        | within_limits(
            SMALL["sheet"],
            *[
                "leakage_sigma",
                "step",
                "rate",
                "optimiser",
                "edges",
                "eye_correlation",
                "left_brightness",
                "left_blur",
                "rearing",
                "normalise",
                "rotate",
                "equalise",
            ],
        )
    ),
    st.sampled_from([[], ["gravel"], ["camera", "noise:30"]]),
    st.integers(0, 3),
)
def test_every_allowed_vicon_trains_to_finite_numbers(changes, images, turn):
    trains_or_explains(SMALL["sheet"], changes, images, 300, turn)


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("pca", ""),
        ("infomax", "rate density"),
        ("topographic-ica", "rate"),
        ("sparse-coding", "rate cost sparseness gain_control whitening"),
    ],
)
@settings(max_examples=15)
@given(data=st.data())
def test_every_allowed_patch_model_trains_to_finite_numbers(name, keys, data):
    shared = {"patch": st.integers(4, 7), "dimensions": st.integers(4, 15), "frames": st.integers(3, 4)}
    changes = data.draw(
        st.fixed_dictionaries(shared | within_limits(SMALL[name], "planes", "shift", *keys.split()))
    )
    trains_or_explains(SMALL[name], changes, ["chelsea"], 15_000)

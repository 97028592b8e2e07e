import numpy as np
import pytest

from tests.support import assert_same_run
from vicon_core import Experiment, Scene, Simulation, ViconError, load_run, save_run
from vicon_core.export.methods import methods
from vicon_core.models.vicon import sizes
from vicon_core.models.vicon.evidence import Trials
from vicon_core.progress import watching

SMALL = Experiment.preset("learned-sizes", network="12x16", events=8, updates=64)


@pytest.fixture(autouse=True)
def short_trials(monkeypatch):
    monkeypatch.setattr(sizes, "_TRIAL_INPUTS", 2048)
    monkeypatch.setattr(sizes, "_SCORED_INPUTS", 128)
    monkeypatch.setattr(sizes, "AUTO_SIZES", (3, 5, 9, 17))


def test_coarser_images_get_larger_fields_even_where_the_scale_is_automatic():
    fine, coarse = (
        Simulation(SMALL.with_images(image, neighbourhood=9)).model.settings
        for image in ("noise:1", "noise:12")
    )
    assert fine.image_scale == coarse.image_scale == 1
    assert coarse.field[0] >= fine.field[0] + 2


def test_the_choice_is_recorded_and_the_run_replays_without_new_trials(tmp_path, monkeypatch):
    whole = Simulation(SMALL).train()
    save_run(Simulation(SMALL, model=whole.model).train(20).run, tmp_path / "run.vicon")
    monkeypatch.setattr(sizes, "_try_sizes", None)
    reopened = Simulation(load_run(tmp_path / "run.vicon"))
    assert_same_run(reopened.seek(0).train().run, whole.run)
    scene = Scene.of(reopened)
    field, neighbourhood = (int(scene.measures()[f"chosen_{key}"]) for key in ("field", "neighbourhood"))
    assert f"chose a field of {field} " in methods(scene)
    assert scene.plot("sizes").panels["field"].title == f"Field: {field}"
    by_hand = Simulation(SMALL.with_changes(field=field, neighbourhood=neighbourhood)).train()
    np.testing.assert_array_equal(by_hand.arrays()["weights"], whole.arrays()["weights"])


def test_the_trials_report_progress_and_can_be_cancelled():
    def cancel(task, share):
        if task == "Trying sizes for the field" and share > 0.2:
            raise InterruptedError

    with watching(cancel), pytest.raises(InterruptedError):
        Simulation(SMALL)


def test_the_rules_take_the_peak_and_the_smallest_that_is_nearly_best():
    tried = np.array([3, 5, 9, 17, 31])
    assert Trials(tried, -np.square(np.log(tried / 12)), 0 * tried).peak() == 12
    assert Trials(tried, 1.0 * tried, 0 * tried).peak() == 31
    assert Trials(tried, np.array([0.2, 0.4, 0.49, 0.5, 0.5]), 0 * tried).smallest_near_best() == 9


def test_auto_is_written_and_read_as_a_word():
    assert 'field = "auto"' in SMALL.to_toml()
    assert Experiment.from_toml(SMALL.to_toml()) == SMALL == SMALL.with_changes(field=" Auto")
    with pytest.raises(ViconError, match="or auto, not 'big'"):
        SMALL.with_changes(field="big")

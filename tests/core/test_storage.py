import errno
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.support import SMALL, assert_same_run, gravel
from vicon_core import Simulation, ViconError, load_run, save_run
from vicon_core.run import Run, Snapshot

RELEASED = Path(__file__).parents[1] / "data"


@pytest.fixture
def saved(tmp_path):
    save_run(Simulation(SMALL["line"]).train(100).run, tmp_path / "a.vicon")
    return tmp_path / "a.vicon"


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    members[name] = change(members[name])
    with zipfile.ZipFile(path, "w") as archive:
        for member, data in members.items():
            archive.writestr(member, data)


@pytest.mark.parametrize("name", SMALL)
def test_n_then_save_then_m_equals_n_plus_m(tmp_path, name):
    first = Simulation(SMALL[name]).train(SMALL[name].updates // 3 + 7)
    save_run(first.run, tmp_path / "a.vicon")
    reopened = load_run(tmp_path / "a.vicon")
    assert reopened.experiment == first.experiment
    assert [c.count for c in reopened.checkpoints] == [c.count for c in first.run.checkpoints]
    assert_same_run(Simulation(reopened).train().run, Simulation(SMALL[name]).train().run)


def test_a_run_holds_its_images_and_no_path(tmp_path):
    image = tmp_path / "secret folder" / "mine.png"
    image.parent.mkdir()
    Image.fromarray(gravel(200)).save(image)
    simulation = Simulation(SMALL["fast"].with_images(image)).train(100)
    save_run(simulation.run, tmp_path / "a.vicon")
    image.unlink()
    assert b"secret" not in (tmp_path / "a.vicon").read_bytes()
    assert_same_run(Simulation(load_run(tmp_path / "a.vicon")).train().run, simulation.train().run)


@pytest.mark.parametrize(
    "name", ["vicon", "vicon-fast", "pca", "sparse-coding", "infomax", "topographic-ica"]
)
def test_version_1_files_open_whole_and_train_on(name):
    expected = json.loads((RELEASED / "version-1.json").read_text())[name]
    run = load_run(RELEASED / f"version-1-{name}.vicon")
    simulation = Simulation(run)
    assert (simulation.count, len(run.history), len(run.checkpoints)) == tuple(expected["sizes"])
    assert run.experiment.images[0].digest == expected["image"]
    assert {key: float(abs(simulation.arrays()[key]).sum()) for key in expected["sums"]} == pytest.approx(
        expected["sums"], rel=1e-3
    )
    assert simulation.train(600).count == expected["sizes"][0] + 600


@pytest.mark.parametrize(
    "name", ["events", "layers", "gcal", "kohonen", "elastic-net", "optic-flow", "measured"]
)
def test_version_2_files_open_whole_and_replay(name):
    expected = json.loads((RELEASED / "version-2.json").read_text())[name]
    run = load_run(RELEASED / f"version-2-{name}.vicon")
    assert [run.latest.count, len(run.history), len(run.checkpoints)] == expected["sizes"]
    for simulation in (Simulation(run), Simulation(run.experiment).train()):
        sums = {key: np.nansum(abs(a.astype(complex))) for key, a in simulation.snapshot.arrays.items()}
        assert sums == pytest.approx(expected["sums"], rel=1e-2, abs=1e-3)


def test_a_full_disk_leaves_the_earlier_file_whole(saved, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    before, run = saved.read_bytes(), load_run(saved)
    monkeypatch.setattr(np.lib.format, "write_array", full)
    with pytest.raises(ViconError, match=r"a\.vicon: No space left"):
        save_run(run, saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_later_version_is_refused(saved):
    rewrite(saved, "manifest.json", lambda data: data.replace(b'"version": 2', b'"version": 3'))
    with pytest.raises(ViconError, match="later version"):
        load_run(saved)


def test_arrays_that_do_not_fit_never_reach_the_kernels(saved):
    rewrite(saved, "experiment.toml", lambda data: data.replace(b'network = "30"', b'network = "300"'))
    with pytest.raises(ViconError, match="do not fit"):
        Simulation(load_run(saved))


def test_a_file_that_would_not_fit_in_memory_is_refused(saved):
    rewrite(
        saved, "experiment.toml", lambda data: data.replace(b'network = "30"', b'network = "90000x90000"')
    )
    with pytest.raises(ViconError, match="GB of memory"):
        Simulation(load_run(saved))


def test_damage_anywhere_is_refused_or_harmless(saved):
    whole, original, refused = saved.read_bytes(), load_run(saved), 0
    for at in np.random.default_rng(0).integers(len(whole), size=150):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            saved.write_bytes(damaged)
            try:
                assert_same_run(load_run(saved), original)
            except ViconError as error:
                refused += "a.vicon" in str(error)
    assert refused > 250


@pytest.mark.parametrize("kind", [np.float64, np.int32, np.complex64])
def test_a_state_of_any_number_type_opens_as_it_was_saved(tmp_path, kind):
    run = Simulation(SMALL["pca"]).train(500).run
    drifted = Snapshot(500, {name: array.astype(kind) for name, array in run.latest.arrays.items()})
    save_run(Run(run.experiment, run.history, (drifted,)), tmp_path / "a.vicon")
    opened = load_run(tmp_path / "a.vicon")
    assert_same_run(opened, Run(run.experiment, run.history, (drifted,)))
    assert {array.dtype for array in opened.latest.arrays.values()} == {np.dtype(kind)}

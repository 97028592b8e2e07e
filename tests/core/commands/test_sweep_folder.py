"""What `vicon sweep` leaves in its folder, and how it takes that up again."""

import csv
import io
import signal
from pathlib import Path

import numpy as np
import pytest

from tests.support import SMALL
from vicon_core import Sweep, load_run
from vicon_core.sweep import execution, journal
from vicon_core.sweep.folder import SweepFolder

pytestmark = pytest.mark.usefixtures("_no_figures")
SWEEP = "sweep stripes-1d --vary neighbourhood=3,5 --out out --seeds"
TABLE = Path("out/sweep.csv")


def rows(path=TABLE, encoding="utf-8"):
    return list(csv.DictReader(io.StringIO(path.read_bytes().decode(encoding), newline="")))


def visible():
    return {path.relative_to("out").as_posix() for path in Path("out").rglob("[!.]*")}


@pytest.fixture
def trained_now(monkeypatch):
    experiments = []
    run_trial = execution.run_trial

    def noted(experiment, **how):
        experiments.append(experiment)
        return run_trial(experiment, **how)

    monkeypatch.setattr(execution, "run_trial", noted)
    return experiments


@pytest.mark.parametrize("force", ["", "--force"])
def test_the_same_command_resumes(vicon, monkeypatch, trained_now, force):
    add = SweepFolder.add
    with monkeypatch.context() as patch:
        patch.setattr(SweepFolder, "add", lambda *given: (add(*given), signal.raise_signal(signal.SIGTERM)))
        assert vicon(f"{SWEEP} 4 {force}")[0] == 130
    done = len(rows())
    trained_now.clear()
    assert vicon(f"{SWEEP} 4 {force}")[0] == 0
    assert 0 < len(trained_now) == 8 - done < 8
    resumed = TABLE.read_bytes()
    assert "another sweep" in vicon(f"{SWEEP} 4 --set step=0.02")[2]
    trained_now.clear()
    vicon(f"{SWEEP} 4 --force")
    assert (len(trained_now), TABLE.read_bytes()) == (8, resumed)
    assert visible() == {"sweep.csv", "sweep.png", "maps.png"}


def test_a_repeated_key_adds_to_its_values(vicon):
    vicon(f"{SWEEP} 1 --vary neighbourhood=7:9:2")
    assert [row["neighbourhood"] for row in rows()] == ["3", "5", "7", "9"]


def test_values_that_make_no_difference_get_a_note(vicon):
    assert "field made no difference" in vicon("sweep stripes-1d --vary field=9,1x9 --seeds 1 --out out")[2]
    assert "no difference" not in vicon(f"{SWEEP} 1 --force")[2]


@pytest.mark.parametrize(("delimiter", "encoding"), [(",", "utf-8"), (",", "utf-8-sig"), (";", "cp1252")])
def test_notes_survive_and_a_spreadsheets_rounding_does_not(vicon, trained_now, delimiter, encoding):
    vicon(f"{SWEEP} 1")
    exact = rows()
    notes = ['größer; "wavy",\nreally', "-3"]
    edited = [{"note": note, **row, "explained": "0,2"} for note, row in zip(notes, exact, strict=True)]
    with TABLE.open("w", encoding=encoding, newline="") as stream:
        writer = csv.DictWriter(stream, edited[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows([*reversed(edited), {}])
    assert vicon(f"{SWEEP} 2")[0] == 0
    after = rows(encoding=encoding)
    assert [row.pop("note") for row in after] == [*notes, "", ""]
    assert (after[:2], len(trained_now)) == (exact, 4)
    assert visible() == {"sweep.csv", "sweep.png", "maps.png"}

    annotated = TABLE.read_bytes()
    vicon(f"{SWEEP} 1 --set step=0.02 --force")
    assert Path("out/sweep-yours.csv").read_bytes() == annotated
    assert "note" not in rows()[0]


@pytest.mark.parametrize(("old", "new"), [(b"trial\r\n", b"trial\r\nmean,,0.2\r\n"), (b",,t", b",odd,t")])
def test_a_table_with_other_remarks_is_kept(vicon, old, new):
    vicon(f"{SWEEP} 1")
    TABLE.write_bytes(edited := TABLE.read_bytes().replace(old, new))
    assert "sweep-yours.csv" in vicon(f"{SWEEP} 2")[2]
    assert (Path("out/sweep-yours.csv").read_bytes(), len(rows())) == (edited, 4)


def test_a_locked_table_stops_nothing(vicon, monkeypatch, trained_now):
    def replace(path, target, replace=Path.replace):
        if target == TABLE:
            raise PermissionError(13, "The file is in use")
        return replace(path, target)

    vicon(f"{SWEEP} 1")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        code, printed, notes = vicon(f"{SWEEP} 3")
    assert (code, notes.count("another program"), "sweep-new.csv" in printed) == (0, 1, True)
    assert len(rows(Path("out/sweep-new.csv"))) == 6
    vicon(f"{SWEEP} 3")
    assert (len(rows()), len(trained_now), "sweep-new.csv" in visible()) == (6, 6, False)


def test_runs_are_kept_on_request_and_go_with_their_sweep(vicon):
    vicon("sweep --vary preset=stripes-1d,stripes-1d-square --set updates=99 --seeds 1 --keep-runs --out out")
    runs = [load_run(path) for path in Path("out/runs").iterdir()]
    kept = {(run.experiment.preset_name, run.latest.count) for run in runs}
    assert kept == {("stripes-1d", 99), ("stripes-1d-square", 99)}
    vicon(f"{SWEEP} 1 --force")
    assert visible() == {"sweep.csv", "sweep.png", "maps.png"}


def test_the_journal_gives_back_the_maps_and_skips_a_cut_line(tmp_path):
    sweep = Sweep(SMALL["fast"], {"image": ["gravel", "grass"]})
    first, second = sweep.run()
    path = tmp_path / "journal"
    journal.append(path, second)
    path.write_bytes(path.read_bytes()[:-9])
    journal.append(path, first)
    (back,) = journal.read(path, {trial.id: trial for trial in sweep.trials})
    assert (back.measures, back.panel.image.key_look) == (first.measures, first.panel.image.key_look)
    for old, new in ((first.panel, back.panel), (first.image, back.image)):
        np.testing.assert_array_equal(new.image.pixels, old.image.pixels)

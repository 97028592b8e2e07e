"""A plugin through each command."""

import csv
from pathlib import Path

import pytest

from vicon_core import load_run, plugins

pytestmark = pytest.mark.usefixtures("_no_figures")
HEBBIAN = (Path(__file__).parents[3] / "examples/hebbian.py").read_text(encoding="utf-8")
SOURCE = HEBBIAN.replace("updates=6000", "updates=20").replace('"36x36"', '"8x9", field=5')
STEP = "        active = activity > 0\n"
LINE = SOURCE[: SOURCE.index(STEP)].count("\n") + 1


@pytest.fixture
def plugin(vicon, monkeypatch):
    for registry in ("_CURRENT", "_EVERY_VERSION"):
        monkeypatch.setattr(plugins, registry, {})
    return lambda added="": Path("mine.py").write_text(SOURCE.replace(STEP, added + STEP), encoding="utf-8")


def test_every_command_takes_a_plugin(vicon, plugin):
    plugin()
    assert "hebbian works" in vicon("check mine.py")[1]
    assert "hebbian" in vicon("presets --plugin mine.py")[1]
    assert vicon("run hebbian --plugin mine.py --out a")[0] == 0
    assert load_run("a/run.vicon").latest.arrays["weights"].shape == (8, 9, 5, 5)
    plugin("        activity *= 2\n")
    assert vicon("compare a hebbian --plugin mine.py --out b")[0] == 0
    names = [row[0] for row in csv.reader(Path("b/compare.csv").read_text(encoding="utf-8").splitlines())]
    assert [name.split()[0] for name in names] == ["name", "version", "version"]


@pytest.mark.parametrize("command", ["check mine.py", "run hebbian --plugin mine.py --out a"])
def test_a_mistake_in_it_is_one_line_with_its_place(vicon, plugin, command):
    plugin("        activty.sum()\n")
    code, _, message = vicon(command)
    assert (code, message.count("\n")) == (1, 1)
    assert f"mine.py, line {LINE}: NameError" in message


def test_a_mistake_in_one_trial_stops_no_other(vicon, plugin):
    plugin("        1 / (self.reach - 2)\n")
    code, _, message = vicon("sweep hebbian --plugin mine.py --vary reach=1:3 --seeds 1 --out a")
    rows = csv.DictReader(Path("a/sweep.csv").read_text(encoding="utf-8").splitlines())
    error = f"mine.py, line {LINE}: ZeroDivisionError: division by zero"
    assert [row["error"] for row in rows] == ["", error, ""]
    assert (code, f"reach 2: {error}" in message) == (1, True)

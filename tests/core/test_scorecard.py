import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from vicon_core import Experiment, Simulation, ViconError, load_plugin, open_map, plugins, scorecard
from vicon_core.analysis.controls import band_pass_noise
from vicon_core.cli import main
from vicon_core.export.figure import render
from vicon_core.models import MODELS
from vicon_core.progress import watching
from vicon_core.scoring import SLIDE, Entrant, Scorecard, entrants, usual_entrants
from vicon_core.scoring.card import planned
from vicon_core.scoring.rows import published

SMALL = Experiment.preset(
    "kohonen", network=48, width=2, orientation_spread=3, eye_spread=3, updates=20_000, seed=4, title="=small"
)
PLUGIN = """
import numpy as np
from vicon_core import SimpleModel, parameter, register

class Waves(SimpleModel):
    kind: str = "waves"
    shown: str = parameter("ocularity", "Shown", "The name of its map.")
    broken: bool = parameter(False, "Broken", "Whether it fails.")

    def start(self, random):
        return {"waves": np.sin(np.indices(self.sheet)[1] + 0.3)}

    def update(self, state, step):
        if self.broken:
            raise ValueError("out of order")

    def maps(self, state):
        return {self.shown: state["waves"]}

register(Waves, "waves", updates=2)
register(Waves, "no-map", updates=2, shown="height")
register(Waves, "broken", updates=2, broken=True)
"""


@pytest.fixture(scope="module")
def card():
    measured = open_map(band_pass_noise((90, 120), 12, 3)).with_changes(title="ferret")
    return scorecard(SMALL, measured, seeds=2, only=True)


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    monkeypatch.setattr(plugins, "_CURRENT", {})
    monkeypatch.setattr(entrants, "PRESETS", {})
    monkeypatch.chdir(tmp_path)
    Path("waves.py").write_text(PLUGIN, encoding="utf-8")
    return "waves.py"


def by_name(table):
    return {row[0]: dict(zip(table[0], row, strict=True)) for row in table[1:]}


def test_the_table_has_the_mean_and_deviation_of_runs_with_successive_seeds(card):
    angles = [
        Simulation(SMALL.with_changes(seed=seed)).train().measures()["crossing_angle"] for seed in (4, 5)
    ]
    row = by_name(card.table())["=small"]
    assert row["maps"] == 2
    assert row["crossing_angle"] == pytest.approx(np.mean(angles))
    assert row["crossing_angle_sd"] == pytest.approx(abs(angles[0] - angles[1]) / np.sqrt(2))
    assert row["tuning_width"] == ""
    assert [row[2] for row in card.table_of_maps() if row[0] == "=small"] == [4, 5]


def test_animals_lead_and_a_measured_map_counts_once(card):
    table = by_name(card.table())
    assert list(table)[-3:] == ["ferret", "Band-pass noise", "=small"]
    assert table["ferret"]["maps"] == 1
    assert table["Published: ferret"]["pinwheel_density"] == 3.12
    assert by_name(card.readable_table())["Published: ferret"]["pinwheel_density"] == "3.12 ± 0.32"
    assert published("pinwheel_density") == pytest.approx((3.12, 0.29), abs=0.005)


def test_the_control_scores_what_chance_gives(card):
    noise = by_name(card.table())["Band-pass noise"]
    assert noise["pinwheel_density"] == pytest.approx(np.pi, abs=0.25)
    assert noise["crossing_angle"] == pytest.approx(45, abs=2)
    assert noise["pinwheels_at_centres"] == pytest.approx(0.2, abs=0.06)


def test_the_figure_puts_each_value_beside_its_name_and_cuts_maps_to_four_periods(card):
    panels = card.plot().panels
    chart = panels["pinwheel_density"]
    for row in card.rows:
        dots = chart.layers[f"maps {row.name}"]
        assert {chart.y_ticks[height] for height in dots.y} == {row.name}
        assert dots.x.tolist() == [score.measures["pinwheel_density"] for score in row.scores.values()]
    assert panels["map 0 ferret"].image.values.shape == pytest.approx((48, 48), abs=2)
    assert panels["map 1 ferret"].image is None


def test_the_whole_card_with_two_measured_maps_fits_a_slide(card):
    full = Scorecard((*card.entrants[1:], Entrant("macaque_stripes", SMALL), *usual_entrants()), 1)
    example = card.rows[1].first
    scores = {entrant.trials(1)[0].id: example for entrant in full.entrants}
    assert render(replace(full, scores=scores).plot(), SLIDE).size == (1920, 1080)


def test_every_model_that_makes_a_map_is_on_the_card():
    presets = {Experiment.preset(name).model.kind: name for name in plugins.preset_names()}
    absent = MODELS.keys() & presets.keys() - {entrant.experiment.model.kind for entrant in usual_entrants()}
    assert not [kind for kind in absent if "network" in MODELS[kind].parameters()]


def test_a_card_takes_over_scores_and_trains_only_what_is_new(card):
    steps = [each.progress for each in replace(card, seeds=3).filling()]
    assert steps == [(3, 4), (4, 4)]


def test_it_can_be_stopped_and_keeps_what_it_had(card):
    def stop(task, share):
        if latest is not card:
            raise KeyboardInterrupt

    def fill():
        nonlocal latest
        for each in Scorecard((Entrant("slow", SMALL.with_changes(updates=10**9)),), 1).filling():
            latest = each

    latest = card
    with watching(stop), pytest.raises(KeyboardInterrupt):
        fill()
    assert latest.progress == (0, 1)
    assert [len(row.scores) for row in latest.rows] == [1, 0]


def test_a_saved_run_is_scored_as_it_is_and_a_missing_measure_is_explained():
    run = Simulation(SMALL).run
    row = by_name(scorecard(run, run, seeds=2, only=True).table())["=small"]
    assert (row["maps"], row["pinwheel_density"]) == (1, "")
    assert row["remarks"].startswith("It has no columns to measure")


@pytest.mark.parametrize(
    ("sources", "seeds", "message"),
    [([], 1, "Name the presets"), (["kohonen"], 0, "from 1 to 100 seeds"), (["kohonon"], 1, "Did you mean")],
)
def test_mistakes_are_refused_before_any_training(sources, seeds, message):
    with pytest.raises(ViconError, match=message):
        planned(sources, seeds, only=True)


def test_a_plugins_presets_are_entered_if_they_make_a_map(plugin):
    load_plugin(plugin)
    assert [entrant.name for entrant in usual_entrants()] == ["waves", "broken"]


def test_the_command_writes_the_rest_when_one_model_fails(plugin, capsys):
    command = ["scorecard", "--plugin", plugin, "--seeds", "1", "--out", "card"]
    assert main(command) == 1
    assert "1 of the 2 runs failed" in capsys.readouterr().err
    with Path("card/scorecard.csv").open(encoding="utf-8") as stream:
        table = by_name(list(csv.reader(stream)))
    assert float(table["waves"]["stripe_elongation"]) > 0.95
    assert table["broken"]["maps"] == "0"
    assert "out of order" in table["broken"]["remarks"]
    with Image.open("card/scorecard.png") as figure:
        assert figure.size == (1920, 1080)
    assert main(command) == 1
    assert "exists already" in capsys.readouterr().err

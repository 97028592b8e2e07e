"""A run plays slowly while its map changes, and what is being done to it is said."""

import numpy as np
import pytest

from tests.support import SMALL, assert_same_run
from vicon_app.panels.narration import narration
from vicon_app.workspace.pacing import Pacer
from vicon_core import Experiment, Simulation

TICK = 0.1


def played(experiment):
    """The run, and its count at each tick of a clock."""
    simulation, counts = Simulation(experiment), []
    pacer = Pacer(lambda: TICK * len(counts))
    pacer.run_seconds = 10
    while not simulation.finished:
        while simulation.count < (goal := pacer.goal(simulation)):
            simulation.advance(goal)
        counts.append(simulation.count)
    return simulation.run, np.array(counts)


def seconds_between(counts, first, last):
    return TICK * np.count_nonzero((counts >= first) & (counts < last))


def test_stripes_form_over_seconds_and_so_does_the_answer_to_each_stage():
    _, counts = played(Experiment.preset("deprivation", network=24))
    assert seconds_between(counts, 0, 2000) > 3.5  # At an even pace, each of these would take 0.8 s.
    assert seconds_between(counts, 6000, 8000) > 3
    assert seconds_between(counts, 13_000, 15_000) < 0.8
    assert seconds_between(counts, 15_000, 17_000) > 3


def test_it_is_the_change_in_the_map_that_slows_a_run():
    forming = Experiment.preset("stripes-2d", network=24, updates=6000)
    seconds = [
        seconds_between(played(forming.with_changes(step=step))[1], 600, 6000) for step in (1e-4, 0.03)
    ]
    assert seconds[0] > 1.3 * seconds[1]


@pytest.mark.parametrize("name", SMALL)
def test_any_model_plays_to_the_same_result_in_a_bounded_time(name):
    run, counts = played(SMALL[name])
    assert 3 < TICK * len(counts) < 25
    assert_same_run(run, Simulation(SMALL[name]).train().run)


@pytest.mark.parametrize(
    ("name", "count", "words"),
    [
        ("deprivation", 5999, ""),
        ("deprivation", 6000, "The left eye is dimmed to 30%, from input 6,000."),
        ("deprivation", 20_000, "The left eye is open again, from input 15,000."),
        ("correlated-eyes", 0, "Both eyes see one view."),
        ("one-orientation", 9, "Goggles pass vertical edges only."),
        ("stripes-1d-square", 3000, "Leakage σ is 0.5, from input 2,000."),
        ("gcal-eye-opening", 0, "The eyes have not opened yet."),
        ("kohonen", 9, ""),
    ],
)
def test_what_is_being_done_is_put_in_words(name, count, words):
    assert narration(Experiment.preset(name), count) == words

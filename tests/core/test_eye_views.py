"""The views that a newcomer meets first."""

from dataclasses import replace

import numpy as np
import pytest

from vicon_core import Experiment, Scene, Simulation
from vicon_core.analysis.interleaving import each_eye_whole
from vicon_core.export.figure import render
from vicon_core.inputs.bundled import bundled
from vicon_core.plots.overlay import compared
from vicon_core.storage import load_run, save_run
from vicon_core.views import ViewState

PLAIN = Experiment.preset("stripes-2d", network="20x24", step=0.004, updates=4500)
DEPRIVED = PLAIN.with_stage(1500, left_brightness=0.3).with_stage(3000, left_brightness=1.0)


@pytest.fixture(scope="module")
def deprived():
    return Simulation(DEPRIVED).train().run


def at(run, count, **state):
    return Scene.of(Simulation(run).seek(count), ViewState(**state))


def left_territory(scene):
    curve = scene.plot("territory").panels["territory"].layers["left eye"]
    return dict(zip((1000 * curve.x).round().tolist(), curve.y.tolist(), strict=True))


def test_faint_stripes_look_faint_unless_they_are_stretched(deprived):
    def depth(count, **options):
        image = at(deprived, count).plot("stripes", **options).panels["stripes"].image
        return abs(image.values).max() / image.limits[1]

    assert depth(32) < 0.3 < 0.7 < depth(1500) < 1.5
    assert depth(32, stretch=True) == pytest.approx(1)


def test_the_key_names_the_eyes_at_their_own_ends(deprived):
    image = at(deprived, 1500).plot("stripes").panels["stripes"].image
    low, high = image.limits
    assert image.ticks(6).items() >= {low: "right eye", 0: "0", high: "left eye"}.items()


def test_the_seven_groups_part_from_the_middle_and_shift_to_the_open_eye(deprived):
    def percents(count):
        bars = at(deprived, count).plot("eye-groups").panels["groups"].layers
        return np.array([np.nanmax(bars[f"group {n}"].points[:, 1]) for n in range(1, 8)])

    assert percents(0)[3] == 100
    assert percents(1500).sum() == pytest.approx(100)
    assert percents(1500)[3] < 20
    assert percents(3000)[6] > 70


def test_the_territory_at_each_moment_is_the_measure_of_that_moment(deprived):
    curve = left_territory(at(deprived, 4500))
    assert {0, 1500, 3000, 4500} < curve.keys()
    assert curve[3000] < 25 < 35 < curve[1500]
    for count in list(curve)[::4]:
        assert curve[count] == pytest.approx(100 * at(deprived, int(count)).measures()["left_territory"])


def test_the_territory_is_the_same_reopened_resumed_or_replayed(deprived, tmp_path):
    stopped = Simulation(DEPRIVED).train(2100)
    assert left_territory(Scene.of(stopped)) == left_territory(at(deprived, 2100))
    save_run(stopped.run, tmp_path / "a.vicon")
    resumed = Simulation(load_run(tmp_path / "a.vicon")).train()
    assert left_territory(Scene.of(resumed)) == left_territory(at(deprived, 4500))


def test_a_stage_that_is_taken_back_leaves_no_mark_on_the_territory(deprived):
    undone = Simulation(deprived).reschedule(PLAIN).train()
    assert left_territory(Scene.of(undone)) == left_territory(Scene.of(Simulation(PLAIN).train()))


def test_a_run_from_before_territories_were_noted_uses_its_checkpoints(deprived):
    curve = left_territory(at(replace(deprived, territories={}), 4500))
    assert list(curve) == [checkpoint.count for checkpoint in deprived.checkpoints]
    assert min(y for count, y in curve.items() if count > 1500) < 25


@pytest.mark.parametrize("key", ["territory", "objective"])
def test_stages_are_shaded_and_named_as_far_as_they_have_gone(deprived, key):
    def shades(count):
        layers = at(deprived, count).plot(key).panels[key].layers
        return {
            layer.label: (np.nanmin(layer.points[:, 0]), np.nanmax(layer.points[:, 0]))
            for name, layer in layers.items()
            if name.startswith("stage")
        }

    assert shades(1500) == {}
    assert shades(2000) == {"left brightness 0.3": (1.5, 2)}
    assert shades(4500) == {"left brightness 0.3": (1.5, 3)}


def test_compared_stripes_say_once_what_the_colours_mean(deprived):
    caption = compared(
        {"A": at(deprived, 1500).plot("stripes"), "B": at(deprived, 3000).plot("stripes")}
    ).caption
    assert caption.count("blue prefers the left eye") == 1
    assert caption.count(": The left eye leads in") == 2


def test_bars_are_filled_in_an_exported_figure(deprived):
    pixels = np.asarray(render(at(deprived, 3000).plot("eye-groups")))
    assert (pixels == (0xA6, 0x60, 0)).all(-1).mean() > 0.02


@pytest.mark.parametrize("eyes", [2, 3, 5])
@pytest.mark.parametrize("shape", [(1, 7), (4, 5)])
def test_each_eye_is_made_whole_from_its_own_pixels(eyes, shape):
    owners = (np.indices(shape).sum(0) + 1) % eyes
    for eye, whole in enumerate(each_eye_whole(owners + 1.0, eyes, 1)):
        np.testing.assert_allclose(whole, eye + 1)


def test_the_inspector_shows_two_whole_fields_and_says_which_eye_wins(deprived):
    ocularity = at(deprived, 1500).results()["ocularity"]
    for place, winner, loser in (
        (ocularity.argmax(), "left", "right"),
        (ocularity.argmin(), "right", "left"),
    ):
        plot = at(deprived, 1500, selection=divmod(int(place), 24)).plot("neuron")
        fields = {panel.title.lower(): panel.image.values for panel in plot.panels.values() if panel.image}
        assert fields[f"{winner} eye"].min() > 0 > fields[f"{loser} eye"].max()
        assert f"prefers the {winner} eye" in plot.caption
        assert (plot.panels["groups"].layers["neuron"].x[0] < 4) == (winner == "left")


def test_a_click_on_a_close_up_of_the_fields_leaves_it_where_it_is(deprived):
    def close_up(selection):
        return at(deprived, 4500, selection=selection).plot("fields").panels["left eye"]

    first = close_up(None)
    (left, _), (top, _) = first.ranges
    assert close_up(first.pick(left, top)["selection"]).ranges == first.ranges != close_up((0, 0)).ranges


def test_a_dimmed_eye_is_drawn_and_answered_as_dim(deprived):
    panels = at(deprived, 2000).plot("encode", left_scene=0.8, right_scene=0.6).panels
    assert panels["left eye"].image.values.mean() < 0.35 < panels["right eye"].image.values.mean()
    assert panels["reconstruction"].image.values.mean() < 0


def test_a_featureless_run_is_probed_with_what_it_saw_until_an_image_is_chosen(deprived):
    scene = at(deprived, 1500)
    for left, right in ((0.9, 0.2), (0.2, 0.9)):
        panels = scene.plot("encode", left_scene=left, right_scene=right).panels
        assert "image" not in panels
        assert panels["reconstruction"].image.values.mean() * (left - right) > 0
    assert at(deprived, 1500, probe_image=bundled("brick")).plot("encode").panels["image"].title == "brick"

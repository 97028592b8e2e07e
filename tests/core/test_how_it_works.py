"""The diagram tells the truth about the run, fits its slide, and answers clicks."""

import re
from dataclasses import replace

import numpy as np
import pytest

from tests.support import EXAMPLES, RULE, SMALL
from vicon_core import Experiment, Scene, Simulation, plugins
from vicon_core.export.drawing.lettering import width_in_ems
from vicon_core.export.figure import render, save_figure
from vicon_core.export.style import FigureStyle, TooSmall
from vicon_core.models.explanation import Explanation, Graph, Neurons, Pattern
from vicon_core.models.vicon.equations import Equations
from vicon_core.plots.shapes import Shape
from vicon_core.views import ViewState
from vicon_core.views.diagram.how_it_works import KEY, example_of
from vicon_core.views.diagram.slide import HEIGHT, WIDTH

PLAIN = Experiment.preset("stripes-2d", network="26x31", step=0.004, updates=1500)
NEURON = (3, 27)


@pytest.fixture(scope="module")
def stripes():
    return Scene.of(Simulation(PLAIN).train(), ViewState(selection=NEURON))


def diagram(scene, **options):
    return scene.plot(KEY, **options).panels["diagram"]


def words(panel):
    return " ".join(line.text for line in panel.layers["words"].lines)


def exhibits(scene, step):
    (page,) = (page for page in scene.sheet[Explanation].pages if page.key == step)
    row = page.illustrate(example_of(scene, 0)).row
    return {item.title: item for item in row if isinstance(item, Pattern | Neurons | Graph)}


def assert_fits(scene):
    for page in scene.sheet[Explanation].pages:
        panel = diagram(scene, step=page.key)
        assert " …" not in words(panel)
        assert " ".join(page.text.split()) in words(panel)
        boxes = []
        for line in panel.layers["words"].lines:
            wide = width_in_ems(line.text, line.bold) * line.size
            left = line.x - wide * {"left": 0, "center": 0.5, "right": 1}[line.align]
            assert -0.5 <= left <= left + wide <= WIDTH + 0.5, line.text
            assert line.y < HEIGHT
            met = [text for text, a, b, y in boxes if a < left + wide and left < b and abs(y - line.y) < 1.4]
            assert not met, line.text
            boxes.append((line.text, left, left + wide, line.y))
        for shape in (layer for layer in panel.layers.values() if isinstance(layer, Shape)):
            assert (np.nanmax(shape.points, 0) <= (WIDTH, HEIGHT + 1e-6)).all()


@pytest.mark.parametrize(
    "experiment",
    [
        *SMALL.values(),
        PLAIN.with_changes(sources=3, network="12x3", edges="periodic", normalise=False),
        SMALL["fast"].with_changes(events=30),
        Experiment.preset("kohonen", network=12),
        Experiment.preset("elastic-net", network="1x30"),
        Experiment.preset("gcal-two-eyes", network=12),
        Experiment.preset("two-layers-stripes", network=24),
    ],
    ids=lambda experiment: experiment.title,
)
def test_every_step_of_every_model_fits_its_slide(experiment):
    scene = Scene.of(Simulation(experiment), ViewState(selection=(0, 0)))
    for name in scene.sheets:
        assert {"overview", "learn"} <= {page.key for page in scene.sheets[name][Explanation].pages}
        assert_fits(scene.showing(name))


def test_the_pictures_follow_from_each_other_as_the_formulas_say(stripes):
    seen, weights, rates = (each.values for each in exhibits(stripes, "respond").values())
    np.testing.assert_array_equal(weights, stripes.arrays["weights"][NEURON])
    drive = np.vdot(seen, weights) + stripes.arrays["biases"][NEURON]
    assert rates[NEURON] == pytest.approx(1 / (1 + np.exp(-drive)), rel=1e-3)
    _, totals, shares = (each.values for each in exhibits(stripes, "compete").values())
    assert totals[10, 12] == pytest.approx(rates[8:13, 10:15].sum(), rel=1e-4)
    assert shares[10, 12] == pytest.approx((rates[10, 12] / totals[8:13, 10:15]).sum(), rel=1e-3)
    _, leak, output = (each.values for each in exhibits(stripes, "leak").values())
    assert np.unravel_index(leak.argmax(), leak.shape) == NEURON
    assert output[NEURON] == pytest.approx((leak * shares).sum(), rel=1e-3)


def test_the_neurons_that_are_drawn_as_gaining_are_those_whose_biases_rise(stripes):
    state = {name: array.copy() for name, array in stripes.arrays.items()}
    Equations(stripes.settings).update(state, stripes.settings.patches(example_of(stripes, 0).x))
    gains = exhibits(stripes, "learn")["Who gains, −g"].values
    assert np.corrcoef(gains.ravel(), (state["biases"] - stripes.arrays["biases"]).ravel())[0, 1] > 0.99


def test_the_chessboard_is_coloured_by_the_eye_that_each_pixel_comes_from(stripes):
    for selection in ((0, 0), NEURON, (25, 8), (25, 9)):
        scene = replace(stripes, state=ViewState(selection=selection))
        for step, name in (("overview", "Retina"), ("respond", "What it sees, x")):
            colours = diagram(scene, step=step).layers[name].values
            is_blue, brightness = colours[..., 2] > colours[..., 0], colours.mean(2)
            assert brightness[is_blue].min() > 0.6 > 0.3 > brightness[~is_blue].max()


@pytest.mark.parametrize("neighbourhood", [5, 9])
def test_the_ripple_that_grows_most_is_the_one_that_forms(neighbourhood):
    experiment = Experiment.preset("stripes-1d", network=200, updates=4000, neighbourhood=neighbourhood)
    scene = Scene.of(Simulation(experiment).train())
    growth = exhibits(scene, "why")["How much a ripple grows"]
    assert growth.x[growth.y.argmax()] == pytest.approx(scene.measures()["wavelength"], rel=0.15)
    assert list(growth.marks.values()) == [
        scene.measures()[k] for k in ("predicted_wavelength", "wavelength")
    ]


def test_clicks_choose_the_step_the_input_and_the_neuron(stripes):
    panel = diagram(stripes)
    (label,) = (line for line in panel.layers["words"].lines if line.text == "Leak")
    assert panel.pick(label.x, label.y) == {"options": {"step": "leak"}}
    for name, first_row in (("The sheet fires", 3), ("learnt", 0)):
        (left, right), (top, bottom) = panel.layers[name].span
        assert panel.pick(right - 0.01, top + 0.01) == {"selection": (first_row, 30)}
    assert panel.pick(left + 0.01, bottom - 0.01) == {"selection": (25, 0)}
    (label,) = panel.layers["control label"].lines
    other = diagram(stripes, **panel.pick(label.x, label.y)["options"])
    assert not np.allclose(other.layers["Retina"].values, panel.layers["Retina"].values)


def test_terms_lead_to_their_steps_and_other_words_do_not(stripes):
    def steps(text):
        return [step for *_, step in stripes.sheet[Explanation].mentions(text)]

    assert steps("Equation 4's period, and equation 2, as D falls.") == ["why", "leak", "rebuild"]
    assert steps("A 2-D sheet, D4, D.png, equation 40 and Presets.") == []
    assert "the spread of the leak" in words(diagram(stripes, step="equation 4"))


def test_a_plugin_gets_its_own_words_parameters_and_code(tmp_path):
    plugins.load_plugin(EXAMPLES / "hebbian.py")
    scene = Scene.of(Simulation(Experiment.preset("hebbian", network=9, field=5, reach=3)))
    assert_fits(scene)
    assert "neighbourhood wins" in words(diagram(scene))
    assert "Reach = 3." in words(diagram(scene))
    (tmp_path / "rule.py").write_text(RULE)
    plugins.load_plugin(tmp_path / "rule.py")
    (tmp_path / "rule.py").write_text(RULE.replace("0.5", "0.75"))
    scene = Scene.of(Simulation(Experiment.preset("rule")))
    assert_fits(scene)
    assert "return 0.5" in words(diagram(scene, step="learn"))


def test_it_exports_with_its_equations_but_not_too_small_to_read(stripes, tmp_path):
    plot = stripes.plot(KEY, step="why")
    save_figure(plot, tmp_path / "why.svg")
    assert "the spread of the leak" in (tmp_path / "why.svg").read_text()
    save_figure(stripes.plot(KEY), tmp_path / "overview.svg")
    assert not re.search("Another input|Click", (tmp_path / "overview.svg").read_text())
    (panel,) = plot.panels.values()
    bare = replace(panel, layers={key: layer for key, layer in panel.layers.items() if key != "mathematics"})
    whole, without = (np.asarray(render(replace(plot, panels={"": each})), int) for each in (panel, bare))
    assert ((without - whole).min(2) > 150).mean() > 0.002
    with pytest.raises(TooSmall):
        render(plot, FigureStyle(width=70))

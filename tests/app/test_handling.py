"""Keys do what they should wherever the focus is, and everything fits a small screen."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QScrollArea

from tests.support import SMALL
from vicon_app.dialogs.figures.export import ExportDialog
from vicon_app.dialogs.presentation import Presentation
from vicon_core import Experiment

CONTROL = Qt.KeyboardModifier.ControlModifier
DOUBLE_SCALE = 960, 500
"""What a screen of 1920 × 1080 leaves for a window, at double scale."""


def press(app, key, modifier=Qt.KeyboardModifier.NoModifier):
    app.qtbot.keyClick(QApplication.focusWidget(), key, modifier)
    app.settle()


@pytest.fixture
def photograph(tmp_path):
    path = tmp_path / "meadow.png"
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (200, 200), np.uint8)).save(path)
    return path


@pytest.mark.parametrize(("panel", "key", "value"), [("parameters", "seed", 4), ("images", "image_scale", 3)])
def test_the_windows_keys_work_after_typing_in_a_field(app, panel, key, value):
    first = app.start(SMALL["fast"])
    panel = getattr(app.window.setup, panel)
    app.window.setup.turn_to(panel)
    app.wait(app.window.isActiveWindow)
    panel.run_form.form.rows[key].editor.setFocus()
    app.set(panel.run_form.form, key, value)
    app.settle()
    press(app, Qt.Key.Key_Space)
    assert (app.session.count, app.session.experiment.values_at()[key]) == (2 * SMALL["fast"].updates, value)
    press(app, Qt.Key.Key_Z, CONTROL)
    assert app.session.run_id == first
    press(app, Qt.Key.Key_E, CONTROL)
    assert app.dialog(ExportDialog)


def test_escape_deselects(app):
    app.start(SMALL["sheet"])
    app.click("stripes", 3, 3)
    assert app.window.docks["Neuron"].isVisible()
    press(app, Qt.Key.Key_Escape)
    assert (app.session.view_state.selection, app.window.docks["Neuron"].isVisible()) == (None, False)


def test_copying_on_a_measure_copies_the_measures(app):
    app.start(SMALL["sheet"])
    app.do("measures")
    app.settle()
    app.window.measures.table.setFocus()
    press(app, Qt.Key.Key_C, CONTROL)
    assert "wavelength\t" in QApplication.clipboard().text()


def test_enter_starts_a_sweep(app):
    app.start(SMALL["line"])
    sweep = app.window.show_sweep()
    sweep.seeds.setValue(1)
    app.type(sweep.axes[0].values, "0.7")
    app.wait(lambda: app.workspace.sweeps)
    assert app.workspace.sweeps[0].planned == 1


def test_the_images_scroll_once_and_show_the_photograph_just_opened(app, photograph):
    app.window.resize(*DOUBLE_SCALE)
    app.start(SMALL["fast"])
    panel = app.window.setup.images
    app.window.setup.turn_to(panel)
    app.drop(photograph)
    app.settle()
    (entry,) = panel.list.findItems("✓ meadow", Qt.MatchFlag.MatchStartsWith)
    assert panel.list.viewport().rect().contains(panel.list.visualItemRect(entry))
    assert not [area for area in app.window.findChildren(QScrollArea) if area.isAncestorOf(panel)]
    assert panel.rect().contains(panel.run_form.geometry())
    assert "input that you chose" in app.window.setup.guide.source.text()


@pytest.mark.parametrize("name", ["fast", "infomax"])
def test_encode_and_decode_fits_a_screen_at_double_scale(app, name):
    app.start(SMALL[name])
    app.window.resize(*DOUBLE_SCALE)
    app.show("encode")
    app.do("inspect")
    options = app.window.tabs.pane.options
    app.set(options, "stimulus", "grating")
    app.settle()
    assert app.window.size().toTuple() == DOUBLE_SCALE
    shown = [row.editor for row in options.rows.values() if row.editor.isVisible()]
    assert len(shown) > 3
    assert all(options.rect().contains(editor.geometry()) for editor in shown)
    assert all(editor.width() >= min(editor.sizeHint().width(), editor.maximumWidth()) for editor in shown)


def test_an_eye_is_closed_in_front_of_a_class(app):
    app.start(SMALL["sheet"])
    app.do("present")
    screen = app.dialog(Presentation)
    screen.sliders.form.rows["left_brightness"].editor.slider.setValue(0)
    app.settle()
    assert app.session.count == 1200
    assert screen.timeline.narration.text() == "The left eye is closed, from input 600."
    screen.timeline.slider.setValue(300)
    app.settle()
    assert (app.session.count, screen.timeline.narration.text()) == (300, "")


def test_a_model_that_takes_no_images_offers_none_and_hands_a_photograph_on(app, photograph):
    app.window.setup.turn_to(app.window.setup.images)
    app.start(Experiment.preset("kohonen", network=16, updates=100))
    setup, sweep = app.window.setup, app.window.show_sweep()
    assert (setup.isTabVisible(setup.indexOf(setup.images)), setup.guide.isVisible()) == (False, True)
    assert (sweep.axes[0].key.findText("Image"), sweep.textures.isVisible()) == (-1, False)
    app.drop(photograph)
    app.wait(lambda: app.session.experiment.images)
    assert app.session.experiment.preset_name == "orientation-map"

import threading
import time

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QSlider,
    QTabBar,
)

from tests.support import SMALL, assert_same_run
from vicon_app.render.canvas import Canvas
from vicon_core import Simulation
from vicon_core.plots.plot import Image, Panel
from vicon_core.progress import report
from vicon_core.views import Plot


def test_it_opens_playing_and_closes_mid_run_without_a_question(app):
    app.wait(lambda: app.session.count > 0 and app.canvas.panels)
    assert app.session.playing
    assert app.window.close()
    assert not app.questions
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("vicon")]


def test_the_map_on_screen_is_the_networks_and_clicks_find_its_neurons(app):
    app.start(SMALL["sheet"])
    app.set(app.window.tabs.pane.options, "stripes", "binary")
    app.settle()
    pixels, drawn = app.pixels(), np.zeros((14, 19), bool)
    for row, column in np.ndindex(drawn.shape):
        point = app.point(app.canvas, "stripes", column, row)
        drawn[row, column] = pixels[point.y(), point.x(), 0] > 128
    np.testing.assert_array_equal(drawn, Simulation(SMALL["sheet"]).train().arrays()["ocularity"] > 0)
    assert app.point(app.canvas, "stripes", 0, 0).y() < app.point(app.canvas, "stripes", 0, 5).y()
    app.click("stripes", 17, 2)
    assert app.session.view_state.selection == (2, 17)


def test_pause_step_pace_and_train_further_leave_the_result_alone(app):
    app.session.start(SMALL["sheet"])
    app.wait(lambda: app.session.shown_experiment == SMALL["sheet"] and app.session.count > 10)
    app.qtbot.keyClick(app.canvas, Qt.Key.Key_Space)
    app.settle()
    paused_at = app.session.count
    assert paused_at < 600
    app.do("step")
    app.settle()
    assert app.session.count == paused_at + 6
    app.do("play")
    app.settle()
    app.do("further")
    app.settle()
    assert app.window.timeline.count.text() == "1,200 of 1,200 inputs"
    assert_same_run(app.session.scene.run, Simulation(SMALL["sheet"]).train(1200).run)


def test_a_live_change_becomes_a_stage_that_replays(app):
    app.start(SMALL["sheet"])
    app.set(app.form, "leakage_sigma", 0.4)
    app.do("further")
    app.settle()
    first = app.session.scene.run
    assert [(stage.at, stage.changes) for stage in first.experiment.stages] == [(600, {"leakage_sigma": 0.4})]
    app.do("reset")
    app.settle()
    assert_same_run(app.session.scene.run, first)


def test_reset_replays_a_run_that_was_trained_past_its_horizon(app):
    app.start(SMALL["fast"])
    app.do("further")
    app.settle()
    first = app.session.scene.run
    app.do("reset")
    app.settle()
    assert_same_run(app.session.scene.run, first)


def test_a_slider_drag_makes_one_stage_and_reset_keeps_its_untried_value(app):
    app.start(SMALL["sheet"])
    slider = app.form.rows["step"].editor.slider
    slider.setSliderDown(True)
    for position in (90, 100, 120):
        slider.setSliderPosition(position)
    slider.setSliderDown(False)
    app.settle()
    assert [stage.changes for stage in app.session.experiment.stages] == [{"step": 0.01}]
    app.do("reset")
    assert (app.session.experiment.model.step, app.session.experiment.stages) == (0.01, ())


def test_a_structural_change_restarts_is_marked_and_can_be_undone(app):
    app.choose_preset("stripes-1d")
    app.settle()
    before, row = app.session.scene.run, app.form.rows["neighbourhood"]
    app.set(app.form, "neighbourhood", 9)
    app.settle()
    assert "1x30 neurons (rows x columns). The run has restarted" in app.window.status.currentMessage()
    assert (row.label.font().bold(), row.revert.isVisible()) == (True, True)
    app.do("undo")
    app.settle()
    assert_same_run(app.session.scene.run, before)
    assert (row.editor.line.text(), row.revert.isVisible()) == ("5", False)
    app.do("redo")
    app.settle()
    assert row.editor.line.text() == "9"


@pytest.mark.parametrize(
    ("key", "value", "reason"),
    [
        ("neighbourhood", 4, "must be odd"),
        ("step", 7, "to 1,"),
        ("network", "99999x99999", "GB"),
        ("updates", "x", "whole"),
    ],
)
def test_an_invalid_value_is_explained_in_place(app, key, value, reason):
    app.start(SMALL["sheet"])
    app.set(app.form, key, value)
    app.settle()
    assert app.form.rows[key].problem.isVisible()
    assert reason in app.form.rows[key].problem.text()
    assert app.session.experiment == SMALL["sheet"]


def test_an_error_in_the_worker_is_shown_and_the_window_goes_on(app, monkeypatch):
    app.start(SMALL["sheet"])
    with monkeypatch.context() as patch:
        patch.setattr("vicon_core.models.vicon.paper_kernels.train", lambda *_: 1 / 0)
        app.do("further")
        app.settle()
    assert "ZeroDivisionError" in app.notices.pop().text
    assert app.window.notices.isVisible()
    app.do("play")
    app.settle()
    assert_same_run(app.session.scene.run, Simulation(SMALL["sheet"]).train(1200).run)


def test_three_thousand_frames_draw(qtbot):
    canvas = Canvas()
    qtbot.addWidget(canvas)
    canvas.resize(120, 120)
    canvas.show()
    for frame in range(3000):
        canvas.show_plot(Plot("", {"a": Panel("", {"a": Image(np.full((4, 4), frame % 2), (0, 1))})}))
        assert canvas.grab().toImage().pixelColor(60, 65).red() == 255 * (frame % 2)


def test_the_layout_is_remembered_and_can_be_reset(open_window):
    first = open_window()
    first.window.docks["Progress"].hide()
    first.window.close()
    second = open_window()
    assert not second.window.docks["Progress"].isVisible()
    second.do("layout")
    assert second.window.docks["Progress"].isVisible()


def test_space_works_a_tick_box_that_has_the_focus(app):
    app.start(SMALL["sheet"])
    tick_box = app.form.rows["normalise"].editor.box
    tick_box.setFocus()
    app.qtbot.keyClick(tick_box, Qt.Key.Key_Space)
    app.settle()
    assert (app.session.count, app.session.experiment.settings_at(600).normalise) == (600, False)


def test_the_plots_follow_the_theme(app):
    app.start(SMALL["line"])
    for theme, corner in (("dark", 30), ("light", 255)):
        app.do(theme)
        app.wait(lambda corner=corner: app.pixels()[2, 2, 0] == corner)


def test_every_control_has_a_name_and_a_tooltip(app):
    app.start(SMALL["line"])
    for command in ("sweep", "export", "development"):
        app.do(command)
    kinds = (QAbstractButton, QComboBox, QLineEdit, QSlider, QAbstractSpinBox, QAbstractItemView)
    controls = [widget for kind in kinds for widget in app.window.findChildren(kind)]
    ours = [
        widget
        for widget in controls
        if not widget.objectName().startswith("qt_")
        and not isinstance(widget, QHeaderView)
        and not isinstance(widget.parent(), (*kinds, QTabBar))
        and not widget.parent().inherits("QComboBoxPrivateContainer")
    ]
    assert len(ours) > 80
    assert [widget for widget in ours if not (widget.accessibleName() and widget.toolTip())] == []


def test_preparing_a_run_shows_its_progress_and_can_be_cancelled(app, monkeypatch):
    app.start(SMALL["line"])

    def endless(*_):
        while True:
            report("Preparing the images", 0.4)
            time.sleep(0.002)

    monkeypatch.setattr(type(SMALL["fast"].model), "build", endless)
    app.session.start(SMALL["fast"])
    app.wait(lambda: app.window.status.activity.text() == "Preparing the images…")
    app.window.status.cancel.click()
    app.settle()
    assert (app.session.experiment, app.notices) == (SMALL["line"], [])

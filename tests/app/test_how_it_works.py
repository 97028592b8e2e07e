"""Wherever the window names an equation, its explanation is a click away."""

from PySide6.QtCore import QPointF, Qt

from tests.support import SMALL
from vicon_app.dialogs.sweep.theory import TheoryDialog
from vicon_app.render.terms import linked


def click(app, canvas, point):
    app.qtbot.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=point.toPoint())


def wait_for_step(app, title):
    app.wait(lambda: app.canvas.plot.title == f"How it works: {title}")


def test_a_legend_an_axis_and_a_measure_lead_to_their_steps(app):
    app.start(SMALL["line"])
    app.show("wavelength")
    item = app.canvas.panels["spectrum"]
    legend = item._legend.sceneBoundingRect()
    along = (QPointF(x, legend.center().y()) for x in range(int(legend.left()), int(legend.right()), 5))
    click(app, app.canvas, next(point for point in along if item.term_at(point)))
    wait_for_step(app, "why stripes")

    app.show("objective")
    click(app, app.canvas, app.canvas.panels["objective"]._y_label.sceneBoundingRect().center())
    wait_for_step(app, "rebuild")

    app.window.docks.reveal("Measures")
    table = app.window.measures.table
    app.wait(lambda: len(table.content.cells) > 2)
    names = [row[0] for row in table.content.cells[1:]]
    table.verticalHeader().sectionClicked.emit(names.index("predicted_wavelength"))
    wait_for_step(app, "why stripes")


def test_clicks_and_keys_turn_the_steps_and_leave_other_options_alone(app):
    app.start(SMALL["sheet"])
    app.session.look(options={"stretch": True})
    app.show("how-it-works")
    item = app.canvas.panels["diagram"]
    (label,) = (line for line in item.shown.layers["words"].lines if line.text == "Compete")
    click(app, app.canvas, item.view.mapViewToScene(QPointF(label.x, label.y)))
    wait_for_step(app, "compete")
    app.qtbot.keyClick(app.canvas, Qt.Key.Key_Right)
    wait_for_step(app, "leak")
    assert app.session.view_state.options == {"stretch": True, "step": "leak"}


def test_the_sweep_explains_equation_4_whatever_model_is_showing(app):
    app.start(SMALL["pca"])
    sweep = app.window.show_sweep()
    sweep.theory.linkActivated.emit("equation 4")
    canvas = sweep.findChild(TheoryDialog).canvas
    app.wait(lambda: canvas.plot.title == "How it works: why stripes")
    assert app.session.experiment.model.kind == "pca"


def test_text_around_a_link_stays_text():
    assert linked("<b>D</b>", lambda _: [(3, 4, "rebuild")]) == '&lt;b&gt;<a href="rebuild">D</a>&lt;/b&gt;'

from PySide6.QtCore import Qt

from tests.support import SMALL


def test_choosing_another_layer_keeps_the_view_and_clicks_select_in_that_layer(app, qtbot):
    app.start(SMALL["fast"].with_changes(layers=2, upper_field=3, updates=32))
    app.show("fields")
    qtbot.keyClick(app.window.tabs.sheets, Qt.Key.Key_Down)
    app.drawn()
    assert app.window.tabs.pane.view.key == "fields"
    app.click("fields", 9, 6)
    assert (app.session.scene.sheet.name, app.session.scene.selection()) == ("upper", (6, 9))

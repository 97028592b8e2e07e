import random

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QDialog

from tests.support import SMALL
from vicon_core import Simulation

COMMANDS = [
    "play",
    "step",
    "further",
    "reset",
    "seed",
    "undo",
    "redo",
    "next",
    "previous",
    "pin",
    "inspect",
    "stages",
    "measures",
    "layout",
    "methods",
    "save",
    "paste",
]
SLOW_COMMANDS = ["export", "development", "present", "sweep", "dark", "light", "copy"]
VALUES = ["3", "5", "9", "4", "7x12", "1x20", "0.5", "0.02", "1", "0", "-1", "auto", "", "<b>", "nan"]


def test_two_thousand_random_actions_during_training(app, tmp_path):
    chance, window = random.Random(0), app.window

    def edit(form):
        if form and form.rows:
            key, row = chance.choice(list(form.rows.items()))
            app.set(
                form,
                key,
                chance.random() < 0.5
                if row.parameter.type is bool
                else chance.choice(row.parameter.choices or VALUES),
            )

    def click():
        place = QPoint(chance.randrange(app.canvas.width()), chance.randrange(app.canvas.height()))
        app.qtbot.mouseClick(app.canvas.viewport(), Qt.MouseButton.LeftButton, pos=place)

    def open_and_close():
        app.do(chance.choice(SLOW_COMMANDS))
        QApplication.processEvents()
        for dialog in window.findChildren(QDialog):
            dialog.reject()

    def choose_image():
        window.setup_tabs.setCurrentIndex(chance.randrange(2))
        window.images.list.setCurrentRow(chance.randrange(window.images.list.count()))
        if chance.random() < 0.3:
            window.images.train.click()

    actions = {
        lambda: app.do(chance.choice(COMMANDS)): 30,
        lambda: edit(app.form): 15,
        lambda: edit(window.images.run_form.form): 3,
        lambda: edit(window.tabs.pane.options): 10,
        lambda: app.session.start(chance.choice(list(SMALL.values()))): 5,
        lambda: window.timeline.slider.setValue(chance.randrange(window.timeline.slider.maximum() + 1)): 8,
        lambda: window.timeline.pace.setCurrentIndex(chance.randrange(4)): 3,
        lambda: chance.choice(window.tabs.more_menu.actions()).trigger(): 4,
        lambda: chance.choice([window.stages.add, window.stages.remove, window.stages.apply]).click(): 4,
        lambda: app.do("save_as", tmp_path / f"{chance.random()}.vicon"): 1,
        click: 10,
        choose_image: 4,
        open_and_close: 1,
    }
    app.session.start(SMALL["sheet"])
    for action in chance.choices(list(actions), list(actions.values()), k=2000):
        action()
        app.qtbot.wait(chance.choice([1, 1, 10]))
    app.start(SMALL["line"])
    assert app.session.scene.measures() == Simulation(SMALL["line"]).train().measures()

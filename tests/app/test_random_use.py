import os
import random

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QDialog

from tests.support import SMALL, assert_same_run
from vicon_app.panels.transport import DEFAULT_PACE
from vicon_core import Simulation, load_project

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
    "compare",
    "keep",
    "delete",
    "inspect",
    "stages",
    "measures",
    "layout",
    "methods",
    "copy_measures",
    "paste",
]
SLOW_COMMANDS = ["export", "development", "present", "sweep", "dark", "light", "copy"]
VALUES = ["3", "5", "9", "4", "7x12", "1x20", "0.5", "0.02", "1", "0", "-1", "auto", "", "<b>", "nan"]


def use_at_random(app, folder, seed, count):
    """Returns where each action left the run. Time passes only between actions, by seeded amounts."""
    chance, window = random.Random(seed), app.window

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
        app.drawn()
        place = QPoint(chance.randrange(app.canvas.width()), chance.randrange(app.canvas.height()))
        app.qtbot.mouseClick(app.canvas.viewport(), Qt.MouseButton.LeftButton, pos=place)

    def open_and_close():
        app.do(chance.choice(SLOW_COMMANDS))
        QApplication.processEvents()
        for dialog in window.findChildren(QDialog):
            dialog.reject()

    def choose_image():
        window.setup.setCurrentIndex(chance.randrange(window.setup.count()))
        app.catch_up()
        window.setup.images.list.setCurrentRow(chance.randrange(window.setup.images.list.count()))
        if chance.random() < 0.3:
            window.setup.images.train.click()

    def choose_run():
        runs = app.workspace.runs
        window.selection.select(
            [run.id for run in chance.sample(runs, min(len(runs), chance.choice([1, 1, 3])))]
        )

    actions = {
        lambda: app.do(chance.choice(COMMANDS)): 30,
        lambda: edit(app.form): 15,
        lambda: edit(window.setup.images.run_form.form): 3,
        lambda: edit(window.tabs.pane.options): 10,
        lambda: app.session.start(chance.choice(list(SMALL.values()))): 5,
        lambda: window.timeline.slider.setValue(chance.randrange(window.timeline.slider.maximum() + 1)): 8,
        lambda: window.timeline.pace.setCurrentIndex(chance.randrange(3)): 3,
        lambda: chance.choice(window.tabs.more_menu.actions()).trigger(): 4,
        lambda: chance.choice([window.stages.add, window.stages.remove, window.stages.apply]).click(): 4,
        lambda: app.do("save_run", folder / f"{chance.random()}.vicon"): 1,
        choose_run: 3,
        click: 10,
        choose_image: 4,
        open_and_close: 1,
    }
    app.settle()  # Undo can return to the opening run, so that must not depend on timing either.
    window.timeline.pace.setCurrentText(DEFAULT_PACE)
    window.notices.hide()  # A second window has a greeting, which would move the clicks.
    app.stop_the_clock()
    app.session.start(SMALL["sheet"])
    app.catch_up()
    trail = []
    for action in chance.choices(list(actions), list(actions.values()), k=count):
        action()
        app.catch_up()
        app.pass_time(chance.choice([0, 0.05, 0.3]))
        trail.append((app.session.experiment, app.session.count, app.session.view_state.selection))
    return trail


def test_random_actions_during_training(app, tmp_path):
    """Every action is carried through to its end. Set RANDOM_ACTIONS for a longer trial."""
    use_at_random(app, tmp_path, seed=0, count=int(os.environ.get("RANDOM_ACTIONS", "200")))
    assert app.session.keeper.save_now() == ""
    stored = load_project(app.workspace.folder)
    assert [stored.load(run.id).latest.count for run in stored.runs] == [run.count for run in stored.runs]
    assert_same_run(stored.load(app.session.run_id), app.session.scene.run)
    app.start(SMALL["line"])
    assert app.session.scene.measures() == Simulation(SMALL["line"]).train().measures()


def test_random_use_replays_from_its_seed(open_window, tmp_path):
    trails = []
    for _ in range(2):
        app = open_window()
        trails.append(use_at_random(app, tmp_path, seed=1, count=50))
        app.window.hide()
    assert trails[0] == trails[1]
    assert len({count for _, count, _ in trails[0]}) > 8

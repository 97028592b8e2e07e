"""Uses the real window as a person would. Only the two blocking questions are answered by script."""

import time

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtWidgets import QDialog, QPushButton

from vicon_app.dialogs import ask
from vicon_app.dialogs.gallery import Gallery
from vicon_app.window import MainWindow

PATIENCE_SECONDS = 90


class Driver:
    def __init__(self, qtbot, monkeypatch):
        self.qtbot, self.paths, self.answers, self.questions, self.notices = qtbot, [], [], [], []
        self._monkeypatch = monkeypatch
        monkeypatch.setattr(ask, "_choose", lambda *_: [self.paths.pop(0)] if self.paths else [])
        monkeypatch.setattr(ask, "question", self._answer)
        self.window = MainWindow()
        self.workspace = self.window.session.workspace
        self.session, self.canvas = self.window.session, self.window.tabs.pane.canvas
        self.session.notice.connect(self.notices.append)
        self.window.showNormal()
        self.window.resize(1366, 740)
        self.window.activateWindow()
        self.window.begin([])
        self.wait(lambda: self.session.frame)

    def _answer(self, parent, text, buttons, default):
        self.questions.append(text)
        return self.answers.pop(0) if self.answers else ask.Button.Discard

    def dispose(self):
        self.window.interrupt()
        self.window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert not [notice.text for notice in self.notices if "Unexpected" in notice.text]

    def wait(self, condition):
        """Unlike qtbot's, this looks again after each event, and not just every 10 ms."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, "The window did not get there."
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def stop_the_clock(self):
        """From now on a paced run moves only by `pass_time`, so that what happens depends on no timing."""
        self._now = 0.0
        self._monkeypatch.setattr("vicon_app.workspace.worker._FRAME_SECONDS", 60)
        self.session.worker.clock = lambda: self._now
        self.session.worker.play(False)

    def pass_time(self, seconds):
        self._now += seconds
        if seconds and self.session.playing:
            self.catch_up()

    def catch_up(self):
        """Wait until the worker has done all that the clock allows, and the window has heard of it."""
        worker, heard = self.session.worker, []

        def check():
            simulation = worker._simulation
            if worker._seek_to is not None or simulation.count < worker._goal(simulation):
                worker._commands.put(check)
            else:
                if worker._playing:  # At rest, it has published its last frame itself.
                    worker._publish(simulation)
                self.session.mailbox.post(heard.append, True)

        self.wait(lambda: not self.session.jobs.running)
        worker._commands.put(check)
        self.wait(lambda: heard)

    def written(self):
        """Wait until the run is stored, measured, on disk and listed."""
        keeper = self.session.keeper
        self.settle()
        keeper.tick()
        for thread in (keeper.measurer, keeper.saver):
            done = []
            thread.request(self, lambda: True, done.append)
            self.wait(lambda done=done: done)
        keeper.listed.emit()

    def listed(self):
        """The Runs panel's lines."""
        self.written()
        rows = self.window.runs.rows
        return [rows.index(row, 0).data() for row in range(rows.rowCount())]

    def click_run(self, key, column=0, modifier=Qt.KeyboardModifier.NoModifier):
        self.written()
        table, index = self.window.runs.table, self.window.runs.index_of(key).siblingAtColumn(column)
        assert index.isValid()
        table.scrollTo(index)
        self.qtbot.mouseClick(
            table.viewport(), Qt.MouseButton.LeftButton, modifier, table.visualRect(index).center()
        )
        self.settle()

    def drawn(self):
        """Wait for the painter."""
        drawn = []
        self.session.painter.request(self, lambda: True, drawn.append)
        self.wait(lambda: drawn)

    def settle(self):
        """Wait until the worker has done all that it was told, is at rest, and has been drawn."""
        self.flat_out()
        for _ in range(2):
            self.wait(lambda: not self.session.jobs.running)
            heard = []
            self.session.worker._commands.put(
                lambda heard=heard: self.session.mailbox.post(heard.append, True)
            )
            self.wait(lambda heard=heard: heard and not self.session.playing and not self.session.preparing)
        self.drawn()

    def do(self, command, *paths):
        self.paths += paths
        self.window.menus.actions[command].trigger()

    def flat_out(self):
        self.window.timeline.pace.setCurrentText("As fast as possible")

    def start(self, experiment):
        self.session.start(experiment)
        self.settle()
        return self.session.run_id

    def choose_preset(self, name):
        self.do("gallery")
        self.dialog(Gallery).cards[name].click()

    def select(self, menu, text):
        assert menu.findText(text) >= 0
        menu.setCurrentText(text)
        menu.activated.emit(menu.currentIndex())

    def type(self, line, text):
        line.selectAll()
        self.qtbot.keyClicks(line, str(text))
        self.qtbot.keyClick(line, Qt.Key.Key_Return)

    def set(self, form, key, value):
        editor = form.rows[key].editor
        if isinstance(value, bool):
            if editor.box.isChecked() != value:
                editor.box.click()
        elif hasattr(editor, "line"):
            self.type(editor.line, value)
        elif editor.menu.isEditable():
            self.type(editor.menu.lineEdit(), value)
        else:
            self.select(editor.menu, value)

    @property
    def form(self):
        self.window.setup.turn_to(self.window.setup.parameters)
        return self.window.setup.parameters.run_form.form

    def show(self, key):
        self.window.tabs.show_view(key)
        self.settle()

    def point(self, canvas, panel, x, y):
        return canvas.panels[panel].view.mapViewToScene(QPointF(x, y)).toPoint()

    def click(self, panel, x, y, canvas=None):
        canvas = canvas or self.canvas
        self.qtbot.mouseClick(
            canvas.viewport(), Qt.MouseButton.LeftButton, pos=self.point(canvas, panel, x, y)
        )

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        self.window.dropEvent(
            QDropEvent(
                QPointF(9, 9),
                Qt.DropAction.CopyAction,
                data,
                Qt.MouseButton.LeftButton,
                Qt.KeyboardModifier.NoModifier,
            )
        )

    def dialog(self, kind=QDialog):
        return next(dialog for dialog in self.window.findChildren(kind) if dialog.isVisible())

    def pixels(self, widget=None):
        image = (widget or self.canvas).grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
        return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]

    def press_notice(self, label):
        next(
            button
            for button in self.window.notices.findChildren(QPushButton)
            if button.text() == label and not button.isHidden()
        ).click()

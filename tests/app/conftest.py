import sys

import pytest
from PySide6.QtCore import QSettings

from tests.app.driver import Driver
from vicon_app.dialogs.figures.base import ColourLimits, ViewDialog
from vicon_app.main import make_application


@pytest.fixture(scope="session")
def qapp():
    interval = sys.getswitchinterval()
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    yield make_application()
    sys.setswitchinterval(interval)


@pytest.fixture
def open_window(qtbot, tmp_path, monkeypatch):
    """Opens real windows whose settings and workspace are kept in the test's folder."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr("platformdirs.user_state_path", lambda *_, **__: tmp_path / "state")
    monkeypatch.setattr(ViewDialog, "limits", ColourLimits())
    monkeypatch.setattr("vicon_app.window.FIRST_PRESET", "stripes-1d")  # It is quicker to prepare.
    monkeypatch.setattr("os.fsync", lambda _: None)
    monkeypatch.delenv("VICON_WORKSPACE", raising=False)
    drivers = []

    def open_one(more_tools=True):
        if more_tools:
            QSettings().setValue("more_tools", True)
        drivers.append(Driver(qtbot, monkeypatch))
        return drivers[-1]

    yield open_one
    for driver in drivers:
        driver.dispose()


@pytest.fixture
def app(open_window):
    return open_window()

"""Checks that a fresh install of the wheel makes the figures, trains in the window, and stays unchanged."""

import os
import tempfile
from pathlib import Path

from clean_install import install, run

OPEN_THE_WINDOW = """
from PySide6.QtCore import QTimer
from vicon_app.main import make_application
from vicon_app.window import MainWindow
from vicon_resources import FOLDER

application, window = make_application(), MainWindow()
window.show()
window.begin([])
assert window.setup.lessons.entries and (FOLDER / "gallery/stripes-2d.jpg").exists()
session, canvas = window.session, window.tabs.pane.canvas
session.frame_changed.connect(lambda: session.count and canvas.panels and window.close())
QTimer.singleShot(180_000, lambda: application.exit(1))
raise SystemExit(application.exec())
"""

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    programs = install(folder)
    installed = set(programs.parent.rglob("*"))
    homes = {f"XDG_{kind}_HOME": str(folder / kind) for kind in ("CACHE", "CONFIG", "STATE")}
    options = {"cwd": folder, "env": os.environ | homes | {"QT_QPA_PLATFORM": "offscreen"}}
    run(programs / "vicon", "figures", "--out", "figures", **options)
    run(programs / "python", "-c", OPEN_THE_WINDOW, **options)
    if len(list((folder / "figures").glob("*.png"))) != 12:
        raise SystemExit("Some figures are missing.")
    if written := set(programs.parent.rglob("*")) - installed:
        raise SystemExit(f"It wrote into its own installation: {min(written)}")
print("The wheel works.")

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from tests.support import SMALL
from vicon_app.dialogs.ask import Button
from vicon_core import save_figure
from vicon_core.export import folder
from vicon_core.plots import plot as plots
from vicon_core.storage import load_experiment


def export(app, dialog, path):
    app.settle()
    app.paths.append(path)
    dialog.export_button.click()
    app.settle()


def test_a_figure_too_small_to_read_offers_the_size_it_needs(app, tmp_path):
    app.start(SMALL["sheet"])
    app.do("export")
    dialog = app.dialog()
    assert dialog.minimumSizeHint().width() < 900
    assert dialog.minimumSizeHint().height() < 400
    app.set(dialog.choice_form, "format", "svg")
    for key, value in {"lock": True, "high": 60, "low": -60}.items():
        app.set(dialog.limit_form, key, value)
    app.set(dialog.style_form, "height", "12,5")
    app.settle()
    assert "needs to be" in dialog.problem.text()
    assert not dialog.export_button.isEnabled()
    dialog.enlarge_button.click()
    export(app, dialog, tmp_path / "a.svg")
    assert ">−50<" in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_development_exports_in_each_form(app, tmp_path):
    app.start(SMALL["sheet"])
    for name, form in {"a": "MP4 film", "b": "animated GIF", "c": "numbered frames", "d": "strip"}.items():
        app.do("development")
        dialog = app.dialog()
        app.set(dialog.choice_form, "frames", 2)
        app.set(dialog.choice_form, "form", form)
        app.set(dialog.choice_form, "moments", "100, 200")
        app.set(dialog.style_form, "dpi", 36)
        export(app, dialog, tmp_path / name)
    written = sorted(tmp_path.glob("[abcd]*.*"))
    assert [path.name for path in written] == ["a.mp4", "b.gif", "c-000.png", "c-001.png", "d.png"]
    assert [load_experiment(path).updates for path in written[2:]] == [0, 600, 200]
    with Image.open(tmp_path / "c-000.png") as frame:
        assert frame.size == pytest.approx((1920 / 4, 1080 / 4))


def test_the_papers_figures_are_a_command_that_asks_before_overwriting(app, tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "PAPER_FIGURES", dict(list(folder.PAPER_FIGURES.items())[3:4]))
    path = tmp_path / "figure-04-stripes-1d.png"
    path.write_text("mine")
    app.answers += [Button.Cancel, Button.Yes]
    app.do("paper", tmp_path)
    app.settle()
    assert path.read_text() == "mine"
    app.do("paper", tmp_path)
    app.settle()
    assert load_experiment(path).preset_name == "stripes-1d"


def test_an_svg_shows_a_map_the_right_way_up(qapp, tmp_path):
    corner = plots.Image(np.array([[0.0, 1], [1, 1]]), (0, 1))
    save_figure(plots.Plot("", {"a": plots.Panel("", {"a": corner})}), tmp_path / "a.svg")
    drawn = QImage(100, 100, QImage.Format.Format_RGB32)
    with QPainter(drawn) as painter:
        QSvgRenderer(str(tmp_path / "a.svg")).render(painter)
    assert [drawn.pixelColor(x, y).red() for y in (25, 75) for x in (25, 75)] == [0, 255, 255, 255]

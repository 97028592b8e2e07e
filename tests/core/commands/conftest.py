import pytest
from PIL import Image

from vicon_core.cli import main
from vicon_core.export.figure import png_bytes


@pytest.fixture
def vicon(tmp_path, monkeypatch, capsys):
    def run(command):
        try:
            code = main(command.split())
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    return run


@pytest.fixture
def _no_figures(monkeypatch):
    """Each figure is one pixel, which still carries its experiment."""

    def save(plot, path, experiment=None, **style):
        path.write_bytes(png_bytes(Image.new("L", (1, 1)), 72, experiment))

    monkeypatch.setattr("vicon_core.export.figure.save_figure", save)

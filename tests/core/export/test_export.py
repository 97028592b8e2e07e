import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from tests.support import SMALL, gravel
from vicon_core import Scene, Simulation, ViconError, save_figure
from vicon_core.export import development
from vicon_core.export.figure import render
from vicon_core.export.methods import methods
from vicon_core.export.numbers import save_plot_csv
from vicon_core.export.style import FigureStyle
from vicon_core.inputs.picture import Picture
from vicon_core.plots.combine import lettered
from vicon_core.storage import load_experiment

AWKWARD = "=$x^{$ <b>&砂.png"


@pytest.fixture(scope="module")
def scene():
    return Scene.of(
        Simulation(SMALL["sheet"].with_images(Picture(AWKWARD, gravel())).with_stage(300, step=0.02)).train()
    )


def test_a_png_has_the_size_asked_for_a_white_ground_and_crisp_pixels(scene, tmp_path):
    save_figure(scene.plot("stripes", stripes="binary"), tmp_path / "a.png", width=127, height=101.6, dpi=200)
    with Image.open(tmp_path / "a.png") as image:
        assert image.size == (1000, 800)
        assert image.info["dpi"] == pytest.approx((200, 200), abs=0.01)
        grey = np.asarray(image.convert("L"))
    assert grey[0, 0] == 255
    assert set(np.unique(grey[300:500, 300:600])) == {0, 255}


@pytest.mark.parametrize("name", ["sheet", "fast", "topographic-ica"])
def test_no_label_hangs_off_the_page(name):
    scene = Scene.of(Simulation(SMALL[name]).train())
    for plot in [*map(scene.plot, scene.views), lettered([scene.plot("fields")] * 2)]:
        pixels = np.asarray(render(plot, FigureStyle.suited_to(plot).with_changes(dpi=150)))
        assert pixels[[0, -1]].min() == pixels[:, [0, -1]].min() == 255, plot.title


def test_vector_figures_are_sized_in_millimetres_and_keep_users_text_as_text(scene, tmp_path):
    figure = lettered([scene.plot("input"), scene.plot("stripes")])
    for name in ("a.svg", "a.PDF"):
        save_figure(figure, tmp_path / name, width=254, height=127, scale_bar=True)
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert float(root.get("width").removesuffix("pt")) == pytest.approx(720)
    assert {AWKWARD, "c", "Ocular dominance", "2 neurons"} <= set(root.itertext())
    assert b"/MediaBox [ 0 0 720" in (tmp_path / "a.PDF").read_bytes()


def test_a_png_restores_its_experiment_given_the_image(scene, tmp_path):
    save_figure(scene.plot("stripes"), tmp_path / "a.png", scene.experiment, dpi=40)
    assert load_experiment(tmp_path / "a.png", lambda _: scene.experiment.images) == scene.experiment
    with pytest.raises(ViconError, match="needs the image"):
        load_experiment(tmp_path / "a.png")


@pytest.mark.parametrize(
    ("name", "style", "message"),
    [("a.jpg", {}, "must end in"), ("a.png", {"dpi": 1200, "width": 1000}, "megapixels")],
)
def test_impossible_figures_are_refused(scene, tmp_path, name, style, message):
    with pytest.raises(ViconError, match=message):
        save_figure(scene.plot("stripes"), tmp_path / name, **style)
    assert not list(tmp_path.iterdir())


def test_csv_holds_the_raw_numbers_and_no_formula(scene, tmp_path):
    def rows(key):
        save_plot_csv(scene.plot(key), tmp_path / "a.csv")
        return list(csv.DictReader((tmp_path / "a.csv").read_text(encoding="utf-8").splitlines()))

    written = np.zeros((14, 19), np.float32)
    for row in rows("stripes"):
        written[int(row["y"]), int(row["x"])] = row["value"]
    np.testing.assert_array_equal(written, scene.model.results(scene.arrays)["ocularity"])
    assert rows("input")[0]["panel"] == f"'{AWKWARD}"


def test_methods_give_parameters_seed_preprocessing_and_version(scene):
    text = methods(scene)
    for fact in (
        "14 × 19 neurons",
        "600 inputs",
        "seed 0",
        "normalised",
        "From input 300, step was 0.02",
        "Explorer 0.",
    ):
        assert fact in text


def test_development_replays_the_run_on_one_scale(scene, tmp_path):
    plots = development.develop(scene, "stripes", [0, 222, 600])
    images = [plot.panels["stripes"].image for plot in plots]
    np.testing.assert_array_equal(
        images[1].values, Simulation(scene.experiment).train(222).arrays()["ocularity"]
    )
    assert len({image.limits for image in images}) == 1
    assert [panel.title for panel in development.strip(plots).panels.values()] == [
        "0 inputs",
        "222 inputs",
        "600 inputs",
    ]
    development.save_gif(plots, tmp_path / "a.gif", FigureStyle(dpi=40))
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 3

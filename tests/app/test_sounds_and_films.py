import numpy as np

from tests.core.inputs.test_media import FILM, write_film
from vicon_core import Experiment
from vicon_core.inputs.sounds import RATE, read_sounds, save_wav


def test_a_dropped_recording_is_learnt_and_its_reconstruction_exported(app, tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.1, RATE)
    save_wav(noise, tmp_path / "mine.wav")
    app.start(Experiment.preset("sound", samples=32, patches=2000, updates=1000))
    app.drop(tmp_path / "mine.wav")
    app.settle()
    experiment = app.session.scene.experiment
    assert ([each.name for each in experiment.recordings], experiment.model.samples) == (["mine.wav"], 32)
    app.do("sound", tmp_path / "out.wav")
    app.settle()
    assert np.corrcoef(read_sounds(tmp_path / "out.wav")[0].values[0], noise)[0, 1] > 0.9


def test_a_dropped_film_is_learnt_as_motion(app, tmp_path):
    app.drop(write_film(tmp_path / "a.mp4", FILM))
    app.wait(lambda: app.session.experiment.preset_name == "motion")
    assert (len(app.session.experiment.images), app.session.experiment.model.in_order) == (len(FILM), True)

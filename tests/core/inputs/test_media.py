"""Films and sounds, as people really save them."""

import tracemalloc
import wave

import av
import numpy as np
import pytest

from tests.scenes import film, scene
from vicon_core import Experiment, ViconError, load_images, progress
from vicon_core.inputs.files import read_pictures
from vicon_core.inputs.segments import SegmentSource, occupied_share
from vicon_core.inputs.sequences import films
from vicon_core.inputs.sounds import RATE, read_sounds, save_wav

FILM = film(5, 10)


def write_film(path, frames, codec="mpeg4", rotation=0, aspect=None, keys=12):
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, 25, options={"g": str(keys)})
        stream.codec_context.height, stream.codec_context.width = frames[0].shape
        stream.codec_context.bit_rate = 4_000_000
        if rotation:
            stream.set_display_rotation(rotation)
        if aspect:
            stream.codec_context.sample_aspect_ratio = aspect
        for pixels in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "gray")))
        container.mux(stream.encode(None))
    return path


def write_sound(path, channels, rate=RATE, codec=None):
    channels = np.atleast_2d(channels).astype(np.float32)
    layout = {1: "mono", 2: "stereo", 6: "5.1"}[len(channels)]
    with av.open(path, "w") as container:
        stream = container.add_stream(codec or container.default_audio_codec, rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(channels, "fltp", layout)
        frame.sample_rate, frame.pts = rate, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def tone(rate, seconds=1):
    return 0.3 * np.sin(2 * np.pi * 1000 * np.arange(round(rate * seconds)) / rate)


def likeness(first, second):
    return np.corrcoef(np.ravel(first), np.ravel(second))[0, 1]


@pytest.mark.parametrize(
    ("name", "codec"), [("a.MP4", "mpeg4"), ("a.mkv", "ffv1"), ("a.avi", "mpeg4"), ("a.mpg", "mpeg2video")]
)
def test_a_short_film_gives_every_frame_and_trains_as_a_film(tmp_path, name, codec):
    path = write_film(tmp_path / name, FILM, codec)
    assert likeness(load_images(path), FILM) > 0.98
    assert Experiment.preset("motion").with_images(path).model.in_order


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_phones_film_is_upright(tmp_path, turns):
    path = write_film(tmp_path / "a.mov", np.rot90(FILM, -turns, (1, 2)), rotation=90 * turns)
    assert likeness(load_images(path), FILM) > 0.98


def test_wide_pixels_are_made_square_and_black_bars_are_cut_off(tmp_path):
    assert load_images(write_film(tmp_path / "a.mp4", FILM, aspect=2))[0].shape == (48, 128)
    barred = np.pad(FILM, [(0, 0), (16, 16), (0, 0)])
    assert likeness(load_images(write_film(tmp_path / "b.mp4", barred)), FILM[:, 1:-1]) > 0.98


@pytest.mark.parametrize("keys", [12, 500])
def test_a_long_film_gives_clips_from_all_through_it(tmp_path, keys):
    wide = scene(1, 32, 1032)
    path = write_film(tmp_path / "a.mp4", [wide[:, n : n + 32] for n in range(1000)], keys=keys)
    pictures = read_pictures(path)
    numbers = [int(picture.name.split("[")[1][:-1]) for picture in pictures]
    assert len(films(pictures)) == 20
    assert 220 <= len(pictures) <= 260
    assert numbers[-1] > 950
    for picture, number in list(zip(pictures, numbers, strict=True))[::17]:
        assert likeness(picture.grey(), wide[:, number - 1 : number + 31]) > 0.95


@pytest.mark.parametrize(
    ("name", "rate", "count", "codec"),
    [
        ("a.wav", 8000, 1, None),
        ("a.WAV", 96_000, 6, "pcm_s24le"),
        ("a.flac", 44_100, 2, None),
        ("a.mp3", 44_100, 2, None),
        ("a.ogg", 48_000, 1, "libopus"),
        ("a.m4a", 22_050, 2, "aac"),
    ],
)
def test_any_sound_becomes_mono_at_one_rate(tmp_path, name, rate, count, codec):
    (recording,) = read_sounds(write_sound(tmp_path / name, [tone(rate)] * count, rate, codec))
    (samples,) = recording.values
    assert len(samples) == pytest.approx(RATE, rel=0.1)
    assert abs(np.fft.rfft(samples, RATE)).argmax() == 1000
    assert samples.std() == pytest.approx(0.3 / 2**0.5, rel=0.1)


def test_channels_in_opposite_phase_do_not_cancel(tmp_path):
    (recording,) = read_sounds(write_sound(tmp_path / "a.wav", [tone(RATE), -tone(RATE)]))
    assert abs(likeness(recording.values, tone(RATE))) > 0.999


def test_an_hour_of_sound_is_sampled_in_bounded_memory_and_can_be_cancelled(tmp_path):
    def cancel(task, share):
        if share > 0.5:
            raise InterruptedError

    path = tmp_path / "a.wav"
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 1, 4000, 0, "NONE", ""))
        file.writeframes(np.arange(10, 250, dtype=np.uint8).repeat(15 * 4000))
    tracemalloc.start()
    values = read_sounds(path)[0].values
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3600 * RATE * 4 / 5
    np.testing.assert_allclose(values.mean(1), np.linspace(-118, 121, 24) / 128, atol=0.02)
    with progress.watching(cancel), pytest.raises(InterruptedError):
        read_sounds(path)


def halved(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


NOISE = np.random.default_rng(0).normal(0, 0.1, 3 * RATE)
REFUSED = {
    "silent.wav": (lambda path: write_sound(path, np.zeros(RATE)), "is silent"),
    "dither.wav": (lambda path: write_sound(path, 0.2 + np.sign(NOISE) / 32768), "is silent"),
    "brief.wav": (lambda path: write_sound(path, NOISE[:500]), "too short"),
    "nan.wav": (lambda path: write_sound(path, NOISE * np.nan, codec="pcm_f32le"), "NaN"),
    "empty.mp3": (lambda path: path.touch(), "is empty"),
    "text.wav": (lambda path: path.write_text("hello" * 99), "damaged"),
    "playlist.m4a": (lambda path: path.write_text("ffconcat version 1.0\nfile whole.wav\n"), "damaged"),
    "mute film.mp4": (lambda path: write_film(path, FILM), "holds no sound"),
    **{
        f"cut.{suffix}": (lambda path: halved(write_sound(path, NOISE)), "cut short")
        for suffix in ("wav", "flac", "mp3", "m4a")
    },
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_sound_is_named_with_its_cause(tmp_path, name):
    write, cause = REFUSED[name]
    write_sound(tmp_path / "whole.wav", NOISE)
    write(tmp_path / name)
    with pytest.raises(ViconError, match=f"{name}.* {cause}|{name} {cause}"):
        read_sounds(tmp_path / name)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_film_that_is_cut_short_is_refused(tmp_path, name):
    halved(write_film(tmp_path / name, film(5, 60)))
    with pytest.raises(ViconError, match=f"{name} is damaged, cut short"):
        load_images(tmp_path / name)


def test_segments_avoid_silence_and_an_empty_band_is_found(tmp_path):
    gapped = np.concatenate([np.zeros(RATE), NOISE[:RATE], np.zeros(RATE)])
    recordings = read_sounds(write_sound(tmp_path / "a.wav", gapped, rate=8000))
    segments = SegmentSource(recordings, 128).sample(np.random.default_rng(0), 1000)
    assert (segments.std(1) > 0.1).mean() > 0.98
    assert occupied_share(recordings) == pytest.approx(0.55, abs=0.06)


def test_a_saved_wav_reads_back(tmp_path):
    save_wav(NOISE, tmp_path / "a.wav")
    np.testing.assert_allclose(read_sounds(tmp_path / "a.wav")[0].values[0], NOISE, atol=1e-4)

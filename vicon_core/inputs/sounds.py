"""Sound files as recordings: mono, at one rate, and as (excerpts, samples)."""

import wave
from collections.abc import Iterable
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from vicon_resources import FOLDER

from ..atomic import atomic_write
from ..errors import ViconError
from .files import Report, files_in, warn
from .recording import Recording

SoundSource = str | Path | Recording

RATE = 16_000
"""Samples a second."""
SOUND_NAMES = ("birds", "fire", "restaurant")
SOUND_SUFFIXES = ("wav", "flac", "mp3", "ogg", "oga", "opus", "m4a", "aac", "aif", "aiff", "au", "caf", "wma")
_EXCERPTS = 24
_EXCERPT_SECONDS = 5
_SHORTEST_SECONDS = 0.25
_QUIETEST = 8e-5
"""A few times the last bit of 16, which dither fills in a silent file."""
_UNSTATED_WAV_SIZE = 0x7FFF0000


def is_sound(path: Path) -> bool:
    """Whether this is named as a sound file, or is a folder of which most files are."""
    files = [file for file in path.glob("*.*") if file.name[0] != "."] if path.is_dir() else [path]
    return 2 * sum(file.suffix.lower()[1:] in SOUND_SUFFIXES for file in files) > len(files)


def as_sounds(sounds: SoundSource | Iterable[SoundSource], note: Report = warn) -> tuple[Recording, ...]:
    """The recordings of one or more files, folders or bundled names."""
    recordings: list[Recording] = []
    for source in [sounds] if isinstance(sounds, SoundSource) else sounds:
        if not isinstance(source, SoundSource):
            raise ViconError("A sound must be a file, a folder or a bundled name. Save arrays as WAV first.")
        recordings += [source] if isinstance(source, Recording) else read_sounds(source, note)
    if not recordings:
        raise ViconError("No sound was given. Choose at least one.")
    return tuple(recordings)


def read_sounds(source: str | Path, note: Report = warn) -> list[Recording]:
    """The recordings of a file, a folder or a bundled name."""
    path = Path(source).expanduser()
    if source in SOUND_NAMES and not path.is_file():
        return [_bundled(str(source))]
    if path.is_file():
        return [Recording(path.name, _samples(path))]
    if not path.is_dir():
        raise ViconError(f"There is no sound at {source}. Bundled ones are {', '.join(SOUND_NAMES)}.")
    recordings = []
    for file in files_in(path, note, SOUND_SUFFIXES):
        try:
            recordings.append(Recording(file.relative_to(path).as_posix(), _samples(file)))
        except ViconError as error:
            note(f"Skipped: {error}")
    if not recordings:
        raise ViconError(f"The folder {path} holds no sound that can be used. Choose another.")
    return recordings


@cache
def _bundled(name: str) -> Recording:
    return Recording(name, partial(_samples, FOLDER / "sounds" / f"{name}.flac"), bundled=True)


def _samples(path: Path) -> np.ndarray:
    from .formats.media import excerpts, opened, seconds_in

    with opened(path, "audio") as stream:
        _require_whole_wav(path)
        frames = excerpts(stream, seconds_in(stream), _EXCERPTS, _EXCERPT_SECONDS, f"Reading {path.name}")
        parts = [_mono(frame for _, _, frame in part) for _, part in groupby(frames, lambda found: found[0])]
    longest = max(map(len, parts), default=0)
    if longest < _SHORTEST_SECONDS * RATE:
        raise ViconError(f"{path.name} is too short: a sound must last {_SHORTEST_SECONDS} s or more.")
    parts = [part for part in parts if 2 * len(part) > longest]
    samples = np.stack([part[: min(map(len, parts))] for part in parts])
    if not np.isfinite(samples).all():
        raise ViconError(f"{path.name} has samples that are NaN or infinite. Save it again.")
    if np.percentile(abs(samples - samples.mean()), 99.99) < _QUIETEST:
        raise ViconError(f"{path.name} is silent. Choose a recording with some sound in it.")
    return samples


def _require_whole_wav(path: Path) -> None:
    """The decoder would take a WAV that is cut short for a shorter one."""
    with path.open("rb") as file:
        start = file.read(8)
    if (
        start[:4] == b"RIFF"
        and path.stat().st_size < int.from_bytes(start[4:], "little") < _UNSTATED_WAV_SIZE
    ):
        raise EOFError


def _mono(frames: Iterable[Any]) -> np.ndarray:
    import av

    pieces = []
    # Files that were joined end to end may change their format on the way.
    for _, alike in groupby(frames, lambda frame: (frame.format.name, frame.layout.name, frame.sample_rate)):
        resampler = av.AudioResampler("flt", rate=RATE)
        resampled = [out for frame in alike for out in resampler.resample(frame)] + resampler.resample(None)
        if resampled:
            channels = np.vstack([out.to_ndarray().reshape(out.samples, -1) for out in resampled])
            mixed, powers = channels.mean(1), channels.var(0)
            # Channels in opposite phase would cancel.
            pieces.append(mixed if mixed.var() > 0.01 * powers.mean() else channels[:, powers.argmax()])
    return np.concatenate(pieces or [np.zeros(0, np.float32)])


def save_wav(samples: np.ndarray, path: str | Path) -> None:
    """Write a 16-bit mono WAV at `RATE`, turned down only if it would clip."""
    levels = samples / max(1.0, float(abs(samples).max())) * 32767
    with atomic_write(path) as stream, wave.open(stream, "wb") as file:
        file.setparams((1, 2, RATE, levels.size, "NONE", ""))
        file.writeframes(levels.round().astype(np.int16).tobytes())

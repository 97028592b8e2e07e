"""Cuts short segments from recordings of sound, as patches are cut from images."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..progress import tracked
from .recording import Recording
from .sounds import RATE

_SILENCE = 1e-6
"""The share of a recording's mean power below which a stretch is left out."""
_EMPTY_BAND = 1e-3


def standardised(recording: Recording) -> np.ndarray:
    """(excerpts, samples), with a mean of 0 and a variance of 1."""
    values = recording.values
    return ((values - values.mean()) / values.std()).astype(np.float32)


def occupied_share(recordings: Sequence[Recording]) -> float:
    """The share of the frequencies that lie below an empty top band, as lossy and slow-rate files have."""
    size, tops = 256, []
    for recording in recordings[:: 1 + len(recordings) // 16]:
        values = recording.values.ravel()
        blocks = values[: len(values) // size * size].reshape(-1, size)
        power = np.square(abs(np.fft.rfft(blocks[:: 1 + len(blocks) // 500] * np.blackman(size)))).mean(0)
        # The lower quarter stands for the level, as the median may itself lie in the empty band.
        tops.append(np.flatnonzero(power >= _EMPTY_BAND * np.quantile(power[2 : size // 4], 0.25))[-1])
    return float(max(tops) / (size // 2))


class SegmentSource:
    """A run's recordings, ready to be cut."""

    def __init__(self, recordings: Sequence[Recording], samples: int) -> None:
        self._samples = samples
        self.recordings = recordings
        self.sounds = [standardised(recording) for recording in tracked(recordings, "Preparing sounds")]
        self._audible = [self._audible_blocks(sound) for sound in self.sounds]

    def _audible_blocks(self, sound: np.ndarray) -> np.ndarray:
        """The excerpt and first sample of each block that a segment may start in."""
        size = self._samples
        count = sound.shape[1] // size - 1
        power = sound[:, : count * size].reshape(len(sound), count, size).var(2)
        return np.argwhere(power >= _SILENCE * power.mean()) * [1, size]

    def sample(self, random: np.random.Generator, count: int) -> np.ndarray:
        """(count, samples), evenly from all recordings and in random order, each without its mean."""
        segments = np.empty((count, self._samples), np.float32)
        shares = np.array_split(random.permutation(count), len(self.sounds))
        for sound, blocks, rows in zip(self.sounds, self._audible, shares, strict=True):
            excerpt, start = blocks[random.integers(len(blocks), size=len(rows))].T
            start = start + random.integers(self._samples, size=len(rows))
            segments[rows] = sliding_window_view(sound, self._samples, axis=1)[excerpt, start]
        return segments - segments.mean(1, keepdims=True)

    @property
    def names(self) -> str:
        """The recordings' names, or if they are many, the first and the last."""
        names = [recording.name for recording in self.recordings]
        return ", ".join(names) if len(names) <= 6 else f"{len(names)} recordings, {names[0]} to {names[-1]}"

    def methods(self) -> str:
        """What was really done to the recordings, in sentences for a paper."""
        seconds = sum(sound.size for sound in self.sounds) / RATE
        sampled = any(len(sound) > 1 for sound in self.sounds)
        return (
            f"The sound was {seconds:,.0f} s from {self.names}{', in evenly spaced excerpts' * sampled}, "
            f"as mono at {RATE // 1000} kHz. Each was scaled to unit variance, without its silences."
        )

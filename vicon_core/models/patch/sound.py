"""A code for sound: its units are waveforms, and it is probed along its own recordings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...analysis import codes, waveforms
from ...analysis.waveforms import Tiles
from ...inputs.segments import SegmentSource
from ...inputs.sounds import RATE, SOUND_NAMES, read_sounds
from ...parameters import Settings, parameter
from ...progress import tracked
from ..base import Given
from ..capabilities import FeatureMap, FeatureMaps, Fields, Readings, Sheet
from ..derive import on_grid
from .code import SHOW_HELP, Code, Signal, coding, read_by
from .settings import PatchSettings

_TAPE_SECONDS = 120
_MOST_ON_TAPE = 24
_SEGMENTS_AT_ONCE = 2000


class SoundUnits(Settings):
    """Which of a unit's two waveforms is shown."""

    units: Literal["basis", "filters"] = parameter("filters", "Show", SHOW_HELP)


class Tape:
    """The run's recordings end to end, for the probe: up to two minutes, shared among the first of them."""

    def __init__(self, source: SegmentSource) -> None:
        self._source = source
        self.names = source.names

    @cached_property
    def pieces(self) -> Sequence[np.ndarray]:
        """Each recording's part, as the model gets it."""
        sounds = self._source.sounds[:_MOST_ON_TAPE]
        return [sound.ravel()[: _TAPE_SECONDS * RATE // len(sounds)] for sound in sounds]

    @cached_property
    def samples(self) -> np.ndarray:
        """The whole tape."""
        return np.concatenate(self.pieces)

    @cached_property
    def spectrogram(self) -> np.ndarray:
        """(frequencies, moments) in decibels, from 0 Hz up."""
        return waveforms.spectrogram(self.samples, 256, 480)

    def at_own_levels(self, samples: np.ndarray) -> np.ndarray:
        """Samples of the tape's length, each as loud as its recording was."""
        levels = [recording.values.std() for recording in self._source.recordings[: len(self.pieces)]]
        return samples * np.repeat(levels, [len(piece) for piece in self.pieces])


@dataclass(frozen=True, eq=False)
class Hearing:
    """The capability of a code for sound."""

    tape: Tape
    code: Code

    def reconstruction(self, count: int) -> np.ndarray:
        """The whole tape as rebuilt from the `count` strongest coefficients of each segment.

        Segments overlap by half and are cross-faded. Each gets back its mean, which is not coded.
        """
        sound, basis = self.tape.samples, self.code.basis.values[:, 0, 0]
        size = basis.shape[1]
        padded = np.pad(sound, size)
        fade = np.hanning(size + 2)[1:-1]
        rebuilt, weights = np.zeros(len(padded)), np.zeros(len(padded))
        starts = np.arange(0, len(padded) - size + 1, size // 2)
        for some in tracked(
            np.array_split(starts, 1 + len(starts) // _SEGMENTS_AT_ONCE), "Rebuilding the sound"
        ):
            segments = sliding_window_view(padded, size)[some]
            means = segments.mean(1, keepdims=True)
            decoded = codes.strongest(self.code.encode(segments - means), basis, count) @ basis + means
            for start, segment in zip(some, fade * decoded, strict=True):
                rebuilt[start : start + size] += segment
                weights[start : start + size] += fade
        return self.tape.at_own_levels(rebuilt[size:-size] / weights[size:-size])


class SoundSignal(Signal):
    """Segments of the experiment's recordings; or, if it has none, of the bundled ones."""

    def __init__(self, settings: PatchSettings, given: Given) -> None:
        super().__init__(settings, given)
        recordings = given.recordings or [read_sounds(name)[0] for name in SOUND_NAMES]
        self.source = SegmentSource(recordings, settings.samples)
        self._tape = Tape(self.source)

    def shortfall(self, where: str) -> str:
        return f"This sound varies {where}. Ask for fewer, or choose a sound with more frequencies in it."

    def arranged(self, code: Code) -> Code:
        """Units that have neither a place nor a rank go in order of their filters' frequency."""

        @cache
        def order() -> np.ndarray:
            if code.settings.topographic or not code.settings.whitens:
                return np.arange(code.settings.unit_count)
            return np.argsort(_tiles(code.filters).frequency, kind="stable")

        def in_order(fields: Fields) -> Fields:
            return replace(fields, read=lambda: fields.values[order()], oriented=False)

        return replace(
            code,
            basis=in_order(code.basis),
            filters=in_order(code.filters),
            encode=lambda segments: code.encode(segments)[:, order()],
        )

    def sheet(self, code: Code) -> Sheet:
        readings = Readings(SoundUnits, {"basis": _with_tiles(code.basis, code.settings)})
        return _with_tiles(code.filters, code.settings).offer(
            *coding(code), readings, Hearing(self._tape, code)
        )

    def measures(self, sheet: Sheet) -> dict[str, float]:
        code = sheet[Code]
        return waveforms.summarise(code.filters.values[:, 0, 0], code.components[:, 0, 0], RATE)


def _tiles(fields: Fields) -> Tiles:
    return waveforms.tiles(fields.values[:, 0, 0], RATE)


def _with_tiles(fields: Fields, settings: PatchSettings) -> Sheet:
    def maps(sheet: Sheet) -> FeatureMaps:
        tiles, length = sheet[Tiles], 1000 * settings.samples / RATE
        return FeatureMaps(
            {
                "Frequency": FeatureMap(on_grid(tiles.frequency, sheet.shape), "Hz", (0, RATE / 2)),
                "Time": FeatureMap(on_grid(tiles.time, sheet.shape), "ms", (0, length)),
            }
        )

    sheet = read_by(fields, settings).derive(Tiles, lambda _: _tiles(fields))
    return sheet.derive(FeatureMaps, maps) if settings.topographic else sheet

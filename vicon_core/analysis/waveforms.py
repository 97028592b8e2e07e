"""Where in time and frequency each unit of a code for sound lies. Waveforms are (units, samples)."""

from dataclasses import dataclass

import numpy as np

_PADDING = 4


@dataclass(frozen=True)
class Tiles:
    """The centre and rms spread of each waveform's energy, in milliseconds and in hertz."""

    time: np.ndarray
    duration: np.ndarray
    frequency: np.ndarray
    bandwidth: np.ndarray


def spectra(waveforms: np.ndarray, rate: float) -> tuple[np.ndarray, np.ndarray]:
    """Frequencies, and each waveform's power at them."""
    size = _PADDING * waveforms.shape[-1]
    return np.fft.rfftfreq(size, 1 / rate), np.square(abs(np.fft.rfft(waveforms, size)))


def _centre_and_spread(places: np.ndarray, energy: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    weights = energy / (energy.sum(1, keepdims=True) + 1e-30)
    centre = weights @ places
    return centre, np.sqrt((weights * np.square(places - centre[:, None])).sum(1))


def tiles(waveforms: np.ndarray, rate: float) -> Tiles:
    """Each waveform's tile of the plane of time and frequency, at `rate` samples a second."""
    milliseconds = 1000 * np.arange(waveforms.shape[1]) / rate
    return Tiles(
        *_centre_and_spread(milliseconds, np.square(waveforms)),
        *_centre_and_spread(*spectra(waveforms, rate)),
    )


def envelopes(waveforms: np.ndarray, count: int) -> np.ndarray:
    """Each waveform's local energy, at `count` moments."""
    apart = np.linspace(0, count, waveforms.shape[1])[:, None] - (np.arange(count) + 0.5)
    weights = np.exp(-np.square(apart / 3))
    return np.square(waveforms) @ (weights / weights.sum(0))


def summarise(filters: np.ndarray, components: np.ndarray, rate: float) -> dict[str, float]:
    """The filters' median duration and bandwidth, beside those of the principal components."""
    learnt, control = tiles(filters, rate), tiles(components, rate)
    return {
        "filter_duration": float(np.median(learnt.duration)),
        "filter_duration_pca": float(np.median(control.duration)),
        "filter_bandwidth": float(np.median(learnt.bandwidth)),
        "filter_bandwidth_pca": float(np.median(control.bandwidth)),
    }


def spectrogram(sound: np.ndarray, size: int, most_columns: int) -> np.ndarray:
    """(frequencies, moments) in decibels below the peak, from 0 Hz to half the rate."""
    frames = np.lib.stride_tricks.sliding_window_view(sound, size)[:: size // 2]
    power = np.square(abs(np.fft.rfft(frames * np.hanning(size).astype(np.float32))))
    starts = np.unique(np.linspace(0, len(power), most_columns, endpoint=False).astype(int))
    power = np.add.reduceat(power, starts) / np.diff(starts, append=len(power))[:, None]
    return 10 * np.log10(power.T / (power.max() + 1e-30) + 1e-12)

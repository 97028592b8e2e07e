"""A code for sound: its waveforms, how they tile time and frequency, and a probe along the spectrogram."""

from dataclasses import replace

import numpy as np

from ...analysis import waveforms
from ...analysis.waveforms import Tiles
from ...inputs.sounds import RATE
from ...models.capabilities import Fields
from ...models.patch.code import Code
from ...models.patch.sound import Hearing
from ...plots.plot import Curve, Image, Layer, Outline, Panel, Plot, Points
from .. import parts
from ..scene import Scene, offers, view
from .cells import KeptOptions, cell_centres, cells_panel, decoded

_TOP_KHZ = RATE / 2000
_QUIETEST_DECIBELS = -70


def _strokes(x: np.ndarray, y: np.ndarray, colour: str = "blue", width: float = 0.7) -> Outline:
    """Each row as a thin line of its own."""
    points = np.stack([x, y], axis=-1)
    segments = np.stack([points[:, :-1], points[:, 1:]], axis=2).reshape(-1, 2, 2)
    return Outline(segments, colour=colour, width=width)


def _wave(samples: np.ndarray, label: str = "", colour: str = "blue") -> Curve:
    return Curve(1000 * np.arange(samples.size) / RATE, samples.ravel(), label, colour)


@view("fields", "Waveforms", "main", offers(Hearing), readings=True)
def waveform_mosaic(scene: Scene) -> Plot:
    """Every unit's filter or basis function, as a waveform."""
    fields, settings = scene.reading[Fields], scene.sheet[Code].settings
    waves = (fields.values / parts.peaks(fields.values))[:, 0, 0]
    rows, columns = cell_centres(scene)
    x = columns[:, None] + np.linspace(-0.47, 0.45, waves.shape[1])
    title = fields.name.capitalize()
    envelopes = np.broadcast_to(waveforms.envelopes(waves, 47)[:, None], (len(waves), 15, 47))
    panel = cells_panel(scene, title, envelopes, _strokes(x, rows[:, None] - 0.03 - 0.42 * waves))
    ordered = " They are in order of the filters' frequency." * (
        settings.whitens and not settings.topographic
    )
    caption = (
        "Each tile is the sound wave that one unit has learnt. "
        f"It is {1000 * settings.samples / RATE:.3g} ms long, and shaded by its energy.{ordered}"
    )
    return Plot(title, {"fields": panel}, caption)


@view("tiling", "Time and frequency", "main", offers(Hearing), readings=True)
def tiling(scene: Scene) -> Plot:
    """Where each unit lies in time and frequency, and its bandwidth beside the principal components'."""
    tiles, code, name = scene.reading[Tiles], scene.sheet[Code], scene.reading[Fields].name
    control = waveforms.tiles(code.components[:, 0, 0], RATE)
    turn = np.linspace(0, 2 * np.pi, 25)
    x = tiles.time[:, None] + np.outer(tiles.duration / 2, np.cos(turn))
    y = (tiles.frequency[:, None] + np.outer(tiles.bandwidth / 2, np.sin(turn))) / 1000
    layers = {"units": _strokes(x, y)}
    if scene.has_selection:
        chosen = [code.number(scene.selection())]
        layers["selection"] = _strokes(x[chosen], y[chosen], "red", 2)
    spreads = {
        "control": Points(control.frequency / 1000, control.bandwidth / 1000, "principal components", "grey"),
        "units": Points(tiles.frequency / 1000, tiles.bandwidth / 1000, name),
    }
    panels = {
        "tiles": Panel(
            f"Tiling by the {name}",
            layers,
            "time (ms)",
            "frequency (kHz)",
            x_range=(0, 1000 * code.settings.samples / RATE),
            y_range=(0, _TOP_KHZ),
        ),
        "bandwidth": Panel(
            "Bandwidth",
            spreads,
            "centre frequency (kHz)",
            "rms bandwidth (kHz)",
            x_range=(0, _TOP_KHZ),
            y_range=(0, 4),
        ),
    }
    caption = (
        f"Each ellipse is one rms spread across. The median spreads of the {name} are "
        f"{np.median(tiles.duration):.2f} ms and {np.median(tiles.bandwidth):,.0f} Hz; those of the "
        f"principal components are {np.median(control.duration):.2f} ms and "
        f"{np.median(control.bandwidth):,.0f} Hz."
    )
    return Plot("Time and frequency", panels, caption)


def _probed(scene: Scene) -> tuple[Panel, np.ndarray]:
    """The spectrogram with the probe on it, and the segment under the probe."""
    tape, size = scene.sheet[Hearing].tape, scene.sheet[Code].settings.samples
    start = int(np.clip(scene.state.probe_at[1] * len(tape.samples) - size / 2, 0, len(tape.samples) - size))
    segment = tape.samples[start : start + size]

    def uprights(places: np.ndarray, colour: str, width: float) -> Outline:
        ends = [[(place / RATE, 0), (place / RATE, _TOP_KHZ)] for place in places]
        return Outline(np.array(ends).reshape(-1, 2, 2), colour=colour, width=width)

    extent = (0, len(tape.samples) / RATE), (_TOP_KHZ, 0)
    window = uprights(np.array([start + size / 2]), "white", 2)
    layers: dict[str, Layer] = {
        "image": Image(tape.spectrogram[::-1], (_QUIETEST_DECIBELS, 0), "heat", "power (dB)", extent=extent),
        "joins": uprights(np.cumsum([len(piece) for piece in tape.pieces[:-1]]), "black", 1.5),
        "window shadow": replace(window, colour="black", width=4),
        "window": window,
    }
    return Panel(tape.names, layers, "time (s)", "frequency (kHz)", space="image"), segment - segment.mean()


@view("encode", "Encode and decode", "main", offers(Hearing), KeptOptions)
def encode(scene: Scene) -> Plot:
    """A segment of sound, its coefficients, and the segment as rebuilt. Drag along the spectrogram."""
    spectrogram, segment = _probed(scene)
    coefficients, rebuilt, caption = decoded(scene, segment)
    waves = {"input": _wave(segment, "input", "grey"), "reconstruction": _wave(rebuilt, "reconstruction")}
    panels = {
        "image": replace(spectrogram, span=(1, 2)),
        "reconstruction": Panel("Input and reconstruction", waves, "time (ms)", "pressure"),
        "coefficients": coefficients,
    }
    return Plot("Encode and decode", panels, caption, columns=2)


@view("input", "Input", "input", offers(Hearing))
def heard_input(scene: Scene) -> Plot:
    """The spectrogram of the sound that is learnt from."""
    return Plot("Input", {"image": _probed(scene)[0]}, "This run learns from sound, and not from images.")


@view("neuron", "Neuron", "neuron", offers(Hearing))
def unit(scene: Scene) -> Plot:
    """The selected unit's filter and basis function, and their spectra."""
    code, tiles = scene.sheet[Code], scene.sheet[Tiles]
    number, panels = code.number(scene.selection()), {}
    for fields in (code.filters, code.basis):
        wave = fields.values[number, 0, 0]
        frequencies, power = waveforms.spectra(wave, RATE)
        spectrum = Curve(frequencies / 1000, power / (power.max() or 1))
        panels[fields.name] = Panel(fields.title, {"wave": _wave(wave)}, "time (ms)", "value")
        panels[f"{fields.name} spectrum"] = Panel("Its spectrum", {"power": spectrum}, "kHz", "power")
    caption = (
        f"The filter of unit {number} is centred on {tiles.frequency[number]:,.0f} Hz. Its rms spreads are "
        f"{tiles.duration[number]:.2f} ms and {tiles.bandwidth[number]:,.0f} Hz."
    )
    return Plot(f"Unit {number}", panels, caption, columns=2)

"""Simple and complex cells: how far each sheet's neurons ignore a grating's phase."""

import numpy as np

from ...analysis import phase
from ...models.capabilities import PhaseTuning
from ...plots.colours import SERIES
from ...plots.plot import Curve, Layer, Panel, Plot
from .. import parts
from ..scene import Scene, offers, view


def _about_its_peak(curves: np.ndarray) -> np.ndarray:
    """Each curve from half a cycle before its peak to half a cycle after, as a share of that peak."""
    steps = curves.shape[1]
    places = (curves.argmax(1)[:, None] + np.arange(steps + 1) - steps // 2) % steps
    return np.take_along_axis(curves, places, 1) / (curves.max(1, keepdims=True) + 1e-30)


@view("phase", "Phase invariance", "tool", offers(PhaseTuning))
def phase_invariance(scene: Scene) -> Plot:
    """How each neuron's answer to its best grating changes with the phase. A complex cell's hardly does."""
    sheets = {name: sheet[PhaseTuning].curves for name, sheet in scene.sheets.items() if PhaseTuning in sheet}
    shifts = np.linspace(-180, 180, len(phase.PHASES) + 1)
    typical: dict[str, Layer] = {}
    ratios: dict[str, Layer] = {}
    depths: dict[str, Layer] = {}
    sentences = []
    for (name, curves), colour in zip(sheets.items(), SERIES, strict=False):
        if not len(curves):
            sentences.append(f"{name.capitalize()}: no neuron prefers one grating to the others yet.")
            continue
        label = name * (len(sheets) > 1)
        typical[name] = Curve(shifts, np.median(_about_its_peak(curves), axis=0), label, colour)
        for layers, values, top in ((ratios, phase.f1_f0(curves), 2), (depths, phase.depth(curves), 1)):
            outline = parts.histogram(values.clip(0, top), (0, top), 20)
            layers[name] = Curve(outline.x, outline.y, label, colour)
        found = phase.summarise(curves)
        sentences.append(
            f"{f'{name.capitalize()}: m' if label else 'M'}edian F1/F0 {found['f1_f0']:.2f}, with "
            f"{found['complex_share']:.0%} under 1; median modulation {found['phase_modulation']:.2f}."
        )
    ticks = {float(shift): f"{shift}".replace("-", "−") for shift in (-180, 0, 180)}
    panels = {
        "typical": Panel(
            "The median neuron", typical, "degrees from best", "answer", y_range=(0, 1.05), x_ticks=ticks
        ),
        "ratio": Panel("F1/F0", ratios, "complex under 1, simple over", "% of neurons"),
        "depth": Panel("Modulation", depths, "0 if phase is ignored", "% of neurons"),
    }
    return Plot("Phase invariance", panels, " ".join(sentences))

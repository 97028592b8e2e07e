"""How GCAL's activity settles, from the retina through the thalamus to patches of V1."""

import numpy as np

from ...models.gcal.anatomy import RETINA_MARGIN, THALAMUS_MARGIN
from ...models.gcal.circuit import Circuit
from ...parameters import parameter
from ...plots.plot import Curve, Image, Panel, Plot, rectangle
from .. import parts
from ..scene import Scene, offers, view
from ..sheet.probe import ProbeOptions, input_panel, probe_input

_SHOWN_STEPS = (1, 2, 4, 8, 16)


class SettlingOptions(ProbeOptions):
    """The stimulus, and how the steps are shown."""

    play_steps: bool = parameter(False, "Animate", "Play every step in turn, or lay five side by side.")

    def idle(self, scene: Scene) -> set[str]:
        return super().idle(scene) | {"every_stage"}


@view("settling", "Settling", "main", offers(Circuit), SettlingOptions)
def settling(scene: Scene) -> Plot:
    """Lateral excitation and inhibition gather V1's first, diffuse answer into patches."""
    circuit, playing = scene.sheet[Circuit], scene.state.options_for(SettlingOptions).play_steps
    x, panels = probe_input(scene)
    on, off = circuit.thalamus(x).swapaxes(0, 1)
    steps = circuit.settling(x)
    numbers = np.arange(1, len(steps) + 1)
    panels["input"] = _with_v1(scene, "Retina", x, THALAMUS_MARGIN + RETINA_MARGIN)
    panels["thalamus"] = _with_v1(scene, "Thalamus, ON − OFF", on - off, THALAMUS_MARGIN)
    for number in [numbers[scene.state.tick % len(steps)]] if playing else _SHOWN_STEPS:
        image = Image(steps[number - 1], (0, float(steps.max()) or 1.0), "heat", "activity")
        panel = parts.sheet_panel(scene, f"V1 after step {number}", image, labelled=False)
        panels["step" if playing else f"step {number}"] = panel
    active = 100 * (steps > 0).mean((1, 2))
    curves = {"active": Curve(numbers, active)}
    panels["active"] = Panel(
        "Active neurons",
        curves,
        "step",
        "neurons (%)",
        y_range=(0, 1.1 * active.max() or 1),
        x_ticks={1: "1", 8: "8", 16: "16"},
    )
    caption = (
        f"The red box lies under V1. {active[0]:.0f}% of the neurons are active after the first step, "
        f"and {active[-1]:.0f}% after the last."
    )
    return Plot("Settling", panels, caption, animated=playing, shared_keys=True)


def _with_v1(scene: Scene, title: str, sheets: np.ndarray, margin: int) -> Panel:
    """Each eye's sheet, with a box round the part that lies under V1."""
    rows, columns = sheets.shape[-2:]
    boxes = {
        f"V1 {eye}": rectangle(
            margin - 0.5 + eye * (columns + 1),
            margin - 0.5,
            columns - 2 * margin,
            rows - 2 * margin,
            colour="red",
        )
        for eye in range(sheets.size // (rows * columns))
    }
    return input_panel(scene, title, sheets).with_layers(**boxes)

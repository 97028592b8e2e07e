"""How GCAL's activity settles, from the retina through the thalamus to patches of V1."""

import numpy as np

from ...models.gcal.circuit import Circuit
from ...parameters import parameter
from ...plots.plot import Curve, Image, Panel, Plot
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
    panels["input"] = input_panel(scene, "Retina", x)
    panels["thalamus"] = input_panel(scene, "Thalamus, ON − OFF", on - off)
    for number in [numbers[scene.state.tick % len(steps)]] if playing else _SHOWN_STEPS:
        image = Image(steps[number - 1], (0, float(steps.max()) or 1.0), "heat", "activity")
        panel = parts.sheet_panel(scene, f"V1 after step {number}", image, labelled=False)
        panels["step" if playing else f"step {number}"] = panel
    active = 100 * (steps > 0).mean((1, 2))
    curves = {"active": Curve(numbers, active)}
    panels["active"] = Panel(
        "Active neurons", curves, "step", "neurons (%)", y_range=(0, 1.1 * active.max() or 1)
    )
    caption = (
        f"{active[0]:.0f}% of the neurons are active after the first step, and {active[-1]:.0f}% at last."
    )
    return Plot("Settling", panels, caption, animated=playing, shared_keys=True)

"""The paper's theory, drawn from the live network."""

import numpy as np

from ..analysis.ocularity import left_minus_others, without_eye_means
from ..models.vicon.theory import linear_response
from ..plots.plot import Curve, Panel, Plot, Points
from .scene import Scene, view
from .vicon_maps import eye_names, has_eyes, is_vicon, shares

_SMALL_IMPULSE = 0.02
_MOST_NEURONS = 100


def _leading_other_dimension(fields: np.ndarray, sources: int) -> np.ndarray:
    """Each field's place on the first principal axis of what remains once the eyes' means are removed."""
    rest = without_eye_means(fields, sources).reshape(len(fields), -1)
    axis = np.linalg.svd(rest - rest.mean(0), full_matrices=False)[2][0]
    return rest @ axis * np.sign(axis @ np.cos(np.arange(len(axis)) ** 2)) / np.sqrt(len(axis))


@view("reference-space", "Reference space", "tool", has_eyes)
def reference_space(scene: Scene) -> Plot:
    """The paper's figures 1 to 3: one row's reference vectors, joined in the order of the sheet."""
    sources, (row, column) = scene.settings.sources, scene.selection(scene.settings.sheet)
    first = max(0, min(column - _MOST_NEURONS // 2, scene.settings.sheet[1] - _MOST_NEURONS))
    chosen = np.s_[first : first + _MOST_NEURONS]
    share = scene.once(shares)[:, row, chosen]
    other = (
        _leading_other_dimension(scene.arrays["references"][row, chosen], sources)
        / scene.arrays["gains"][1]
        / sources
    )
    difference, names = left_minus_others(share), eye_names(sources)
    wide, high = max(0.1, 1.1 * float(abs(difference).max())), max(0.02, 1.1 * float(abs(other).max()))

    def joined(x: np.ndarray, y: np.ndarray) -> dict[str, Curve | Points]:
        layers: dict[str, Curve | Points] = {"order": Curve(x, y, colour="grey"), "neurons": Points(x, y)}
        if scene.state.selection:
            layers["selection"] = Points(x[[column - first]], y[[column - first]], colour="red")
        return layers

    panels = {
        "eyes": Panel(
            "Left against right",
            joined(share[0], share[1]),
            f"{names[0]}'s share",
            f"{names[1]}'s share",
            x_range=(0, 1),
            y_range=(0, 1),
        ),
        "other": Panel(
            "Ocularity and one more dimension",
            joined(difference, other),
            "ocularity",
            "leading other dimension",
            x_range=(-wide, wide),
            y_range=(-high, high),
        ),
    }
    caption = (
        "Featureless input keeps the neurons on one line. Texture spreads them; less leakage drives "
        "them to the ends."
    )
    return Plot("Reference vectors", panels, caption)


@view("impulse", "Impulse response", "tool", is_vicon)
def impulse(scene: Scene) -> Plot:
    """How raising one neuron's raw rate changes the posterior: equation 3 beside the exact answer."""
    settings = scene.settings
    spans = zip(
        settings.sheet, settings.pair(settings.neighbourhood), settings.pair(settings.leakage), strict=True
    )
    rows, columns = (1 if side == 1 else 4 * window + 2 * leak + 1 for side, window, leak in spans)
    roomy, pulse = settings.with_changes(network=(rows, columns), edges="periodic"), np.zeros((rows, columns))
    pulse[rows // 2, columns // 2] = 1
    offsets, resting = np.arange(columns) - columns // 2, 0.1
    layers = {"linear": Curve(offsets, linear_response(roomy, pulse)[rows // 2], "equation 3", "orange")}
    for size, label, colour in ((_SMALL_IMPULSE, "exact, +2%", "blue"), (4.0, "exact, +400%", "green")):
        change = (scene.model.posterior_for(roomy, resting * (1 + size * pulse)) * pulse.size - 1) / size
        layers[label] = Curve(offsets, change[rows // 2], label, colour, dashed=True)
    panel = Panel("Centre and surround", layers, "distance (neurons)", "M · δPr per unit of δQ / Q")
    return Plot(
        "Impulse response",
        {"impulse": panel},
        "The excitatory centre and the inhibitory surround have equal areas over the sheet.",
    )

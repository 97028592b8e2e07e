"""The paper's theory, drawn from the live network."""

import numpy as np

from ...analysis.ocularity import eye_names, left_minus_others, without_eye_means
from ...models.capabilities import EyeShares, Fields
from ...models.derive import on_grid
from ...models.vicon.network import Network
from ...plots.plot import Curve, Panel, Plot, Points
from ..scene import Scene, offers, view

_SMALL_IMPULSE = 0.02
_RESTING_RATE = 0.1
_MOST_NEURONS = 100


def _leading_other_dimension(fields: np.ndarray, sources: int) -> np.ndarray:
    """Each field's place on the first principal axis of what remains once the eyes' means are removed."""
    rest = without_eye_means(fields, sources).reshape(len(fields), -1)
    axis = np.linalg.svd(rest - rest.mean(0), full_matrices=False)[2][0]
    return rest @ axis * np.sign(axis @ np.cos(np.arange(len(axis)) ** 2)) / np.sqrt(len(axis))


@view("reference-space", "Reference space", "tool", offers(Network, EyeShares))
def reference_space(scene: Scene) -> Plot:
    """The paper's figures 1 to 3: one row's reference vectors, joined in the order of the sheet."""
    fields, (row, column) = scene.sheet[Fields], scene.selection()
    first = max(0, min(column - _MOST_NEURONS // 2, scene.sheet.shape[1] - _MOST_NEURONS))
    chosen = np.s_[first : first + _MOST_NEURONS]
    share = scene.sheet[EyeShares].values[:, row, chosen]
    references = on_grid(fields.values[:, 0], scene.sheet.shape)[row, chosen]
    other = _leading_other_dimension(references, fields.eyes) / fields.gain / fields.eyes
    difference, names = left_minus_others(share), eye_names(fields.eyes)
    wide, high = max(0.1, 1.1 * float(abs(difference).max())), max(0.02, 1.1 * float(abs(other).max()))

    def joined(x: np.ndarray, y: np.ndarray) -> dict[str, Curve | Points]:
        layers: dict[str, Curve | Points] = {"order": Curve(x, y, colour="grey"), "neurons": Points(x, y)}
        if scene.has_selection:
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


@view("impulse", "Impulse response", "tool", offers(Network))
def impulse(scene: Scene) -> Plot:
    """How raising one neuron's raw rate changes the posterior: equation 3 beside the exact answer."""
    network = scene.sheet[Network]
    settings = network.settings
    spans = zip(
        settings.sheet, settings.pair(settings.neighbourhood), settings.pair(settings.leakage), strict=True
    )
    rows, columns = (1 if side == 1 else 4 * window + 2 * leak + 1 for side, window, leak in spans)
    equations = network.equations(
        settings.model_copy(update={"network": (rows, columns), "edges": "periodic"})
    )
    pulse = np.zeros((rows, columns))
    pulse[rows // 2, columns // 2] = 1

    def posterior(size: float) -> np.ndarray:
        rate = _RESTING_RATE * (1 + size * pulse)
        return equations.posterior(equations.inhibited_rate(rate, equations.inhibition(rate)))[rows // 2]

    offsets = np.arange(columns) - columns // 2
    layers = {"linear": Curve(offsets, equations.impulse_response(pulse)[rows // 2], "equation 3", "orange")}
    for size, label, colour in ((_SMALL_IMPULSE, "exact, +2%", "blue"), (4.0, "exact, +400%", "green")):
        change = (posterior(size) - posterior(0)) * pulse.size / size
        layers[label] = Curve(offsets, change, label, colour, dashed=True)
    panel = Panel("Centre and surround", layers, "distance (neurons)", "M · δPr per unit of δQ / Q")
    return Plot(
        "Impulse response",
        {"impulse": panel},
        "The excitatory centre and the inhibitory surround have equal areas over the sheet.",
    )

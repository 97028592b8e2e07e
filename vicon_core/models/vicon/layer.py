"""What one layer of VICON offers as a sheet, whether it reads the retina or another layer."""

import math
from functools import partial

import numpy as np

from ...parameters import Pair
from ..capabilities import Activity, Fields, Firing, Lateral, PredictedWavelength, Sheet, Silent, Tuning
from ..derive import field_tuning
from .equations import predicted_wavelength
from .lattice import bands
from .network import Network

_SILENT_BELOW = 1e-3


def layer_sheet(name: str, network: Network, references: Fields, tuned: Fields) -> Sheet:
    """`references` are as they lie on the retina, and so are the fields whose tuning is shown."""
    settings, biases = network.settings, network.arrays["biases"]
    sheet = Sheet(name, settings.sheet, network, references, wraps=settings.wraps).offer(
        Lateral(partial(_lateral, network)),
        Tuning(
            lambda neuron: field_tuning(tuned, settings.sheet, neuron) if tuned.oriented else {},
            lambda neuron: f"Bias {biases[neuron]:.3f}.",
        ),
    )
    if references.eyes > 1 and math.isfinite(wavelength := predicted_wavelength(settings)):
        sheet.offer(PredictedWavelength(wavelength, "equation 4"))
    if settings.left_brightness < 1:
        sheet.derive(Silent, lambda _: _silent(network))
    return sheet.derive(Firing, lambda _: network.evaluation[1])


def steps(network: Network, x: np.ndarray) -> list[Activity]:
    """The answer to one input."""
    response = network.respond(x)
    return [
        Activity("rate", "Raw rate", response.rate, "Q"),
        Activity("inhibited", "Inhibited rate", response.inhibited, "p"),
        Activity("posterior", "Activity (posterior)", response.posterior * response.posterior.size, "M · Pr"),
    ]


def _lateral(network: Network, neuron: Pair) -> dict[str, np.ndarray]:
    """One neuron's rows of N and of L."""
    rows = (np.outer(down[neuron[0]], across[neuron[1]]) for down, across in bands(network.settings))
    return dict(zip(("Neighbourhood", "Leakage"), rows, strict=True))


def _silent(network: Network) -> Silent:
    """Learning is in proportion to firing, so a neuron that stops firing is frozen as it was."""
    mean = Firing.of(network.responder().posteriors(network.fresh_inputs(0, 16))).mean
    return Silent(mean * mean.size < _SILENT_BELOW)

"""GCAL in one state, read as a neuroscientist would: its fields, its lateral weights and its settling."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ...parameters import Pair
from ..base import Arrays
from .anatomy import AFFERENT, SETTLING_STEPS, Anatomy, Rules

if TYPE_CHECKING:
    from .network import Network


@dataclass(frozen=True, eq=False)
class Circuit:
    """The capability that GCAL's own views ask for."""

    anatomy: Anatomy
    rules: Rules
    arrays: Arrays

    def on_and_off(self, neurons: Any = ...) -> tuple[np.ndarray, np.ndarray]:
        """The ON and the OFF weights of the neurons at this index, each as (..., eyes, height, width)."""
        weights = AFFERENT.square(self.arrays["afferent"][neurons])
        return weights[..., 0, :, :], weights[..., 1, :, :]

    def fields(self) -> np.ndarray:
        """ON less OFF: (neurons, eyes, height, width)."""
        on, off = np.moveaxis(self.arrays["afferent"], 3, 0)
        return AFFERENT.square((on - off).reshape(-1, self.anatomy.eyes, AFFERENT.size))

    def eye_shares(self) -> np.ndarray:
        """Each eye's share of each neuron's afferent weights: (eyes, rows, columns)."""
        return np.moveaxis(self.arrays["afferent"].sum((3, 4)), 2, 0)

    def inhibition(self, rows: np.ndarray | int, columns: np.ndarray | int) -> np.ndarray:
        """The inhibitory weights that these neurons receive, each over a square about it."""
        disc = self.anatomy.inhibitory
        from_rows, from_columns, on_sheet = self.anatomy.neighbours(disc, rows, columns)
        # The state lists weights by sender, and so sees each connection from its other end.
        kept = self.arrays["inhibitory"][from_rows, from_columns, np.arange(disc.size)[::-1]]
        return disc.square(kept * on_sheet / self.arrays["inhibitory_totals"][rows, columns, None])

    def lateral(self, neuron: Pair) -> dict[str, np.ndarray]:
        """The excitatory and inhibitory weights that one neuron receives."""
        disc = self.anatomy.excitatory
        *_, on_sheet = self.anatomy.neighbours(disc, *neuron)
        excitatory = self.anatomy.excitatory_weights * on_sheet
        return {
            "Excitation": disc.square(excitatory / excitatory.sum()),
            "Inhibition": self.inhibition(*neuron),
        }

    def thalamus(self, x: np.ndarray) -> np.ndarray:
        """The thalamus's activity for one input: (eyes, ON and OFF, rows, columns)."""
        from .equations import thalamus

        return thalamus(x.reshape(-1, *self.anatomy.retina), self.rules.gain_control)

    def settling(self, x: np.ndarray) -> np.ndarray:
        """V1's activity for one input, after each step: (steps, rows, columns)."""
        network = self._network()
        return np.concatenate([network.respond(x[None], self.rules, n + 1) for n in range(SETTLING_STEPS)])

    def settled(self, inputs: np.ndarray) -> np.ndarray:
        """V1's activity for each input, after the last step."""
        return self._network().respond(inputs, self.rules)

    def _network(self) -> "Network":
        # It is not kept, since it is larger than the state. The views import this file, but not Numba.
        from .network import Network

        return Network(self.anatomy, self.arrays)

"""GCAL as a model: its starting state, its learner, and what its sheet offers."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ...inputs.flaws import clipping_methods
from ...inputs.picture import Picture
from ...inputs.probing import Footprints, Place, probe_views
from ...randomness import Purpose, generator, stream_key
from ..base import Arrays, Given, Learner, Model
from ..capabilities import Activity, EyeShares, Fields, Firing, Lateral, Responses, Sheet, Sight, Tuning
from ..derive import field_tuning, sample_size
from ..explanation import Explanation
from .anatomy import AFFERENT, Rules
from .circuit import Circuit
from .explanation import explain
from .inputs import Stream, prepare_images
from .network import Network, first_state
from .parameters import GcalParameters

_INPUTS_AT_ONCE = 32
_EARLY_STEPS = (1, 2, 4)


class Gcal(Model[GcalParameters]):
    """Its state is described by `Anatomy.shapes`."""

    def __init__(self, settings: GcalParameters, given: Given) -> None:
        super().__init__(settings, given)
        self._anatomy = settings.anatomy
        self._scenery = prepare_images(settings, given.images)
        scales = dict(zip(given.images, self._scenery.scales, strict=True))
        side = 2 * AFFERENT.reach + 1
        self._footprint = Footprints(scales, settings.image_scale, self._anatomy.retina, (side, side))

    def shapes(self) -> dict[str, tuple[int, ...]]:
        return self._anatomy.shapes

    def start(self) -> Arrays:
        return first_state(self._anatomy, self.settings.rules, generator(self.given.seed, Purpose.START))

    def stream(self, purpose: Purpose) -> Stream:
        """The inputs of this stage. It belongs to one thread."""
        return Stream(self.settings, self._scenery, stream_key(self.given.seed, purpose))

    def learner(self, arrays: Arrays, horizon: int, threads: int) -> Learner:
        return _Learner(Network(self._anatomy, arrays), self.settings.rules, self.stream(Purpose.TRAINING))

    def sheets(self, arrays: Arrays) -> list[Sheet]:
        shape, eyes = self._anatomy.sheet, self._anatomy.eyes
        circuit = Circuit(self._anatomy, self.settings.rules, arrays)
        fields = Fields(circuit.fields, "ON − OFF weights", "ON − OFF", "grey" if eyes == 1 else "binocular")
        sheet = Sheet("V1", shape, circuit, fields).offer(
            Sight(
                self._anatomy.retina,
                self._footprint,
                self._see_picture,
                lambda patterns: self._as_input(patterns * self.settings.contrast / 200),
                eyes,
                fields.planes,
                note=self._note(),
            ),
            Responses(partial(_steps, circuit), self._fresh_inputs, in_steps=True),
            Lateral(circuit.lateral),
            Tuning(
                partial(field_tuning, fields, shape),
                lambda neuron: f"Threshold {arrays['thresholds'][neuron]:.3f}.",
            ),
        )
        sheet.derive(Explanation, explain)
        if eyes > 1:
            sheet.derive(EyeShares, lambda _: EyeShares(circuit.eye_shares(), separate=False))
        return [
            sheet.derive(Firing, lambda own: Firing.of(circuit.settled(self._fresh_inputs(sample_size(own)))))
        ]

    def results(self, arrays: Arrays) -> Arrays:
        circuit = Circuit(self._anatomy, self.settings.rules, arrays)
        on, off = circuit.on_and_off()
        rows, columns = self._anatomy.sheet
        inhibition = np.empty((rows, columns, *circuit.inhibition(0, 0).shape), np.float32)
        for row in range(rows):
            inhibition[row] = circuit.inhibition(row, np.arange(columns))
        return {"on": on, "off": off, "inhibition": inhibition, "thresholds": arrays["thresholds"]}

    def input_methods(self, count: int) -> str:
        if self.given.images:
            seen = self._trained_on_images(count, self._scenery.scales, self.settings.image_scale)
            seen = f"{seen} {clipping_methods(self._scenery.clipped)}".strip()
        else:
            seen = f"It was trained on {count:,} inputs of elongated Gaussians, with seed {self.given.seed}."
        waves = " From the start, and for as long as retinal_waves was true, noisy discs took their place."
        return seen + waves * self.first_settings.retinal_waves

    def _note(self) -> str:
        if self.settings.retinal_waves:
            return "The eyes are shut, and see noisy discs."
        return "" if self.given.images else "With no image, the eyes see elongated Gaussians."

    def _as_input(self, views: np.ndarray) -> np.ndarray:
        return views[..., 0, :, :] if self._anatomy.eyes == 1 else views

    def _fresh_inputs(self, count: int) -> np.ndarray:
        return self._as_input(self.stream(Purpose.EVALUATION).inputs(0, count))

    def _see_picture(self, picture: Picture, places: Sequence[Place], contrasts: np.ndarray) -> np.ndarray:
        views = probe_views(picture, self._footprint(picture), places, self.settings.clip_outliers)
        # The thalamus is blind to the mean brightness.
        deviations = views - views.mean((1, 2), keepdims=True)
        return self._as_input(deviations * contrasts[:, None, None] * self.settings.contrast / 100)


class _Learner:
    def __init__(self, network: Network, rules: Rules, stream: Stream) -> None:
        self._network = network
        self._rules = rules
        self._stream = stream

    def train(self, start: int, stop: int) -> np.ndarray:
        means = []
        for first in range(start, max(stop, start + 1), _INPUTS_AT_ONCE):
            inputs = self._stream.inputs(first, min(first + _INPUTS_AT_ONCE, stop))
            means.append(self._network.learn(inputs, self._rules).mean((1, 2)))
        return np.concatenate(means)

    def arrays(self) -> Arrays:
        return self._network.arrays()


def _steps(circuit: Circuit, x: np.ndarray) -> list[Activity]:
    steps = circuit.settling(x)
    early = [Activity(f"step {n}", f"After step {n}", steps[n - 1]) for n in _EARLY_STEPS]
    return [*early, Activity("activity", "Settled activity", steps[-1])]

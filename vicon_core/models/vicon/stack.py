"""Two layers. The upper is a VICON whose retina is the lower one's posterior."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from ...analysis import phase
from ...analysis.codes import reconstruct
from ...inputs.retina import RetinalStream, input_buffers
from ...inputs.stimuli import stimulus
from ...parameters import Settings, parameter
from ...randomness import Purpose, generator
from ..base import Arrays, Learner, State
from ..capabilities import Activity, Fields, PhaseTuning, Readings, Reconstruction, Responses, Sheet, Sight
from ..dominance import Monocular
from ..explanation import Explanation
from .explanation import explain_upper
from .layer import layer_sheet, steps
from .model import Vicon
from .network import Network
from .optimisers import LEARNT, make_optimiser, starting_state, state_shapes
from .parameters import BATCH
from .relay import Relay, StackedLearner, named_upper, parted, passed_up

LOWER = "lower"
UPPER = "upper"
_ANGLES = np.linspace(0, 180, 8, endpoint=False)
_WAVELENGTHS = (6.0, 9.0, 14.0)
_LEAST_PREFERENCE = 1.5
_UPPER_DEPTH = 0.4
"""Traced to the retina, mature upper stripes are about this deep, as a share of the lower ones."""


class UpperVectors(Settings):
    """What is read as an upper neuron's receptive field."""

    upper_vectors: Literal["traced", "references", "weights"] = parameter(
        "traced",
        "Show",
        "References and weights lie on the layer below. Traced references are decoded to the retina.",
    )


class Stack(Vicon):
    """The upper layer's arrays have the lower one's names, after `upper_`. The objective is the lower's."""

    def shapes(self) -> dict[str, tuple[int, ...]]:
        return super().shapes() | named_upper(state_shapes(self.settings.upper))

    def start(self) -> State:
        random = generator(self.given.seed, Purpose.START, 1)
        return super().start() | named_upper(starting_state(self.settings.upper, random))

    def learner(self, arrays: Arrays, horizon: int, threads: int) -> Learner:
        settings, (below, above) = self.settings, parted(arrays)
        lower = self.optimiser(below, horizon, threads)
        relay = Relay(settings, self._roomy_stream(arrays, Purpose.TRAINING), lower.responder())
        fed = input_buffers(settings.upper, BATCH)
        stream = relay.stream.fed(settings.upper, fed)
        upper = make_optimiser(settings.upper, self.equations, lambda: stream, above, horizon, threads)
        return StackedLearner(lower, relay, upper, fed)

    def _roomy_stream(self, arrays: Arrays, purpose: Purpose) -> RetinalStream:
        """Inputs with room for the retina to drift across them."""
        settings, (gain, _) = self.settings, arrays["gains"].tolist()
        if settings.drift:
            sheet = tuple(np.add(settings.sheet, settings.wander).tolist())
            settings = settings.model_copy(update={"network": sheet, "join_retina": False})
        return self.retina.stream(settings, gain, purpose)

    def sheets(self, arrays: Arrays) -> list[Sheet]:
        lower = self.sheet(LOWER, arrays)
        below = lower[Network]

        def fresh_inputs(start: int, stop: int) -> np.ndarray:
            stream = self._roomy_stream(arrays, Purpose.EVALUATION)
            return Relay(self.settings, stream, below.responder()).inputs(start, stop)

        above = Network(
            self.settings.upper, self.equations, parted(arrays)[1], fresh_inputs, below.featureless
        )
        upper = _upper_sheet(lower, above).derive(Explanation, explain_upper)
        if lower[Fields].oriented:
            lower.derive(PhaseTuning, lambda sheet: _phase_tuning(sheet[Sight], below))
            upper.derive(PhaseTuning, lambda sheet: _phase_tuning(sheet[Sight], below, above))
        return [lower, upper]

    def results(self, arrays: Arrays) -> Arrays:
        return {**super().results(arrays), **named_upper({name: parted(arrays)[1][name] for name in LEARNT})}

    def measures(self, arrays: Arrays, sheets: Mapping[str, Sheet]) -> dict[str, float]:
        def of_phase(sheet: Sheet) -> dict[str, float]:
            return phase.summarise(sheet[PhaseTuning].curves) if PhaseTuning in sheet else {}

        upper = {"explained": sheets[UPPER][Network].evaluation[0], **of_phase(sheets[UPPER])}
        return super().measures(arrays, sheets) | of_phase(sheets[LOWER]) | named_upper(upper)


def _upper_sheet(lower: Sheet, above: Network) -> Sheet:
    below, sight, decoding, settings = lower[Network], lower[Sight], lower[Reconstruction], above.settings
    field = settings.pair(settings.field)
    high, wide = np.add(field, decoding.border).tolist()

    # A pixel lies in many lower fields, and each of them tells its brightness.
    covering = math.prod(below.settings.pair(below.settings.field))
    traced = replace(
        lower[Fields],
        read=partial(_traced_down, above.arrays["references"], below.arrays["references"]),
        name="traced references",
        title="Traced to the retina",
        gain=lower[Fields].gain * covering / settings.overlap,
    )

    def on_the_layer_below(key: str) -> Sheet:
        fields = Fields(
            lambda: above.arrays[key].reshape(-1, 1, *field), key, key.capitalize(), oriented=traced.oriented
        )
        return Sheet(UPPER, settings.sheet, fields)

    def lower_output(rebuilt: np.ndarray) -> np.ndarray:
        """With the mean firing put back; but one event's picture is so faint that this would drown it."""
        return rebuilt + decoding.to_scale

    def of_output(output: np.ndarray) -> np.ndarray:
        rebuilt = reconstruct(output / output.size * settings.events, above.arrays["references"])
        return decoding.of(lower_output(rebuilt))

    def of_inputs(inputs: np.ndarray) -> np.ndarray:
        responder = below.responder()
        outputs = lower_output(above.rebuild(passed_up(responder.posteriors(inputs))))
        return responder.paint(outputs) * (settings.events / outputs[0].size)

    def respond(x: np.ndarray) -> list[Activity]:
        firing = steps(below, x)[-1]
        relayed = replace(firing, key=LOWER, title="The lower layer's activity", sheet=LOWER)
        return [relayed, *steps(above, firing.values - 1)]

    return layer_sheet(UPPER, above, traced, traced).offer(
        replace(sight, footprint=lambda picture: replace(sight.footprint(picture), field=(high, wide))),
        Readings(UpperVectors, {key: on_the_layer_below(key) for key in ("references", "weights")}),
        replace(lower[Responses], to=respond),
        Monocular(_UPPER_DEPTH * lower[Monocular].ocularity),
        replace(
            decoding, of=of_output, of_inputs=of_inputs, symbol="decoded twice", border=(high - 1, wide - 1)
        ),
    )


def _traced_down(upper: np.ndarray, lower: np.ndarray) -> np.ndarray:
    """Each upper field as the sum of the lower fields that it covers, each at its place on the retina."""
    rows, columns, high, wide = upper.shape
    shape = high + lower.shape[2] - 1, wide + lower.shape[3] - 1
    # With its rows as long as the result's, a lower field is one run of numbers, which is quicker to add.
    runs = np.pad(lower, [(0, 0), (0, 0), (0, 0), (0, wide - 1)]).reshape(*lower.shape[:2], -1)
    length = runs.shape[2] - (wide - 1)
    traced = np.zeros((rows, columns, math.prod(shape)), np.float32)
    for y, x in np.ndindex(high, wide):
        start = y * shape[1] + x
        covered = runs[y : y + rows, x : x + columns, :length]
        traced[..., start : start + length] += upper[:, :, y, x, None] * covered
    return traced.reshape(rows * columns, 1, *shape)


def _phase_tuning(sight: Sight, below: Network, above: Network | None = None) -> PhaseTuning:
    """Each neuron's firing at every phase of the still grating that excites it most.

    One that answers all gratings much alike is left out: it would ignore phase only as it ignores the rest.
    """
    gratings = [
        stimulus("grating", sight.window, angle, wavelength, shift)
        for angle in _ANGLES
        for wavelength in _WAVELENGTHS
        for shift in phase.PHASES
    ]
    inputs = np.stack([sight.of_pattern(np.stack([grating] * sight.eyes)) for grating in gratings])
    posteriors = below.responder().posteriors(inputs)
    if above:
        posteriors = above.responder().posteriors(passed_up(posteriors))
    answers = posteriors.reshape(-1, len(phase.PHASES), posteriors[0].size)
    means = answers.mean(1)
    selective = np.flatnonzero(means.max(0) > _LEAST_PREFERENCE * means.mean(0))
    return PhaseTuning(answers[means.argmax(0)[selective], :, selective])

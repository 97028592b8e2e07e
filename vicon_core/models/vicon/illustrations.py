"""One input on its way through VICON: the pictures for each page of `explanation.py`."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...analysis.layout import StripeLayout
from ..capabilities import Lateral, PredictedWavelength, Responses
from ..explanation import THEN, Example, Graph, Illustration, Learnt, Neurons, Pattern
from ..explanation.exhibits import Block, block_around
from .network import Network

_NEIGHBOURHOODS_IN_VIEW = 4
_LONGEST_LINE = 60
_NEGLIGIBLE = 0.01


class _Working:
    """The network's answer to the example, seen close up about the selected neuron."""

    def __init__(self, example: Example) -> None:
        self.example = example
        self.network = example.sheet[Network]
        self.settings = self.network.settings
        self.response = self.network.respond(example.x)
        self.activity = self.response.posterior * self.response.posterior.size

    @property
    def block(self) -> Block:
        side = (
            _LONGEST_LINE
            if self.settings.is_line
            else _NEIGHBOURHOODS_IN_VIEW * max(5, *self.settings.neighbourhood)
        )
        return block_around(self.example.neuron, self.settings.sheet, side)

    def neurons(self, title: str, values: np.ndarray, note: str = "") -> Neurons:
        return Neurons(title, values, note, self.block)

    def patch(self, title: str, values: np.ndarray, note: str) -> Pattern:
        return self.example.pattern(title, self.settings.patches(values)[self.example.neuron], note)

    def own(self, title: str, key: str, note: str) -> Pattern:
        """Its scale allows for the other neurons' vectors, so that a weak one looks weak."""
        vectors = self.network.arrays[key]
        own = vectors[self.example.neuron]
        return self.example.pattern(title, own, note, float(max(abs(own).max(), 2 * vectors.std())))


def overview(example: Example) -> Illustration:
    """From the eyes through the retina to the sheet."""
    working = _Working(example)
    retina = example.under(working.block, "Retina", example.x, "The box is what the marked neuron sees.")
    firing = working.neurons(
        "The sheet fires", working.activity, "Each square is a neuron. Lighter fires more."
    )
    caption = f"{example.name} fires {working.activity[example.neuron]:.2f} times as much as the average."
    return Illustration(
        [*example.eyes_over(working.block), retina, THEN, firing, THEN, Learnt(working.block)], caption
    )


def relayed(illustrate: Callable[[Example], Illustration], example: Example) -> Illustration:
    """A step of the upper layer, which is given the lower one's firing."""
    below = example.sheet[Responses].to(example.x)[0]
    return illustrate(replace(example, x=below.values - 1, views=(), eyes=1))


def stacked_overview(example: Example) -> Illustration:
    """From the retina through the lower layer to the upper."""
    upper = relayed(overview, example)
    below, *rest = upper.row
    assert isinstance(below, Pattern)
    retina = Pattern("Retina", example.x, eyes=example.eyes)
    return replace(upper, row=[retina, THEN, replace(below, title="The layer below"), *rest])


def respond(example: Example) -> Illustration:
    """The patch, the weights, and the raw rates."""
    working = _Working(example)
    colours = " Blue pixels are the left eye's." * (example.eyes == 2)
    seen = working.patch("What it sees, x", example.x, f"The marked neuron's patch.{colours}")
    weights = working.own("Its weights, w", "weights", "Light pixels excite it, and dark ones inhibit it.")
    rates = working.neurons("Raw rates, Q", working.response.rate, "All the neurons do the same.")
    caption = (
        f"{example.name} has w · x = {np.vdot(seen.values, weights.values):.2f} and "
        f"b = {working.network.arrays['biases'][example.neuron]:.2f}, "
        f"so Q = {working.response.rate[example.neuron]:.3g}."
    )
    return Illustration([seen, "×", weights, THEN, rates], caption.replace("-", "−").replace("e−", "e-"))


def compete(example: Example) -> Illustration:
    """The raw rates, their local totals, and the shares."""
    working = _Working(example)
    settings, (rate, inhibited, *_) = working.settings, working.response
    totals = working.network.equations(settings).inhibition(rate)
    rates = working.neurons("Raw rates, Q", rate, "The blue box is the marked neuron's neighbourhood.")
    row: list[Neurons | str] = [
        replace(rates, window=settings.pair(settings.neighbourhood)),
        "÷",
        working.neurons("Local totals, Z", totals, "How much firing there is around each neuron."),
        THEN,
        working.neurons("After competing, p", inhibited, "Every region now has about the same total."),
    ]
    at = example.neuron
    caption = f"{example.name} has Q = {rate[at]:.3g}, Z = {totals[at]:.3g}, and p = {inhibited[at]:.2f}."
    return Illustration(row, caption)


def leak(example: Example) -> Illustration:
    """The shares, one neuron's leak, and the posterior."""
    working = _Working(example)
    window, shape = example.sheet[Lateral].of(example.neuron)["Leakage"], working.settings.sheet
    rows, columns = (
        (at + np.arange(wide) - wide // 2) % side
        for at, wide, side in zip(example.neuron, window.shape, shape, strict=True)
    )
    spread = np.zeros(shape)
    np.add.at(spread, np.ix_(rows, columns), window)
    row: list[Neurons | str] = [
        working.neurons("After competing, p", working.response.inhibited),
        "*",
        working.neurons("The leak, L", spread, "Where the marked neuron's spikes are credited."),
        THEN,
        working.neurons("The sheet's output, Pr", working.activity, "The same activity, a little blurred."),
    ]
    caption = f"{example.name} keeps {spread[example.neuron]:.0%} of its spikes. The rest leak away."
    return Illustration(row, caption)


def rebuild(example: Example) -> Illustration:
    """The posterior, one reference, the sum of them all, and the input that it should match."""
    working = _Working(example)
    rebuilt = working.network.rebuild(example.x[None])[0]
    row: list[Neurons | Pattern | str] = [
        working.neurons("The output, Pr", working.activity),
        "×",
        working.own("A reference, r", "references", "What the marked neuron stands for."),
        THEN,
        example.under(working.block, "The mean guess", rebuilt, "Shown at its own contrast."),
        "≈",
        example.under(working.block, "The input, x", example.x),
    ]
    verdict = "better" if working.response.error[example.neuron] < 0 else "worse"
    return Illustration(
        row, f"{example.name} has a reference that is a {verdict} guess at this input than a blank would be."
    )


def learn(example: Example) -> Illustration:
    """A reference and what it moves towards; and which neurons are to fire more."""
    working = _Working(example)
    response = working.response
    title = "What is left, x − o" if working.settings.events > 1 else "What it sees, x"
    gains = working.neurons(
        "Who gains, −g", -response.slope, "Green will fire more for this input, and purple less."
    )
    row: list[Neurons | Pattern | Learnt | str] = [
        working.own("Its reference, r", "references", "What the marked neuron stands for."),
        THEN,
        working.patch(title, example.x - response.echo, "The reference moves a little way towards this."),
        replace(gains, signed=True),
        THEN,
        Learnt(working.block),
    ]
    slope = response.slope[example.neuron]
    verdict = f"learn to fire {'more' if slope < 0 else 'less'}"
    if abs(slope) < _NEGLIGIBLE * abs(response.slope).max():
        verdict = "hardly change its weights"
    return Illustration(row, f"{example.name} would {verdict} for this input.")


def why(example: Example) -> Illustration:
    """Equation 3, the gain that it gives each wavelength, and the map that has come of it."""
    sheet, network = example.sheet, example.sheet[Network]
    settings = network.settings
    spans = zip(
        settings.sheet, settings.pair(settings.neighbourhood), settings.pair(settings.leakage), strict=True
    )
    rows, columns = (1 if side == 1 else 2 * window + leak + 2 for side, window, leak in spans)
    equations = network.equations(
        settings.model_copy(update={"network": (rows, columns), "edges": "periodic"})
    )
    pulse = np.zeros((rows, columns))
    pulse[rows // 2, columns // 2] = 1
    effect = equations.impulse_response(pulse)
    effect = effect.T if rows > columns else effect
    distances = np.arange(effect.shape[1]) - effect.shape[1] // 2
    wavelengths = np.linspace(2, 1.6 * len(distances), 120)
    gains = np.cos(2 * np.pi * distances / wavelengths[:, None]) @ effect.sum(0)
    marks, caption = {}, f"Ripples of {wavelengths[gains.argmax()]:.1f} neurons are amplified most."
    if PredictedWavelength in sheet:
        marks[f"equation 4: {sheet[PredictedWavelength].value:.1f}"] = sheet[PredictedWavelength].value
    if StripeLayout in sheet and not sheet[StripeLayout].doubt:
        marks[f"measured: {sheet[StripeLayout].spacing:.1f}"] = sheet[StripeLayout].spacing
    row: list[Graph | Learnt | str] = [
        Graph(
            "One neuron's effect",
            distances,
            effect[len(effect) // 2],
            "Distance, in neurons. Above the line it helps; below it hinders.",
        ),
        THEN,
        Graph("How much a ripple grows", wavelengths, gains, "The ripple's wavelength, in neurons.", marks),
        THEN,
        Learnt(),
    ]
    return Illustration(row, f"{caption} Widen the neighbourhood, and the peak moves to longer ones.")

"""Spikes drawn from a sheet's output, for a model that rebuilds its input from many of them."""

import numpy as np

from ...models.capabilities import Reconstruction
from ...models.measures import correlation, within_border
from ...plots.plot import Curve, Layer, Panel, Points

MOST_SPIKES = 30_000
_GROWING_TICKS = 24
_RESTING_TICKS = 6


class SpikeTrain:
    """The neurons that fire, in order. The dice are always the same, so more spikes only add to fewer."""

    def __init__(self, output: np.ndarray) -> None:
        self._output = output
        running = np.cumsum(output, dtype=float)
        self._neurons = np.searchsorted(running, np.random.default_rng(0).random(MOST_SPIKES) * running[-1])

    def counts(self, spikes: int) -> np.ndarray:
        """How often each neuron fires in the first so many spikes."""
        fired = np.bincount(self._neurons[:spikes], minlength=self._output.size)
        return fired.reshape(self._output.shape).astype(np.float32)

    def estimate(self, spikes: int) -> np.ndarray:
        """The output, as judged from that many spikes."""
        return self.counts(spikes) * (self._output.sum() / spikes)


def arrived(spikes: int, tick: int) -> int:
    """How many of the spikes an animation has reached. They grow by a steady factor, and then rest."""
    return round(spikes ** min(tick % (_GROWING_TICKS + _RESTING_TICKS) / _GROWING_TICKS, 1))


def sharpening_panel(x: np.ndarray, train: SpikeTrain, reconstruction: Reconstruction, spikes: int) -> Panel:
    """The reconstruction's correlation with the input, as spikes arrive."""
    inner = within_border(x, reconstruction)
    numbers = np.array(sorted({1, 3, 10, 30, 100, 300, 1000, 3000, 10_000, MOST_SPIKES, spikes}))
    rebuilt = (reconstruction.of(train.estimate(number)) for number in numbers)
    likeness = np.array([correlation(inner, within_border(each, reconstruction)) for each in rebuilt])
    now = numbers == spikes
    trained_for = np.full(2, np.log10(reconstruction.events))
    layers: dict[str, Layer] = {
        "events": Curve(trained_for, np.array([0, 1]), "trained for", "grey", dashed=True),
        "correlation": Curve(np.log10(numbers), likeness),
        "now": Points(np.log10(numbers[now]), likeness[now], colour="red"),
    }
    ticks = {float(power): f"{10**power:,}" for power in (0, 2, 4)}
    return Panel("Sharpening", layers, "spikes", "correlation", y_range=(0, 1), x_ticks=ticks)

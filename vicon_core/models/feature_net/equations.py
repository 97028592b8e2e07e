"""Both rules in plain NumPy. The kernels are tested against these.

A stimulus is a point in a space of five features: (x, y, q cos 2φ, q sin 2φ, z). The first two are its place
in the visual field, φ is its orientation, q is how strongly it is oriented, and z is how far it favours the
left eye. A `net` has the shape (5, rows, columns), and holds the point that each neuron prefers.

The unit of length is the step between neighbours in an even map of the visual field, which is therefore
`columns` wide and `rows` high. Opposite edges join, both of the field and of the sheet.
"""

import math

import numpy as np

from ...parameters import Pair

FEATURES = 5
X, Y, COSINE, SINE, EYE = range(FEATURES)


def even_net(shape: Pair) -> np.ndarray:
    """The net that maps the visual field evenly, and prefers no orientation and neither eye."""
    net = np.zeros((FEATURES, *shape), np.float32)
    net[Y], net[X] = np.indices(shape)
    return net


def shortest(difference: np.ndarray, period: int) -> np.ndarray:
    """A difference along an axis whose ends join, taken the shorter way round."""
    return difference - period * np.floor(difference / period + 0.5)


def differences(net: np.ndarray, stimulus: np.ndarray) -> np.ndarray:
    """v − w: the way from each neuron to the stimulus."""
    _, rows, columns = net.shape
    ways = stimulus[:, None, None] - net
    ways[X] = shortest(ways[X], columns)
    ways[Y] = shortest(ways[Y], rows)
    return ways


def squared_distances(net: np.ndarray, stimulus: np.ndarray) -> np.ndarray:
    """|v − w|² for each neuron."""
    return np.square(differences(net, stimulus)).sum(0)


def kohonen_neighbourhood(net: np.ndarray, stimulus: np.ndarray, width: float) -> np.ndarray:
    """h = exp(−|r − s|² / σ²) for each neuron r, where the nearest neuron s wins.

    The exponent has no factor of two, as in Obermayer, Blasdel and Schulten (1992).
    """
    _, rows, columns = net.shape
    row, column = np.unravel_index(squared_distances(net, stimulus).argmin(), (rows, columns))
    down = shortest(np.arange(rows) - row, rows)
    across = shortest(np.arange(columns) - column, columns)
    return np.exp(-(down[:, None] ** 2 + across**2) / width**2)


def kohonen_step(net: np.ndarray, stimulus: np.ndarray, width: float, rate: float) -> np.ndarray:
    """Each neuron moves by ε h (v − w)."""
    return net + rate * kohonen_neighbourhood(net, stimulus, width) * differences(net, stimulus)


def kohonen_threshold(width: float) -> float:
    """A feature forms columns if its standard deviation exceeds σ √e / 2. Their period is then πσ."""
    return width * math.sqrt(math.e) / 2


def elastic_pull(net: np.ndarray, stimuli: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
    """Σ p (v − w) and Σ p over the stimuli, where each one's shares p ∝ exp(−|v − w|² / 2K²) sum to 1."""
    pull = np.zeros(net.shape)
    attention = np.zeros(net.shape[1:])
    for stimulus in stimuli:
        squares = squared_distances(net, stimulus)
        shares = np.exp((squares.min() - squares) / (2 * reach**2))
        shares /= shares.sum()
        pull += shares * differences(net, stimulus)
        attention += shares
    return pull, attention


def elastic_step(
    net: np.ndarray, pull: np.ndarray, attention: np.ndarray, batch: int, tension: float, rate: float
) -> np.ndarray:
    """Each neuron moves by ε [(M / N) Σ p (v − w) + η Σ (u − w)], for M neurons and a batch of N stimuli.

    The u are its neighbours *after* the step, which is stable at any tension. The pull is cut short
    where it would carry a neuron past the stimuli that pull it.
    """
    _, rows, columns = net.shape
    gain = rate * rows * columns / batch
    even = even_net((rows, columns))
    pulled = net - even + pull * (gain / np.maximum(1, gain * attention))
    down = 2 - 2 * np.cos(2 * np.pi * np.fft.fftfreq(rows))
    across = 2 - 2 * np.cos(2 * np.pi * np.fft.rfftfreq(columns))
    smoothing = (1 / (1 + rate * tension * (down[:, None] + across))).astype(pulled.dtype)
    return even + np.fft.irfft2(np.fft.rfft2(pulled) * smoothing, (rows, columns))


def elastic_threshold(spread: float, tension: float) -> float:
    """A feature of variance v forms columns once the reach falls below √(v − η − η ln(v / η)).

    It never does if v is under η, and the answer is then 0. The analysis is Hoffsümmer's (1996).
    """
    variance = spread**2
    if variance <= tension:
        return 0.0
    return math.sqrt(variance - tension - tension * math.log(variance / tension))


def elastic_wavelength(spread: float, tension: float) -> float:
    """The period of the columns that form at the threshold K: 2πK / √ln(v / η)."""
    return 2 * math.pi * elastic_threshold(spread, tension) / math.sqrt(math.log(spread**2 / tension))

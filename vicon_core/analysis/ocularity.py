"""Which eye each neuron prefers, and the shape of the stripes."""

import numpy as np

from . import spectra

LEAST_SIDE = 8
"""A narrower sheet is all edge."""
LEAST_TERRITORY = 0.05
LEAST_PERIODS = 2
LEAST_PROMINENCE = 1.5


def eye_names(sources: int) -> list[str]:
    """What to call each eye in a figure."""
    return ["left eye", "right eye"] if sources == 2 else [f"source {n + 1}" for n in range(sources)]


def pixel_classes(field: tuple[int, ...], sources: int) -> np.ndarray:
    """(pixels, sources): marks the pixels of a field that lie on every `sources`-th diagonal."""
    return (np.indices(field).sum(0).reshape(-1, 1) % sources == np.arange(sources)).astype(np.float32)


def without_eye_means(fields: np.ndarray, sources: int) -> np.ndarray:
    """(count, height, width) fields, each less the mean of each eye's pixels."""
    classes, flat = pixel_classes(fields.shape[1:], sources), fields.reshape(len(fields), -1)
    return (flat - (flat @ classes / np.maximum(classes.sum(0), 1)) @ classes.T).reshape(fields.shape)


def eye_shares(references: np.ndarray, sources: int, gain: float, retinotopic: bool = True) -> np.ndarray:
    """(sources, rows, columns): each eye's share of the brightness in each reference vector.

    It is the signed mean over that eye's pixels, with the input's gain and offset undone.
    """
    rows, columns = references.shape[:2]
    classes = pixel_classes(references.shape[2:], sources)
    means = (references.reshape(rows * columns, -1) @ (classes / classes.sum(0))).T.reshape(-1, rows, columns)
    shares = np.empty_like(means)
    for row in range(sources):
        for column in range(sources):
            alike = np.s_[:, row::sources, column::sources]
            shares[alike] = np.roll(means[alike], (row + column) * retinotopic, axis=0)
    return (1 + shares / np.float32(gain)) / sources


def left_minus_others(shares: np.ndarray) -> np.ndarray:
    """The ocularity: the left eye's share less the mean of the others'. It is 0 for one eye."""
    return shares[0] - shares[1:].mean(0) if len(shares) > 1 else np.zeros_like(shares[0])


def _rims(stripes: np.ndarray) -> list[np.ndarray]:
    """The outer two rows or columns of each side, each lying along its edge."""
    return [stripes[:2], stripes[-2:], stripes.T[:2], stripes.T[-2:]]


def edge_measure(stripes: np.ndarray) -> float:
    """The share of the squared gradient that runs along the edge: 1 if stripes meet it at right angles."""
    along, across = (
        sum(float((np.diff(rim, axis=axis) ** 2).mean()) for rim in _rims(stripes)) for axis in (1, 0)
    )
    return along / (along + across) if along + across else np.nan


def edge_angles(stripes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The angles in degrees at which stripes meet the edge, and the weight of each."""
    along = np.concatenate([np.diff(rim.mean(0)) for rim in _rims(stripes)])
    across = np.concatenate([np.convolve(rim[1] - rim[0], [0.5, 0.5], "valid") for rim in _rims(stripes)])
    return np.degrees(np.arctan2(abs(along), abs(across))), along**2 + across**2


def stripe_wavelength(
    stripes: np.ndarray, spectrum: tuple[np.ndarray, np.ndarray] | None = None
) -> tuple[float, str]:
    """The stripes' period in neurons; or NaN, with the reason why there are no stripes to measure."""
    if min((stripes > 0).mean(), (stripes < 0).mean()) < LEAST_TERRITORY:
        return np.nan, "one eye leads nearly everywhere" if stripes.any() else "no neuron prefers an eye"
    frequencies, power = spectrum or spectra.radial_spectrum(stripes)
    wavelength = spectra.peak_wavelength(frequencies, power)
    if not wavelength * LEAST_PERIODS <= max(stripes.shape):
        return np.nan, f"the sheet holds under {LEAST_PERIODS} periods"
    near_peak = abs(frequencies * wavelength - 1) < 0.3
    # Noise has the same power at every frequency: the variance times the number of neurons.
    if not power[near_peak].mean() > LEAST_PROMINENCE * stripes.var() * stripes.size:
        return np.nan, "the pattern has no clear period"
    return wavelength, ""


def summarise(shares: np.ndarray, separate: bool = True) -> dict[str, float]:
    """The stripes' measures. Those of their shape are left out if there are no stripes.

    `amplitude` is that of a sine wave with the left share's variance; `squareness` is 0.90 for one.
    """
    left = shares[0] - shares[0].mean()
    deviation = float(left.std())
    summary = {"amplitude": 2**0.5 * deviation, "left_territory": float((shares.argmax(0) == 0).mean())}
    if separate and deviation > 0 and shares[1].std() > 0:
        summary["eye_phase"] = float(np.corrcoef(shares[0].ravel(), shares[1].ravel())[0, 1])
    stripes = left_minus_others(shares)
    wavelength, doubt = stripe_wavelength(stripes)
    if doubt or not deviation:
        return summary
    summary = {"wavelength": wavelength, **summary, "squareness": float(abs(left).mean()) / deviation}
    if min(left.shape) >= LEAST_SIDE:
        summary["edge_measure"] = edge_measure(stripes)
    return summary

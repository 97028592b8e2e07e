"""What units make of colour, two eyes, or motion. Stacks are (units, planes, side, side)."""

import numpy as np

_HEADINGS = 16
_LEAST_MOVING = 0.05
"""A field with less than this share of its energy in motion counts as partly still."""


def principal_plane(stacks: np.ndarray) -> np.ndarray:
    """(units, side, side): the mixture of each unit's planes that holds most of its energy."""
    if stacks.shape[1] == 1:
        return stacks[:, 0]
    flat = stacks.reshape(*stacks.shape[:2], -1)
    mixture = np.linalg.eigh(flat @ flat.mT)[1][..., -1]
    mixture *= np.where(mixture.sum(1, keepdims=True) < 0, -1, 1)
    return np.einsum("up,uphw->uhw", mixture, stacks)


def _energy(values: np.ndarray) -> np.ndarray:
    return np.square(abs(values)).reshape(len(values), -1).sum(1) + 1e-30


def opponency(stacks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The share of each unit's energy that is red against green, and blue against yellow."""
    red, green, blue = stacks.swapaxes(0, 1)
    return _energy(red - green) / 2 / _energy(stacks), _energy(2 * blue - red - green) / 6 / _energy(stacks)


def ocular_dominance(stacks: np.ndarray) -> np.ndarray:
    """From +1 for the left eye alone to −1 for the right."""
    left, right = np.sqrt(_energy(stacks[:, 0])), np.sqrt(_energy(stacks[:, 1]))
    return (left - right) / (left + right)


def disparity(stacks: np.ndarray) -> np.ndarray:
    """The rightward shift in pixels that best lays the left eye's field on the right's."""
    fine = 4
    left, right = np.fft.rfft(stacks, 2 * stacks.shape[-1]).swapaxes(0, 1)
    match = np.fft.irfft((right * left.conj()).sum(1), 2 * fine * stacks.shape[-1])
    return np.fft.fftfreq(match.shape[1], fine / match.shape[1])[match.argmax(1)]


def direction_selectivity(stacks: np.ndarray) -> np.ndarray:
    """(preferred − opposite) / (preferred + opposite): 0 for a field that is still, flickers or is noise.

    Each term is the energy in all the gratings that drift that way. The single best grating would not do:
    it is often so coarse that it hardly moves in a few frames.
    """
    frames, side = stacks.shape[1], 2 * stacks.shape[-1]
    power = np.square(abs(np.fft.fft(np.fft.fft2(stacks, (side, side)), axis=1)))
    down, right = np.meshgrid(np.fft.fftfreq(side), np.fft.fftfreq(side), indexing="ij")
    rates = np.arange(1, (frames + 1) // 2)
    forwards, backwards = power[:, rates].sum(1), power[:, -rates].sum(1)
    headings = (np.arange(_HEADINGS) + 0.1) * 2 * np.pi / _HEADINGS
    ahead = np.sign(np.multiply.outer(down, np.sin(headings)) + np.multiply.outer(right, np.cos(headings)))
    lead = np.tensordot(forwards - backwards, ahead, 2).max(1)
    moving = np.maximum((forwards + backwards).sum((1, 2)), _LEAST_MOVING * power.sum((1, 2, 3)))
    return lead / (moving + 1e-30)


def summarise(stacks: np.ndarray, planes: str) -> dict[str, float]:
    """The share of units that are opponent, binocular or directional."""
    if planes == "colour":
        return {"opponent_share": float((np.add(*opponency(stacks)) > 0.5).mean())}
    if planes == "binocular":
        return {"binocular_share": float((abs(ocular_dominance(stacks)) < 0.5).mean())}
    if planes == "motion":
        return {"directional_share": float((direction_selectivity(stacks) > 0.5).mean())}
    return {}

"""Random maps with a period and nothing else. What they score is no evidence for a model."""

import numpy as np

from .sheet_map import frequencies


def band_pass_noise(shape: tuple[int, int], spacing: float, seed: int = 0, width: float = 0.2) -> np.ndarray:
    """A complex map of unit variance, whose edges join. Its real part serves as an ocularity map.

    Its power is a Gaussian ring at the period `spacing`. `width` is the ring's full width at half height,
    over its frequency. Pinwheel density tends to π as the ring narrows.
    """
    noise = np.random.default_rng(seed).standard_normal((*shape, 2)) @ [1, 1j]
    power = 0.5 ** ((2 * (frequencies(shape).astype(float) * spacing - 1) / width) ** 2)
    polar = np.fft.ifft2(noise * np.sqrt(power))
    return (polar / polar.std()).astype(np.complex64)

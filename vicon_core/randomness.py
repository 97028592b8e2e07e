"""Random streams named by seed, purpose and position, so that no generator state is ever kept."""

from enum import IntEnum

import numpy as np


class Purpose(IntEnum):
    """What random numbers are for. Each purpose has a stream of its own."""

    START = 0
    TRAINING = 1
    CALIBRATION = 2
    EVALUATION = 3


def generator(seed: int, purpose: Purpose, block: int = 0) -> np.random.Generator:
    """The generator for one block of one purpose."""
    return np.random.default_rng([seed, int(purpose), block])


def stream_key(seed: int, purpose: Purpose) -> int:
    """The key from which compiled code derives each input's random numbers."""
    return int(generator(seed, purpose).integers(2**63))

"""The stream of stimuli: points spread evenly over position, a disc of orientations and a range of eyes."""

import numpy as np

from ...randomness import Purpose, generator
from .equations import COSINE, EYE, FEATURES, SINE, X, Y
from .parameters import FeatureNetParameters

_BLOCK = 4096


def draw(settings: FeatureNetParameters, random: np.random.Generator, count: int) -> np.ndarray:
    """(count, features). Those for a line of neurons lie along that line."""
    rows, columns = settings.sheet
    across, down, area, turn, eye = random.random((FEATURES, count), np.float32)
    radius = settings.most_oriented * np.sqrt(area)
    stimuli = np.empty((count, FEATURES), np.float32)
    stimuli[:, X] = columns * across
    stimuli[:, Y] = 0 if settings.is_line else rows * down
    stimuli[:, COSINE] = radius * np.cos(2 * np.pi * turn)
    stimuli[:, SINE] = radius * np.sin(2 * np.pi * turn)
    stimuli[:, EYE] = settings.most_monocular * (2 * eye - 1)
    return stimuli


def training_stimuli(settings: FeatureNetParameters, seed: int, start: int, stop: int) -> np.ndarray:
    """Stimuli `start` to `stop`, which are the same however the stream is cut."""
    first = start // _BLOCK
    blocks = range(first, max(start, stop - 1) // _BLOCK + 1)
    drawn = np.concatenate([draw(settings, generator(seed, Purpose.TRAINING, n), _BLOCK) for n in blocks])
    return drawn[start - first * _BLOCK : stop - first * _BLOCK]

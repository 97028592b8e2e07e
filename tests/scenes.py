"""Seeded scenes, stereo pairs and films, for tests that need more than a texture."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw


@cache
def scene(seed, rows=96, columns=128):
    """Overlapping discs with a little grain, as uint8."""
    random, canvas = np.random.default_rng(seed), Image.new("L", (columns, rows), 120)
    for radius in np.sort(2 / random.uniform(0.005, 1, rows * columns // 40) ** 0.5)[::-1]:
        centre = random.uniform(0, columns), random.uniform(0, rows)
        ImageDraw.Draw(canvas).circle(centre, radius, int(random.uniform(30, 220)))
    return noisy(np.asarray(canvas), random, 3)


def noisy(pixels, random, deviation=2):
    return (pixels + random.normal(0, deviation, pixels.shape)).clip(0, 255).astype(np.uint8)


def colour(seed, rows=64, columns=80):
    tints = [0.3 * scene(seed + 100 + channel, rows, columns) for channel in range(3)]
    return (0.7 * scene(seed, rows, columns)[..., None] + np.dstack(tints)).astype(np.uint8)


def pair(seed, offset, rows=96, columns=128):
    """A point at column x on the left is at x − offset on the right."""
    wide, random = scene(seed, rows, columns + offset), np.random.default_rng(seed)
    return [noisy(wide[:, :columns], random), noisy(wide[:, offset:], random)]


def film(seed, count=8, rows=48, columns=64, speed=1):
    """Drifts left by `speed` pixels a frame."""
    wide = scene(seed, rows, columns + count * speed)
    frames = np.stack([wide[:, n * speed : n * speed + columns] for n in range(count)])
    return noisy(frames, np.random.default_rng(seed))

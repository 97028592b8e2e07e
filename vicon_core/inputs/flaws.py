"""Mends what would mislead a model: pixels far outside an image's range, and pixels with no data."""

from collections.abc import Sequence

import numpy as np

USUAL_SHARE = 0.998
_FEWEST_SET_ASIDE = 8
_SAMPLES = 20_000


def clip_outliers(pixels: np.ndarray) -> tuple[np.ndarray, int]:
    """The pixels with their outliers brought to the ends of the usual range, and the number changed.

    The usual range holds the central 99.8% of values. An outlier lies beyond it by more than its width.
    """
    stride = 1 + int((pixels.size / _SAMPLES) ** 0.5)
    sample = pixels[::stride, ::stride].astype(np.float32).ravel()
    sample = np.sort(sample[~np.isnan(sample)])
    aside = max(_FEWEST_SET_ASIDE, round(len(sample) * (1 - USUAL_SHARE) / 2))
    if len(sample) < 10 * aside:
        return pixels, 0
    low, high = float(sample[aside]), float(sample[-1 - aside])
    floor, ceiling = 2 * low - high, 2 * high - low
    if low == high or (floor <= np.nanmin(pixels) and np.nanmax(pixels) <= ceiling):
        return pixels, 0
    outlying = (pixels < floor) | (pixels > ceiling)
    clipped = pixels.copy()
    clipped[outlying] = pixels[outlying].clip(low, high)
    return clipped, int(np.atleast_3d(outlying).any(2).sum())


def clipping_methods(counts: Sequence[int]) -> str:
    """A sentence for the methods, given the number of outliers in each image; empty if there were none."""
    if not any(counts):
        return ""
    return (
        f"Outlying pixels ({sum(counts):,}, in {np.count_nonzero(counts)} of {len(counts)} images) were "
        f"clipped to the central {USUAL_SHARE:.1%} of their image's values."
    )


def filled(pixels: np.ndarray, unknown: np.ndarray) -> np.ndarray:
    """The pixels with each unknown one blended from those around it, so that a gap makes no edge."""
    from scipy.ndimage import uniform_filter

    def fill(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
        means = sums / np.maximum(counts, 1)
        if counts.all():
            return means
        rows, columns = counts.shape[:2]
        coarse = fill(_halved(sums), _halved(counts)).repeat(2, 0).repeat(2, 1)[:rows, :columns]
        return np.where(counts > 0, means, uniform_filter(coarse, (3, 3, 1)))

    known = ~unknown[..., None]
    return fill(np.where(known, np.atleast_3d(pixels), 0), known.astype(np.float32)).reshape(pixels.shape)


def _halved(values: np.ndarray) -> np.ndarray:
    values = np.add.reduceat(values, np.arange(0, values.shape[0], 2), axis=0)
    return np.add.reduceat(values, np.arange(0, values.shape[1], 2), axis=1)

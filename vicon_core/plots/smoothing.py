"""Values between the neurons of a map, for drawing it smoothly.

Orientation is interpolated as the complex map, selectivity · exp(2iθ), which is `polar` here and has NaN for
gaps. So 170° and 10° meet at 0°, not at 90°, and a pinwheel stays a point.
"""

import numpy as np
from PIL import Image as Raster

_SMOOTH_SIDE = 600
_CONTOUR_SIDE = 240
_MOST_STEPS = 24


def steps_for(shape: tuple[int, ...], side: int = _SMOOTH_SIDE) -> int:
    """The steps to cut each neuron into, for the map to be about `side` steps long."""
    return min(max(round(side / max(shape)), 1), _MOST_STEPS)


def enlarged(values: np.ndarray, steps: int) -> np.ndarray:
    """Cubic interpolation, with `steps` values each way for each one given. NaN counts as zero."""
    raster = Raster.fromarray(np.nan_to_num(values).astype(np.float32))
    return np.asarray(raster.resize((raster.width * steps, raster.height * steps), Raster.Resampling.BICUBIC))


def _gaps(polar: np.ndarray, steps: int) -> np.ndarray:
    return np.isnan(polar).repeat(steps, axis=0).repeat(steps, axis=1)


def enlarged_orientations(polar: np.ndarray, steps: int) -> np.ndarray:
    """Degrees from 0 to 180."""
    degrees = np.arctan2(enlarged(-polar.imag, steps), enlarged(-polar.real, steps))
    degrees *= np.float32(90 / np.pi)
    degrees += np.float32(90)
    degrees[_gaps(polar, steps)] = np.nan
    return degrees


def orientation_contours(polar: np.ndarray, every: int) -> np.ndarray:
    """Segments, as in `Outline`, along which the orientation is a multiple of `every` degrees."""
    from contourpy import LineType, contour_generator

    steps, lines = steps_for(polar.shape, _CONTOUR_SIDE), [np.zeros((0, 2))]
    for angle in range(0, 90, every):
        # This is zero where the orientation is the angle, or at right angles to it.
        across = enlarged((polar * np.exp(-2j * np.radians(angle))).imag, steps)
        heights = np.ma.masked_array(across, _gaps(polar, steps))
        (points,) = contour_generator(z=heights, line_type=LineType.ChunkCombinedNan).lines(0)[0]
        lines += [] if points is None else [np.asarray(points), np.full((1, 2), np.nan)]
    places = (np.concatenate(lines) + 0.5) / steps - 0.5
    segments = np.stack([places[:-1], places[1:]], axis=1)
    return segments[np.isfinite(segments).all((1, 2))]

"""Groups pictures into shots: the views that one patch may span, at the scale that suits them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..errors import ViconError
from ..progress import tracked
from .matching import same_scene, shifts_between
from .picture import Picture
from .sequences import films, stereo_pairs

_SPREAD_WANTED = 3.0
"""Pixels either side of the offset, within which four fifths of a pair's disparities should lie."""
_SPEED_WANTED = 2.0
_STEPS_TIMED = 5


@dataclass(frozen=True)
class Shot:
    """A still, a stereo pair or a stretch of film with no cut."""

    places: Sequence[int]
    """Where its pictures are among the run's."""
    fitting_scale: float | None = None
    """The scale at which its disparity or motion fits in a patch; None if its views do not match."""
    offset: tuple[float, float] = (0, 0)
    """How far down and right things typically lie in the right view, in the pictures' own pixels."""


def consecutive_shots(images: Sequence[Picture], span: int, are_pairs: bool) -> list[Shot]:
    """The pictures just as they come: two by two, or as one film."""
    if len(images) < span or len({picture.shape for picture in images}) > 1:
        raise _too_few(span)
    if are_pairs:
        return [Shot([left, left + 1]) for left in range(0, len(images) - 1, 2)]
    return [Shot(range(len(images)))]


def stereo_shots(images: Sequence[Picture]) -> list[Shot]:
    """Each pair, with the offset on which two eyes would converge."""
    shots = []
    for pair in tracked(stereo_pairs(images), "Matching stereo pairs"):
        shifts = shifts_between(*(images[place].brightness() for place in pair))
        if len(shifts):
            down, right = np.median(shifts, axis=0)
            spread = np.percentile(abs(shifts[:, 1] - right), 80)
            shots.append(Shot(pair, _scale_to_fit(spread, _SPREAD_WANTED), (down, right)))
        elif images[pair[0]].shape == images[pair[1]].shape:
            shots.append(Shot(pair))
    if not shots:
        raise _too_few(2)
    return shots


def film_shots(images: Sequence[Picture], frames: int) -> list[Shot]:
    """Each stretch of `frames` or more between cuts."""
    runs = [run for run in films(images) if len(run) >= frames]
    if not runs:
        raise _too_few(frames)
    stretches = [[run[0]] for run in runs]
    current = {stretch[0]: stretch for stretch in stretches}
    for before, after in tracked([step for run in runs for step in pairwise(run)], "Looking for cuts"):
        if same_scene(images[before].brightness(), images[after].brightness()):
            current[after] = current[before]
        else:
            current[after] = []
            stretches.append(current[after])
        current[after].append(after)
    long_enough = sorted(stretch for stretch in stretches if len(stretch) >= frames)
    shots = [Shot(stretch, _film_scale(images, stretch)) for stretch in tracked(long_enough, "Timing motion")]
    # Frames that never resemble each other, such as flickering noise, were still asked for as a film.
    return shots or [Shot(run) for run in runs]


def _film_scale(images: Sequence[Picture], stretch: Sequence[int]) -> float:
    steps = list(pairwise(stretch))[:: 1 + len(stretch) // _STEPS_TIMED]
    shifts = np.concatenate(
        [shifts_between(images[a].brightness(), images[b].brightness()) for a, b in steps]
    )
    return _scale_to_fit(np.median(np.hypot(*shifts.T)) if len(shifts) else 0, _SPEED_WANTED)


def _scale_to_fit(length: float, wanted: float) -> float:
    """To the nearest half octave, and never an enlargement."""
    return 2 ** (round(2 * math.log2(wanted / max(length, wanted))) / 2)


def _too_few(span: int) -> ViconError:
    return ViconError(
        f"in_order needs {span} or more images of one size. Add some, or switch it off.",
        remedy={"in_order": False},
        remedy_label="Shift single images",
    )

"""Recognises stereo pairs and films among pictures, by their names and by what they show.

Pictures are referred to by their places in the list.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from .matching import same_scene
from .picture import Picture

_SIDES = (("left", "right"), (r"(?<![a-z])l(?![a-z])", "r"), (r"\bim0\b", "im1"))
_NUMBERED = re.compile(r"(.*) \[(\d+)\]")
_TRIALS = 4


def file_name(name: str) -> str:
    """The file that the picture of this name came from."""
    return re.sub(r"( \[[^\[\]]*\])+$", "", name)


def _named_pairs(images: Sequence[Picture]) -> list[list[int]]:
    places = {picture.name.lower(): place for place, picture in enumerate(images)}
    pairs = []
    for name, place in places.items():
        partners = (places.get(re.sub(left, right, name), place) for left, right in _SIDES)
        if (partner := next((other for other in partners if other != place), None)) is not None:
            pairs.append([place, partner])
    return pairs


def stereo_pairs(images: Sequence[Picture]) -> list[list[int]]:
    """Left and right views: those whose names say so, or else the pictures two by two."""
    return _named_pairs(images) or [[left, left + 1] for left in range(0, len(images) - 1, 2)]


def films(images: Sequence[Picture]) -> list[list[int]]:
    """The runs of frames of one size that follow each other in one file or one folder."""
    runs: dict[tuple[str, tuple[int, int]], list[list[int]]] = defaultdict(list)
    last_numbers: dict[object, int] = {}
    for place, picture in enumerate(images):
        numbered = _NUMBERED.fullmatch(picture.name)
        key = (numbered[1] if numbered else picture.name.rpartition("/")[0], picture.shape)
        if not runs[key] or (numbered and last_numbers.get(key) != int(numbered[2]) - 1):
            runs[key].append([])
        runs[key][-1].append(place)
        last_numbers[key] = int(numbered[2]) if numbered else 0
    return [run for found in runs.values() for run in found]


def _mostly_match(images: Sequence[Picture], pairs: Sequence[Sequence[int]]) -> bool:
    tried = pairs[:: 1 + len(pairs) // (_TRIALS + 1)]
    matches = sum(
        same_scene(images[first].brightness(), images[second].brightness()) for first, second in tried
    )
    return 2 * matches >= len(tried) > 0


def are_stereo_pairs(images: Sequence[Picture]) -> bool:
    """Whether these are, in the main, left and right views."""
    if 4 * len(_named_pairs(images)) >= len(images):
        return True
    if len(images) == 2:
        return images[0].shape == images[1].shape
    pairs = stereo_pairs(images)
    between = [(earlier[1], later[0]) for earlier, later in pairwise(pairs)]
    return len(images) % 2 == 0 and _mostly_match(images, pairs) and not _mostly_match(images, between)


def are_films(images: Sequence[Picture], frames: int) -> bool:
    """Whether these are, in the main, films of `frames` or more, and not a set of unrelated pictures."""
    runs = [run for run in films(images) if len(run) >= frames]
    steps = [step for run in runs for step in pairwise(run)]
    return 2 * sum(map(len, runs)) >= len(images) and _mostly_match(images, steps)

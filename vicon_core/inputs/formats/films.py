"""Video files, as a bounded sample of small, upright frames."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from .frame import Frame
from .media import excerpts, opened, seconds_in

FILM_SUFFIXES = ("mp4", "m4v", "mov", "avi", "mkv", "webm", "mpg", "mpeg", "mts", "wmv", "ogv", "3gp")
_CLIPS = 20
_CLIP_FRAMES = 12
_PIXEL_BUDGET = 16_000_000
_LARGEST_FRAME = 640 * 360
_BLACK = 20


def read_film(path: Path) -> list[Frame]:
    """Every frame of a short film, or twenty clips of twelve from all through a longer one."""
    pictures: list[np.ndarray] = []
    numbers: list[int] = []
    with opened(path, "video") as stream:
        stream.codec_context.thread_type = "AUTO"
        rate, length = float(stream.average_rate or stream.guessed_rate or 25), seconds_in(stream)
        area = min(_LARGEST_FRAME, _PIXEL_BUDGET / min(max(rate * length, 1), _CLIPS * _CLIP_FRAMES))
        clip, number = -1, 0
        for part, time, frame in excerpts(
            stream, length, _CLIPS, _CLIP_FRAMES / rate, f"Reading {path.name}"
        ):
            # A gap in the numbers is what parts one clip from the next.
            number = number + 1 if part == clip else max(round(time * rate) + 1, number + 2 * bool(part))
            clip = part
            pixels = _shown(frame, float(stream.sample_aspect_ratio or 1), area)
            if np.ptp(pixels, axis=(0, 1)).any():  # A fade's blank frames are no fault to report.
                pictures.append(pixels)
                numbers.append(number)
            if len(pictures) > 2 * _CLIPS * _CLIP_FRAMES:  # The file has misstated its rate.
                break
    inside = _inside_bars(pictures)
    return [Frame(pixels[inside], number=number) for pixels, number in zip(pictures, numbers, strict=True)]


def _shown(frame: Any, pixel_aspect: float, area: float) -> np.ndarray:
    """As a player shows it, with square pixels and upright, and shrunk to `area` if it is larger."""
    width = frame.width * pixel_aspect
    scale = min(1, math.sqrt(area / (width * frame.height)))
    pixels = frame.to_ndarray(
        width=round(width * scale), height=round(frame.height * scale), format="rgb24", interpolation="AREA"
    )
    return np.rot90(pixels, round(frame.rotation / 90)).copy()


def _inside_bars(pictures: list[np.ndarray]) -> tuple[slice, ...]:
    """The rows and columns within any black bars, whose edges would be learnt as features."""
    if len({pixels.shape for pixels in pictures}) != 1:
        return ()
    lit, inside = np.max([pixels.max(2) > _BLACK for pixels in pictures], axis=0), []
    for line in (lit.any(1), lit.any(0)):
        before, after = int(line.argmax()), int(line[::-1].argmax())
        are_bars = min(before, after) > 0 and abs(before - after) <= 2 and before < 0.4 * len(line)
        inside.append(slice(before + 1, -after - 1) if are_bars else slice(None))
    return tuple(inside)

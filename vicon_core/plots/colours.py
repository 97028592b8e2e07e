"""Colour scales and line colours; all but "hues" suit the common kinds of colour blindness."""

from functools import cache

import numpy as np

LEVELS = 255
"""The steps of a scale. One more entry follows them, transparent, for pixels with no value."""

# Okabe and Ito's palette.
LINES = {
    "blue": "#1f83c4",
    "orange": "#e69f00",
    "green": "#009e73",
    "purple": "#cc79a7",
    "sky": "#56b4e9",
    "red": "#d55e00",
    "grey": "#8c8c8c",
}
SERIES = tuple(LINES)
LINES["faint"] = "#9fb6c7"

_ANCHORS = {
    "grey": ["#000000", "#ffffff"],
    "binary": ["#000000"] * 128 + ["#ffffff"] * 127,
    "eyes": ["#8a4300", "#e69f00", "#f7f7f7", "#56a8dc", "#08457e"],
    "signs": ["#762a83", "#af8dc3", "#f7f7f7", "#7fbf7b", "#1b7837"],
    "heat": ["#000004", "#3b0f70", "#8c2981", "#de4968", "#fe9f6d", "#fcfdbf"],
    "ramp": ["#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#fde725"],
    # The wheel of pure hues, in which orientation maps are published.
    "hues": ["#ff0000", "#ffff00", "#00ff00", "#00ffff", "#0000ff", "#ff00ff", "#ff0000"],
    # After Crameri's romaO: lightness and the blue-yellow axis go round a quarter turn apart.
    "cyclic": [
        "#733957",
        "#8f4731",
        "#b08034",
        "#d3c876",
        "#c4e1be",
        "#7cbed0",
        "#4e84b9",
        "#5d5089",
        "#733957",
    ],
}


def channels(colour: str) -> tuple[int, ...]:
    """The red, green and blue of a colour such as "#1f83c4"."""
    return tuple(bytes.fromhex(colour[1:]))


@cache
def lookup_table(scale: str) -> np.ndarray:
    """(256, 4) bytes of red, green, blue and opacity."""
    anchors = np.array([channels(colour) for colour in _ANCHORS[scale]])
    table = np.zeros((LEVELS + 1, 4), np.uint8)
    for channel, values in enumerate([*anchors.T, np.full(len(anchors), 255)]):
        table[:LEVELS, channel] = np.interp(
            np.linspace(0, 1, LEVELS), np.linspace(0, 1, len(anchors)), values
        ).round()
    return table


@cache
def faded_table(scale: str, grey: int) -> np.ndarray:
    """256 copies of the scale's table in one, from wholly faded to this grey up to full strength."""
    tables = np.tile(lookup_table(scale), (256, 1, 1))
    strengths = np.linspace(0, 1, 256)[:, None, None]
    tables[..., :3] = (grey + (tables[..., :3] - float(grey)) * strengths).round()
    return tables.reshape(-1, 4)


def orientation_bars(scale: str, lines: float) -> dict[int, str]:
    """The degrees and the colour of each bar of an orientation key, which has room for so many lines."""
    table = lookup_table(scale)
    angles = range(0, 180, 30 if lines >= 8 else 45)
    return {angle: f"#{table[round(angle / 180 * (LEVELS - 1)), :3].tobytes().hex()}" for angle in angles}

"""Turns mathematics into outlines, which the screen and files draw alike. matplotlib loads on first use."""

import threading
from functools import lru_cache

import numpy as np

from .shapes import polygons

MATPLOTLIB = threading.RLock()
"""matplotlib's settings are global, and its text layout is not safe across threads."""
_AXIS = 0.26
"""How far above the baseline the bar of a fraction lies, in ems."""


@lru_cache(maxsize=512)
def typeset(math: str) -> np.ndarray:
    """The points of a `Shape`, in ems. x starts at 0, and y runs down from the middle of the line."""
    with MATPLOTLIB:
        from matplotlib.font_manager import FontProperties
        from matplotlib.path import Path
        from matplotlib.textpath import text_to_path

        font = FontProperties(family="DejaVu Sans", math_fontfamily="stix")
        vertices, codes = text_to_path.get_text_path(font, f"${math}$", ismath=True)
    points = polygons(Path(vertices, codes).to_polygons()) / text_to_path.FONT_SCALE
    return (points - (np.nanmin(points[:, 0]), _AXIS)) * (1, -1)

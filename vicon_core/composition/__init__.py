"""A figure composed of views of several runs, moments and sweeps, as a value that can be kept."""

from .cells import Cell, SweepCell, ViewCell
from .composition import Composition, cell_number
from .sources import Sources

__all__ = ["Cell", "Composition", "Sources", "SweepCell", "ViewCell", "cell_number"]

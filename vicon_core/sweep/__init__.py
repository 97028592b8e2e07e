"""Runs one experiment over a grid of parameter values, images or presets, and seeds."""

from .axes import IMAGE, PRESET
from .plan import Sweep, equation_4
from .summary import leading_measure, summary_of_runs
from .trial import Outcome, Trial
from .values import MOST_TRIALS, read_values

__all__ = [
    "IMAGE",
    "MOST_TRIALS",
    "PRESET",
    "Outcome",
    "Sweep",
    "Trial",
    "equation_4",
    "leading_measure",
    "read_values",
    "summary_of_runs",
]

"""Views turn a moment of a run into a `Plot`. Importing a module here registers its views, in order."""

# isort: off
from . import common, vicon_maps, vicon_probe, vicon_theory, patch_maps, patch_probe  # noqa: F401
from ..plots.plot import Plot
from .scene import Scene, View, ViewState, views_for

__all__ = ["Plot", "Scene", "View", "ViewState", "views_for"]

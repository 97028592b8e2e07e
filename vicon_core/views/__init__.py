"""Views turn a moment of a run into a `Plot`. Importing a module here registers its views, in order."""

# isort: off
from . import objective  # noqa: F401
from .sheet import eyes, orientation, fields, features, territory  # noqa: F401
from . import folding  # noqa: F401
from .patch import planes  # noqa: F401
from .sheet import probe, featureless, whole_picture, neuron, phase, map_measures, stability  # noqa: F401
from .gcal import connections, settling  # noqa: F401
from .patch import code, gabors, sound, flow  # noqa: F401
from .vicon import sizes, theory  # noqa: F401
from . import measured  # noqa: F401
from .diagram import how_it_works  # noqa: F401
from ..plots.plot import Plot
from .scene import Options, Scene, View, ViewState, all_views, offers, view

__all__ = ["Options", "Plot", "Scene", "View", "ViewState", "all_views", "offers", "view"]

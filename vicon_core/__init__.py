"""Models of how the visual cortex organises itself, with their analyses and figures. No Qt."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .comparison import compare
    from .composition import Composition, SweepCell, ViewCell
    from .errors import ViconError
    from .experiment import Experiment
    from .export.figure import save_figure
    from .inputs.files import load_images
    from .simulation import Simulation
    from .storage import load_run, save_run
    from .sweep import Sweep
    from .views import Scene
    from .workspace import Workspace, load_project

__version__ = "0.1.0"
__all__ = [
    "Composition",
    "Experiment",
    "Scene",
    "Simulation",
    "Sweep",
    "SweepCell",
    "ViconError",
    "ViewCell",
    "Workspace",
    "compare",
    "load_images",
    "load_project",
    "load_run",
    "save_figure",
    "save_run",
]

_HOMES = {
    "Composition": "composition",
    "SweepCell": "composition",
    "ViewCell": "composition",
    "Experiment": "experiment",
    "Scene": "views",
    "Simulation": "simulation",
    "Sweep": "sweep",
    "ViconError": "errors",
    "compare": "comparison",
    "Workspace": "workspace",
    "load_images": "inputs.files",
    "load_project": "workspace",
    "load_run": "storage",
    "save_figure": "export.figure",
    "save_run": "storage",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `vicon --help` pays for none of it.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)

from .comparison import compare
from .composition import Composition, SweepCell, ViewCell
from .errors import ViconError
from .experiment import Experiment
from .export.figure import save_figure
from .export.sound import save_sound
from .inputs.files import load_images
from .measured_maps import open_map
from .models.base import Arrays, State
from .models.simple import SimpleModel, Step, VisualModel
from .models.vicon.equations import Equations
from .models.vicon.settings import ViconSettings
from .parameters import parameter
from .plugins import load_plugin, register
from .run import Run
from .scoring import scorecard
from .simulation import Simulation
from .storage import load_run, save_run
from .sweep import Sweep
from .testing import check_model
from .views import Scene
from .workspace import Workspace, load_project

__version__: str
__all__ = [
    "Arrays",
    "Composition",
    "Equations",
    "Experiment",
    "Run",
    "Scene",
    "SimpleModel",
    "Simulation",
    "State",
    "Step",
    "Sweep",
    "SweepCell",
    "ViconError",
    "ViconSettings",
    "ViewCell",
    "VisualModel",
    "Workspace",
    "check_model",
    "compare",
    "load_images",
    "load_plugin",
    "load_project",
    "load_run",
    "open_map",
    "parameter",
    "register",
    "save_figure",
    "save_run",
    "save_sound",
    "scorecard",
]

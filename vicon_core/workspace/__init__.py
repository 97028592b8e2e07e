"""One list of runs, with their images, sweeps and figures. docs/workspace.md gives the format."""

from .project import PROJECT_SUFFIX, Project, load_project
from .records import ImageRecord, RunRecord, SweepRecord
from .sweeps import StoredSweep
from .workspace import Workspace

__all__ = [
    "PROJECT_SUFFIX",
    "ImageRecord",
    "Project",
    "RunRecord",
    "StoredSweep",
    "SweepRecord",
    "Workspace",
    "load_project",
]

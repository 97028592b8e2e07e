"""Compiles every kernel ahead of need, so that no preset makes a user wait for the compiler."""

import hashlib
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from .experiment import Experiment
from .machine import cache_folder
from .progress import tracked
from .simulation import Simulation
from .views import Scene

_BETWEEN_THEM_EVERY_KERNEL: list[tuple[str, dict[str, Any]]] = [
    ("stripes-1d", {}),
    ("orientation-large", {"network": 8, "image_scale": "auto"}),
    ("many-events", {"network": 8, "optimiser": "paper"}),
    ("many-events", {"network": 8, "optimiser": "fast"}),
    ("two-layers", {"network": 8, "upper_field": 3}),
    ("gcal", {"network": 12}),
    ("kohonen", {"network": 16}),
    ("elastic-net", {"network": 16}),
]


def _stamp() -> Path:
    """A file whose presence says that this installation's kernels are all in the cache."""
    files = [Path(sys.executable), *Path(__file__).parent.rglob("*.py")]
    state = sorted((str(file), file.stat().st_mtime_ns) for file in files)
    return cache_folder() / f"complete-{hashlib.sha256(repr(state).encode()).hexdigest()[:24]}"


def compile_everything() -> None:
    """Train and measure a small model of each sort that has kernels, and rebuild a picture."""
    for preset, changes in tracked(_BETWEEN_THEM_EVERY_KERNEL, "Compiling"):
        experiment = Experiment.preset(preset, **changes)
        Simulation(experiment.stopping_at(experiment.model.inputs_per_update)).train().measures()
    Scene.of(Simulation(Experiment.preset("many-events", network=16, image_scale=0.5))).plot("whole-picture")
    with suppress(OSError):
        _stamp().touch()


def compile_in_background() -> psutil.Popen | None:
    """Start a process of low priority that does so, unless it has been done."""
    if _stamp().exists():
        return None
    program = Path(sys.executable)
    in_bundle = getattr(sys, "frozen", False)
    command = [program.with_stem("vicon")] if in_bundle else [program, "-P", "-m", "vicon_core.cli"]
    process = psutil.Popen(
        [*command, "compile"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    with suppress(psutil.Error):
        process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 19))
    return process

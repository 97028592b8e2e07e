"""Builds the wheel, and installs it in a new environment outside the checkout."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]


def run(*command: object, **options: object) -> None:
    subprocess.run([str(part) for part in command], check=True, **options)


def install(folder: Path, extras: str = "") -> Path:
    """Return the new environment's folder of programs."""
    # From a copy, so that nothing stale in the checkout's build folder can reach the wheel.
    source = shutil.copytree(
        PROJECT,
        folder / "source",
        ignore=shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "__pycache__"),
    )
    venv.create(folder / "environment", with_pip=True, symlinks=os.name != "nt")
    programs = folder / "environment" / ("Scripts" if sys.platform == "win32" else "bin")
    pip = (programs / "python", "-m", "pip", "--quiet", "--disable-pip-version-check")
    run(*pip, "wheel", "--no-deps", "--wheel-dir", folder, source)
    run(*pip, "install", "--constraint", PROJECT / "constraints.txt", f"{next(folder.glob('*.whl'))}{extras}")
    return programs

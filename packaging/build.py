"""Builds the double-click bundle into dist/."""

import shutil
import sys
import tempfile
from pathlib import Path

from clean_install import PROJECT, install, run

with tempfile.TemporaryDirectory() as name:
    programs, dist = install(Path(name), "[bundle]"), PROJECT / "dist"
    recipe = PROJECT / "packaging" / "vicon-explorer.spec"
    run(
        programs / "pyinstaller",
        "--noconfirm",
        "--log-level=WARN",
        f"--distpath={dist}",
        f"--workpath={name}/work",
        recipe,
        cwd=name,
    )
    for folder in (dist / "vicon-explorer", *dist.glob("*.app/Contents/Resources")):
        run(programs / "python", "-I", PROJECT / "packaging" / "notices.py", folder / "licences")
        shutil.copy(PROJECT / "LICENSE", folder / "licences")

if sys.platform == "linux":
    # These two carry the most symbols. Stripping would break those that a wheel has patched.
    for library in (dist / "vicon-explorer").rglob("*.so*"):
        if library.name.startswith(("libpython", "libllvmlite")) and not library.is_symlink():
            run("strip", "--strip-unneeded", library)
    for extra in (*(PROJECT / "packaging" / "linux").iterdir(), PROJECT / "resources" / "icon.png"):
        shutil.copy(extra, dist / "vicon-explorer")
print(f"The bundle is in {dist}.")

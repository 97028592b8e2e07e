"""Gathers the licences of all that is in the bundle: python packaging/notices.py FOLDER.

Run it with the Python of the environment that was bundled.
"""

import re
import shutil
import sys
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

HERE = Path(__file__).parent
_NOTICE = re.compile(r"licen[cs]e|copying|notice|authors|credits", re.IGNORECASE)


def needed_by(name: str, found: dict[str, Distribution]) -> dict[str, Distribution]:
    """A package and all that it depends on here, by name."""
    package = distribution(name)
    if found.setdefault(package.name, package) is package:
        for requirement in map(Requirement, package.requires or ()):
            if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
                needed_by(requirement.name, found)
    return found


def write_notices(folder: Path) -> None:
    """Copy each package's own notices, and the texts of the GNU licences, beside our statement of terms."""
    shutil.copytree(HERE / "terms", folder, dirs_exist_ok=True)
    lines = []
    for name, package in sorted(needed_by("vicon-explorer", {}).items()):
        lines.append(f"{name} {package.version}\n")
        for file in package.files or ():
            if _NOTICE.search(str(file)) and file.suffix not in (".py", ".pyc") and ".." not in file.parts:
                target = folder / name / file
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file.locate(), target)
    (folder / "versions.txt").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    write_notices(Path(sys.argv[1]))

# PyInstaller's recipe for the desktop bundle. build.py runs it, with the project installed from a wheel.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

here = Path(SPECPATH)
icon = str(here.parent / "resources" / "icon.png")
analysis = Analysis(
    [str(here / "launch.py")],
    datas=collect_data_files("vicon_core") + collect_data_files("vicon_resources") + collect_data_files("vicon_tutorial"),
    hiddenimports=[
        *collect_submodules("vicon_core"),
        *collect_submodules("imagecodecs"),
        "vicon_tutorial",
    ],
    excludes=["tkinter"],
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG", "PDF"]}},
    # Numba finds its cache by the kernels' source files.
    module_collection_mode={"vicon_core": "py"},
)
archive = PYZ(analysis.pure)
programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=name == "vicon", icon=icon)
    for name in ("vicon-explorer", "vicon")
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="vicon-explorer")

if sys.platform == "darwin":
    run_files = {"CFBundleTypeName": "VICON run", "CFBundleTypeExtensions": ["vicon"], "CFBundleTypeRole": "Editor"}
    BUNDLE(
        folder,
        name="VICON Explorer.app",
        icon=icon,
        info_plist={
            "CFBundleDocumentTypes": [run_files],
            "CFBundleExecutable": "vicon-explorer",
            "LSBackgroundOnly": False,
        },
    )

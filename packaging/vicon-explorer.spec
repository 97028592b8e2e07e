# PyInstaller's recipe for the desktop bundle. build.py runs it, with the project installed from a wheel.
import platform
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from vicon_core import __version__

# No TIFF that we know of, and none of our other formats, is compressed by these.
UNUSED_CODECS = set(
    "aec apng avif bcn bfloat16 bitshuffle blosc blosc2 bmp brotli brunsli bz2 cms exr gif h5checksum heif htj2k "
    "jetraw jpegxs lz4 lz4f lzf lzfse lzham lzo meshopt pcodec pglz pixarlog qoi quantize rgbe snappy sperr spng "
    "sz3 szip tiff ultrahdr wavpack zfp zlibng zopfli".split()
)
UNUSED_MODULES = ["tkinter", "setuptools", "PySide6.QtTest", "PySide6.QtNetwork", "OpenGL"]
# Qt loads these only on request, and they bring in GTK, the network stack or QML.
UNUSED_QT = re.compile(
    r"Qt6(Qml|Quick|Pdf|Network|VirtualKeyboard|EglFS|EglFs)|opengl32sw|[\\/]translations[\\/]"
    r"|plugins[\\/](egldeviceintegrations|generic|networkinformation|tls|platformthemes[\\/]libqgtk3)"
    r"|libq(eglfs|linuxfb|minimalegl|vkkhrdisplay|vnc)|lib(gtk|gdk|pango|cairo|atk|atspi|epoxy)"
)

here = Path(SPECPATH)
icon = str(here.parent / "resources" / "icon.png")
analysis = Analysis(
    [str(here / "launch.py")],
    datas=collect_data_files("vicon_core") + collect_data_files("vicon_resources") + collect_data_files("vicon_tutorial"),
    hiddenimports=[
        *collect_submodules("vicon_core"),
        *(name for name in collect_submodules("imagecodecs") if name.rpartition("._")[2] not in UNUSED_CODECS),
        "vicon_tutorial",
    ],
    excludes=[*UNUSED_MODULES, *(f"imagecodecs._{name}" for name in UNUSED_CODECS)],
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG", "PDF"]}},
    # Numba finds its cache by the kernels' source files.
    module_collection_mode={"vicon_core": "py"},
)
for table in (analysis.binaries, analysis.datas):
    table[:] = [entry for entry in table if not UNUSED_QT.search(entry[0])]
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
        version=__version__,
        info_plist={
            "CFBundleDocumentTypes": [run_files],
            "CFBundleExecutable": "vicon-explorer",
            "LSBackgroundOnly": False,
            "LSMinimumSystemVersion": platform.mac_ver()[0].partition(".")[0] + ".0",
            "NSHighResolutionCapable": True,
        },
    )

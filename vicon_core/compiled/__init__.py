"""Building blocks for the Numba kernels. Importing this package imports Numba."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., object])


def _cache_folder() -> str:
    # Numba misses changes to a callee in another file, so the folder is named for all kernel sources.
    here = Path(__file__).parent
    sources = sorted([*here.glob("*.py"), *here.parent.rglob("*kernels.py")])
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    return str(platformdirs.user_cache_path("vicon-explorer", appauthor=False) / digest[:16])


_CACHE_FOLDER = _cache_folder()


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and cache per user. Use it in `*kernels.py` files."""
    others, numba.config.CACHE_DIR = numba.config.CACHE_DIR, numba.config.CACHE_DIR or _CACHE_FOLDER
    try:
        return numba.njit(function, nogil=True, cache=True, error_model="numpy", no_cfunc_wrapper=True)
    finally:
        numba.config.CACHE_DIR = others


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call: without a Python wrapper it compiles sooner."""
    return numba.njit(function, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)

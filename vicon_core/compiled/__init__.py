"""Building blocks for the Numba kernels. Importing this package imports Numba."""

from collections.abc import Callable
from typing import TypeVar

import numba

from .cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and keep the machine code for the next start."""
    dispatcher = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    dispatcher._cache = KernelCache(function)
    return dispatcher


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call: without a Python wrapper it compiles sooner."""
    return numba.njit(function, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)

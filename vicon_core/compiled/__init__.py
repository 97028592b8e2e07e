"""Building blocks for the Numba kernels. Importing this package imports Numba."""

from collections.abc import Callable
from typing import TypeVar

import numba

from .cache import KernelCache
from .linking import KernelCompiler, SubroutineCompiler

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and keep the machine code for the next start.

    It cannot allocate arrays: without Numba's reference counts, there is much less to compile.
    """
    dispatcher = numba.njit(
        function,
        nogil=True,
        pipeline_class=KernelCompiler,
        error_model="numpy",
        _nrt=False,
        no_cfunc_wrapper=True,
    )
    dispatcher._cache = KernelCache(function)
    return dispatcher


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call: it compiles sooner, as it needs no code of its own."""
    return numba.njit(
        function,
        error_model="numpy",
        _nrt=False,
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
        pipeline_class=SubroutineCompiler,
    )

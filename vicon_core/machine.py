"""What this computer can offer a run."""

import os

from .errors import ViconError


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def use_one_blas_thread() -> None:
    """For our programs, before NumPy is imported: it gives them all one result, and leaves a core to draw."""
    for name in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")


def free_memory() -> int:
    import psutil

    return int(psutil.virtual_memory().available)


def require_memory(needed: float, what: str, way_out: str) -> None:
    free = free_memory()
    if needed > free:
        raise ViconError(
            f"{what} would need about {needed / 1e9:,.1f} GB of memory, "
            f"and {free / 1e9:,.1f} GB is free. {way_out}"
        )

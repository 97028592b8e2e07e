import gc
import os
import threading
from functools import cache

from vicon_core.machine import use_one_blas_thread

use_one_blas_thread()
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

from vicon_core import Experiment, Simulation, plugins  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_leftover_threads():
    yield
    if not gc.isenabled():  # The application turns it off, to collect on this thread alone.
        gc.collect()
        gc.freeze()  # Otherwise every test would pay to look through all that has been imported.
    assert [
        thread.name for thread in threading.enumerate() if thread.name.startswith(("vicon", "ThreadPool"))
    ] == []


@pytest.fixture(scope="session")
def trained():
    """Finished runs of presets, shared between tests, which must not change them."""
    return cache(lambda name, **changes: Simulation(Experiment.preset(name, **changes)).train())


@pytest.fixture(autouse=True)
def forget_plugins():
    """Each test starts as a new process would. Call it to do so again."""

    def forget():
        plugins._CURRENT.clear()
        plugins._EVERY_VERSION.clear()

    yield forget
    forget()

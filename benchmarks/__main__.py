"""Runs the benchmarks named, or all of them, each in a process of its own."""

import os
import subprocess
import sys

NAMES = ("vicon", "patch_models", "commands", "window")

for name in sys.argv[1:] or NAMES:
    # The baselines keep every core; everything else runs as our programs do, with one BLAS thread.
    threads = {} if name == "vicon" else {"OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], env=os.environ | threads, check=True)

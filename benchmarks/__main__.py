"""Runs the benchmarks named, or all of them, each in a process of its own."""

import os
import subprocess
import sys

NAMES = (
    "results",
    "lessons",
    "extensions",
    "vicon",
    "patch_models",
    "measures",
    "gcal",
    "feature_maps",
    "commands",
    "window",
    "workspace",
)
# The baselines keep every core, and glibc keeps NumPy's temporary arrays, which makes it faster.
FOR_BASELINES = {"MALLOC_MMAP_THRESHOLD_": "30000000", "MALLOC_TRIM_THRESHOLD_": "1000000000"}

for name in sys.argv[1:] or NAMES:
    settings = FOR_BASELINES if name == "vicon" else {"OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], env=os.environ | settings, check=True)

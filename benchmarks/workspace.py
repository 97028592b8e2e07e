"""The window with many runs: memory, reopening, a project file, and a sweep of 112 textures."""

import os
import sys
import tempfile
import time
from pathlib import Path

import psutil

from vicon_core import Experiment, Simulation
from vicon_core.machine import cores

from .commands import make_textures
from .report import row, table
from .window import Bench, application_in

TEXTURES = int(os.environ.get("TEXTURES", "112"))


def many_runs(folder: Path) -> None:
    """A thousand 100 × 100 sheets, each started, trained briefly and left, as a user would."""
    bench = Bench()
    session = bench.session
    table("runs", "memory", "on disk")
    for seed in range(1000):
        session.start(Experiment.preset("stripes-2d", updates=32, seed=seed))
        bench.until(lambda: not session.preparing and not session.playing and bench.is_written())
        if seed + 1 in (100, 300, 1000):
            bench.spend(1.5)
            memory = psutil.Process().memory_info().rss
            row(f"{seed + 1:,}", f"{memory / 1e6:.0f} MB", f"{session.workspace.size / 1e6:.0f} MB")
    table("with 1,000 runs", "time", "longest pause")
    session.export(folder, lambda _: session.workspace.save_project(folder / "all.viconproj"))
    bench.report("save the project", lambda: not session.jobs.running)
    bench.window.close()
    began = time.perf_counter()
    bench = Bench()
    bench.window.begin([])
    bench.until(lambda: bench.session.frame)
    row("open the window again", f"{time.perf_counter() - began:.2f} s", "")
    bench.window.selection.select([bench.session.workspace.runs[0].id])
    bench.report("show the oldest run", lambda: not bench.session.preparing)
    bench.window.close()


def textures(folder: Path) -> None:
    """From choosing the folder to the last map, with the sweep's dialog open."""
    images = make_textures(folder, TEXTURES)
    bench = Bench()
    session, sweeper = bench.session, bench.window.sweeper
    experiment = Experiment.preset("orientation-map").with_images(images / "D1.gif")
    simulation = Simulation(experiment, threads=1)
    began = time.thread_time()
    simulation.train()
    bare = (time.thread_time() - began) * TEXTURES
    session.start(experiment)
    bench.until(lambda: not session.preparing and not session.playing and bench.is_written())
    bench.window.show_sweep()
    bench.spend(0.5)
    began = time.process_time()
    sweeper.start_on_images([images])
    seconds, pause = bench.until(lambda: not sweeper.busy)
    used = time.process_time() - began
    table(f"sweep of {len(sweeper.shown.runs)} textures", "in the window", "bare training", "ratio")
    for label, ours, least in (("time", seconds, bare / cores()), ("processor time", used, bare)):
        row(label, f"{ours:.1f} s", f"{least:.1f} s", f"{ours / least:.2f}")
    row("longest pause", f"{1000 * pause:.0f} ms", "", "")
    bench.window.close()


def main() -> None:
    parts = {"textures": textures, "many_runs": many_runs}
    with tempfile.TemporaryDirectory() as name:
        application = application_in(Path(name))
        for part in sys.argv[1:] or parts:
            os.environ["VICON_WORKSPACE"] = str(Path(name) / part)
            parts[part](Path(name))
        application.exit()


if __name__ == "__main__":
    main()

"""`vicon run`: train one experiment, and write its results."""

from argparse import Namespace

from ..errors import ViconError
from ..export.folder import result_paths, save_results
from ..simulation import Simulation
from ..storage import RUN_NAME, load_run, save_run
from ._options import changes_given, claim, experiment_given
from ._terminal import deferred_interrupt, note, progress_bar


def main(options: Namespace) -> None:
    """Carry out the command."""
    if options.source.lower().endswith(".vicon"):
        if options.image:
            raise ViconError("A saved run keeps its images. To use others, start from its experiment.toml.")
        simulation = Simulation(load_run(options.source)).change(**changes_given(options))
        if simulation.finished:
            note(
                "This run has reached its stopping point. To train on, --set updates= above "
                f"{simulation.count}."
            )
    else:
        simulation = Simulation(experiment_given(options))
    claim(result_paths(simulation.experiment, options.out), options)
    stop, saved = simulation.experiment.updates, options.out / RUN_NAME
    with deferred_interrupt() as interrupted, progress_bar(stop, "inputs", simulation.count) as bar:
        while simulation.count < stop and not interrupted.is_set():
            simulation.advance(stop)
            bar.update(simulation.count - bar.n)
        # Saved before anything else can go wrong, and while Ctrl+C is still held off.
        save_run(simulation.run, saved)
    if interrupted.is_set():
        raise KeyboardInterrupt(
            f"{simulation.count:,} inputs are saved. To go on: vicon run {saved} --out {options.out} --force"
        )
    save_results(simulation, options.out)
    print(
        f"{simulation.count:,} inputs; trained for {simulation.train_seconds:.2f} s. Results are in "
        f"{options.out}."
    )

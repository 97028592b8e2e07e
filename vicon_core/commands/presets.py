"""`vicon presets`: list the presets, or print one."""

from argparse import Namespace

from ..experiment import Experiment, preset_names


def main(options: Namespace) -> None:
    """Carry out the command."""
    if options.name:
        print(Experiment.preset(options.name).to_toml(), end="")
        return
    for name in preset_names():
        print(f"{name:<28}{Experiment.preset(name).title}")

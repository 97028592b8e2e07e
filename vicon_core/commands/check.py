"""`vicon check`: try a plugin's models, and say what to fix."""

from argparse import Namespace

from ..testing import check_model
from ._terminal import say


def main(options: Namespace) -> None:
    """Print what each of the plugin's presets offers. The first fault ends the command."""
    for line in check_model(options.source):
        say(line)

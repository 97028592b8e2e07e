"""`vicon compile`: compile every model's kernels now."""

from argparse import Namespace

from ..machine import cache_folder
from ..precompile import compile_everything
from ._terminal import say


def main(options: Namespace) -> None:
    """Fill the kernel cache, and say where it is."""
    compile_everything()
    say(f"The compiled kernels are in {cache_folder()}.")

"""`vicon figures`: write the paper's figures."""

from argparse import Namespace

from ..export.folder import paper_figure_paths, save_paper_figures
from ._options import claim
from ._terminal import say


def main(options: Namespace) -> None:
    """Print each figure's path as it is written."""
    claim(paper_figure_paths(options.out), options)
    for path in save_paper_figures(options.out):
        say(str(path))

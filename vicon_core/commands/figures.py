"""`vicon figures`: write the paper's figures."""

from argparse import Namespace

from ..export.folder import paper_figure_paths, save_paper_figures
from ._options import claim


def main(options: Namespace) -> None:
    """Carry out the command."""
    claim(paper_figure_paths(options.out), options)
    for path in save_paper_figures(options.out):
        print(path)

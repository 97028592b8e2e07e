"""The `vicon` command's arguments. It imports little, so that `--help` is instant."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from . import __version__
from .errors import explain
from .machine import use_one_blas_thread

INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="vicon", description="Train models of the visual cortex, and write their figures.")
    parser.add_argument("--version", action="version", version=f"VICON Explorer {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    presets = commands.add_parser("presets", help="list the presets, or print one as TOML")
    presets.add_argument("name", nargs="?", help="the preset to print")
    run = commands.add_parser("run", help="train one experiment, and write its views, arrays and run")
    run.add_argument("source", metavar="PRESET|FILE", help="a preset, a .toml, a .vicon or an exported .png")
    sweep = commands.add_parser("sweep", help="train over a grid of values and seeds, and write a CSV")
    sweep.add_argument(
        "source", metavar="PRESET|FILE", help="as for run; or equation-4, the ready-made sweep"
    )
    sweep.add_argument("--vary", action="append", default=[], metavar="KEY=A,B,C", help="once or twice")
    sweep.add_argument("--seeds", type=int, metavar="N", help="the number of seeds for each value (3)")
    sweep.add_argument("--measure", help="the measure to plot")
    figures = commands.add_parser("figures", help="write all twelve figures of the paper")
    for command in (run, sweep):
        command.add_argument(
            "--image",
            action="append",
            default=[],
            metavar="PATH",
            help="train on this file, folder or bundled image; may be repeated",
        )
        command.add_argument("--seed", type=int, metavar="N", help="the random seed")
        command.add_argument(
            "--set",
            action="append",
            default=[],
            metavar="KEY=VALUE",
            help="such as network=60x40; may be repeated",
        )
    for command in (run, sweep, figures):
        command.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
        command.add_argument("--force", action="store_true", help="overwrite earlier results there")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    use_one_blas_thread()
    try:
        from . import commands

        getattr(commands, options.command)(options)
    except KeyboardInterrupt as interruption:
        print(f"vicon: Interrupted. {interruption}".rstrip(), file=sys.stderr)
        return INTERRUPTED
    except (ValueError, OSError, MemoryError) as error:
        print(f"vicon: {explain(error)}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""What the options that several commands share mean."""

import os
from argparse import Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ..errors import ViconError
from ..experiment import Experiment, as_pictures, preset_names
from ..parameters import refuse_unknown
from ..storage import load_experiment, load_run
from ..sweep import equation_4
from ._terminal import note

READY_MADE_SWEEP = "equation-4"


def pairs(given: Iterable[str], flag: str) -> dict[str, str]:
    for text in given:
        if "=" not in text:
            raise ViconError(f"{flag} takes KEY=VALUE, not {text!r}.")
    return {key.strip(): value.strip() for key, value in (text.split("=", 1) for text in given)}


def changes_given(options: Namespace) -> dict[str, Any]:
    return pairs(options.set, "--set") | ({} if options.seed is None else {"seed": options.seed})


def experiment_given(options: Namespace) -> Experiment:
    source, changes = options.source, changes_given(options)
    images = as_pictures(options.image, note)
    if source.lower().endswith(".vicon"):
        experiment = load_run(source).experiment
    elif source == READY_MADE_SWEEP:
        experiment = equation_4()[0]
    elif source in preset_names() or not (Path(source).suffix or Path(source).is_file()):
        experiment = Experiment.preset(source)
    else:
        experiment = load_experiment(source, known=lambda _: images)
    refuse_unknown(changes, [*experiment.all_parameters(), "title"])
    return experiment.with_images(images, **changes) if images else experiment.with_changes(**changes)


def claim(paths: Sequence[Path], options: Namespace) -> None:
    """Make sure, before any training, that these files may and can be written."""
    for path in paths:
        if path.exists() and not options.force:
            raise ViconError(f"{path} exists already. Choose another --out, or add --force to overwrite.")
    options.out.mkdir(parents=True, exist_ok=True)
    if not os.access(options.out, os.W_OK):
        raise ViconError(f"{options.out} cannot be written to. Choose another --out.")

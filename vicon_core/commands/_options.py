"""What the options that several commands share mean."""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..errors import ViconError
from ..experiment import Experiment, as_pictures, preset_names
from ..export.result_folder import ResultFolder
from ..naming import idle_parameters
from ..parameters import refuse_unknown
from ..storage import load_experiment, load_run
from ..sweep import equation_4
from ._terminal import note

READY_MADE_SWEEP = "equation-4"


def pairs(given: Iterable[str], flag: str) -> Iterator[tuple[str, str]]:
    """The keys and values of a repeated KEY=VALUE option."""
    for text in given:
        key, equals, value = map(str.strip, text.partition("="))
        if not equals:
            raise ViconError(f"{flag} takes KEY=VALUE, not {text!r}.")
        yield key, value


def changes_given(options: Namespace) -> dict[str, Any]:
    """What `--set` and `--seed` ask for. A later value replaces an earlier one, with a note."""
    seed = [] if options.seed is None else [("seed", str(options.seed))]
    changes: dict[str, Any] = {}
    for key, value in [*pairs(options.set, "--set"), *seed]:
        if changes.get(key, value) != value:
            note(f"{key} is set twice. It will be {value}, not {changes[key]}.")
        changes[key] = value
    return changes


def note_idle(experiment: Experiment, keys: Iterable[str]) -> None:
    """Say which of these parameters have no effect."""
    for key in sorted(idle_parameters(experiment).intersection(keys)):
        note(f"{key} has no effect with the other settings as they are.")


def experiment_given(options: Namespace, changes: dict[str, Any]) -> Experiment:
    """The source's experiment, with the images and the changes that are asked for."""
    source = options.source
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
    ResultFolder(options.out, options.command, note).require_free(
        [path.name for path in paths], options.force
    )

"""Says in words what is being done to a run at one moment."""

from collections.abc import Callable
from typing import Any

from vicon_core.experiment import Experiment
from vicon_core.parameters import Parameter, as_text

_REARING: dict[str, Callable[[Any], str]] = {
    "left_brightness": lambda share: {0: "The left eye is closed", 1: "The left eye is open again"}.get(
        share, f"The left eye is dimmed to {share:.0%}"
    ),
    "left_blur": lambda pixels: "The left eye is blurred" if pixels else "The left eye sees sharply again",
    "eye_correlation": lambda alike: {0: "The eyes see unrelated views", 1: "Both eyes see one view"}.get(
        alike, f"The eyes' views are {alike:.0%} alike"
    ),
    "rearing": lambda kind: "The goggles are off" if kind == "normal" else f"Goggles pass {kind} edges only",
    "retinal_waves": lambda waves: "The eyes have not opened yet" if waves else "The eyes are open",
}


def _clause(parameter: Parameter, value: Any) -> str:
    if parameter.key in _REARING:
        return _REARING[parameter.key](value)
    return f"{parameter.label} is {('on' if value else 'off') if isinstance(value, bool) else as_text(value)}"


def narration(experiment: Experiment, count: int) -> str:
    """The unusual rearing, the changes in force after `count` inputs, and any that has just been undone."""
    model, now = experiment.model, experiment.settings_at(count)
    since = {key: stage.at for stage in experiment.stages if stage.at <= count for key in stage.changes}
    idle = now.idle(len(experiment.images))
    sentences = []
    for key, parameter in model.parameters().items():
        value = getattr(now, key)
        unusual = key in _REARING and value != type(model).model_fields[key].default
        if key in since and (unusual or value != getattr(model, key) or since[key] == max(since.values())):
            sentences.append(f"{_clause(parameter, value)}, from input {since[key]:,}.")
        elif unusual and key not in idle:
            sentences.append(f"{_clause(parameter, value)}.")
    return " ".join(sentences)

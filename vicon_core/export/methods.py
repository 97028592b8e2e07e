"""A paragraph that says how a run was made, for a paper."""

from .. import __version__
from ..parameters import as_text
from ..views import Scene


def methods(scene: Scene) -> str:
    experiment, count = scene.experiment, scene.snapshot.count
    images = [
        f"{picture.name} (scaled by {scene.model.footprint(picture).scale:.3g})"
        for picture in experiment.images
    ]
    if len(images) > 12:
        images = [
            f"{len(images)} images from {experiment.images[0].name} to "
            f"{experiment.images[-1].name}, with image_scale {as_text(experiment.model.image_scale)}"
        ]
    sentences = [
        experiment.model.methods(),
        f"It was trained on {count:,} inputs from {', '.join(images) or 'featureless scenes'}, with "
        f"seed {experiment.seed}.",
    ]
    if "horizon" not in experiment.model.idle(len(experiment.images)):
        sentences.append(f"Rates fell to their floor at input {experiment.fixed_horizon:,}.")
    for stage in experiment.stages:
        if stage.at < count:
            changes = ", ".join(f"{key} was {as_text(value)}" for key, value in stage.changes.items())
            sentences.append(f"From input {stage.at:,}, {changes}.")
    return " ".join([*sentences, f"The software was VICON Explorer {__version__}."])

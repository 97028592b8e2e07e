"""A sound as a model rebuilds it, to listen to."""

from dataclasses import replace
from pathlib import Path

from ..errors import ViconError
from ..inputs.sounds import save_wav
from ..machine import one_blas_thread
from ..models.patch.sound import Hearing
from ..views import Scene
from ..views.patch.cells import kept_count

SOUND_NAME = "reconstruction.wav"


def has_sound(scene: Scene) -> bool:
    """Whether the model has learnt from sound, and so can rebuild it."""
    return Hearing in scene.sheet


def save_sound(scene: Scene, path: str | Path, kept: float | None = None) -> None:
    """Write the sound of the probe's spectrogram, encoded and decoded, as a WAV, replacing any that is there.

    `kept` is the percentage of each segment's coefficients to use; by default, the view's option.
    """
    if not has_sound(scene):
        raise ViconError("This run has not learnt from sound. Start from the preset sound.")
    if kept is not None:
        scene = replace(scene, state=replace(scene.state, options={"kept": kept}))
    with one_blas_thread():
        save_wav(scene.sheet[Hearing].reconstruction(kept_count(scene)), path)

"""Exports one view through the course of the run."""

from typing import Any, Literal

from PySide6.QtWidgets import QWidget

from vicon_core.errors import ViconError
from vicon_core.export.development import Development, film_moments, frame_paths, strip_moments
from vicon_core.export.style import FigureStyle
from vicon_core.parameters import Settings, parameter
from vicon_core.plots.plot import Plot

from ...workspace.session import Session
from ...workspace.threads import Job
from .. import ask
from .base import FileFormat, ViewDialog
from .moments import read_moments
from .preview import MakePlot

_MOST_MOMENTS = 24
_SUFFIXES = {"MP4 film": "mp4", "animated GIF": "gif", "numbered frames": "png"}
_STYLES = {
    "MP4 film": FigureStyle(size="slide", scale_bar=True),
    "animated GIF": FigureStyle(dpi=110),
    "numbered frames": FigureStyle(size="slide"),
    "strip": FigureStyle(size="page"),
}


class _Form(Settings):
    form: Literal["MP4 film", "animated GIF", "numbered frames", "strip"] = parameter(
        "MP4 film", "As", "A strip shows a few chosen moments side by side."
    )
    frames: int = parameter(
        60,
        "Frames",
        "Each stage has an equal share. They lie closer together at its start, where maps change fastest.",
        low=2,
        high=300,
    )
    moments: str = parameter("0", "Moments", "The input counts to show, with spaces between.")


class DevelopmentChoices(FileFormat, _Form):
    """What to make of the run's course."""


class DevelopmentDialog(ViewDialog):
    """It previews a whole strip, or the last frame of a film."""

    choices: DevelopmentChoices

    def __init__(self, parent: QWidget, session: Session, key: str) -> None:
        assert session.scene
        choices = DevelopmentChoices(moments=" ".join(map(str, strip_moments(session.scene))))
        super().__init__(parent, session, "Export the Development", _STYLES[choices.form], choices)
        self._key = key
        self._replayed: dict[tuple[int, ...], Development] = {}
        self.refresh()

    def idle_choices(self) -> set[str]:
        return {"frames"} if self.choices.form == "strip" else {"moments", "format"}

    def set_choice(self, key: str, value: Any) -> None:
        if key == "moments" and len(read_moments(value, self.scene.run.latest.count)) > _MOST_MOMENTS:
            raise ViconError(f"A strip holds up to {_MOST_MOMENTS} moments.")
        if key == "form":
            sizes = _STYLES[value].model_dump(include={"size", "width", "height", "font_size", "dpi"})
            self.figure_style = self.figure_style.with_changes(**sizes)
        super().set_choice(key, value)

    def _counts(self) -> list[int]:
        if self.choices.form == "strip":
            return read_moments(self.choices.moments, self.scene.run.latest.count)
        return film_moments(self.scene, self.choices.frames)

    def plot_maker(self) -> MakePlot:
        scene, key, limits, replayed = self.scene, self._key, self.limits, self._replayed
        is_strip = self.choices.form == "strip"
        counts = tuple(self._counts() if is_strip else self._counts()[-1:])

        def make() -> Plot:
            if counts not in replayed:
                replayed[counts] = Development.of(scene, key, counts)
            return limits.applied(replayed[counts].strip() if is_strip else replayed[counts].frames()[-1])

        return make

    def export(self) -> None:
        scene, key, limits, style = self.scene, self._key, self.limits, self.figure_style
        form, counts = self.choices.form, self._counts()
        suffix = _SUFFIXES.get(form, self.choices.format)
        path = ask.file_to_save(self, "Export the Development", f"{key} development", suffix)
        if not path or (
            form == "numbered frames" and not ask.may_overwrite(self, frame_paths(path, len(counts)))
        ):
            return

        def work(_: Job) -> None:
            from vicon_core.export.figure import save_figure

            made = Development.of(scene, key, counts).changed(limits.applied)
            if form == "strip":
                save_figure(made.strip(), path, made.experiment, **dict(style))
            else:
                {"mp4": made.save_mp4, "gif": made.save_gif, "png": made.save_frames}[suffix](path, style)

        self.session.export(path, work)
        self.accept()

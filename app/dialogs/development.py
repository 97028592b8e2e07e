"""Exports one view through the course of the run."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from pydantic import field_validator
from PySide6.QtWidgets import QWidget

from vicon_core.errors import ViconError
from vicon_core.export.style import FigureStyle
from vicon_core.parameters import Settings, parameter
from vicon_core.views import Plot

from ..workspace.session import Session
from ..workspace.threads import Job
from . import ask
from .figure_dialog import FigureDialog

_MOST_MOMENTS = 12


class DevelopmentChoices(Settings):
    form: Literal["animated GIF", "numbered frames", "strip"] = parameter(
        "animated GIF", "As", "A strip shows a few chosen moments side by side."
    )
    frames: int = parameter(
        30, "Frames", "They lie closer together at the start, where maps change fastest.", low=2, high=300
    )
    moments: str = parameter("0", "Moments", "The input counts to show, with spaces between.")

    @field_validator("moments")
    @classmethod
    def _check_moments(cls, text: str) -> str:
        if not 1 <= len(text.split()) <= _MOST_MOMENTS or not all(word.isdecimal() for word in text.split()):
            raise ViconError(
                f"Give from 1 to {_MOST_MOMENTS} input counts with spaces between, such as 0 500 2000."
            )
        return text


class DevelopmentDialog(FigureDialog):
    choices: DevelopmentChoices

    def __init__(self, parent: QWidget, session: Session, key: str) -> None:
        assert session.scene
        self._key, self._end = key, session.scene.run.latest.count
        moments = " ".join(str(self._end // part) for part in (64, 16, 4, 1))
        super().__init__(parent, session, "Export the Development", DevelopmentChoices(moments=moments))
        self.own_style["dpi"] = 110
        self.refresh()

    def idle_choices(self) -> set[str]:
        return {"frames"} if self.choices.form == "strip" else {"moments"}

    def _plots(self) -> Callable[[Callable[[float], object]], list[Plot]]:
        scene, key, choices, limits, end = self.scene, self._key, self.choices, self.limits, self._end

        def plots(progress: Callable[[float], object]) -> list[Plot]:
            from vicon_core.export.development import develop, spaced_moments, strip

            if choices.form == "strip":
                chosen = develop(scene, key, sorted(map(int, choices.moments.split())), progress)
                return [strip([limits.applied(plot) for plot in chosen])]
            return [
                limits.applied(plot)
                for plot in develop(scene, key, spaced_moments(end, choices.frames), progress)
            ]

        return plots

    def preview_plot(self) -> Callable[[], Plot]:
        plots, scene, key = self._plots(), self.scene, self._key
        if self.choices.form == "strip":
            return lambda: plots(self.session.painter.check)[0]
        return lambda: replace(scene.plot(key), caption="")

    def export(self) -> None:
        from vicon_core.export import development
        from vicon_core.export.figure import save_figure

        form, plots, scene, own = self.choices.form, self._plots(), self.scene, dict(self.own_style)
        path = ask.file_to_save(
            self,
            "Export the Development",
            f"{self._key} development",
            "gif" if form == "animated GIF" else "png",
        )
        if not path or (
            form == "numbered frames"
            and not ask.may_overwrite(self, development.frame_paths(path, self.choices.frames))
        ):
            return

        moments = development.spaced_moments(self._end, self.choices.frames)

        def work(job: Job) -> None:
            made = plots(lambda share: job.progress(share / 3))
            style, drawn = (
                FigureStyle.suited_to(made[-1]).with_changes(**own),
                lambda share: job.progress((1 + 2 * share) / 3),
            )
            if form == "strip":
                save_figure(made[0], path, scene.experiment, **own)
            elif form == "animated GIF":
                development.save_gif(made, path, style, drawn)
            else:
                experiments = [scene.experiment.stopping_at(moment) for moment in moments]
                development.save_frames(made, path, style, experiments, drawn)

        self.session.export(path, work)
        self.accept()

"""What a newcomer needs beside the map: what it is, what to try, and the controls to try it with."""

from PySide6.QtWidgets import QWidget

from vicon_core.experiment import Experiment

from ..controls.layout import box
from ..controls.widgets import TintedFrame, button, heading_label, plain_label
from ..workspace.session import Session
from .parameters import RunForm, named_in

_INVITATION = "Try this:"
_OWN_INPUT = "This run learns from input that you chose, so it may differ from this description.\n\n"
_MOST_CHARACTERS = 3000


def _parts(experiment: Experiment) -> tuple[str, str, str]:
    """The description's opening, the paragraph that invites a try, and whatever follows that."""
    opening, invites, rest = experiment.description[:_MOST_CHARACTERS].partition(_INVITATION)
    invitation, _, source = rest.partition("\n\n")
    return opening.strip(), invites + invitation, source


def _worth_showing(experiment: Experiment) -> set[str]:
    """The parameters that the invitation names, and those in which the run has left its preset."""
    keys = {*named_in(_parts(experiment)[1])(experiment)}
    keys |= {key for stage in experiment.stages for key in stage.changes}
    if preset := experiment.began_as:
        usual = dict(preset.model)
        changed = {key for key, value in experiment.model if value != usual.get(key, value)}
        keys |= changed - {*experiment.model.image_keys()}
    return keys


class GuidePanel(QWidget):
    """The experiment's description, with a control for each parameter that it invites the user to change."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.title = heading_label("", 1.25)
        self.opening = plain_label()
        self.invitation = plain_label()
        self.source = plain_label(quiet=True)
        self.run_form = RunForm(session, _worth_showing, runs_on=True)
        self.regrow = button(
            "Regrow",
            "Start again, with the settings as they are now from the very first input.",
            lambda: session.attempt(self._regrow),
            "sprout-outline",
        )
        self._trial = TintedFrame()
        self._trial.setLayout(box(self.invitation, margin=8))
        self.buttons = box(self.regrow, None, across=True)
        column = box(
            self.title, self.opening, self._trial, self.run_form, self.buttons, self.source, None, margin=10
        )
        column.setSpacing(10)
        self.setLayout(column)
        session.experiment_changed.connect(self._follow)
        self._follow()

    def _regrow(self) -> None:
        experiment = self._session.experiment
        changes = experiment.changes_at(self._session.count)
        first_length = experiment.with_changes(stages=(), **changes).stopping_at(experiment.fixed_horizon)
        self._session.start(first_length, "The last run is under Runs.")

    def _follow(self) -> None:
        experiment = self._session.experiment
        opening, invitation, source = _parts(experiment)
        changed_later = experiment.settings_at(self._session.count) != experiment.model
        self.title.setText(experiment.title[:200])
        self.opening.setText(opening)
        self.invitation.setText(invitation)
        self._trial.setVisible(bool(invitation))
        preset = experiment.began_as
        own_input = preset and (preset.images, preset.recordings) != (
            experiment.images,
            experiment.recordings,
        )
        self.source.setText(f"{_OWN_INPUT if own_input else ''}{source}".strip())
        self.regrow.setVisible(changed_later or "Regrow" in invitation)
        self.regrow.setEnabled(changed_later)

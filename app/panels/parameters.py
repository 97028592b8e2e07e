"""The preset and its parameters."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QWidget

from vicon_core.experiment import preset_names, preset_title
from vicon_core.parameters import Parameter

from ..controls.forms import Form
from ..controls.layout import box
from ..controls.widgets import describe, plain_label
from ..workspace.session import Session


class RunForm(QWidget):
    """A form of some of the current model's parameters, rebuilt when the model changes."""

    def __init__(self, session: Session, wanted: Callable[[Parameter], bool], headings: bool) -> None:
        super().__init__()
        self._session = session
        self._wanted = wanted
        self._headings = headings
        self._model: type | None = None
        self.form = Form([], session.set_parameter)
        self._column = box(self.form)
        self.setLayout(self._column)
        session.experiment_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        experiment, count = self._session.experiment, self._session.count
        if type(experiment.model) is not self._model:
            self._model = type(experiment.model)
            self.form.hide()
            self.form.deleteLater()
            parameters = filter(self._wanted, experiment.all_parameters().values())
            self.form = Form(parameters, self._session.set_parameter, for_run=True, headings=self._headings)
            self._column.addWidget(self.form)
        preset = experiment.began_as
        values = experiment.values_at(count)
        usual = preset.values_at(count) if preset else values
        self.form.show_values(values, experiment.model.idle(len(experiment.images)), usual)


class PresetPanel(QWidget):
    """The menu of presets, and what the present one shows."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.menu = QComboBox(
            maxVisibleItems=30, minimumContentsLength=16, placeholderText="Your own experiment"
        )
        self.menu.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        describe(self.menu, "Preset", "Start one of the ready-made experiments.")
        self._list_presets()
        self.description = plain_label()
        self.description.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(box(self.menu, self.description, margin=8))
        self.menu.activated.connect(
            lambda: session.attempt(lambda: session.choose_preset(self.menu.currentData()))
        )
        session.experiment_changed.connect(self._follow)
        session.plugins_changed.connect(self._list_presets)
        session.plugins_changed.connect(self._follow)
        self._follow()

    def _list_presets(self) -> None:
        model, last_heading = QStandardItemModel(self), ""
        for name, heading in preset_names().items():
            if heading != last_heading:
                last_heading, item = heading, QStandardItem(heading.upper())
                item.setFlags(Qt.ItemFlag.NoItemFlags)
                model.appendRow(item)
            item = QStandardItem(preset_title(name))
            item.setData(name, Qt.ItemDataRole.UserRole)
            model.appendRow(item)
        self.menu.setModel(model)
        self.menu.view().setMinimumWidth(self.menu.view().sizeHintForColumn(0) + 30)

    def _follow(self) -> None:
        experiment = self._session.experiment
        self.menu.setPlaceholderText(experiment.title)
        self.menu.setCurrentIndex(self.menu.findData(experiment.preset_name) if experiment.began_as else -1)
        self.description.setText(experiment.description[:600])


class ParameterPanel(QWidget):
    """Every parameter but those of the images."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.run_form = RunForm(session, lambda parameter: parameter.group != "Images", headings=True)
        legend = plain_label(
            "• acts mid-run; the others restart the run. Bold differs from the preset.", quiet=True
        )
        self.setLayout(box(legend, self.run_form, None, margin=8))

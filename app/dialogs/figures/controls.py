"""Small controls that the figure dialogs share."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QLayout, QLineEdit, QScrollArea, QToolButton, QWidget

from ...controls.forms import Form
from ...controls.layout import box, scrolling
from ...controls.theme import icon
from ...controls.widgets import describe

_LONG_LABEL = "Share colour bars"


def scrolled(*parts: QWidget | QLayout | None, margin: int = 0) -> QScrollArea:
    """A column of controls, which scrolls if the screen is too low for it."""
    content = QWidget()
    content.setLayout(box(*parts, margin=margin))
    return scrolling(content)


def narrow_menu(name: str, help: str) -> QComboBox:
    """A menu that long entries do not widen."""
    menu = QComboBox(minimumContentsLength=8, maxVisibleItems=24)
    menu.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    describe(menu, name, help)
    return menu


def tool(name: str, help: str, icon_name: str, clicked: Callable[[], object]) -> QToolButton:
    """A small button that shows only its icon."""
    made = QToolButton(autoRaise=True)
    made.setIcon(icon(icon_name))
    describe(made, name, help)
    made.clicked.connect(lambda: clicked())
    return made


def show_if_empty(form: Form, key: str, text: str) -> None:
    """Say, in grey, what a field means while nothing is typed in it."""
    for line in form.rows[key].editor.findChildren(QLineEdit):
        line.setPlaceholderText(text)


def line_up(*labels: QWidget) -> None:
    """Give the labels of forms that stand one above another the same width."""
    for label in labels:
        label.setMinimumWidth(label.fontMetrics().horizontalAdvance(_LONG_LABEL))


def labels_of(*forms: Form) -> list[QWidget]:
    """Every label in these forms."""
    return [row.label for form in forms for row in form.rows.values()]

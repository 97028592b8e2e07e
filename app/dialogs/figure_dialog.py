"""What the export dialogs share: a form for the figure's style, beside a preview."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar, Self

from PIL import Image
from pydantic import model_validator
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QDialog, QLabel, QWidget
from shiboken6 import isValid

from vicon_core.errors import ViconError
from vicon_core.export.style import FigureStyle
from vicon_core.parameters import Settings, parameter
from vicon_core.views import Plot

from ..controls.forms import Form
from ..controls.layout import box
from ..controls.widgets import button, plain_label
from ..workspace.session import Session

_PREVIEW = (560, 500)


def as_qimage(raster: Image.Image) -> QImage:
    return QImage(
        raster.tobytes(), raster.width, raster.height, 3 * raster.width, QImage.Format.Format_RGB888
    ).copy()


class ColourLimits(Settings):
    lock: bool = parameter(
        False, "Lock colours", "Use these limits for every colour key, also in later exports."
    )
    low: float = parameter(-1.0, "From", "The value at the bottom of the key.")
    high: float = parameter(1.0, "To", "The value at the top of the key.")

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.low >= self.high:
            raise ViconError("From must be less than To.")
        return self

    def applied(self, plot: Plot) -> Plot:
        return plot.with_limits((self.low, self.high)) if self.lock else plot


class FigureDialog(QDialog):
    """A subclass supplies its own choices, `preview_plot` and `export`."""

    limits: ClassVar[ColourLimits] = ColourLimits()

    def __init__(
        self, parent: QWidget, session: Session, title: str, choices: Settings, *above: QWidget
    ) -> None:
        super().__init__(parent)
        assert session.scene
        self.session, self.scene, self.choices = session, session.scene, choices
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.own_style: dict[str, Any] = {}
        """What the user has set. The rest follows the plot."""
        self.figure_style, self._plot = FigureStyle(), Plot("")
        self.choice_form = Form(choices.parameters().values(), self._set_choice)
        self.style_form = Form(
            [replace(p, low=None) for p in FigureStyle.parameters().values()], self._set_style
        )
        self.limit_form = Form(ColourLimits.parameters().values(), self._set_limit)
        self.preview = QLabel("Drawing…", alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(*_PREVIEW)
        self.preview.setStyleSheet("background: #8a8f98; color: white")
        self.pixels = plain_label(quiet=True)
        self.export_button = button("Export…", "Choose where to write it.", self.export)
        controls = QWidget()
        controls.setFixedWidth(40 * self.fontMetrics().averageCharWidth())
        controls.setLayout(
            box(*above, self.choice_form, self.style_form, self.limit_form, *([] if above else [None]))
        )
        buttons = box(
            self.pixels,
            button("Cancel", "Close without exporting.", self.reject),
            self.export_button,
            across=True,
            grow=self.pixels,
        )
        self.setLayout(box(box(controls, self.preview, across=True), buttons, margin=12))

    def preview_plot(self) -> Callable[[], Plot]:
        """Makes the plot to show; it is called off the GUI thread."""
        raise NotImplementedError

    def export(self) -> None:
        raise NotImplementedError

    def idle_choices(self) -> set[str]:
        return set()

    def refresh(self) -> None:
        self.choice_form.show_values(dict(self.choices), self.idle_choices())
        self.limit_form.show_values(dict(self.limits), () if self.limits.lock else ("low", "high"))
        self.style_form.show_values(dict(self.figure_style) | self.own_style)
        make, own, limits, ratio = (
            self.preview_plot(),
            dict(self.own_style),
            self.limits,
            self.devicePixelRatioF(),
        )

        def work() -> tuple[Plot, FigureStyle, QImage]:
            from vicon_core.export.figure import render

            plot = limits.applied(make())
            style = FigureStyle.suited_to(plot).with_changes(**own)
            dpi = 25.4 * ratio * min((_PREVIEW[0] - 16) / style.width, (_PREVIEW[1] - 16) / style.height)
            return plot, style, as_qimage(render(plot, style.model_copy(update={"dpi": max(dpi, 8)})))

        self.session.painter.request(
            self, work, lambda result: self._present(*result) if isValid(self) else None
        )

    def _present(self, plot: Plot, style: FigureStyle, image: QImage) -> None:
        self._plot, self.figure_style = plot, style
        image.setDevicePixelRatio(self.devicePixelRatioF())
        self.preview.setPixmap(QPixmap.fromImage(image))
        self.style_form.show_values(dict(style) | self.own_style)
        self.pixels.setText("{} × {} pixels".format(*style.pixels))

    def _set_choice(self, key: str, value: Any) -> None:
        self.choices = self.choices.with_changes(**{key: value})
        self.refresh()

    def _set_style(self, key: str, value: Any) -> None:
        self.own_style[key] = getattr(self.figure_style.with_changes(**self.own_style | {key: value}), key)
        self.refresh()

    def _set_limit(self, key: str, value: Any) -> None:
        keyed = [
            panel.image.limits for panel in self._plot.panels.values() if panel.image and panel.image.key
        ]
        shown = (
            dict(zip(("low", "high"), (float(f"{end:.3g}") for end in keyed[0]), strict=True))
            if keyed and key == "lock" and value
            else {}
        )
        FigureDialog.limits = self.limits.with_changes(**shown | {key: value})
        self.refresh()

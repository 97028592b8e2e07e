"""Draws a `Plot` live, and turns the pointer and the arrow keys into picks."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent

from vicon_core.views import Plot

from .panel_item import PanelItem

_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_MARGIN = 6
_CLOSEST_ZOOM = 3


class Canvas(pg.GraphicsView):
    picked = Signal(object)
    """Changes to the view state."""
    panel_clicked = Signal(str)
    hovered = Signal(str)

    def __init__(self, type_scale: float = 1.0) -> None:
        self.plot, self._type_scale = Plot(""), type_scale
        self.panels: dict[str, PanelItem] = {}
        self.placeholder = ""
        super().__init__()
        self._dragging: PanelItem | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setBackground(self.palette().base().color())

    def show_plot(self, plot: Plot) -> None:
        rearranged = list(plot.panels) != list(self.panels) or plot.columns != self.plot.columns
        self.plot = plot
        if rearranged:
            self._remove_panels()
            self.viewport().update()
            font = self.font()
            font.setPointSizeF(font.pointSizeF() * self._type_scale)
            for key in plot.panels:
                self.panels[key] = PanelItem(font, self.palette().text().color(), max(1, self._type_scale))
                self.scene().addItem(self.panels[key])
        for key, panel in plot.panels.items():
            self.panels[key].show_panel(panel)
        self._arrange()

    def _remove_panels(self) -> None:
        for item in self.panels.values():
            self.scene().removeItem(item)
            item.deleteLater()
        self.panels, self._dragging = {}, None

    def _arrange(self) -> None:
        width, height = self.width() - 2 * _MARGIN, self.height() - 2 * _MARGIN
        rows, columns = self.plot.grid(width, height)
        for number, item in enumerate(self.panels.values()):
            row, column = divmod(number, columns)
            item.place(
                QRectF(
                    _MARGIN + column * width / columns,
                    _MARGIN + row * height / rows,
                    width / columns,
                    height / rows,
                )
            )

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        if not self.panels:
            painter.setPen(self.palette().placeholderText().color())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.placeholder)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_dragging"):
            self.setBackground(self.palette().base().color())
            self._remove_panels()
            self.show_plot(self.plot)
        super().changeEvent(event)

    def _under(self, position: QPointF) -> tuple[str, PanelItem] | None:
        return next(
            (
                (key, item)
                for key, item in self.panels.items()
                if item.view.sceneBoundingRect().contains(position)
            ),
            None,
        )

    def _pick(self, item: PanelItem, x: float, y: float) -> None:
        if changes := item.shown.pick(x, y):
            self.picked.emit(changes)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        found = self._under(event.position())
        if found and event.button() == Qt.MouseButton.LeftButton:
            self._dragging = found[1]
            self.mouseMoveEvent(event)
            self.panel_clicked.emit(found[0])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        found = self._under(event.position())
        item = self._dragging or (found[1] if found else None)
        self.setCursor(
            Qt.CursorShape.CrossCursor if item and item.shown.space else Qt.CursorShape.ArrowCursor
        )
        if item is None:
            self.hovered.emit("")
            return
        point = item.view.mapSceneToView(event.position())
        self.hovered.emit(item.shown.describe(point.x(), 10 ** point.y() if item.shown.log_y else point.y()))
        # Selecting opens the inspector, which may move the map; so only the probe follows a drag.
        if self._dragging and (item.shown.space == "image" or event.type() == QEvent.Type.MouseButtonPress):
            self._pick(item, point.x(), point.y())

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit("")

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if found := self._under(event.position()):
            found[1].show_all()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if found := self._under(event.position()):
            self._zoom(
                found[1], 0.998 ** event.angleDelta().y(), found[1].view.mapSceneToView(event.position())
            )

    def _zoom(self, item: PanelItem, factor: float, centre: QPointF) -> None:
        if item.shown.image and (factor > 1 or item.view.viewRect().width() > _CLOSEST_ZOOM):
            item.view.scaleBy((factor, factor), centre)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrows move the probe or the selection in the first panel that has one; + and − zoom."""
        item = next((item for item in self.panels.values() if item.shown.space), None)
        if item and event.key() in _ARROWS:
            (right, down), (x, y) = _ARROWS[Qt.Key(event.key())], item.shown.marked_point()
            stride = item.view.viewRect().width() / 100 if item.shown.space == "image" else 1
            self._pick(item, x + right * stride, y + down * stride)
        elif item and event.text() in ("+", "-"):
            self._zoom(item, 0.7 if event.text() == "+" else 1 / 0.7, QPointF(*item.shown.marked_point()))
        else:
            event.ignore()

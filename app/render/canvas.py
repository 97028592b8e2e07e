"""Draws a `Plot` live, and turns the pointer and the arrow keys into picks."""

from functools import reduce

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent

from vicon_core.plots.grid import Grid
from vicon_core.plots.plot import Plot

from .key_item import KeyItem
from .panel_item import PanelItem
from .terms import FindTerms, no_terms

_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_PRESSES = QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick
_MARGIN = 6
_CLOSEST_ZOOM = 3
_NARROWEST_WITH_KEY = 14
"""In lines of type. In a narrower cell, a key of its own would leave no room for the picture."""
_CROWDED_FROM = 30


class Canvas(pg.GraphicsView):
    """A view of one `Plot`, which it keeps up to date in place."""

    picked = Signal(object)
    """Changes to the view state."""
    panel_clicked = Signal(str)
    hovered = Signal(str)
    term_clicked = Signal(str)
    """The step that explains a term in a title, a label or a legend."""

    def __init__(self, type_scale: float = 1.0, find_terms: FindTerms = no_terms) -> None:
        self._find_terms = find_terms
        self.plot, self._type_scale = Plot(""), type_scale
        self.panels: dict[str, PanelItem] = {}
        self.keys: list[KeyItem] = []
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
            font, ink = self._font(), self.palette().text().color()
            for key in plot.panels:
                self.panels[key] = PanelItem(font, ink, max(1, self._type_scale), self._find_terms)
                self.scene().addItem(self.panels[key])
        for key, panel in plot.panels.items():
            self.panels[key].show_panel(panel)
        self._arrange()

    def _font(self) -> QFont:
        font, crowded = self.font(), len(self.plot.panels) >= _CROWDED_FROM
        font.setPointSizeF(font.pointSizeF() * self._type_scale * (0.8 if crowded else 1))
        return font

    def _remove_panels(self) -> None:
        for item in [*self.panels.values(), *self.keys]:
            self.scene().removeItem(item)
            item.deleteLater()
        self.panels, self.keys, self._dragging = {}, [], None

    def _arrange(self) -> None:
        if not self.panels:
            return
        width, height = self.width() - 2 * _MARGIN, self.height() - 2 * _MARGIN
        grid = Grid.fitting(self.plot, width, height)
        keys = grid.colour_keys()
        while len(self.keys) < len(keys):
            self.keys.append(KeyItem(self._font(), self.palette().text().color()))
            self.scene().addItem(self.keys[-1])
        # A shared key has a gutter after its column; a panel's own key comes out of its cell.
        gutters, own_room = [0.0] * grid.columns, {}
        narrowest = _NARROWEST_WITH_KEY * QFontMetrics(self._font()).height()
        shown = {}
        for key, item in zip(keys, self.keys, strict=False):
            place = grid.places[key.beside[0]]
            if len(key.panels) > 1:
                gutters[place.last_column] = max(gutters[place.last_column], item.room(key.image))
            elif width / grid.columns * place.columns > narrowest:
                own_room[key.beside[0]] = item.room(key.image)
            else:
                continue
            shown[item] = key
        wide, high = (width - sum(gutters)) / grid.columns, height / grid.rows
        for name, place in grid.places.items():
            left = _MARGIN + place.column * wide + sum(gutters[: place.column])
            across = place.columns * wide + sum(gutters[place.column : place.last_column])
            cell = QRectF(left, _MARGIN + place.row * high, across, place.rows * high)
            self.panels[name].place(cell, own_room.get(name, 0))
        for item in self.keys:
            item.setVisible(item in shown)
        for item, key in shown.items():
            areas = [self.panels[name].view.geometry() for name in key.beside]
            item.show_key(key.image, reduce(QRectF.united, areas))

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

    def _term_under(self, position: QPointF) -> str:
        return next(filter(None, (item.term_at(position) for item in self.panels.values())), "")

    def _pick(self, item: PanelItem, x: float, y: float) -> None:
        if changes := item.shown.pick(x, y):
            self.picked.emit(changes)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        found = self._under(event.position())
        if step := self._term_under(event.position()):
            self.term_clicked.emit(step)
        elif found and event.button() == Qt.MouseButton.LeftButton:
            self._dragging = found[1]
            self.mouseMoveEvent(event)
            self.panel_clicked.emit(found[0])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        found = self._under(event.position())
        item = self._dragging or (found[1] if found else None)
        self.setCursor(self._cursor(item, event.position()))
        if item is None:
            self.hovered.emit("")
            return
        point = item.view.mapSceneToView(event.position())
        self.hovered.emit(item.shown.describe(point.x(), 10 ** point.y() if item.shown.log_y else point.y()))
        # Selecting opens the inspector, which may move the map; so only the probe follows a drag.
        if self._dragging and (item.shown.space == "image" or event.type() in _PRESSES):
            self._pick(item, point.x(), point.y())

    def _cursor(self, item: PanelItem | None, position: QPointF) -> Qt.CursorShape:
        picks = item.shown.pick(*item.view.mapSceneToView(position).toTuple()) if item else {}
        if "options" in picks or self._term_under(position):
            return Qt.CursorShape.PointingHandCursor
        return Qt.CursorShape.CrossCursor if picks else Qt.CursorShape.ArrowCursor

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit("")

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        found = self._under(event.position())
        if found and self._cursor(found[1], event.position()) == Qt.CursorShape.PointingHandCursor:
            self.mousePressEvent(event)
        elif found:
            found[1].show_all()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if found := self._under(event.position()):
            self._zoom(
                found[1], 0.998 ** event.angleDelta().y(), found[1].view.mapSceneToView(event.position())
            )

    def _zoom(self, item: PanelItem, factor: float, centre: QPointF) -> None:
        if (
            item.shown.image
            and not item.shown.targets
            and (factor > 1 or item.view.viewRect().width() > _CLOSEST_ZOOM)
        ):
            item.view.scaleBy((factor, factor), centre)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrows move the probe or the selection in the first panel that has one; + and − zoom."""
        item = next((item for item in self.panels.values() if item.shown.space), None)
        arrows = {target.arrow: target for panel in self.plot.panels.values() for target in panel.targets}
        if (arrow := _ARROWS.get(Qt.Key(event.key()))) and arrow in arrows:
            self.picked.emit({"options": arrows[arrow].options})
        elif item and event.key() in _ARROWS:
            (right, down), (x, y) = _ARROWS[Qt.Key(event.key())], item.shown.marked_point()
            stride = item.view.viewRect().width() / 100 if item.shown.space == "image" else 1
            self._pick(item, x + right * stride, y + down * stride)
        elif item and event.text() in ("+", "-"):
            self._zoom(item, 0.7 if event.text() == "+" else 1 / 0.7, QPointF(*item.shown.marked_point()))
        else:
            event.ignore()

"""One panel on the screen: its layers, axes, letter, title and legend."""

from functools import cached_property
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics
from PySide6.QtWidgets import (
    QApplication,
    QGraphicsItem,
    QGraphicsSimpleTextItem,
    QGraphicsTextItem,
    QGraphicsWidget,
)

from vicon_core.plots.plot import Image, Panel
from vicon_core.plots.shapes import Words
from vicon_core.plots.ticks import round_step

from .layers import ITEMS, legend_mark
from .terms import FindTerms, linked


class _Axis(pg.AxisItem):
    """Ticks at one level of round numbers, as many as there is room to read."""

    def __init__(self, side: str, parent: QGraphicsItem) -> None:
        super().__init__(side, parent=parent, maxTickLength=4)
        self.whole_numbers, self.room = False, 60.0
        self.setStyle(hideOverlappingLabels=False, textFillLimits=[(0, 2.0)], tickAlpha=255)
        self.enableAutoSIPrefix(False)

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        wanted = max(
            abs(high - low) * self.room / max(size, self.room * 1.6),
            1 if self.whole_numbers or self.logMode else 1e-12,
        )
        return [(round_step(wanted), 0)]

    def logTickValues(self, low: float, high: float, size: float, ticks: Any) -> Any:
        return ticks

    def tickStrings(self, values: Any, scale: float, spacing: float) -> list[str]:
        return [f"{10**value if self.logMode else round(value, 12) + 0:g}" for value in values]


class PanelItem(QGraphicsWidget):
    """Draws a `Panel` within the cell that it is given."""

    def __init__(self, font: QFont, ink: QColor, weight: float, find_terms: FindTerms) -> None:
        super().__init__()
        self._find_terms = find_terms
        self._steps: dict[QGraphicsSimpleTextItem, str] = {}
        self.shown, self._cell, self._laid_out = Panel("", {}), QRectF(), object()
        self._font, self._ink = font, ink
        self._metrics, self._weight = QFontMetrics(font), weight
        self._items: dict[str, Any] = {}
        self._ranges: object = None
        self._key_room = 0.0
        self._axes_shown = False
        self.view = pg.ViewBox(self, enableMenu=False, enableMouse=False, defaultPadding=0)
        self.view.disableAutoRange()
        self._title, self._x_label, self._y_label, self._letter = texts = [
            QGraphicsSimpleTextItem(self) for _ in range(4)
        ]
        for text in texts:
            text.setFont(font)
            text.setBrush(ink)
        self._y_label.setRotation(-90)
        bold = QFont(font)
        bold.setBold(True)
        self._letter.setFont(bold)
        self._legend, self._legend_html = QGraphicsTextItem(self), ""
        self._legend.setFont(font)
        self._legend.setDefaultTextColor(ink)
        self._legend.document().setDocumentMargin(0)

    @cached_property
    def _axes(self) -> tuple[_Axis, _Axis]:
        """The bottom and the left. They are made on first use, as a contact sheet has no use for them."""
        bottom, left = _Axis("bottom", self), _Axis("left", self)
        for axis, lines in ((bottom, 3.4), (left, 2.2)):
            axis.setStyle(tickFont=self._font)
            axis.setPen(self._ink)
            axis.setTextPen(self._ink)
            axis.room = self._metrics.height() * lines
            axis.linkToView(self.view)
        return bottom, left

    def show_panel(self, panel: Panel) -> None:
        self.shown = panel
        for key in [
            key
            for key, item in self._items.items()
            if type(item) is not ITEMS.get(type(panel.layers.get(key)))
        ]:
            self.view.removeItem(self._items.pop(key))
        for depth, (key, layer) in enumerate(panel.layers.items()):
            if key not in self._items:
                self._items[key] = ITEMS[type(layer)]()
                self.view.addItem(self._items[key], ignoreBounds=True)
            self._items[key].setZValue(depth)
            self._items[key].show_layer(layer, panel.log_y, self._weight)
        ranges = panel.ranges, panel.log_y, panel.x_ticks, panel.y_ticks, panel.image is None, panel.has_axes
        if ranges != self._ranges:
            self._ranges = ranges
            self.show_all()
        self._show_legend()

    def show_all(self) -> None:
        """Set the axes to the panel's own ranges, undoing any zoom."""
        panel, (x_range, y_range) = self.shown, self.shown.ranges
        y_range = tuple(np.log10(y_range)) if panel.log_y else y_range
        limits = (*x_range, *y_range) if panel.image else [None] * 4
        self.view.setLimits(**dict(zip(("xMin", "xMax", "yMin", "yMax"), limits, strict=True)))
        self.view.invertY(panel.image is not None)
        self.view.setRange(xRange=x_range, yRange=y_range)
        if panel.has_axes:
            bottom, left = self._axes
            left.logMode = panel.log_y
            left.whole_numbers = bottom.whole_numbers = panel.image is not None
            bottom.setTicks([list(panel.x_ticks.items())] if panel.x_ticks else None)
            left.setTicks(None if panel.y_ticks is None else [list(panel.y_ticks.items())])
            for axis in self._axes:
                axis.linkedViewChanged(self.view)

    def place(self, cell: QRectF, key_room: float = 0) -> None:
        """Fit the panel in the cell, with this much width left free on its right for a colour key."""
        self._cell, self._key_room, panel = cell, key_room, self.shown
        texts = panel.title, panel.letter, panel.x_label, panel.y_label, self._legend_html
        shape = cell, key_room, texts, panel.image and panel.image.aspect, panel.has_axes
        if shape != self._laid_out and not cell.isEmpty():
            self._laid_out = shape
            self._position()

    def term_at(self, position: QPointF) -> str:
        """The step that explains the label or the legend's link at this place on the canvas, if any."""
        for label, step in self._steps.items():
            if step and label.sceneBoundingRect().contains(position):
                return step
        return self._legend.document().documentLayout().anchorAt(self._legend.mapFromScene(position))

    def _link(self, label: QGraphicsSimpleTextItem, text: str) -> None:
        """A label that holds a term is a link as a whole."""
        step = next((step for *_, step in self._find_terms(text)), "")
        if step != self._steps.get(label, ""):
            self._steps[label] = step
            font = QFont(self._font)
            font.setUnderline(bool(step))
            label.setFont(font)
            label.setBrush(QApplication.palette().link().color() if step else self._ink)

    def _show_legend(self) -> None:
        entries = []
        for layer in self.shown.layers.values():
            if not isinstance(layer, Image | Words) and layer.label:
                mark, colour = legend_mark(layer)
                label = linked(layer.label, self._find_terms, "&nbsp;")
                entries.append(
                    f'<span style="color: {colour}">{mark}</span>&nbsp;{label}'
                    if colour
                    else f"{mark}&nbsp;{label}"
                )
        text = f"<center>{'&nbsp; '.join(entries)}</center>" if entries else ""
        if text != self._legend_html:
            self._legend_html = text
            self._legend.setHtml(text)

    def _position(self) -> None:
        panel, cell, image, line = self.shown, self._cell, self.shown.image, self._metrics.height()
        has_axes = panel.has_axes
        ticks = self._metrics.horizontalAdvance("0000" if image else "-0.000") + 8
        self._legend.setTextWidth(cell.width())
        legend = self._legend.boundingRect().height() if self._legend_html else 0
        left = ticks + (line if panel.y_label else 0) if has_axes else 2
        right = self._key_room or (line if has_axes else 2)
        bottom = line + 8 + (line if panel.x_label else 0) if has_axes else 2
        heading = (1.5 if has_axes else 1.15) * line
        area = cell.adjusted(left, heading + legend, -right, -bottom)
        width, height = max(area.width(), 8), max(area.height(), 8)
        if image:
            width, height = min(width, height * image.aspect), min(height, width / image.aspect)
        area = QRectF(
            round(area.center().x() - width / 2),
            round(area.center().y() - height / 2),
            round(width),
            round(height),
        )
        self.view.setGeometry(area)
        if has_axes or self._axes_shown:
            self._position_axes(area, ticks)
        self._legend.setPos(cell.left(), area.top() - legend - 0.25 * line)
        top = area.top() - legend - heading + 0.1 * line
        self._letter.setText(panel.letter)
        self._letter.setPos(area.left() - left + 2, top)
        start = self._letter.x() + self._letter.boundingRect().width() + 6 if panel.letter else cell.left()
        self._write_across(self._title, panel.title, area, start, top)
        x_label = panel.x_label if has_axes else ""
        self._write_across(self._x_label, x_label, area, cell.left(), area.bottom() + line + 6)
        self._write_upward(self._y_label, panel.y_label if has_axes else "", area, area.left() - ticks - line)

    def _position_axes(self, area: QRectF, ticks: float) -> None:
        self._axes_shown, height = self.shown.has_axes, self._metrics.height() + 8
        bottom, left = self._axes
        # An axis takes a size only while it is visible.
        for axis in self._axes:
            axis.setVisible(self._axes_shown)
        bottom.setHeight(height)
        bottom.setGeometry(QRectF(area.left(), area.bottom(), area.width(), height))
        left.setWidth(ticks)
        left.setGeometry(QRectF(area.left() - ticks, area.top(), ticks, area.height()))

    def _write_across(
        self, item: QGraphicsSimpleTextItem, text: str, area: QRectF, start: float, y: float
    ) -> None:
        end = self._cell.right()
        self._link(item, text)
        item.setText(self._metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(end - start)))
        width = item.boundingRect().width()
        item.setPos(max(start, min(area.center().x() - width / 2, end - width)), y)

    def _write_upward(self, item: QGraphicsSimpleTextItem, text: str, area: QRectF, x: float) -> None:
        self._link(item, text)
        item.setText(self._metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(self._cell.height())))
        item.setPos(x, min(area.center().y() + item.boundingRect().width() / 2, self._cell.bottom()))

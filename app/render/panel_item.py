"""One panel on the screen: its layers, axes, title, legend and colour key."""

import html
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics
from PySide6.QtWidgets import QGraphicsItem, QGraphicsSimpleTextItem, QGraphicsTextItem, QGraphicsWidget

from vicon_core.plots.plot import Image, Panel

from .layers import ITEMS, ImageItem, legend_mark

_NARROWEST_WITH_KEY = 14
_RAMP = np.linspace(1, 0, 255, dtype=np.float32)[:, None]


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
        decade = 10 ** np.floor(np.log10(wanted))
        return [(next(decade * step for step in (1, 2, 5, 10) if decade * step >= wanted * 0.999), 0)]

    def logTickValues(self, low: float, high: float, size: float, ticks: Any) -> Any:
        return ticks

    def tickStrings(self, values: Any, scale: float, spacing: float) -> list[str]:
        return [f"{10**value if self.logMode else round(value, 12) + 0:g}" for value in values]


class PanelItem(QGraphicsWidget):
    def __init__(self, font: QFont, ink: QColor, weight: float) -> None:
        super().__init__()
        self.shown, self._cell, self._laid_out = Panel("", {}), QRectF(), object()
        self._metrics, self._weight = QFontMetrics(font), weight
        self._items: dict[str, Any] = {}
        self._ranges: object = None
        self._key_shown: object = None
        self.view = pg.ViewBox(self, enableMenu=False, enableMouse=False, defaultPadding=0)
        self.view.disableAutoRange()
        self._key_image, self._key_bar = ImageItem(), QRectF()
        self._key_image.setParentItem(self)
        self._bottom, self._left, self._key_axis = (_Axis(side, self) for side in ("bottom", "left", "right"))
        for axis in (self._bottom, self._left, self._key_axis):
            axis.setStyle(tickFont=font)
            axis.setPen(ink)
            axis.setTextPen(ink)
            axis.room = self._metrics.height() * (3.4 if axis is self._bottom else 2.2)
        self._bottom.linkToView(self.view)
        self._left.linkToView(self.view)
        self._title, self._x_label, self._y_label, self._key_label = texts = [
            QGraphicsSimpleTextItem(self) for _ in range(4)
        ]
        for text in texts:
            text.setFont(font)
            text.setBrush(ink)
        self._y_label.setRotation(-90)
        self._key_label.setRotation(-90)
        self._legend, self._legend_html = QGraphicsTextItem(self), ""
        self._legend.setFont(font)
        self._legend.setDefaultTextColor(ink)
        self._legend.document().setDocumentMargin(0)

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
        if (panel.ranges, panel.log_y, panel.x_ticks, panel.image is None) != self._ranges:
            self._ranges = panel.ranges, panel.log_y, panel.x_ticks, panel.image is None
            self.show_all()
        self._show_legend()
        self._lay_out()

    def show_all(self) -> None:
        """Set the axes to the panel's own ranges, undoing any zoom."""
        panel, (x_range, y_range) = self.shown, self.shown.ranges
        y_range = tuple(np.log10(y_range)) if panel.log_y else y_range
        limits = (*x_range, *y_range) if panel.image else [None] * 4
        self.view.setLimits(**dict(zip(("xMin", "xMax", "yMin", "yMax"), limits, strict=True)))
        self.view.invertY(panel.image is not None)
        self.view.setRange(xRange=x_range, yRange=y_range)
        self._left.logMode = panel.log_y
        self._left.whole_numbers = self._bottom.whole_numbers = panel.image is not None
        self._bottom.setTicks([list(panel.x_ticks.items())] if panel.x_ticks else None)

    def place(self, cell: QRectF) -> None:
        self._cell = cell
        self._lay_out()

    def _show_legend(self) -> None:
        entries = []
        for layer in self.shown.layers.values():
            if not isinstance(layer, Image) and layer.label:
                mark, colour = legend_mark(layer)
                label = html.escape(layer.label).replace(" ", "&nbsp;")
                entries.append(
                    f'<span style="color: {colour}">{mark}</span>&nbsp;{label}'
                    if colour
                    else f"{mark}&nbsp;{label}"
                )
        text = f"<center>{'&nbsp; '.join(entries)}</center>" if entries else ""
        if text != self._legend_html:
            self._legend_html = text
            self._legend.setHtml(text)

    def _show_key(self, image: Image) -> None:
        if (image.colours, image.limits, image.key_ticks, self._key_bar) != self._key_shown:
            self._key_shown, bar = (
                (image.colours, image.limits, image.key_ticks, self._key_bar),
                self._key_bar,
            )
            self._key_image.show_layer(
                Image(
                    _RAMP,
                    (0, 1),
                    image.colours,
                    extent=((bar.left(), bar.right()), (bar.top(), bar.bottom())),
                )
            )
            self._key_axis.setRange(*image.limits)
            self._key_axis.setTicks([list(image.key_ticks.items())] if image.key_ticks else None)

    def _lay_out(self) -> None:
        panel, cell, image = self.shown, self._cell, self.shown.image
        shape = (
            cell,
            panel.title,
            panel.x_label,
            panel.y_label,
            self._legend_html,
            image and (image.key, image.aspect),
            not panel.layers,
        )
        if shape != self._laid_out and not cell.isEmpty():
            self._laid_out = shape
            self._position()
        if image and image.key:
            self._show_key(image)

    def _position(self) -> None:
        panel, cell, image, line = self.shown, self._cell, self.shown.image, self._metrics.height()
        has_axes, has_key = bool(panel.layers and (panel.x_label or not image)), bool(image and image.key)
        # In a crowded grid, a key would leave no room for the picture.
        has_key &= cell.width() > _NARROWEST_WITH_KEY * line
        ticks = self._metrics.horizontalAdvance("0000" if image else "-0.000") + 8
        key_ticks = self._metrics.horizontalAdvance("135° —" if image and image.key_ticks else "-0.00") + 10
        self._legend.setTextWidth(cell.width())
        legend = self._legend.boundingRect().height() if self._legend_html else 0
        left = ticks + (line if panel.y_label else 0) if has_axes else 4
        right = 1.2 * line + key_ticks + line if has_key else line if has_axes else 4
        bottom = line + 8 + (line if panel.x_label else 0) if has_axes else line / 2
        area = cell.adjusted(left, 1.5 * line + legend, -right, -bottom)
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
        self._key_bar = QRectF(area.right() + 0.5 * line, area.top(), 0.7 * line, area.height())
        # An axis takes a size only while it is visible.
        for item, shown in (
            (self._bottom, has_axes),
            (self._left, has_axes),
            (self._key_axis, has_key),
            (self._key_image, has_key),
        ):
            item.setVisible(shown)
        self._bottom.setHeight(line + 8)
        self._bottom.setGeometry(QRectF(area.left(), area.bottom(), area.width(), line + 8))
        for axis, x, room in (
            (self._left, area.left() - ticks, ticks),
            (self._key_axis, self._key_bar.right(), key_ticks),
        ):
            axis.setWidth(room)
            axis.setGeometry(QRectF(x, area.top(), room, area.height()))
        self._legend.setPos(cell.left(), area.top() - legend - 0.25 * line)
        self._write_across(self._title, panel.title, area, area.top() - legend - 1.35 * line)
        self._write_across(self._x_label, panel.x_label if has_axes else "", area, area.bottom() + line + 6)
        self._write_upward(self._y_label, panel.y_label if has_axes else "", area, area.left() - ticks - line)
        self._write_upward(
            self._key_label, image.key if image and has_key else "", area, self._key_bar.right() + key_ticks
        )

    def _write_across(self, item: QGraphicsSimpleTextItem, text: str, area: QRectF, y: float) -> None:
        item.setText(self._metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(self._cell.width())))
        width = item.boundingRect().width()
        item.setPos(max(self._cell.left(), min(area.center().x() - width / 2, self._cell.right() - width)), y)

    def _write_upward(self, item: QGraphicsSimpleTextItem, text: str, area: QRectF, x: float) -> None:
        item.setText(self._metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(self._cell.height())))
        item.setPos(x, min(area.center().y() + item.boundingRect().width() / 2, self._cell.bottom()))

"""A colour key on the screen: the scale, its ticks and its label."""

from typing import Any

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter
from PySide6.QtWidgets import QGraphicsWidget

from vicon_core.plots.colours import LEVELS, lookup_table
from vicon_core.plots.plot import Image
from vicon_core.plots.ticks import linear_ticks

_TALLEST_LINES = 24


class KeyItem(QGraphicsWidget):
    """It stands beside one panel, or beside several that share it."""

    def __init__(self, font: QFont, ink: QColor) -> None:
        super().__init__()
        self._font, self._ink, self._metrics = font, ink, QFontMetrics(font)
        self._image: Image | None = None

    def room(self, image: Image) -> float:
        """The width that the key takes. It does not follow the limits, so that a live map keeps still."""
        labels = image.key_ticks.values() if image.key_ticks else ["−0.000"]
        return 2.7 * self._metrics.height() + max(map(self._metrics.horizontalAdvance, labels))

    def show_key(self, image: Image, beside: QRectF) -> None:
        """Show the key of `image`, to the right of this area."""
        line = self._metrics.height()
        height = min(beside.height(), _TALLEST_LINES * line) + line
        self.setGeometry(QRectF(beside.right(), beside.center().y() - height / 2, self.room(image), height))
        if not self._image or self._image.key_look != image.key_look:
            self.update()
        self._image = image

    def paint(self, painter: QPainter, *rest: Any) -> None:
        """Draw the scale with its high end at the top."""
        if not (image := self._image):
            return
        line, (low, high) = self._metrics.height(), image.limits
        bar = QRectF(0.5 * line, 0.5 * line, 0.7 * line, self.size().height() - line)
        scale = lookup_table(image.colours)[LEVELS - 1 :: -1].tobytes()
        painter.drawImage(bar, QImage(scale, 1, LEVELS, 4, QImage.Format.Format_RGBA8888))
        painter.setFont(self._font)
        painter.setPen(self._ink)
        ticks = image.key_ticks or linear_ticks(image.limits, bar.height() / (2.2 * line))
        for value, text in ticks.items():
            y = bar.bottom() - bar.height() * (value - low) / ((high - low) or 1)
            painter.drawLine(QLineF(bar.right(), y, bar.right() + 0.2 * line, y))
            place = QRectF(bar.right() + 0.35 * line, y - line / 2, self.size().width(), line)
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, text)
        length = self.size().height()
        widest = max(map(self._metrics.horizontalAdvance, ticks.values()))
        painter.translate(min(bar.right() + 0.6 * line + widest, self.size().width() - line), length)
        painter.rotate(-90)
        label = self._metrics.elidedText(image.key, Qt.TextElideMode.ElideRight, int(length))
        painter.drawText(QRectF(0, 0, length, line), Qt.AlignmentFlag.AlignCenter, label)

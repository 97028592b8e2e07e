"""A lesson as a PDF to hand out, with room to write, and the answers on a page apart."""

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QPen,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
)

from .pages import answer, question
from .source import Lesson

_DOTS_AN_INCH = 96
_MARGIN_MILLIMETRES = 18
_TYPE_PIXELS = 13
_WRITING_HEIGHT = 28
_GAP = 24
_PARAGRAPH_GAP = 7
_PROMPTS = ("I predict (     ), because", "", "What happened:", "")


class _Sheets:
    """Puts passages one under another, and never splits one between pages."""

    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self._writer = writer
        self._painter = painter
        self._font = QFont()
        self._font.setPixelSize(_TYPE_PIXELS)
        self._top = 0.0
        painter.setFont(self._font)

    def turn(self) -> None:
        self._writer.newPage()
        self._top = 0

    def write(self, markdown: str, prompts: tuple[str, ...] = ()) -> None:
        """Add a passage, and under it a line to write on for each prompt."""
        painter, width = self._painter, self._writer.width()
        passage = QTextDocument(defaultFont=self._font, documentMargin=0)
        passage.setMarkdown(markdown)
        spaced = QTextBlockFormat()
        spaced.setBottomMargin(_PARAGRAPH_GAP)
        everything = QTextCursor(passage)
        everything.select(QTextCursor.SelectionType.Document)
        everything.mergeBlockFormat(spaced)
        passage.setTextWidth(width)
        if self._top + passage.size().height() + len(prompts) * _WRITING_HEIGHT > self._writer.height():
            self.turn()
        # Left alone, the text would take the theme's colour, which may be white.
        ink = QAbstractTextDocumentLayout.PaintContext()
        ink.palette = QPalette(Qt.GlobalColor.white)
        painter.translate(0, self._top)
        passage.documentLayout().draw(painter, ink)
        painter.resetTransform()
        self._top += passage.size().height()
        painter.setPen(QPen(Qt.GlobalColor.darkGray, 0.5))
        for prompt in prompts:
            self._top += _WRITING_HEIGHT
            painter.drawText(0, round(self._top), prompt)
            start = painter.fontMetrics().horizontalAdvance(f"{prompt} ") if prompt else 0
            painter.drawLine(start, round(self._top), width, round(self._top))
        self._top += _GAP


def worksheet(lesson: Lesson) -> bytes:
    """The PDF's bytes."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(lesson.title)
    writer.setCreator("VICON Explorer")
    writer.setResolution(_DOTS_AN_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(*[_MARGIN_MILLIMETRES] * 4), QPageLayout.Unit.Millimeter)
    with QPainter(writer) as painter:
        sheets = _Sheets(writer, painter)
        sheets.write(
            f"# {lesson.title}\n\n{lesson.summary} In VICON Explorer, press **Lessons** and choose this one. "
            "At each step, write down your prediction before you press **Test It**.",
            ("Name:",),
        )
        for number, step in enumerate(lesson.steps, 1):
            sheets.write(f"### {number}. {step.title}\n\n{question(step)}", _PROMPTS)
        sheets.write(f"**On your own.** {lesson.further}")
        sheets.turn()
        sheets.write(f"# Answers: {lesson.title}")
        for number, step in enumerate(lesson.steps, 1):
            sheets.write(f"### {number}. {step.title}\n\n{answer(step)}")
    return bytes(buffer.data().data())

"""Paragraphs, turns and columns of users' text. It goes in through a cursor, so none of it is ever parsed."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
    QTextTableCell,
    QTextTableFormat,
)
from PySide6.QtWidgets import QTextEdit

from review_app.gui import theme
from review_app.review.items.exhibit import Passage, Turn

_SHORT = 500
_MOST_COLUMNS = 3
_NO_LIMIT = 16_777_215


class Paragraph(NamedTuple):
    caption: str
    text: Passage
    is_own: bool = False
    """Whether it is the item's own text, rather than something about it."""


class SideBySide(NamedTuple):
    columns: dict[str, Passage]


class Facts(NamedTuple):
    """Short cells, which share their lines."""

    cells: dict[str, str]


Piece = Paragraph | SideBySide | Facts


class PlainText(QTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self._pieces: Sequence[Piece] = ()
        self._most_lines: int | None = None
        self.setAccessibleName(name)
        self.setProperty("kind", "flat")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, False)
        self.document().setDocumentMargin(2)
        self.document().documentLayout().documentSizeChanged.connect(self._fit, Qt.ConnectionType.QueuedConnection)
        theme.events.changed.connect(self._rewrite)

    def write(self, pieces: Sequence[Piece], most_lines: int | None = None) -> None:
        """With `most_lines`, it is no taller than its text needs."""
        self._most_lines = most_lines
        # Written again, the text would lose the place to which it was scrolled.
        if pieces != self._pieces:
            self._pieces = pieces
            self._rewrite()
        self.setVisible(bool(pieces))
        self._fit()

    def _fit(self) -> None:
        if self._most_lines is None:
            self.setMinimumHeight(2 * self.fontMetrics().height())
            self.setMaximumHeight(_NO_LIMIT)
        else:
            tallest = self._most_lines * (self.fontMetrics().height() + 2)
            self.setFixedHeight(min(math.ceil(self.document().size().height()), tallest) + 4)

    def _rewrite(self) -> None:
        self.clear()
        cursor, is_fresh = QTextCursor(self.document()), True
        cursor.beginEditBlock()
        for piece in self._pieces:
            if isinstance(piece, SideBySide):
                self._columns(cursor, piece.columns)
            elif isinstance(piece, Facts):
                self._facts(_block(cursor, is_fresh), piece.cells)
            elif isinstance(piece.text, list):
                self._turns(cursor, piece.text)
            else:
                self._paragraph(_block(cursor, is_fresh), piece.caption, piece.text, piece.is_own)
            # A table leaves an empty block behind it.
            is_fresh = cursor.currentTable() is not None
            cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def _format(self, scale: float = 1, grey: bool = False, bold: bool = False) -> QTextCharFormat:
        style = QTextCharFormat()
        style.setFontPointSize(self.font().pointSizeF() * scale)
        style.setFontWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        style.setForeground(QColor(theme.MUTED if grey else theme.INK))
        return style

    def _paragraph(self, cursor: QTextCursor, caption: str, text: str, is_own: bool) -> None:
        block = QTextBlockFormat()
        cursor.insertText(caption + ("\u2028" if is_own else "  ") if caption else "", self._format(grey=True))
        cursor.insertText(text, self._format(1 if not is_own else 1.3 if len(text) < _SHORT else 1.1))
        block.setBottomMargin(10 if is_own else 2)
        cursor.setBlockFormat(block)

    def _facts(self, cursor: QTextCursor, cells: dict[str, str]) -> None:
        for n, (name, cell) in enumerate(cells.items()):
            cursor.insertText("\u2003 " * bool(n) + name + "\xa0\xa0", self._format(grey=True))
            cursor.insertText(cell, self._format())

    def _turns(self, cursor: QTextCursor, turns: list[Turn]) -> None:
        widest = max(self.fontMetrics().horizontalAdvance(turn.speaker[:16]) for turn in turns)
        widths = [QTextLength(QTextLength.Type.FixedLength, 1.2 * widest + theme.scaled(14)), QTextLength()]
        table = _table(cursor, len(turns), widths, ruled=False)
        for n, turn in enumerate(turns):
            speaker, said = table.cellAt(n, 0), table.cellAt(n, 1)
            speaker.firstCursorPosition().insertText(turn.speaker, self._format(grey=True, bold=True))
            said.firstCursorPosition().insertText(turn.text, self._format(1.1))
            for cell in (speaker, said) if n % 2 == 0 else ():
                _shade(cell)

    def _columns(self, cursor: QTextCursor, columns: dict[str, Passage]) -> None:
        bands = math.ceil(len(columns) / _MOST_COLUMNS)
        across = math.ceil(len(columns) / bands)
        table = _table(cursor, 2 * bands, [QTextLength(QTextLength.Type.PercentageLength, 100 / across)] * across)
        for n, (name, passage) in enumerate(columns.items()):
            heading, body = (table.cellAt(n // across * 2 + below, n % across) for below in (0, 1))
            heading.firstCursorPosition().insertText(name, self._format(bold=True))
            _shade(heading)
            inside = body.firstCursorPosition()
            for k, turn in enumerate(passage if isinstance(passage, list) else [Turn("", passage)]):
                speaker = "\n" * bool(k) + turn.speaker + "\n" * bool(turn.speaker)
                inside.insertText(speaker, self._format(grey=True, bold=True))
                inside.insertText(turn.text, self._format(1.1))


def _block(cursor: QTextCursor, is_fresh: bool) -> QTextCursor:
    if not is_fresh:
        cursor.insertBlock(QTextBlockFormat())
    return cursor


def _table(cursor: QTextCursor, rows: int, widths: list[QTextLength], ruled: bool = True) -> QTextTable:
    style = QTextTableFormat()
    style.setColumnWidthConstraints(widths)
    style.setCellPadding(theme.scaled(6))
    style.setCellSpacing(0)
    style.setBorderCollapse(True)
    style.setBorder(ruled)
    style.setBorderBrush(QColor(theme.LINE))
    style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    style.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
    style.setTopMargin(6 * (cursor.position() > 0))
    style.setBottomMargin(6)
    return cursor.insertTable(rows, len(widths), style)


def _shade(cell: QTextTableCell) -> None:
    style = cell.format()
    style.setBackground(QColor(theme.DESK))
    cell.setFormat(style)

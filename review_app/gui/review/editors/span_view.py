"""The text under review, in which the lead selects with the mouse or the arrows."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame, QToolTip

from review_app.gui import theme
from review_app.gui.review.answers import voters
from review_app.gui.review.editors.span_sheet import Marked, SpanSheet
from review_app.gui.review.editors.wrapped_text import WrappedText
from review_app.gui.widgets import tip
from review_app.model.i18n import _

Key, Modifier = Qt.Key, Qt.KeyboardModifier


class SpanView(QAbstractScrollArea):
    bar_clicked = Signal(object, bool)
    """The span, and whether the click was a double one."""
    text_clicked = Signal(int)
    left = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.anchor = self.caret = 0
        self._text, self._marked, self._is_dragging = "", Marked(), False
        self._wrapping: tuple[str, int, float] | None = None
        self.setAccessibleName(_("The text, with the raters' spans"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor)
        self.sheet = self._new_sheet()

    @property
    def selection(self) -> tuple[int, int] | None:
        return self.sheet.text.trimmed(self.anchor, self.caret)

    def show_text(self, text: str, marked: Marked) -> None:
        if text != self._text:
            self.anchor = self.caret = 0
            self.verticalScrollBar().setValue(0)
            self.setAccessibleDescription(text)
        self._text, self._marked = text, marked
        self.sheet = self._new_sheet()
        self._reveal_place()

    def _new_sheet(self) -> SpanSheet:
        font, gutter = QFont(self.font()), theme.scaled(70)
        font.setPointSizeF(font.pointSizeF() * 1.15)
        wrapping = (self._text, max(self.viewport().width() - gutter - 4, gutter), font.pointSizeF())
        text = self.sheet.text if wrapping == self._wrapping else WrappedText(self._text, font, wrapping[1])
        self._wrapping, sheet = wrapping, SpanSheet(text, self._marked, self.font(), gutter)
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(int(sheet.tops[-1]) - height, 0))
        bar.setPageStep(height)
        bar.setSingleStep(self.fontMetrics().height())
        self.viewport().update()
        return sheet

    def _reveal_place(self) -> None:
        if self._marked.current:
            self._reveal(min(span.place[0] for span in self._marked.current), centred=True)

    def _reveal(self, offset: float, centred: bool = False) -> None:
        line, bar, height = self.sheet.text.line_of(offset), self.verticalScrollBar(), self.viewport().height()
        top, bottom = map(int, self.sheet.tops[line : line + 2])
        if top < bar.value() or bottom > bar.value() + height:
            nearest = top if top < bar.value() else bottom - height
            bar.setValue(min((top + bottom - height) // 2 if centred else nearest, top))

    def select(self, anchor: int, caret: int) -> None:
        self.anchor, self.caret = (min(offset, len(self._text)) for offset in (anchor, caret))
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.sheet = self._new_sheet()
        self._reveal(self.caret) if self.hasFocus() else self._reveal_place()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, top, sheet = QPainter(self.viewport()), self.verticalScrollBar().value(), self.sheet
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(0, -top)
        sheet.paint(painter, QRectF(self.viewport().rect().translated(0, top)), self.selection)
        if self.hasFocus():
            painter.fillRect(sheet.area(sheet.text.line_of(self.caret), (self.caret,) * 2), QColor(theme.ACCENT))

    def _point(self, event: QMouseEvent | QHelpEvent) -> QPointF:
        at = event.position() if isinstance(event, QMouseEvent) else QPointF(event.pos())
        return at + QPointF(0, self.verticalScrollBar().value())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        bar, offset = self.sheet.bar_at(self._point(event)), self.sheet.offset_at(self._point(event))
        self._is_dragging = bar is None
        self.select(self.anchor if event.modifiers() & Modifier.ShiftModifier else offset, offset)
        if bar:
            self.bar_clicked.emit(bar[0], False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging:
            self.select(self.anchor, self.sheet.offset_at(self._point(event)))
            self._reveal(self.caret)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.selection:
            self.setFocus()
        elif self._is_dragging:
            self.text_clicked.emit(self.caret)
        self._is_dragging = False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        text = self.sheet.text
        if bar := self.sheet.bar_at(self._point(event)):
            self.bar_clicked.emit(bar[0], True)
        else:
            end = text.beside(self.sheet.offset_at(self._point(event)), forward=True, by_word=True)
            self.select(text.beside(end, forward=False, by_word=True), end)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        bar = self.sheet.bar_at(self._point(event))
        lines = (bar[0].label, voters(bar[1].bars[bar[0]]), _("A double click accepts it.")) if bar else ()
        QToolTip.showText(event.globalPos(), tip("\n".join(filter(None, lines))), self)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (offset := self._moved(event)) is not None:
            self.select(self.anchor if event.modifiers() & Modifier.ShiftModifier else offset, offset)
            self._reveal(offset)
        elif event.matches(QKeySequence.StandardKey.Copy) and self.selection:
            QApplication.clipboard().setText(self._text[slice(*self.selection)])
        elif event.key() == Key.Key_Escape:
            self.left.emit()
        else:
            event.ignore()

    def _moved(self, event: QKeyEvent) -> int | None:
        text, key = self.sheet.text, event.key()
        line = text.line_of(self.caret)
        if key in (Key.Key_Left, Key.Key_Right):
            by_word = bool(event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier))
            return text.beside(self.caret, key == Key.Key_Right, by_word)
        if key in (Key.Key_Up, Key.Key_Down):
            other = min(max(line + (1 if key == Key.Key_Down else -1), 0), len(text.lines) - 1)
            return text.offset_at(other, text.x_of(line, self.caret))
        if key in (Key.Key_Home, Key.Key_End):
            return text.starts[line] if key == Key.Key_Home else text.offset_at(line, self.width())
        return None

"""Rows to pick from by key or by click."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from review_app.gui import theme
from review_app.gui.review.choices import MOST_ROWS, Choice
from review_app.gui.tables import ROOT, Index, Role
from review_app.gui.theme import scaled
from review_app.gui.widgets import tip
from review_app.model.i18n import _, shortened


class _Model(QAbstractListModel):
    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.choices: list[Choice] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.choices)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.ToolTipRole, Role.DisplayRole):
            return None
        choice = self.choices[index.row()]
        title = "✓ " * choice.is_final + f"{choice.label}: {choice.votes}"
        text = "\n".join(filter(None, [title, choice.definition, choice.voters, *choice.reasons]))
        return tip(text) if role == Role.ToolTipRole else text


class _Painter(QStyledItemDelegate):
    def __init__(self, parent: QListView, model: _Model) -> None:
        super().__init__(parent)
        self._list, self._model = parent, model
        self.name_width, self.shows_votes, self.has_boxes, self.padding = 100, True, False, 12

    @property
    def line_height(self) -> int:
        return self._list.fontMetrics().height() + self.padding

    def height_of(self, choice: Choice) -> int:
        return self.line_height + (self._list.fontMetrics().height() - 1) * (
            bool(choice.definition) + len(choice.reasons)
        )

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, self.height_of(self._model.choices[index.row()]))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        choice, font = self._model.choices[index.row()], QFont(option.font)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_Selected):
            painter.fillRect(option.rect, QColor(theme.TINT))
        painter.translate(option.rect.topLeft())
        line, width, left = self.line_height, option.rect.width(), scaled(36 + 24 * self.has_boxes)

        def write(text: str, x: int, room: int, colour: str, bold: bool = False, centred: bool = False) -> None:
            font.setBold(bold)
            painter.setFont(font)
            painter.setPen(QColor(colour))
            shown = painter.fontMetrics().elidedText(
                shortened(text, 300), Qt.TextElideMode.ElideMiddle if bold else Qt.TextElideMode.ElideRight, room
            )
            alignment = Qt.AlignmentFlag.AlignCenter if centred else Qt.AlignmentFlag.AlignVCenter
            painter.drawText(QRect(x, 0, room, line), alignment, shown)

        def box(x: int, side: int, edge: str, fill: str) -> None:
            painter.setPen(QColor(edge))
            painter.setBrush(QColor(fill))
            painter.drawRoundedRect(QRectF(x + 0.5, (line - side) // 2 + 0.5, side, side), 4, 4)

        if choice.key:
            box(scaled(4), scaled(21), theme.EDGE, theme.DESK)
            write(choice.key, scaled(4), scaled(22), theme.INK, bold=True, centred=True)
        if self.has_boxes and not choice.is_new:
            box(scaled(35), scaled(15), *((theme.ACCENT,) * 2 if choice.is_final else (theme.FAINT, theme.PAPER)))
            write("✓" * choice.is_final, scaled(33), scaled(20), theme.PAPER, bold=True, centred=True)
        name = "✓ " * (choice.is_final and not self.has_boxes) + (choice.label or _("(no label)"))
        if choice.is_new:
            write(_("Add the new label “{label}”").format(label=choice.label), left, width - left, theme.ACCENT)
        elif choice.share is None or not self.shows_votes:
            write(name, left, width - left, theme.INK, bold=True)
        else:
            room = min(self.name_width, width * 9 // 20)
            write(name, left, room, theme.INK, bold=choice.is_final or choice.votes > 0)
            track = QRectF(left + room + scaled(8), (line - scaled(11)) // 2, scaled(90), scaled(11))
            painter.fillRect(track, QColor(theme.DESK))
            painter.fillRect(track.adjusted(0, 0, -track.width() * (1 - choice.share), 0), choice.colour)
            x = int(track.right()) + scaled(4)
            write(str(choice.votes or ""), x, scaled(32), theme.INK, bold=True, centred=True)
            voters = _("by {raters}").format(raters=choice.voters) * bool(choice.voters)
            write(voters, x + scaled(36), width - x - scaled(40), theme.MUTED)
        painter.translate(0, 3)
        for text in filter(None, (choice.definition, *choice.reasons)):
            painter.translate(0, option.fontMetrics.height() - 1)
            write(text, left, width - left, theme.MUTED)
        painter.restore()


class ChoiceList(QListView):
    picked = Signal(int)
    """The row."""

    def __init__(self, name: str, padding: int = 12) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setAccessibleName(name)
        self.setProperty("kind", "flat")
        self._model, self._tallest = _Model(self), 0
        self._painter = _Painter(self, self._model)
        self._painter.padding = padding
        self.setModel(self._model)
        self.setItemDelegate(self._painter)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda index: self.picked.emit(index.row()))

    @property
    def choices(self) -> list[Choice]:
        return self._model.choices

    def show_choices(self, choices: list[Choice], rows: int, shows_votes: bool, has_boxes: bool = False) -> None:
        """It is tall enough for `rows` of them, so that narrowing them down moves nothing else."""
        painter, scrolled = self._painter, self.verticalScrollBar().value()
        is_same = [choice.label for choice in choices] == [choice.label for choice in self.choices]
        self._model.beginResetModel()
        self._model.choices = choices
        self._model.endResetModel()
        widths = (self.fontMetrics().horizontalAdvance(choice.label[:80]) for choice in choices[:30])
        painter.name_width = int(max(widths, default=0) * 1.15) + scaled(24)
        painter.shows_votes, painter.has_boxes = shows_votes, has_boxes
        self._tallest = sum(map(painter.height_of, choices[:rows])) + painter.line_height * max(rows - len(choices), 0)
        self.fit()
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled * is_same)

    def fit(self) -> None:
        """The item itself must keep most of the window."""
        line = self._painter.line_height
        most = min(max(self.window().height() * 3 // 8 // line, 4), MOST_ROWS + 2)
        self.setFixedHeight(min(self._tallest, line * most) + 2)

    def reveal_final(self) -> None:
        self.scrollTo(self._model.index(next((n for n, choice in enumerate(self.choices) if choice.is_final), 0)))

    def step(self, rows: int) -> None:
        if self.choices:
            self.setCurrentIndex(self._model.index((self.currentIndex().row() + rows) % len(self.choices)))

    def pick_current(self) -> None:
        if self.currentIndex().isValid():
            self.picked.emit(self.currentIndex().row())

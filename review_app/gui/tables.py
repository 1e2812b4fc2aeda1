"""A read-only table of figures, which sorts, explains its columns and can be copied."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from review_app.gui import theme
from review_app.gui.copying import as_text, make_copyable
from review_app.gui.remembered import ColumnWidths
from review_app.gui.widgets import EXPLAIN_KEY, context_action, pop_up, tip
from review_app.model.i18n import _, shortened

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
SORT_KEY = "Ctrl+R"
Role = Qt.ItemDataRole
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)


@dataclass(frozen=True)
class Field:
    title: str
    text: Callable[[Any], str]
    explanation: str = ""
    value: Callable[[Any], float | None] | None = None
    """What the column sorts by. One that has this is aligned as numbers are."""
    hint: Callable[[Any], str] | None = None
    colour: Callable[[Any], str | None] | None = None


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.fields: Sequence[Field] = ()
        self.rows: list[Any] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.fields)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        field, row = self.fields[index.column()], self.rows[index.row()]
        if role == Role.DisplayRole:
            return shortened(field.text(row), 200)
        if role == Role.AccessibleTextRole:
            return field.text(row)
        if role == Role.ToolTipRole:
            return tip((field.hint or field.text)(row))
        if role == Role.TextAlignmentRole:
            return _RIGHT if field.value else _LEFT
        if role == Role.ForegroundRole and field.colour and (colour := field.colour(row)):
            return QColor(colour)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical or section >= len(self.fields):
            return None
        field = self.fields[section]
        return {
            Role.DisplayRole: field.title,
            Role.ToolTipRole: tip(field.explanation),
            Role.AccessibleDescriptionRole: field.explanation,
            Role.TextAlignmentRole: _RIGHT if field.value else _LEFT,
        }.get(Role(role))

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if 0 <= column < len(self.fields):
            key: Callable[[Any], Any] = self.fields[column].value or self.fields[column].text
            known = sorted(
                (row for row in self.rows if key(row) is not None),
                key=key,
                reverse=order is Qt.SortOrder.DescendingOrder,
            )
            self.beginResetModel()
            self.rows = known + [row for row in self.rows if key(row) is None]
            self.endResetModel()


class FigureTable(QTableView):
    chosen = Signal(object)
    """A row was clicked (in a table that selects: double-clicked), or Enter was pressed on it."""

    def __init__(self, name: str, selects: bool = False, most_rows: int | None = None) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self._model, self._most_rows = _Model(self), most_rows
        self.setProperty("kind", "figures")
        self.setModel(self._model)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(
            QAbstractItemView.SelectionMode.ExtendedSelection
            if selects
            else QAbstractItemView.SelectionMode.NoSelection
        )
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(50)
        header.setMinimumSectionSize(40)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(selects)
        self.empty = _("Nothing to show here.")
        """What stands in place of the rows when there are none."""
        self._widths = ColumnWidths(self)
        make_copyable(self)
        context_action(self, _("Explain the columns"), self._explain, EXPLAIN_KEY)
        if selects:
            context_action(self, _("Sort by this column"), self._sort_by_current, SORT_KEY)
        (self.doubleClicked if selects else self.clicked).connect(
            lambda index: self.chosen.emit(self.rows[index.row()])
        )

    @property
    def rows(self) -> list[Any]:
        return self._model.rows

    @property
    def selected(self) -> list[Any]:
        return [self.rows[index.row()] for index in self.selectionModel().selectedRows()]

    def show_rows(self, fields: Sequence[Field], rows: Sequence[Any], stretch: int = 0) -> None:
        self._model.beginResetModel()
        self._model.fields, self._model.rows = fields, list(rows)
        self._model.endResetModel()
        header = self.horizontalHeader()
        self._model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setMaximumSectionSize(theme.scaled(320))
        self.resizeColumnsToContents()
        header.setMaximumSectionSize(-1)
        if stretch < 0:
            header.setStretchLastSection(True)
        else:
            header.setSectionResizeMode(stretch, QHeaderView.ResizeMode.Stretch)
        self._widths.restore()
        if self._most_rows:
            lines = min(len(rows) or 1, self._most_rows) * self.verticalHeader().defaultSectionSize()
            self.setFixedHeight(header.sizeHint().height() + lines + 2)

    def as_text(self) -> str:
        return as_text(self, range(len(self.rows)))

    def _explain(self) -> None:
        lines = [
            _("{name}: {text}").format(name=field.title, text=field.explanation)
            for field in self._model.fields
            if field.explanation
        ]
        current = self.currentIndex()
        if current.isValid() and (hint := self._model.fields[current.column()].hint):
            lines.insert(0, hint(self.rows[current.row()]))
        pop_up(self, "\n\n".join(filter(None, lines)))

    def _sort_by_current(self) -> None:
        header, current = self.horizontalHeader(), self.currentIndex()
        column, order = max(current.column(), 0), Qt.SortOrder
        again = header.sortIndicatorSection() == column and header.sortIndicatorOrder() is order.AscendingOrder
        self.sortByColumn(column, order.DescendingOrder if again else order.AscendingOrder)
        self.setCurrentIndex(self._model.index(0, column))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.chosen.emit(self.rows[self.currentIndex().row()])
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._model.fields and not self.rows:
            painter = QPainter(self.viewport())
            painter.setPen(QColor(theme.MUTED))
            painter.drawText(
                self.viewport().rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.empty
            )

"""The list of items. It holds an array of positions and draws only the rows in view, so a million cost nothing."""

import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from review_app.gui import theme
from review_app.gui.review.answers import brief
from review_app.gui.session import Session
from review_app.gui.tables import ROOT, Index, Role
from review_app.gui.widgets import tip
from review_app.model.arrays import Ints
from review_app.model.dataset import Items
from review_app.model.i18n import _, shortened
from review_app.model.marks import NOTHING
from review_app.model.steps import Status
from review_app.review.items.exhibit import gist
from review_app.review.rounds.audit import verdict

AGREEMENT, VOTES, ITEM, OUTCOME = range(4)
_CACHED_ROWS = 500
_MOST_RUNS = 100
"""Qt takes seconds to change a selection of thousands of separate runs."""
_ROWS_AHEAD = 3


def status_name(status: Status) -> str:
    return {
        Status.UNRATED: _("Unrated"),
        Status.SINGLE: _("One rating"),
        Status.UNANIMOUS: _("Unanimous"),
        Status.OPEN: _("Open"),
        Status.DISCUSSING: _("Discussing"),
        Status.STALE: _("Stale"),
        Status.DECIDED: _("Decided"),
        Status.EXCLUDED: _("Excluded"),
    }[status]


def _line(items: Items, item: int) -> str:
    """Its text or, with none, its conversation or its key."""
    cells = filter(None, (items.columns[name][item] for name in items.text_columns or items.columns))
    lines = [line for cell in cells if (line := gist(cell)) != cell or items.text_columns]
    return "\n".join(lines).strip() or items.keys[item]


class _Row(NamedTuple):
    texts: tuple[str, str, str, str]
    votes: list[tuple[str, int]]
    finished: bool


class QueueModel(QAbstractTableModel):
    def __init__(self, parent: QTableView, session: Session) -> None:
        super().__init__(parent)
        self.items: Ints = np.empty(0, dtype=np.int64)
        self.blind = False
        """In an audit, only the text shows, and whether the item has been checked."""
        self._session = session
        self._rows: dict[int, _Row] = {}

    def show_items(self, items: Ints) -> None:
        self.beginResetModel()
        self.items = items
        self._rows.clear()
        self.endResetModel()

    def forget(self, items: Ints | None) -> None:
        for item in list(self._rows) if items is None or len(items) > _CACHED_ROWS else items.tolist():
            self._rows.pop(item, None)

    def row(self, index: Index) -> _Row:
        item = int(self.items[index.row()])
        if item not in self._rows and self._session.waiting.runner.busy:
            # The step that is running may be replacing the items.
            return _Row(("", "", "", ""), [], False)
        if item not in self._rows:
            if len(self._rows) > _CACHED_ROWS:
                self._rows.clear()
            self._rows[item] = self._describe(item)
        return self._rows[item]

    def _describe(self, item: int) -> _Row:
        standing, one = self._session.standing(), np.array([item])
        items, tally, status = standing.dataset.items, standing.tally_of_item[item], Status(standing.status(one)[0])
        scale, text = standing.question.scale, _line(items, item)
        if self.blind and (audit := standing.settings.audit):
            given = verdict(standing, audit, item)
            return _Row(("", "", text, "" if given is None else f"✓ {brief(scale, given)}"), [], given is not None)
        counts = Counter[str]()
        for code, count in standing.tallies.cells(tally):
            for label in scale.labels_in(standing.votes.labels[code]) or [NOTHING]:
                counts[label] += count
        votes = self._session.style().in_order(counts)
        agreement = "" if math.isnan(standing.priority[tally]) else f"{standing.priority[tally]:.2f}"
        outcome = "" if status is Status.OPEN else status_name(status)
        if status is Status.DECIDED:
            outcome = "✓ " + brief(scale, standing.labels[standing.ruled_label(one)[0]])
        named = (f"{scale.shown(label) if label == NOTHING else label}: {count}" for label, count in votes[:20])
        texts = (agreement, "; ".join(named), text, outcome)
        return _Row(texts, votes, status in (Status.DECIDED, Status.EXCLUDED))

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.items)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 4

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return "" if index.column() == VOTES else shortened(self.row(index).texts[index.column()], 160)
        if role == Role.ForegroundRole:
            return QColor(theme.MUTED) if self.row(index).finished else None
        if role == Role.ToolTipRole:
            return tip(self.row(index).texts[index.column()])
        return self.row(index).texts[index.column()] if role == Role.AccessibleTextRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Horizontal and role == Role.DisplayRole:
            return ("Pᵢ", _("Votes"), _("Item"), _("Outcome"))[section]
        if orientation is Qt.Orientation.Horizontal and role == Role.ToolTipRole and section == AGREEMENT:
            is_plain = self._session.standing().question.scale.notation is None
            alike = _("How alike the answers of the item's pairs of raters are, on average")
            return tip(_("The share of the item's pairs of raters who agree") if is_plain else alike)
        return None


class _VoteBar(QStyledItemDelegate):
    def __init__(self, parent: QTableView, model: QueueModel, session: Session) -> None:
        super().__init__(parent)
        self._model, self._session = model, session

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if not (row := self._model.row(index)).votes:
            return
        style = self._session.style()
        area = QRectF(option.rect).adjusted(4, 8, -6, -8)
        left, unit = area.left(), area.width() / max(sum(count for _label, count in row.votes), 1)
        for label, count in row.votes:
            colour = style.colour(label)
            colour.setAlpha(110 if row.finished else 255)
            # The gaps tell the parts apart without their colours.
            painter.fillRect(QRectF(left, area.top(), max(unit * count - 2, 0.5), area.height()), colour)
            left += unit * count


class QueueTable(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(_("Items to review"))
        self.queue = QueueModel(self, session)
        self.setModel(self.queue)
        self.setItemDelegateForColumn(VOTES, _VoteBar(self, self.queue, session))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setStyleSheet("QTableView { outline: 0; }")
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        header = self.horizontalHeader()
        # Sharing the table's selection, the header would check every selected row at each repaint.
        header.setSelectionModel(QItemSelectionModel(self.queue, header))
        header.setSectionsClickable(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionResizeMode(ITEM, QHeaderView.ResizeMode.Stretch)
        letter = self.fontMetrics().horizontalAdvance("0")
        # With large text, the room goes to the item.
        for section, width in ((AGREEMENT, 4 * letter + 14), (VOTES, 78), (OUTCOME, min(14 * letter, 130))):
            header.resizeSection(section, max(width, header.sectionSizeHint(section)))

    @property
    def current_item(self) -> int | None:
        return int(self.queue.items[self.currentIndex().row()]) if self.currentIndex().isValid() else None

    @property
    def next_item(self) -> int | None:
        return next(iter(self.queue.items[self.currentIndex().row() + 1 :][:1].tolist()), None)

    def chosen_items(self) -> Ints:
        """The selection or, with none, the current item."""
        selection, current = self.selectionModel().selection(), self.currentIndex().row()
        spans = sorted((span.top(), span.bottom() + 1) for span in map(selection.at, range(selection.count())))
        rows, reached = [np.arange(current, current + (current >= 0 and not spans))], 0
        for start, end in spans:
            rows.append(np.arange(max(start, reached), end))
            reached = max(reached, end)
        return np.asarray(self.queue.items[np.concatenate(rows)])

    def go_to_row(self, row: int | None) -> None:
        flags = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows
        self.selectionModel().setCurrentIndex(ROOT if row is None else self.queue.index(row, ITEM), flags)
        if row is not None:
            # What comes next stays in sight.
            self.scrollTo(self.queue.index(min(row + _ROWS_AHEAD, len(self.queue.items) - 1), ITEM))
            self.scrollTo(self.currentIndex())

    def select_rows(self, rows: Ints) -> None:
        if np.count_nonzero(np.diff(rows) > 1) > _MOST_RUNS:
            rows = self._gather(rows)
        selection = QItemSelection()
        for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1):
            selection.select(self.queue.index(int(run[0]), 0), self.queue.index(int(run[-1]), OUTCOME))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _gather(self, rows: Ints) -> Ints:
        """Moves the rows together, to where the first is, and says where they now are."""
        items, current, first = self.queue.items, self.current_item, int(rows[0])
        self.queue.show_items(np.insert(np.delete(items, rows), first, items[rows]))
        self.go_to_row(None if current is None else self.row_of(current))
        return np.arange(first, first + len(rows))

    def set_blind(self, blind: bool) -> None:
        self.queue.blind = blind
        for section in (AGREEMENT, VOTES):
            self.setColumnHidden(section, blind)

    def row_of(self, item: int) -> int | None:
        found = np.flatnonzero(self.queue.items == item)
        return int(found[0]) if len(found) else None

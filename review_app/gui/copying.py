"""Copying a table as text that a spreadsheet takes cell by cell, and never runs."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QTableView, QWidget

from review_app.gui.widgets import context_action, pop_up
from review_app.model.i18n import _

_MOST_ROWS = 10_000
_Role = Qt.ItemDataRole


def offer_copying(page: QWidget) -> None:
    for table in page.findChildren(QTableView):
        make_copyable(table)


def make_copyable(table: QTableView) -> None:
    if not table.property("copyable"):
        table.setProperty("copyable", True)
        context_action(table, _("Copy the table"), lambda: _copy(table), QKeySequence.StandardKey.Copy)


def _copy(table: QTableView) -> None:
    rows = list(islice(_chosen_rows(table), _MOST_ROWS + 1))
    QApplication.clipboard().setText(as_text(table, rows[:_MOST_ROWS]))
    if len(rows) > _MOST_ROWS:
        pop_up(table, _("Only the first {n:,} rows were copied. An export holds them all.").format(n=_MOST_ROWS))


def _chosen_rows(table: QTableView) -> Iterator[int]:
    """The selected ones if there are several, or else all."""
    selection = table.selectionModel().selection()
    spans = sorted({(span.top(), span.bottom() + 1) for span in map(selection.at, range(selection.count()))})
    reached = 0
    for start, end in spans if spans and spans[-1][1] - spans[0][0] > 1 else [(0, table.model().rowCount())]:
        yield from range(max(start, reached), end)
        reached = max(reached, end)


def as_text(table: QTableView, rows: Iterable[int]) -> str:
    model = table.model()
    columns = [n for n in range(model.columnCount()) if not table.isColumnHidden(n)]

    def whole(row: int, column: int) -> object:
        # What a screen reader says is not cut short, and stands in for what is painted.
        index = model.index(row, column)
        return model.data(index, _Role.AccessibleTextRole) or model.data(index, _Role.DisplayRole)

    titles = [model.headerData(n, Qt.Orientation.Horizontal, _Role.DisplayRole) for n in columns]
    lines = [titles] * (not table.horizontalHeader().isHidden()) + [[whole(row, n) for n in columns] for row in rows]
    text = io.StringIO()
    # Quoted as spreadsheets expect: they would take the quotes off a bare "=1+1", and run it.
    csv.writer(text, csv.excel_tab, lineterminator="\n").writerows(map(_inert, line) for line in lines)
    return text.getvalue().removesuffix("\n")


def _inert(value: object) -> str:
    # That module loads Polars, which the welcome page does not wait for.
    from review_app.exporting.delimited import runs_as_formula

    cell = "" if value is None else " ".join(str(value).split())
    return "'" + cell if runs_as_formula(cell) else cell

"""Splitters and columns that stay as the lead dragged them."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication, QHeaderView, QSplitter, QTableView, QWidget

from review_app.gui.preferences import Preferences


class ColumnWidths(QObject):
    """Only dragged columns are kept, so the others go on fitting their contents."""

    def __init__(self, table: QTableView) -> None:
        super().__init__(table)
        self.widths: dict[str, int] = {}
        self._header = table.horizontalHeader()
        self._header.sectionResized.connect(self._note)

    def _title(self, section: int) -> str:
        return str(self._header.model().headerData(section, Qt.Orientation.Horizontal, Qt.ItemDataRole.DisplayRole))

    def _is_draggable(self, section: int) -> bool:
        fills = self._header.stretchLastSection() and section == self._header.count() - 1
        return self._header.sectionResizeMode(section) is QHeaderView.ResizeMode.Interactive and not fills

    def _note(self, section: int, _old: int, width: int) -> None:
        dragging = self._header.cursor().shape() is Qt.CursorShape.SplitHCursor and QApplication.mouseButtons()
        if dragging and width and self._is_draggable(section):
            self.widths[self._title(section)] = width

    def restore(self) -> None:
        for section in filter(self._is_draggable, range(self._header.count())):
            if width := self.widths.get(self._title(section)):
                self._header.resizeSection(section, width)


def remember_layout(page: QWidget, preferences: Preferences) -> None:
    """Restores what is kept for this page, and notes each change in the preferences."""
    for n, splitter in enumerate(page.findChildren(QSplitter)):
        name = f"{type(page).__name__}.{n}"
        if len(sizes := preferences.splitters.get(name, [])) == splitter.count():
            # Qt keeps the proportions only of sizes that are above the parts' minimums.
            splitter.setSizes([size * 10 for size in sizes])
        splitter.splitterMoved.connect(partial(_note_sizes, preferences, name, splitter))
    for n, table in enumerate(page.findChildren(QTableView)):
        columns = table.findChild(ColumnWidths) or ColumnWidths(table)
        columns.widths = preferences.columns.setdefault(f"{type(page).__name__}.{n}", {})
        columns.restore()


def _note_sizes(preferences: Preferences, name: str, splitter: QSplitter, *_moved: int) -> None:
    preferences.splitters[name] = splitter.sizes()

"""A grid as it was read, under the role of each column."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QFrame, QMenu, QTableView

from review_app.gui import theme
from review_app.gui.tables import ROOT, Index
from review_app.gui.tables import Role as Data
from review_app.gui.widgets import column, entry, named, row, tip
from review_app.model.grid import Grid
from review_app.model.i18n import _, ngettext, pgettext, shortened
from review_app.model.mapping import Role, TableMapping

ROLE, QUESTION, RATER, OPTION = range(4)
_MAIN = (Role.LABEL, Role.COUNT, Role.RATER, Role.ITEM, Role.TEXT)
_ASKS = (Role.LABEL, Role.COUNT, Role.GOLD, Role.MODEL)
_MOST_MEASURED = 200
_FEW_COLUMNS = 3


def _tint(role: Role) -> str:
    tints = (theme.TINT, theme.TINT, theme.WARN_TINT, theme.GOOD_TINT, theme.GOOD_TINT)
    return dict(zip(_MAIN, tints, strict=True)).get(role, theme.DESK)


def role_names() -> dict[Role, str]:
    return {
        Role.ITEM: _("Item id"),
        Role.TEXT: _("Text or picture"),
        Role.LABEL: pgettext("role", "Ratings"),
        Role.RATER: _("Rater's name"),
        Role.COUNT: _("Vote count"),
        Role.INFO: _("About the item"),
        Role.IGNORE: _("Ignore"),
        Role.QUESTION: _("Question's name"),
        Role.PLACE: _("Span or box position"),
        Role.GOLD: _("Gold label"),
        Role.MODEL: _("A model's labels"),
        Role.REASON: _("Rater's reason"),
        Role.TIME: _("Date or time"),
        Role.SECONDS: _("Seconds taken"),
        Role.VERSION: _("Guideline version"),
    }


class _Model(QAbstractTableModel):
    grid: Grid | None = None
    table: TableMapping | None = None

    def show_table(self, grid: Grid, table: TableMapping) -> None:
        if grid is self.grid:
            self.table = table
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))
        else:
            self.beginResetModel()
            self.grid, self.table = grid, table
            self.endResetModel()

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.columns) if self.table else 0


class _Roles(_Model):
    edited = Signal(int, int, str)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 4

    def _editable(self, index: Index) -> bool:
        if self.table is None or index.row() == ROLE:
            return False
        found = self.table.columns[index.column()]
        if index.row() != RATER:
            return found.role in _ASKS if index.row() == QUESTION else bool(found.option)
        is_own = found.role is Role.LABEL or (found.role is Role.REASON and not self.table.table_rater)
        return is_own and not self.table.having(Role.RATER) and not found.item

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if self._editable(index) else Qt.ItemFlag.NoItemFlags)

    def data(self, index: Index, role: int = Data.DisplayRole) -> Any:
        assert self.table is not None
        found = self.table.columns[index.column()]
        if role in (Data.DisplayRole, Data.EditRole):
            return (
                (role_names()[found.role] + " ▾", found.question, found.rater, found.option)[index.row()]
                if index.row() == ROLE or self._editable(index)
                else ""
            )
        if role == Data.BackgroundRole and index.row() == ROLE:
            return QColor(_tint(found.role))
        if role == Data.FontRole and index.row() == ROLE:
            font = QFont()
            font.setBold(found.role in _MAIN)
            return font
        if role == Data.ToolTipRole:
            return tip(
                _("Click to change the column's role")
                if index.row() == ROLE
                else _("Double-click to change") * self._editable(index)
            )
        return None

    def setData(self, index: Index, value: Any, role: int = Data.EditRole) -> bool:
        if str(value).strip() not in ("", self.data(index)):
            self.edited.emit(index.row(), index.column(), str(value).strip())
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Data.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return (_("Role"), _("Question"), _("Rater"), _("Label"))[section] if role == Data.DisplayRole else None
        name = self.table.columns[section].name if self.table and section < self.columnCount() else ""
        return shortened(name, 60) if role == Data.DisplayRole else tip(name) if role == Data.ToolTipRole else None


class _Cells(_Model):
    def rowCount(self, parent: Index = ROOT) -> int:
        return self.grid.cells.height if self.grid else 0

    def data(self, index: Index, role: int = Data.DisplayRole) -> Any:
        assert self.grid is not None and self.table is not None  # noqa: PT018
        if role in (Data.DisplayRole, Data.ToolTipRole):
            cell = self.grid.cells.item(index.row(), index.column()) or ""
            return shortened(cell, 120) if role == Data.DisplayRole else tip(cell)
        shape = self.table.shape
        if role == Data.BackgroundRole and 0 <= index.row() - shape.header_start < shape.header_rows:
            return QColor(theme.DESK)
        if role == Data.ForegroundRole:
            is_data = shape.data_start <= index.row() < (shape.data_end or self.rowCount())
            read = is_data and self.table.used and self.table.columns[index.column()].role is not Role.IGNORE
            return None if read else QColor(theme.FAINT)
        return None


class _RolesView(QTableView):
    role_wanted = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_F2) and self.currentIndex().row() == ROLE:
            self.role_wanted.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # The Enter that ends an edit must not accept the whole preview as well.
            event.setAccepted(self.state() is QAbstractItemView.State.EditingState)
        else:
            super().keyPressEvent(event)


class Sheet(QFrame):
    role_chosen = Signal(list, object)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.roles, self.cells = (
            named(_RolesView(), _("Roles of the columns")),
            named(QTableView(), _("The file's cells")),
        )
        self.ignored = QCheckBox()
        self._foldable: list[int] = []
        self.ignored.clicked.connect(self._fold)
        self.roles_model, self._cells_model = _Roles(self), _Cells(self)
        line = self.fontMetrics().height() + 8
        for view, model in ((self.roles, self.roles_model), (self.cells, self._cells_model)):
            view.setModel(model)
            view.setWordWrap(False)
            view.setTabKeyNavigation(False)
            view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
            view.verticalHeader().setDefaultSectionSize(line)
            view.verticalHeader().setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 10)
            for header in (view.verticalHeader(), view.horizontalHeader()):
                header.setSelectionModel(QItemSelectionModel(model, header))
        self.cells.horizontalHeader().hide()
        self.roles.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.roles.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.roles.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.roles.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.cells.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        above = row(self.roles)
        above.setContentsMargins(0, 0, self.cells.verticalScrollBar().sizeHint().width(), 0)
        self.setLayout(column(above, self.cells, self.ignored, margin=6, spacing=4))
        for leader, follower in ((self.roles, self.cells), (self.cells, self.roles)):
            leader.horizontalScrollBar().valueChanged.connect(follower.horizontalScrollBar().setValue)
        self.roles.horizontalHeader().sectionResized.connect(lambda n, _old, width: self.cells.setColumnWidth(n, width))
        self.roles.clicked.connect(self._offer_roles)
        self.roles.role_wanted.connect(self._offer_roles)

    def show_table(self, grid: Grid, table: TableMapping) -> None:
        is_other = grid is not self.roles_model.grid
        has_ratings = table.used and table.holds_ratings
        for model in (self.roles_model, self._cells_model):
            model.show_table(grid, table)
        has_ticks = any(found.option for found in table.columns)
        self.roles.setRowHidden(OPTION, not has_ticks)
        self.roles.setFixedHeight((4 + has_ticks) * self.roles.verticalHeader().defaultSectionSize() + 8)
        letter = self.fontMetrics().horizontalAdvance("0")
        text_letters = 30 if len(table.columns) > _FEW_COLUMNS else 60
        top = grid.cells.slice(table.shape.data_start, 20)[:, :_MOST_MEASURED].rows() if is_other else []
        for n, found in enumerate(table.columns[:_MOST_MEASURED] if is_other else ()):
            longest = max((len(cells[n].encode()) for cells in top if cells[n]), default=0)
            shown = max(longest, len(found.name.encode()) + 2) if found.role in _MAIN else 0
            width = letter * min(shown + 1, text_letters if found.role in (Role.TEXT, Role.ITEM) else 18)
            for view in (self.roles, self.cells):
                view.setColumnWidth(
                    n,
                    max(
                        width, self.fontMetrics().horizontalAdvance(role_names()[found.role]) + 5 * letter, 12 * letter
                    ),
                )
        ignored = [n for n, found in enumerate(table.columns) if found.role is Role.IGNORE]
        # A platform's bookkeeping would push the ratings out of sight. A column ignored by hand stays in place.
        if is_other:
            self._foldable = ignored if len(ignored) > _FEW_COLUMNS else []
        self._foldable = sorted({*self._foldable} & {*ignored}) if has_ratings else []
        self._fold()

    def _fold(self) -> None:
        count = len(self._foldable)
        text = ngettext("Show {n:,} ignored column", "Show {n:,} ignored columns", count)
        self.ignored.setText(text.format(n=count))
        self.ignored.setVisible(count > 0)
        hidden = set() if self.ignored.isChecked() else set(self._foldable)
        for view in (self.cells, self.roles):
            for n in range(self.roles_model.columnCount()):
                view.setColumnHidden(n, n in hidden)

    def show_row(self, number: int) -> None:
        self.cells.selectRow(number - 1)
        self.cells.scrollTo(
            self._cells_model.index(number - 1, max(self.cells.columnAt(0), 0)),
            QAbstractItemView.ScrollHint.PositionAtCenter,
        )

    def _offer_roles(self) -> None:
        """For all the selected columns, so that a run of them takes one choice."""
        current, table = self.roles.currentIndex(), self.roles_model.table
        if current.row() != ROLE:
            return
        columns = sorted({current.column(), *(index.column() for index in self.roles.selectedIndexes())})
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for role, name in role_names().items():
            is_now = table is not None and table.columns[current.column()].role is role
            entry(menu, name, lambda role=role: self.role_chosen.emit(columns, role), is_now)  # type: ignore[misc]
            if role is Role.IGNORE:
                menu.addSeparator()
        menu.popup(self.roles.viewport().mapToGlobal(self.roles.visualRect(current).bottomLeft()))

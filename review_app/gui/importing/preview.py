"""The import preview: the guess is shown, can be corrected, and Enter accepts it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QCheckBox, QFileDialog, QLineEdit, QSpinBox, QWidget

from review_app.gui.importing.cleaning import Cleaning
from review_app.gui.importing.outcome import Outcome
from review_app.gui.importing.sheet import OPTION, QUESTION, RATER, Sheet
from review_app.gui.interpreter import keep_painting
from review_app.gui.tasks import Runner, busy_line
from review_app.gui.widgets import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    combo,
    key_text,
    label,
    named,
    offer,
    row,
    scrolling,
)
from review_app.importing.detection.detect import stated_shape
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, listed
from review_app.model.mapping import Mapping, Role
from review_app.review.sources import mapping_edits as edits
from review_app.review.sources.draft import Draft
from review_app.review.sources.reading import save_mapping

_SMALL_CELLS = 20_000


class Preview(QWidget):
    accepted = Signal(object)
    cancelled = Signal()
    reread = Signal(list, object)

    def __init__(self, parent: QWidget, draft: Draft, of_project: bool) -> None:
        super().__init__(parent)
        self.draft, self.runner = draft, Runner(self)
        self._accept_when_ready = self.to_review = False
        self.sheet, self.outcome = Sheet(), Outcome()
        self.cleaning = Cleaning(
            can_reread=not of_project
            and any(not grid.sheet for grid in draft.reading.grids)
            and bool(draft.reading.paths),
            save_mapping=self._save_mapping,
        )
        self.tables = combo(_("Table"), self._show, letters=22)
        self.used = QCheckBox(_("Use this table"))
        self.layouts = combo(_("Layout"), lambda: self._redetect(self.layouts.currentData()))
        self.header_row = named(QSpinBox(minimum=0), _("Header row"))
        self.header_row.setSpecialValueText(_("none"))
        self.header_row.setKeyboardTracking(False)
        self.header_rows = QCheckBox(_("Two header rows"))
        self.go = button(_("Apply (Enter)") if of_project else _("Open (Enter)"), self.accept, "primary")
        hint = _("Skip the Overview, and go straight to the conflicts ({keys})").format(keys=key_text("Ctrl+Enter"))
        self.review = button(_("Open and review"), lambda: self.accept(to_review=True), hint=hint)
        self.forget = button(_("Start from the guess"), lambda: self.change(self.draft.guess), "link")
        self._hint = ElidedLabel("muted")
        self._lay_out(of_project)
        self._connect()
        usable = [n for n, table in enumerate(draft.mapping.tables) if table.used and table.holds_ratings]
        offer(
            self.tables,
            {str(n): table.grid for n, table in enumerate(draft.mapping.tables)},
            str(next(iter(usable), 0)),
        )
        keep_painting()
        self._show()
        keep_painting()

    def _lay_out(self, of_project: bool) -> None:
        title = ElidedLabel("title")
        title.say(listed(list(dict.fromkeys(grid.file for grid in self.draft.reading.grids)), 3))
        controls = row(
            self.tables,
            self.used,
            label(_("Layout"), "muted"),
            self.layouts,
            label(_("Header row"), "muted"),
            self.header_row,
            self.header_rows,
            STRETCH,
        )
        side = scrolling(column(self.outcome, self.cleaning, STRETCH, spacing=10))
        side.setViewportMargins(0, 0, 4, 0)
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 52)
        side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        halves = column(controls, row(self.sheet, side, spacing=10))
        safe = _("Your decisions stay with their items, and the change can be undone.") if of_project else ""
        bottom = row(
            self.forget,
            STRETCH,
            label(safe, "muted"),
            button(_("Cancel"), self.cancelled.emit),
            self.review,
            self.go,
            spacing=14,
        )
        self.setLayout(column(title, self._hint, busy_line(self.runner), halves, bottom, margin=12, spacing=4))
        for widget in (self.tables, self.used):
            widget.setVisible(len(self.draft.mapping.tables) > 1)
        self.review.setVisible(not of_project)
        self.setFocusProxy(self.sheet.roles)

    def _connect(self) -> None:
        self.used.clicked.connect(self._toggle_use)
        self.header_row.valueChanged.connect(lambda: self._redetect(None))
        self.header_rows.clicked.connect(lambda: self._redetect(None))
        self.sheet.role_chosen.connect(self.set_role)
        self.sheet.roles_model.edited.connect(self._rename)
        self.outcome.row_wanted.connect(self._show_row)
        self.outcome.mapping_wanted.connect(self.change)
        self.cleaning.mapping_wanted.connect(self.change)
        self.cleaning.encoding_wanted.connect(
            lambda name: self.reread.emit(list(self.draft.reading.paths), name or None)
        )

    @property
    def _index(self) -> int:
        return self.tables.currentIndex()

    def set_role(self, columns: list[int], role: Role) -> None:
        self.change(edits.with_role(self.draft.mapping, self._index, columns, Role(role)))

    def _rename(self, line: int, column: int, name: str) -> None:
        edit = {QUESTION: edits.with_question, RATER: edits.with_rater, OPTION: edits.with_option}[line]
        self.change(edit(self.draft.mapping, self._index, column, name))

    def _toggle_use(self) -> None:
        mapping = self.draft.mapping
        self.change(
            edits.with_table(mapping, self._index, replace(mapping.tables[self._index], used=self.used.isChecked()))
        )

    def _redetect(self, layout: str | None) -> None:
        mapping, index, grid = self.draft.mapping, self._index, self.draft.reading.grids[self._index]
        first, rows = self.header_row.value() or None, 1 + self.header_rows.isChecked()
        if layout != "side":
            self._rebuild(
                lambda: edits.redetected(
                    mapping,
                    index,
                    grid,
                    mapping.tables[index].shape if layout else stated_shape(grid, first, rows),
                    layout,
                )
            )

    def change(self, mapping: Mapping) -> None:
        # Shown at once, so that a second correction builds on the first even while a large file is being read.
        self.draft = replace(self.draft, mapping=mapping)
        self._show_table()
        self._rebuild(lambda: mapping)

    def _rebuild(self, mapping: Callable[[], Mapping]) -> None:
        draft = self.draft
        self.runner.start(lambda: draft.changed(mapping()), self._take, inline=draft.cells <= _SMALL_CELLS)

    def _take(self, draft: Draft) -> None:
        self.draft = draft
        self._show()
        self.setFocus()
        if self._accept_when_ready:
            self.accept(self.to_review)

    def _show(self) -> None:
        draft = self.draft
        self._show_table()
        self.outcome.show_draft(draft)
        self.cleaning.show_mapping(draft.mapping)
        for verb in (self.go, self.review):
            verb.setEnabled(not isinstance(draft.result, ReviewError))
        self.forget.setVisible(draft.mapping != draft.guess)
        usual = _("This is how the file was understood. Click a column's role to correct it.")
        self._hint.say(
            _("Your corrections to an earlier file with these columns were applied.") if draft.remembered else usual
        )

    def _show_table(self) -> None:
        table, grid = self.draft.mapping.tables[self._index], self.draft.reading.grids[self._index]
        self.sheet.show_table(grid, table)
        self.used.setChecked(table.used)
        layouts = {
            "wide": _("A column per rater"),
            "long": _("A row per rating"),
            "counts": _("A count per label"),
            "transposed": _("A row per rater"),
        }
        own = (
            {"side": _("One rater's table") if table.table_rater else _("No ratings")}
            if table.table_rater or table.layout == "side"
            else {}
        )
        offer(self.layouts, own | layouts, "side" if own else table.layout)
        self.header_row.blockSignals(True)
        self.header_row.setMaximum(max(grid.cells.height - 1, 1))
        self.header_row.setValue(table.shape.header_start + 1 if table.shape.header_rows else 0)
        self.header_row.blockSignals(False)
        self.header_rows.setChecked(table.shape.header_rows > 1)
        for widget in (self.header_row, self.header_rows):
            widget.setEnabled(not grid.named)

    def _show_row(self, grid: str, row: int) -> None:
        self.tables.setCurrentIndex([table.grid for table in self.draft.mapping.tables].index(grid))
        self._show_table()
        self.sheet.show_row(row)

    def _save_mapping(self) -> None:
        if name := QFileDialog.getSaveFileName(self, _("Save the mapping"), "mapping.json", "(*.json)")[0]:
            if any(
                Path(name).resolve() == Path(source.path)
                for batch in self.draft.reading.batches
                for source in batch.sources
            ):
                raise ReviewError(_("{path} holds the ratings. Choose another name.").format(path=name))
            save_mapping(self.draft.mapping, Path(name))

    def accept(self, to_review: bool = False) -> None:
        self._accept_when_ready, self.to_review = self.runner.busy, to_review
        if not self.runner.busy and not isinstance(self.draft.result, ReviewError):
            self.accepted.emit(self.draft)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = QApplication.focusWidget()
        if event.key() == Qt.Key.Key_Escape:
            self.cancelled.emit()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or event.isAutoRepeat():
            event.ignore()
        elif isinstance(focused, QLineEdit | QAbstractSpinBox):
            self.setFocus()
        else:
            self.accept(to_review=bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier))

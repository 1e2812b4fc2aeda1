"""Asking for a line of text, for one of many names, or for an order."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSortFilterProxyModel, QStringListModel, Qt
from PySide6.QtWidgets import QAbstractItemView, QLineEdit, QListView, QListWidget, QWidget

from review_app.gui.dialogs.dialog import Dialog
from review_app.gui.widgets import STRETCH, button, column, key_text, label, named, row
from review_app.model.i18n import _


def ask_text(
    parent: QWidget, title: str, prompt: str, then: Callable[[str], object], required: bool = False, text: str = ""
) -> None:
    dialog, field = Dialog(parent, title, _("OK")), named(QLineEdit(text), title)
    dialog.fill(label(prompt, wrap=True), field)
    dialog.go.setEnabled(bool(text) or not required)
    field.textChanged.connect(lambda typed: dialog.go.setEnabled(bool(typed.strip()) or not required))
    dialog.accepted.connect(lambda: then(field.text().strip()))
    dialog.open()
    field.selectAll()
    field.setFocus()


def pick(parent: QWidget, title: str, names: Sequence[str], then: Callable[[str], object]) -> None:
    dialog, search = Dialog(parent, title, _("Choose"), 380), named(QLineEdit(placeholderText=_("Search")), _("Search"))
    matching = QSortFilterProxyModel(dialog, filterCaseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
    matching.setSourceModel(QStringListModel(list(names), dialog))
    view = named(QListView(uniformItemSizes=True), title)
    view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    view.setModel(matching)

    def narrow(typed: str) -> None:
        matching.setFilterFixedString(typed)
        view.setCurrentIndex(matching.index(0, 0))
        dialog.go.setEnabled(matching.rowCount() > 0)

    dialog.fill(search, view)
    search.textChanged.connect(narrow)
    view.doubleClicked.connect(dialog.accept)
    dialog.accepted.connect(lambda: then(view.currentIndex().data()))
    narrow("")
    dialog.open()
    search.setFocus()


class OrderDialog(Dialog):
    def __init__(self, parent: QWidget, labels: Sequence[str], then: Callable[[tuple[str, ...]], object]) -> None:
        super().__init__(parent, _("Order of the labels"), _("Use this order"), 440)
        self.list = named(QListWidget(), _("Labels"))
        self.list.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.list.addItems(list(labels))
        self.list.setCurrentRow(0)
        up, down = (
            button(_("Up"), lambda: self.shift(-1), hint=key_text("Alt+Up")),
            button(_("Down"), lambda: self.shift(1), hint=key_text("Alt+Down")),
        )
        up.setShortcut("Alt+Up")
        down.setShortcut("Alt+Down")
        prompt = _("A label that nobody used, but that belongs on the scale:")
        add = button(_("Add…"), lambda: ask_text(self, _("Add a label"), prompt, self.list.addItem, required=True))
        remove = button(
            _("Remove"),
            lambda: self.list.takeItem(self.list.currentRow()),
            hint=_("Ratings with this label are then left out"),
        )
        self.fill(
            label(_("Drag the labels into order, lowest first."), wrap=True),
            row(self.list, column(up, down, add, remove, STRETCH)),
        )
        self.accepted.connect(lambda: then(tuple(self.list.item(n).text() for n in range(self.list.count()))))

    def shift(self, rows: int) -> None:
        now = self.list.currentRow()
        if now >= 0 and 0 <= now + rows < self.list.count():
            self.list.insertItem(now + rows, self.list.takeItem(now))
            self.list.setCurrentRow(now + rows)

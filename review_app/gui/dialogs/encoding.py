"""Asking which encoding a file has, by how it reads in each."""

from collections.abc import Callable

from PySide6.QtWidgets import QListWidget, QWidget

from review_app.gui.dialogs.dialog import Dialog
from review_app.gui.widgets import label, named
from review_app.model.errors import UnclearEncoding
from review_app.model.i18n import _


class EncodingDialog(Dialog):
    def __init__(self, parent: QWidget, unclear: UnclearEncoding, then: Callable[[str], object]) -> None:
        super().__init__(parent, _("Encoding"), _("Choose"))
        self.list = named(QListWidget(), _("Encoding"))
        self.list.addItems([f"{text}   ({encoding})" for encoding, text in unclear.readings.items()])
        self.list.setCurrentRow(0)
        question = _("{file} does not say how its characters are stored. Which line reads right?")
        self.fill(label(question.format(file=unclear.file), wrap=True), self.list)
        self.list.doubleClicked.connect(self.accept)
        self.accepted.connect(lambda: then(list(unclear.readings)[self.list.currentRow()]))

"""Choosing a backup to go on from."""

from collections.abc import Callable, Sequence
from datetime import datetime

from PySide6.QtWidgets import QWidget

from review_app.gui.dialogs.dialog import Dialog
from review_app.gui.tables import Field, FigureTable
from review_app.gui.widgets import label
from review_app.model.i18n import _
from review_app.review.history import described
from review_app.storage.backups import Backup


class RestoreDialog(Dialog):
    def __init__(self, parent: QWidget, backups: Sequence[Backup], restore: Callable[[Backup], object]) -> None:
        super().__init__(parent, _("Restore from a backup"), _("Restore"), 860)
        self._restore = restore
        self.table = FigureTable(_("Backups"), selects=True)
        self.table.setSelectionMode(FigureTable.SelectionMode.SingleSelection)
        fields = [
            Field(_("Project"), lambda backup: backup.project.name),
            Field(_("Backed up"), lambda backup: f"{datetime.fromtimestamp(backup.made):%Y-%m-%d %H:%M}"),
            Field(_("Steps"), lambda backup: f"{backup.last_step.id - 1:,}", value=lambda backup: backup.last_step.id),
            Field(_("Last step"), lambda backup: described(backup.last_step)),
            Field(_("Folder"), lambda backup: str(backup.project.parent)),
        ]
        self.table.show_rows(fields, backups, stretch=-1)
        self.table.setMinimumHeight(self.fontMetrics().height() * 16)
        self.table.chosen.connect(self.confirm)
        self.table.selectionModel().selectionChanged.connect(self._follow)
        self.table.model().modelReset.connect(self._follow)
        self.table.selectRow(0)
        explanation = _("The backup opens as a new project file. No file is replaced.")
        self.fill(label(explanation, wrap=True), self.table)
        self.table.setFocus()

    def _follow(self) -> None:
        self.go.setEnabled(bool(self.table.selected))

    def confirm(self) -> None:
        for backup in self.table.selected:
            self.accept()
            self._restore(backup)

"""The difference that an update makes, before it is taken in."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QWidget

from review_app.gui.dialogs.dialog import Dialog
from review_app.gui.session import Session
from review_app.gui.tables import Field, FigureTable
from review_app.gui.widgets import button, label
from review_app.model.advice import without_options
from review_app.model.i18n import _
from review_app.review.sources.update import Update


class UpdateDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        title: str,
        found: Update,
        plan: Callable[[bool], Update],
        join: Callable[[], object],
    ) -> None:
        super().__init__(parent, title, _("Take it in"), 860)
        self._session, self._found, self._plan = session, found, plan
        self.summary, self.table = (
            label(without_options(str(found)), wrap=True),
            FigureTable(_("Differences"), selects=True),
        )
        self.corrections = QCheckBox(
            _("The changed votes are corrections: let them replace the first round, and so change agreement")
        )
        self.in_order = QCheckBox(_("The rows that have no id are in the same order as before"))
        self.join = button(
            _("They are the same items"), self.reject, hint=_("Add these ratings to the items that have the same ids")
        )
        self.join.clicked.connect(join)
        fields = [
            Field(_("Change"), lambda d: d.change),
            Field(_("Item"), lambda d: d.item),
            Field(_("Before"), lambda d: d.before),
            Field(_("Now"), lambda d: d.after),
        ]
        self.table.show_rows(fields, found.differences, stretch=-1)
        self.table.setMinimumHeight(260)
        self.fill(
            self.summary,
            self.table,
            self.corrections,
            self.in_order,
            beside=(label(_("It is one step, and can be undone."), "muted"), self.join),
        )
        self.join.setVisible(found.ids_restart)
        self.corrections.setVisible(found.second_round > 0)
        self.in_order.setVisible(found.by_position > 0)
        self.in_order.toggled.connect(self.go.setEnabled)
        self.go.setEnabled(not found.by_position)
        self.go.setFocus()

    def confirm(self) -> None:
        session, title, found, plan = self._session, self.windowTitle(), self._found, self._plan
        corrections = self.corrections.isChecked()
        self.accept()
        session.take(lambda: session.review.take_update(plan(False) if corrections else found, title), long=True)

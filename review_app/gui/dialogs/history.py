"""Who did what, and when."""

import numpy as np
from PySide6.QtWidgets import QWidget

from review_app.gui import theme
from review_app.gui.dialogs.dialog import Dialog
from review_app.gui.review.reader import moment
from review_app.gui.session import Session
from review_app.gui.tables import Field, FigureTable
from review_app.gui.widgets import label
from review_app.model.i18n import _
from review_app.model.steps import ITEM_ID, Step
from review_app.review.figures import focus
from review_app.review.history import described


class HistoryDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, _("History"), _("Close"), 860)
        self._session, history = session, session.review.project.history
        in_force = {step.id for step in history.done}
        undone = {step.id for step in history.steps if step.action not in ("undo", "redo")} - in_force
        self.table = FigureTable(_("History"), selects=True)
        fields = [
            Field(_("When"), lambda step: moment(step.at)),
            Field(_("Who"), lambda step: step.author),
            Field(_("What"), described, colour=lambda step: None if step.id in in_force else theme.MUTED),
            Field("", lambda step: _("undone") if step.id in undone else ""),
            Field(_("Note"), lambda step: step.rulings[0].note if len(step.rulings) == 1 else ""),
        ]
        self.table.show_rows(fields, history.steps[::-1], stretch=-1)
        self.table.empty = _("No steps yet. Every decision, note and change of settings will be listed here.")
        self.table.setMinimumHeight(380)
        self.table.chosen.connect(self._open)
        self.cancel.hide()
        self.fill(self.table, beside=(label(_("Double-click a step to see its items."), "muted"),))

    def _open(self, step: Step) -> None:
        if step.rulings:
            session, question = self._session, step.rulings[0].question
            ids = np.frombuffer(b"".join(r.items for r in step.rulings if r.question == question), dtype=ITEM_ID)
            self.accept()
            session.show_question(question)
            session.show_items(
                focus.of_items(session.standing(), step.summary, session.review.dataset.items.positions(ids))
            )

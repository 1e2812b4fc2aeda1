"""What stands in the item's place when the list has no more to decide."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from review_app.gui.review.queue_panel import QueuePanel
from review_app.gui.session import Session
from review_app.gui.widgets import STRETCH, button, column, label, literal, row
from review_app.model.i18n import _, ngettext
from review_app.model.steps import Status
from review_app.model.view import ALL_RATINGS
from review_app.review.items.other_questions import next_unsettled


class Ending(QFrame):
    def __init__(self, session: Session, queue: QueuePanel, export: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self._session, self._queue, self._next = session, queue, ""
        self.title, self._rest = label(kind="title", wrap=True), label(kind="muted", wrap=True)
        self.go_on = button("", lambda: session.show_question(self._next), "primary")
        self._export = button(_("Export…"), export, "primary")
        self.show_open = button(_("Show the open items"), lambda: session.show_items(None), "primary")
        for line in (self.title, self._rest):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(STRETCH, self.show_open, self.go_on, self._export, STRETCH)
        self.setLayout(column(STRETCH, self.title, self._rest, buttons, STRETCH, margin=30, spacing=14))

    def refresh(self) -> None:
        standing, loading, auditing = self._session.standing(ALL_RATINGS), self._queue.runner.busy, self._queue.audit
        waiting = 0 if loading else standing.progress().unsettled
        near = 0 if loading or waiting else int((standing.status() == Status.OPEN).sum())
        other = None if loading or auditing else next_unsettled(self._session.review.project, standing.question)
        if auditing:
            text, rest = _("The sample is checked."), _("Its result is under “Result…”.")
        elif waiting:
            is_listed = len(self._queue.table.queue.items) > 0
            text = _("Nothing more to decide in this list.") if is_listed else _("No item matches.")
            rest = ngettext(
                "{n:,} item is still open or under discussion.",
                "{n:,} items are still open or under discussion.",
                waiting,
            )
        else:
            text = _("Every conflict of this question is settled.") if other else _("Every conflict is settled.")
            rest = _(
                "{n:,} more differ within the tolerance and have no label yet. A median vote on all open items "
                "settles them."
            ) * bool(near)
        self.title.setText("" if loading else text)
        self._rest.setText("" if loading else rest.format(n=waiting or near))
        self._export.setVisible(not (loading or waiting or auditing or other))
        unlisted = bool(waiting) and not auditing and not len(self._queue.table.queue.items)
        unlisted = unlisted and self._session.standing().progress().unsettled > 0
        self.show_open.setVisible(unlisted)
        self.go_on.setVisible(other is not None and not unlisted)
        if other:
            self._next = other.id
            self.go_on.setText(literal(_("Go on to “{question}”").format(question=other.name)))

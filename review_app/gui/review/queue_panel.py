"""The list with its status filter, threshold and search. It is reloaded for those, never for a decision."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QFrame

from review_app.gui.review.answers import has_suggestions
from review_app.gui.review.queue_filters import Filters
from review_app.gui.review.queue_table import QueueTable
from review_app.gui.session import Session
from review_app.gui.tasks import Runner, busy_line
from review_app.gui.widgets import STRETCH, button, column, holding, key_text, label, literal, row, tip
from review_app.model.arrays import Flags, Ints
from review_app.model.i18n import _, ngettext
from review_app.model.steps import UNSETTLED, Audit, Status
from review_app.review.figures.wording import items_text
from review_app.review.items.queue import Focus, Query, disputes, queued
from review_app.review.rounds.audit import audited_items, verdict
from review_app.review.standing import among

_LOOK_AHEAD = 64


class QueuePanel(QFrame):
    loaded = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self._session = session
        self._focus: Focus | None = None
        self.table, self.runner = QueueTable(session), Runner(self)
        self._filters = filters = Filters(self._chosen)
        self.status, self.order, self.limit, self.search = filters.status, filters.order, filters.limit, filters.search
        self.count = label(kind="muted")
        self.elsewhere = button("", self._search_everywhere, "link")
        self.focus_chip = button("", lambda: self.show_focus(None), "chip")
        hint = _("Settle many items at once, after a preview ({keys})").format(keys=key_text("Ctrl+Shift+M"))
        self.vote = button(_("Majority vote…"), hint=hint)
        self._typing = QTimer(self, singleShot=True, interval=150)
        self.alike = button(
            _("Select the same dispute"),
            self.select_alike,
            "link",
            _("All listed items with votes for the same labels, to give them one ruling (G)"),
        )
        self.estimate = label(kind="muted")
        hint = _(
            "A rough estimate by the consensus model, if the open items took its suggestions. An audit measures it."
        )
        self.estimate.setToolTip(tip(hint))
        self.item_by_item = QCheckBox(_("Item by item"))
        self.item_by_item.setChecked(session.preferences.item_by_item)
        self.item_by_item.setToolTip(tip(_("Settle all of an item's open questions before going on to the next item")))
        self.item_by_item.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.item_by_item.clicked.connect(self._keep_item_by_item)
        self.resort = button(
            _("Sort again"),
            self.reload,
            "link",
            _("The model has learnt from your decisions since this list was sorted"),
        )
        self.audit_note = label(wrap=True)
        leave = button(_("Leave"), lambda: session.show_items(None))
        audit_row = row(self.audit_note, button(_("Result…"), session.audit_finished.emit), leave, margin=6)
        audit_row.setStretch(0, 1)
        self._audit_bar = holding(audit_row, "banner")
        self._controls = holding(
            column(
                row(self.status, self.order, self.limit, self.search, spacing=6),
                row(self.focus_chip, STRETCH),
                spacing=3,
            )
        )
        counts = row(self.count, self.elsewhere, self.alike, STRETCH, spacing=12)
        remarks = column(counts, row(self.estimate, self.resort, STRETCH), spacing=0)
        self._footer = holding(row(remarks, self.item_by_item, self.vote))
        self.setLayout(
            column(
                self._controls, self._audit_bar, busy_line(self.runner), self.table, self._footer, margin=10, spacing=3
            )
        )
        self._audit_bar.hide()
        self.resort.hide()
        self.focus_chip.hide()
        session.waiting.runner.busy_changed.connect(lambda: self.table.viewport().update())
        self._typing.timeout.connect(self.reload)
        self.search.textChanged.connect(lambda: self._typing.start())
        self._offer_what_applies()

    def _offer_what_applies(self) -> None:
        advised = has_suggestions(self._session.standing().question.scale)
        self._filters.offer_orders(advised)
        self.estimate.setVisible(advised)
        self.item_by_item.setVisible(len(self._session.review.dataset.questions) > 1)

    def _keep_item_by_item(self) -> None:
        self._session.preferences.item_by_item = self.item_by_item.isChecked()
        self._session.preferences.save()
        self.table.setFocus()

    @property
    def query(self) -> Query:
        return self._filters.query(self._focus)

    @property
    def audit(self) -> Audit | None:
        """The one whose sample is listed, if any."""
        return self._session.standing().settings.audit if self.table.queue.blind else None

    def set_auditing(self, auditing: bool) -> None:
        self._session.auditing = auditing
        self.table.set_blind(auditing)
        self._audit_bar.setVisible(auditing)
        for widget in (self._controls, self._footer):
            widget.setVisible(not auditing)

    def select_alike(self) -> None:
        standing, items = self._session.standing(), self.table.queue.items
        if (item := self.table.current_item) is not None:
            dispute = disputes(standing)[standing.tally_of_item]
            waiting = among(standing.status(items), (Status.OPEN, Status.STALE)) | (items == item)
            self.table.select_rows(np.flatnonzero((dispute[items] == dispute[item]) & waiting))
            self.table.setFocus()

    def _chosen(self) -> None:
        self.table.setFocus()
        self.reload()

    def _search_everywhere(self) -> None:
        self.status.setCurrentIndex(self.status.findData("all"))
        self.limit.setCurrentIndex(0)
        self._chosen()

    def set_focus(self, focus: Focus | None) -> None:
        """A figure's items are all of them, decided and unanimous ones too."""
        if focus or self._focus:
            self.status.setCurrentIndex(self.status.findData("all" if focus else "open"))
        self._focus = focus
        self.focus_chip.setVisible(focus is not None)
        if focus:
            self.focus_chip.setText(literal(focus.description, 50) + " ✕")
            self.focus_chip.setToolTip(tip(focus.description))

    def show_focus(self, focus: Focus | None) -> None:
        self.set_auditing(False)
        self.status.setCurrentIndex(0)
        self.set_focus(focus)
        self.limit.setCurrentIndex(0)
        self.search.clear()
        self.reload()

    def reload(
        self,
        keep: int | None = None,
        show: int | None = None,
        after: int | None = None,
        then: Callable[[], object] | None = None,
    ) -> None:
        """Stays on `keep` if it is still listed; lists `show` whatever it is; or goes to the open item past `after`."""
        self._typing.stop()
        self.resort.hide()
        self._offer_what_applies()
        standing, query, audit = self._session.standing().frozen(), self.query, self.audit
        self.set_auditing(audit is not None)

        def work() -> tuple[Ints, int, int]:
            if audit:
                items = (sample := audited_items(standing, audit))[sample >= 0]
                return items, next((n for n, i in enumerate(items) if verdict(standing, audit, i) is None), 0), 0
            standing.warm_up()
            items = queued(standing, replace(query, including=after if show is None else show))
            row = next(iter(np.flatnonzero(items == next((i for i in (show, after, keep) if i is not None), -1))), 0)
            if after is not None and len(items) and not among(standing.status(items[row : row + 1]), UNSETTLED)[0]:
                items = np.delete(items, row)
            everywhere = replace(query, statuses=None, max_agreement=None)
            return items, int(row), len(queued(standing, everywhere)) - len(items) if query.search.strip() else 0

        if not self._session.is_small:
            # The rows on screen may be of votes that no longer exist.
            self.table.queue.show_items(self.table.queue.items[:0])
        self.runner.start(work, partial(self._show, then), inline=self._session.is_small)
        self.loaded.emit()

    def _show(self, then: Callable[[], object] | None, found: tuple[Ints, int, int]) -> None:
        items, row, elsewhere = found
        self.table.queue.show_items(items)
        self.count.setText(items_text(len(items)))
        self.elsewhere.setText(
            ngettext("{n:,} more among all items", "{n:,} more among all items", elsewhere).format(n=elsewhere)
        )
        self.elsewhere.setVisible(elsewhere > 0)
        self.alike.setVisible(len(items) > 1)
        self.table.go_to_row(row % len(items) if len(items) else None)
        if then:
            then()
        self.loaded.emit()

    def advance(self, skipping: bool = False) -> None:
        """To the next item that waits, round to the top if need be; in a list that is not of those, to the next row."""
        items, start = self.table.queue.items, self.table.currentIndex().row() + 1
        if not self.audit and self.status.currentData() != "open":
            self.table.go_to_row(start if start < len(items) else start - 1 if skipping else None)
            return
        for count in (_LOOK_AHEAD, len(items)):
            rows = (start + np.arange(min(count, len(items)))) % max(len(items), 1)
            if len(waiting := rows[self._waits(items[rows], skipping)]):
                self.table.go_to_row(int(waiting[0]))
                return
        self.table.go_to_row(None)

    def _waits(self, items: Ints, skipping: bool) -> Flags:
        standing = self._session.standing()
        if audit := self.audit:
            return np.array([verdict(standing, audit, item) is None for item in items.tolist()], dtype=bool)
        # Parked items were set aside on purpose, so only skipping stops at them.
        wanted = tuple(status for status in self.query.statuses or () if skipping or status is not Status.DISCUSSING)
        return among(standing.status(items), wanted)

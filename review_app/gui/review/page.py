"""The Review page: the list on the left, and the current item on the right."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from review_app.gui import theme
from review_app.gui.dialogs.vote import VoteDialog
from review_app.gui.messages import tell
from review_app.gui.review.adviser import Adviser
from review_app.gui.review.arbiter import Arbiter
from review_app.gui.review.editors.editor import Case, Commands
from review_app.gui.review.ending import Ending
from review_app.gui.review.item_pane import ItemPane
from review_app.gui.review.keys import Keys
from review_app.gui.review.queue_panel import QueuePanel
from review_app.gui.review.tour import Tour
from review_app.gui.session import Session
from review_app.gui.widgets import column, holding, tip
from review_app.model.i18n import _, listed, ngettext
from review_app.model.steps import Kind
from review_app.review.history import Change
from review_app.review.items.item_detail import item_detail
from review_app.review.rounds.audit import verdict


class ReviewPage(QWidget):
    export_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.shows_suggestions = self.hides_names = False
        self._asked_about: int | None = None
        self.queue, self.pane, self.adviser = QueuePanel(session), ItemPane(session), Adviser(self, session)
        self.table, self._tour = self.queue.table, Tour(session, self.queue)
        self._arbiter = Arbiter(self, session, self.queue, self.pane, self._show_current, self._tour.advance)
        self.keep_draft, self.reload = self._arbiter.keep_draft, self._tour.reload
        self.finish = Ending(session, self.queue, self.export_wanted.emit)
        self.ending = self.finish.title
        self._lay_out()
        self._connect()
        self.queue.reload(after=session.resumed.item if session.resumed else None)

    def _lay_out(self) -> None:
        self._right = QStackedWidget()
        self._right.addWidget(self.pane)
        self._right.addWidget(self.finish)
        halves = QSplitter(childrenCollapsible=False, handleWidth=10)
        left = column(self.queue, self.pane.aside, spacing=8)
        left.setStretchFactor(self.queue, 1)
        self.pane.aside.hide()
        halves.addWidget(holding(left))
        halves.addWidget(self._right)
        halves.setSizes([5600, 7400])
        layout = column(halves)
        layout.setContentsMargins(10, 6, 10, 10)
        self.setLayout(layout)
        self.setFocusProxy(self.table)
        self.pane.setFocusProxy(self.table)

    def _commands(self) -> Commands:
        pane, arbiter = self.pane, self._arbiter

        def sighted(act: Callable[[], object]) -> Callable[[], object]:
            return lambda: None if self.queue.audit else act()

        def majority() -> None:
            self.vote_dialog() if len(self.table.chosen_items()) > 1 else arbiter.majority()

        moves = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
        return {
            "majority": sighted(majority),
            "discuss": sighted(lambda: arbiter.rule(Kind.PARK)),
            "exclude": sighted(lambda: arbiter.rule(Kind.EXCLUDE)),
            "reopen": sighted(arbiter.reopen),
            "suggest": sighted(self._ask_for_suggestion),
            "cause": sighted(pane.toggle_cause),
            "alike": sighted(self.queue.select_alike),
            "other question": self._tour.visit_next,
            "skip": lambda: self._tour.advance(skipping=True),
            "note": pane.note.setFocus,
            "find": pane.finder.setFocus,
            **{action: partial(pane.move_view, *steps) for action, steps in moves.items()},
        }

    def _connect(self) -> None:
        pane, session, arbiter = self.pane, self._session, self._arbiter
        keys = Keys(self, self.queue, pane, self._commands())
        for key, verb in (pane.buttons | {"S": pane.suggestion, "O": pane.other_questions}).items():
            verb.clicked.connect(keys.command(key))
        pane.decided.connect(arbiter.decide)
        pane.add_note.clicked.connect(arbiter.add_note)
        self.queue.vote.clicked.connect(lambda: self.vote_dialog())
        self.queue.loaded.connect(self._show_current)
        self.table.selectionModel().currentRowChanged.connect(self._show_current)
        self.table.selectionModel().selectionChanged.connect(self._show_selection)
        theme.events.changed.connect(self._show_current)
        self.adviser.learnt.connect(self._show_advice)
        session.votes_changed.connect(self.reload)
        session.went_back.connect(self._follow)
        session.items_wanted.connect(self.queue.show_focus)
        session.audit_wanted.connect(self._start_audit)

    def asks_about_edits(self, retry: Callable[[], object]) -> bool:
        """Whether answers are half made. If the lead gives them up, what was about to lose them is tried again."""
        standings = self._session.review.standings(view=self._session.view)
        if not (keys := [key for editor in self.pane.editors for key in editor.unfinished(standings)]):
            return False

        def discard() -> None:
            for editor in self.pane.editors:
                editor.discard()
            self._show_current()
            retry()

        text = _("The changes to these items are not decided yet: {items}. OK returns to the review.")
        tell(self, text.format(items=listed(keys)), warning=True, aside={_("Discard the changes"): discard})
        return True

    def toggle(self, setting: str) -> None:
        setattr(self, setting, not getattr(self, setting))
        self._show_current()

    def _start_audit(self) -> None:
        self.keep_draft()
        self.queue.set_auditing(True)
        self.queue.reload()

    def _follow(self, change: Change) -> None:
        if change.item is None:
            return
        self.table.queue.forget(None)
        single = len({ruling.items for ruling in change.step.rulings}) == 1 and change.step.rulings[0].size == 1
        if single and (found := self.table.row_of(change.item)) is not None:
            self.table.go_to_row(found)
            self.table.viewport().update()
            self._show_current()
        else:
            self.queue.reload(show=change.item)

    def _show_selection(self) -> None:
        if len(self.table.chosen_items()) > 1 or self.pane.message.isVisible():
            self._show_current()

    def _show_current(self) -> None:
        item, session, audit = self.table.current_item, self._session, self.queue.audit
        standing = session.standing()
        self._arbiter.arrive(standing, item)
        self._right.setCurrentIndex(int(item is None))
        if audit:
            checked = sum(verdict(standing, audit, n) is not None for n in self.table.queue.items.tolist())
            text = _("Audit, blind: {checked:,} of {n:,} checked. Give each item the label that you find right.")
            self.queue.audit_note.setText(text.format(checked=checked, n=len(self.table.queue.items)))
        if item is None:
            self.pane.aside.hide()
            self.finish.refresh()
            return
        detail = item_detail(standing, item)
        detail = (
            detail.blind(verdict(standing, audit, item)) if audit else detail.unnamed() if self.hides_names else detail
        )
        case = Case(standing, item, detail, session.style(), len(self.table.chosen_items()), audit is not None)
        self.pane.show_case(case, self.table.next_item)
        self._show_other_questions()
        self._show_suggestion()

    def _show_other_questions(self) -> None:
        names, link = [question.name for question in self._tour.waiting()], self.pane.other_questions
        text = ngettext("{n} more question ({key})", "{n} more questions ({key})", len(names))
        link.setText(text.format(n=len(names), key=f"{self.pane.prefix}O"))
        link.setToolTip(tip(_("Also open on this item: {questions}").format(questions=listed(names, 20))))
        link.setVisible(bool(names))

    def _ask_for_suggestion(self) -> None:
        item = self.table.current_item
        self._asked_about = None if self._asked_about == item else item
        if item is not None and self.adviser.suggestion(item) is None:
            self.adviser.refit()
        self._show_suggestion()

    def _show_suggestion(self) -> None:
        item = self.table.current_item
        is_wanted = self.adviser.applies and (self.shows_suggestions or item == self._asked_about)
        if item is None or self.queue.audit or not is_wanted:
            self.pane.show_suggestion(None)
            return
        text = self.adviser.suggestion(item)
        self._arbiter.saw_suggestion |= text is not None
        self.pane.show_suggestion(text or _("Weighing the raters…"))

    def _show_advice(self) -> None:
        self.queue.estimate.setText(self.adviser.estimate())
        self.queue.resort.setVisible(self.queue.order.currentData() == "doubt")
        self._show_suggestion()

    def vote_dialog(self, kind: Kind = Kind.MAJORITY) -> None:
        if not self._session.refuse_trial():
            self.keep_draft()
            selected = self.table.chosen_items() if self.isVisible() else np.empty(0, dtype=np.int64)
            in_list = None if self.queue.runner.busy or self.queue.audit else self.table.queue.items
            VoteDialog(self, self._session, selected, in_list, self.reload, kind).open()

"""What the lead does to the chosen items, as steps."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from review_app.gui.dialogs.prompts import ask_text
from review_app.gui.review.answers import brief
from review_app.gui.review.item_pane import ItemPane
from review_app.gui.review.queue_panel import QueuePanel
from review_app.gui.session import Session
from review_app.model.arrays import Ints
from review_app.model.i18n import _
from review_app.model.steps import Kind, Status
from review_app.model.view import ALL_RATINGS
from review_app.review.history import Change
from review_app.review.standing import Standing
from review_app.review.voting import plan_vote, why_not


class Arbiter:
    def __init__(
        self,
        page: QWidget,
        session: Session,
        queue: QueuePanel,
        pane: ItemPane,
        redraw: Callable[[], None],
        advance: Callable[[], None],
    ) -> None:
        self._page, self._session, self._queue, self._pane, self._redraw = page, session, queue, pane, redraw
        self._table, self._advance = queue.table, advance
        self._shown: tuple[Standing, int] | None = None
        self._drafts: list[tuple[str, int, str]] = []
        """Notes that were typed and not yet saved: question, item id and text."""
        self._just_parked = False
        self.saw_suggestion = False
        """Whether the current item's suggestion has been on screen."""

    def arrive(self, standing: Standing, item: int | None) -> None:
        if self._shown and (self._shown[0].question, self._shown[1]) != (standing.question, item):
            self._set_draft_aside()
            # A step now would take away the redo that the lead may be about to want.
            if self._session.review.project.history.to_redo is None:
                self._save_drafts()
            self._pane.clear_cause()
            self._just_parked = self.saw_suggestion = False
        self._shown = None if item is None else (standing, item)

    def decide(self, label: str) -> None:
        self._table.setFocus()
        session, item = self._session, self._table.current_item
        standing, items = session.standing(ALL_RATINGS), self._table.chosen_items()
        if self._queue.audit and item is not None:
            note = self._pane.note.text().strip()
            self._take(lambda: session.review.give_verdict(standing, item, label, note), np.array([item]), answers=True)
        elif not len(items) or not (standing.status(items) == Status.DISCUSSING).all():
            self.rule(Kind.EXPERT, label)
        elif self._pane.note.text().strip():
            self.rule(Kind.DISCUSSION, label)
        else:
            prompt = _("Close the discussion with “{label}”. What was the reason?")
            prompt = prompt.format(label=brief(standing.question.scale, label))
            ask_text(self._page, _("Close the discussion"), prompt, lambda why: self.rule(Kind.DISCUSSION, label, why))

    def majority(self) -> None:
        standing = self._session.standing()
        if not self._session.refuse_trial():
            plan = plan_vote(standing, Kind.MAJORITY, self._table.chosen_items(), parked=True)
            if len(plan.items):
                self.rule(Kind.MAJORITY, standing.labels[plan.labels[0]])
            else:
                self._pane.say(why_not(plan))

    def rule(self, kind: Kind, label: str | None = None, reason: str | None = None) -> None:
        session, pane, items = self._session, self._pane, self._table.chosen_items()
        standing, note = session.standing(), self._reason(items, kind) if reason is None else reason
        if kind is Kind.PARK:
            items = items[standing.status(items) != Status.DISCUSSING]
        if not len(items):
            pane.say(_("It is already under discussion. Choose the agreed label to close it."))
            return
        details = (note, pane.cause.currentData(), pane.rule.text(), self.saw_suggestion)
        asks_why = kind is Kind.PARK and len(items) == 1 and not note
        self._take(
            lambda: session.review.rule(standing, items, kind, label, *details), items, label is not None, asks_why
        )

    def reopen(self) -> None:
        session, items = self._session, self._table.chosen_items()
        standing = session.standing()
        # Reopening what is open would be a step that undo cannot be seen to take back.
        if len(items := items[standing.ledger.kind[items] > 0]):
            session.take(
                lambda: session.review.rule(standing, items, Kind.REOPEN),
                lambda: self._after(items, False),
                len(items) > 1,
            )

    def _reason(self, items: Ints, kind: Kind) -> str:
        """The note in the field or, for a decision, the one that was added to this item just now."""
        project, typed = self._session.review.project, self._pane.note.text().strip()
        last = project.history.done[-1]
        if typed or kind is Kind.PARK or len(items) != 1 or [r.kind for r in last.rulings[:2]] != [Kind.NOTE]:
            return typed
        change = project.change_of(last)
        is_here = (change.question, change.item) == (self._session.standing().question.id, items[0])
        return str(last.rulings[0].note) if is_here else ""

    def _take(self, step: Callable[[], Change], items: Ints, answers: bool, asks_why: bool = False) -> None:
        def then() -> None:
            if answers:
                self._pane.editor.answered()
            self._pane.note.clear()
            self._pane.clear_cause()
            self._after(items, move_on=not asks_why)
            if asks_why:
                self._pane.say(_("What is there to discuss? Enter goes on to the next item."))
                self._pane.note.setFocus()
                self._just_parked = True

        self._save_drafts()
        self._session.take(step, then, long=len(items) > 1)

    def _after(self, items: Ints, move_on: bool) -> None:
        self._table.queue.forget(items)
        self._table.setFocus()
        before = self._shown
        if move_on:
            self._advance()
        self._table.viewport().update()
        if self._shown is before:
            self._redraw()

    def add_note(self) -> None:
        items = self._table.chosen_items()
        # On a selection, and in an audit, the note waits in its field for the ruling that it explains.
        if len(items) > 1 or self._queue.audit:
            self._table.setFocus()
            return
        move_on, self._just_parked = self._just_parked, False
        if self.keep_draft():
            self._after(items, move_on)

    def keep_draft(self) -> bool:
        """Saves what was typed in the note field on its item, and says whether all such notes are saved."""
        self._set_draft_aside()
        self._save_drafts()
        return not self._drafts

    def _set_draft_aside(self) -> None:
        if self._shown and (text := self._pane.note.text().strip()):
            standing, item = self._shown
            self._drafts.append((standing.question.id, int(standing.dataset.items.ids[item]), text))
            self._pane.note.clear()

    def _save_drafts(self) -> None:
        review = self._session.review
        for draft in list(self._drafts):
            item = review.dataset.items.positions(np.array([draft[1]], dtype=np.uint64))
            found = [standing for standing in review.standings() if standing.question.id == draft[0]]
            if found and item[0] >= 0:
                self._session.take(
                    partial(review.rule, found[0], item, Kind.NOTE, note=draft[2]), partial(self._drafts.remove, draft)
                )
            else:
                self._drafts.remove(draft)

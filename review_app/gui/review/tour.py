"""With several questions: through one item's other open questions, and back to the list that it came from."""

from review_app.gui.review.queue_panel import QueuePanel
from review_app.gui.session import Session
from review_app.model.dataset import Question
from review_app.review.items.other_questions import open_on_item


class Tour:
    def __init__(self, session: Session, queue: QueuePanel) -> None:
        self._session, self._queue = session, queue
        self._subject = session.standing().question
        self._visited: list[str] = []
        """The questions that the item has been shown under, beginning with that of the list."""
        self._item: int | None = None
        self._is_switching = False

    def waiting(self) -> list[Question]:
        item, session = self._queue.table.current_item, self._session
        if item is None or self._queue.audit:
            return []
        return open_on_item(session.review.project, session.standing().question, item)

    def reload(self) -> None:
        """For new votes, or another question."""
        question, keep = self._session.standing().question, self._queue.table.current_item
        is_other, self._subject = question is not self._subject, question
        if self._is_switching:
            return
        if is_other:
            self._visited, keep = [], None
            self._queue.set_focus(None)
        self._queue.reload(keep)

    def visit_next(self) -> None:
        if waiting := self.waiting():
            self._visit(waiting[0].id)

    def advance(self, skipping: bool = False) -> None:
        """After a ruling or a skip."""
        if self._queue.table.current_item != self._item:
            self._visited = []
        is_on = self._queue.item_by_item.isChecked() and len(self._queue.table.chosen_items()) == 1
        if unseen := [question.id for question in self.waiting() if question.id not in self._visited] if is_on else []:
            self._visit(unseen[0])
        elif self._visited and self._visited[0] != self._subject.id:
            home, self._visited = self._visited[0], []
            self._switch(home)
            self._queue.reload(show=self._item, then=lambda: self._queue.advance(skipping))
        else:
            self._visited = []
            self._queue.advance(skipping)

    def _visit(self, question_id: str) -> None:
        item = self._queue.table.current_item
        self._visited = [*(self._visited if item == self._item else ()), self._subject.id]
        self._item = item
        self._switch(question_id)
        self._queue.reload(show=item)

    def _switch(self, question_id: str) -> None:
        self._is_switching = True
        try:
            self._session.show_question(question_id)
        finally:
            self._is_switching = False

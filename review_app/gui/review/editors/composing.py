"""An answer of several marks is put together first, and Enter decides."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from review_app.gui.review.answers import brief, marks_in, voters
from review_app.gui.review.editors.editor import Case, Desk, Editor
from review_app.gui.widgets import button, entry, holding, key_text, row
from review_app.model.i18n import _, shortened
from review_app.model.steps import Status
from review_app.review.figures.wording import raters_text
from review_app.review.items.item_detail import Vote, item_detail
from review_app.review.items.mark_draft import MarkDraft
from review_app.review.standing import Standing

_MOST_VERSIONS = 25


def mouse_only(widget: QPushButton) -> QPushButton:
    """It has a key, and the focus stays where the keys work."""
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return widget


@dataclass(frozen=True)
class _Ground:
    """What a draft was made on. When any of it changes, the draft starts again."""

    question: str
    item: int
    answers: tuple[str, ...]
    final: str | None
    least_iou: float


class Composer(Editor):
    draft: MarkDraft

    def __init__(self, pane: QWidget, desk: Desk) -> None:
        super().__init__(pane, desk)
        self._ground: _Ground | None = None
        self._unfinished: dict[_Ground, MarkDraft] = {}
        self.counted: list[Vote] = []
        hint = _("Take one rater's whole answer, or the majority's, and change it if need be")
        self.versions = mouse_only(button("", self._offer_versions, hint=hint))
        self.decide_button = mouse_only(button(_("Decide  (Enter)"), self.decide, "primary"))
        self.actions = holding(row(self.versions, self.decide_button, spacing=6))
        self.commands = {"decide": self.decide, "versions": self._offer_versions}

    def show_case(self, case: Case) -> None:
        super().show_case(case)
        standing, final = case.standing, case.detail.final_label
        self.counted = [vote for vote in case.detail.votes if vote.counts]
        answers, item = tuple(vote.label for vote in self.counted), int(standing.dataset.items.ids[case.item])
        ground = _Ground(standing.question.id, item, answers, final, standing.settings.least_iou)
        if ground != self._ground:
            self._ground, self.draft = ground, self._unfinished.get(ground) or self._first_draft(ground)
            self.begin()
        self.versions.setText(_("Start from…  ({key})").format(key=key_text("Alt+B") if self.typing_finds else "B"))
        self.versions.setVisible(bool(case.detail.votes))
        if case.selected == 1:
            self._warn_if_unsaved()

    def _first_draft(self, ground: _Ground) -> MarkDraft:
        scale = self.case.standing.question.scale
        draft = MarkDraft(scale, ground.answers, ground.least_iou)
        if ground.final is not None:
            draft.take(marks_in(scale, ground.final))
        return draft

    def begin(self) -> None:
        """There is another draft."""

    def changed(self) -> None:
        if self._ground:
            self._unfinished[self._ground] = self.draft
        if self.case.selected == 1:
            self.desk.say("")
            self._warn_if_unsaved()
        self.desk.carry_on()

    def unfinished(self, standings: Sequence[Standing]) -> list[str]:
        by_id, keys = {standing.question.id: standing for standing in standings}, []
        for ground, draft in self._unfinished.items():
            if (standing := by_id.get(ground.question)) is None:
                continue
            item = int(standing.dataset.items.positions(np.array([ground.item], np.uint64))[0])
            # A vote or an exclusion since then has made the changes pointless.
            if item >= 0 and (now := item_detail(standing, item)).status != Status.EXCLUDED:
                is_as_before = now.final_label == ground.final
                if is_as_before and draft.answer != ground.final:
                    keys.append(now.key)
        return keys

    def discard(self) -> None:
        self._unfinished.clear()
        self._ground = None

    def _warn_if_unsaved(self) -> None:
        if self.case.detail.final_label not in (None, self.draft.answer):
            self.desk.say(_("This differs from the item's final answer. Enter makes it the decision."))

    def objection(self) -> str:
        """Why the draft cannot be the decision yet."""
        raise NotImplementedError

    def decide(self) -> None:
        if objection := self.objection():
            self.desk.say(objection)
        else:
            self.decided.emit(self.draft.answer)

    def answered(self) -> None:
        if self._ground:
            self._unfinished.pop(self._ground, None)

    def _offer_versions(self) -> None:
        detail, menu = self.case.detail, QMenu(self.versions)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if not detail.votes:
            return
        menu.setActiveAction(entry(menu, _("The majority's"), partial(self._take, None)))
        for votes, title in ((detail.votes, _("First round")), (detail.second_round, _("Second round"))):
            by_answer: dict[str, list[Vote]] = {}
            for vote in votes:
                by_answer.setdefault(vote.label, []).append(vote)
            if votes:
                menu.addSection(title) if detail.second_round else menu.addSeparator()
            for answer, given in sorted(by_answer.items(), key=lambda pair: -len(pair[1]))[:_MOST_VERSIONS]:
                who = shortened(voters(given) if len(given) < 4 else "", 36) or raters_text(len(given))
                what = brief(self.case.standing.question.scale, answer)
                entry(menu, _("{name}: {text}").format(name=who, text=what), partial(self._take, answer))
        menu.popup(self.versions.mapToGlobal(QPoint(0, -menu.sizeHint().height())))

    def _take(self, answer: str | None) -> None:
        scale = self.case.standing.question.scale
        if answer is None:
            self.draft.take_majority()
        else:
            self.draft.take(marks_in(scale, answer))
        self.begin()
        self.changed()

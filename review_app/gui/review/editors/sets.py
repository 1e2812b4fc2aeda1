"""Any number of labels for the item."""

from PySide6.QtWidgets import QWidget

from review_app.gui.review.answers import brief, voters
from review_app.gui.review.choices import MOST_ROWS
from review_app.gui.review.editors.composing import Composer, mouse_only
from review_app.gui.review.editors.editor import Desk
from review_app.gui.widgets import ElidedLabel, button, holding, row, tip
from review_app.model.i18n import _, ngettext
from review_app.model.marks import NOTHING, Mark
from review_app.review.items.typed_answers import chosen_category


class SetEditor(Composer):
    def __init__(self, pane: QWidget, desk: Desk) -> None:
        super().__init__(pane, desk)
        self._in_view: list[str] = []
        self.summary, self.none = ElidedLabel("heading"), mouse_only(button("", self._clear, "link"))
        line = row(self.summary, self.none, margin=2)
        line.setStretch(0, 1)
        self.controls = holding(line)
        self.commands["drop"] = self._clear

    @property
    def _ticked(self) -> list[str]:
        return [mark.label for mark in self.draft.marks]

    def begin(self) -> None:
        self._in_view = self._ticked

    def pick(self, label: str) -> None:
        label = chosen_category(self.case.standing, label, allow_new=True)
        # A row that was clicked stays where it is.
        if self.desk.finder.text():
            self._in_view.append(label)
        self.draft.take([Mark((), name) for name in sorted({*self._ticked} ^ {label})])
        self.changed()

    def _clear(self) -> None:
        self.draft.take([])
        self.changed()

    def _is_blank(self) -> bool:
        """Nothing is ticked, though neither the lead nor most raters said that no label applies."""
        said_none = sum(vote.label == NOTHING for vote in self.counted)
        return not (self.draft.marks or self.draft.is_touched or 2 * said_none > len(self.counted))

    def objection(self) -> str:
        return _("Tick the labels that apply, or press Del if none does.") if self._is_blank() else ""

    def list_choices(self, typed: str) -> None:
        votes, scale = self.case.detail.votes, self.case.standing.question.scale
        choices = self.label_choices(votes, self._in_view, self._ticked, typed)
        rows = min(max(len(self.case.style.labels), len(choices)), MOST_ROWS + 2)
        self.desk.choices.show_choices(choices, rows, bool(votes), has_boxes=True)
        answer = brief(scale, self.draft.answer) if self.draft.marks else _("no label applies")
        self.summary.say(
            _("Nothing is ticked yet") if self._is_blank() else _("Answer: {labels}").format(labels=answer)
        )
        none = [vote for vote in votes if vote.label == NOTHING]
        count = sum(vote.counts for vote in none)
        voted = ngettext("No label applies: {n:,} vote (Del)", "No label applies: {n:,} votes (Del)", count)
        self.none.setText(voted.format(n=count) if count else _("No label applies (Del)"))
        self.none.setToolTip(tip(voters(none)))

"""One label for the item: picking it decides."""

from dataclasses import replace

from review_app.gui.review.choices import MOST_ROWS, votes_by_label
from review_app.gui.review.editors.editor import Editor
from review_app.model.i18n import _
from review_app.review.items.item_detail import Vote
from review_app.review.items.typed_answers import chosen_label

_MOST_REASONS = 5
_ONE_LINE = 80
"""Bytes, of which a wide character has more."""


class LabelEditor(Editor):
    def pick(self, label: str) -> None:
        self.decided.emit(chosen_label(self.case.standing, label, allow_new=True))

    def _with_reasons(self) -> list[Vote]:
        """As many as there is room for, and one for each label before a second for any."""
        by_label = votes_by_label(self.case.standing, [vote for vote in self.case.detail.votes if vote.reason])
        ranked = [(n, vote) for votes in by_label.values() for n, vote in enumerate(votes)]
        return [vote for _n, vote in sorted(ranked, key=lambda pair: pair[0])[:_MOST_REASONS]]

    def explained_votes(self) -> list[Vote]:
        return [vote for vote in self._with_reasons() if len(_reason(vote).encode()) <= _ONE_LINE]

    def list_choices(self, typed: str) -> None:
        detail, reasoned = self.case.detail, self._with_reasons()
        final = [] if detail.final_label is None else [detail.final_label]
        choices = [
            replace(choice, reasons=tuple(_reason(vote) for vote in reasoned if vote.label == choice.label))
            for choice in self.label_choices(detail.votes, final, final, typed)
        ]
        rows = min(max(len(self.case.style.labels), len(choices)), MOST_ROWS)
        self.desk.choices.show_choices(choices, rows, bool(detail.votes))


def _reason(vote: Vote) -> str:
    text = _("{rater}: “{reason}”") if vote.rater else _("“{reason}”")
    return text.format(rater=vote.rater, reason=vote.reason)

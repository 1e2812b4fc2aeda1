"""What the mapping gives: items, raters and labels with the import check, or the question that stands in the way."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import cycle

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from review_app.gui.importing.question import question_parts
from review_app.gui.widgets import STRETCH, Part, button, card, clear, column, holding, label, row
from review_app.importing.column_checks import yes_or_no
from review_app.importing.detection.detect_ticks import joined, separated
from review_app.model.advice import without_options
from review_app.model.dataset import Dataset, Notice
from review_app.model.doubt import Doubt
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, listed, ngettext
from review_app.model.mapping import Mapping
from review_app.model.marks import NOTHING
from review_app.review.figures.wording import items_text
from review_app.review.sources.draft import Draft
from review_app.review.sources.mapping_edits import with_settings

_MOST_QUESTIONS = 40
_MOST_NOTICES = 60


def _other_reading(mapping: Mapping, notice: Notice, dataset: Dataset) -> tuple[str, Mapping] | None:
    match notice.code:
        case "only_one_label":
            return _("Blank means “no”"), replace(mapping, blank_label=_("no"))
        case "label_set":
            return _("Compare label by label"), with_settings(mapping, notice.question, scale="set")
        case "nothing_applies":
            return _("They were not rated"), replace(mapping, missing=(*mapping.missing, NOTHING))
        case "unticked_row":
            return _("Nothing applies to them"), replace(mapping, blank_label=NOTHING)
        case "tick_columns":
            return _("Read them as separate questions"), separated(mapping, notice.question)
        case "yes_no_questions":
            return _("Read them as one question"), joined(mapping, yes_or_no(dataset.questions))
    return None


class Outcome(QWidget):
    mapping_wanted = Signal(object)
    row_wanted = Signal(str, int)

    def __init__(self) -> None:
        super().__init__()
        self._parts = column(spacing=10)
        self.setLayout(self._parts)
        self._good: Mapping | None = None

    def show_draft(self, draft: Draft) -> None:
        clear(self._parts)
        if isinstance(draft.result, ReviewError):
            self._parts.addWidget(self._problem(draft.result))
            return
        self._good, dataset = draft.mapping, draft.result.dataset
        questions = [
            part
            for question in dataset.questions[:_MOST_QUESTIONS]
            for part in question_parts(self, draft.mapping, dataset, question, self.mapping_wanted.emit)
        ]
        self._parts.addWidget(card(*self._totals(dataset), *questions))
        notices = sorted(dataset.notices, key=lambda notice: notice.correction is None)[:_MOST_NOTICES]
        lines = [self._notice(draft.mapping, notice, dataset) for notice in notices]
        self._parts.addWidget(
            card(
                label(_("Import check"), "heading"),
                *lines or [label(_("Nothing was cleaned, and nothing looks wrong."), "muted", wrap=True)],
            )
        )

    def _wish(self, mapping: Mapping) -> Callable[[], None]:
        return partial(self.mapping_wanted.emit, mapping)

    def _problem(self, error: ReviewError) -> QWidget:
        if not isinstance(error, Doubt):
            back = [button(_("Take back the last change"), self._wish(self._good))] if self._good else []
            return holding(
                column(
                    label(_("This gives no result yet"), "heading"),
                    label(without_options(str(error)), wrap=True),
                    *back,
                    margin=12,
                ),
                "banner",
            )
        parts: list[Part] = [label(_("A question first"), "heading"), label(error.question, wrap=True)]
        for answer in error.answers:
            parts += [
                button(answer.text, self._wish(answer.mapping)),
                *[label(answer.outcome, "muted", wrap=True)] * bool(answer.outcome),
            ]
        return holding(column(*parts, margin=12), "banner")

    @staticmethod
    def _totals(dataset: Dataset) -> list[Part]:
        ratings, raters = sum(len(question.ratings) for question in dataset.questions), len(dataset.raters)
        who = ngettext("{n:,} rater", "{n:,} raters", raters).format(n=raters) if raters else _("unnamed raters")
        totals = label(f"{items_text(len(dataset.items))} · {who}", "title", wrap=True)
        by = (
            _("{n:,} ratings. Raters: {names}").format(n=ratings, names=listed(dataset.raters, 8))
            if raters
            else _("{n:,} ratings").format(n=ratings)
        )
        return [totals, label(by, "muted", wrap=True)]

    def _notice(self, mapping: Mapping, notice: Notice, dataset: Dataset) -> Part:
        links = []
        if notice.places:
            places = cycle(notice.places)
            links.append(
                button(
                    _("Show a row"),
                    lambda: self.row_wanted.emit(*next(places)),
                    "link",
                    _("Click again for the next one"),
                )
            )
        if other := _other_reading(mapping, notice, dataset):
            links.append(button(other[0], self._wish(other[1]), "link"))
        if notice.correction:
            typo, meant = notice.correction
            if notice.question:
                merged = with_settings(
                    mapping, notice.question, corrections=mapping.of(notice.question).corrections | {typo: meant}
                )
            else:
                merged = replace(mapping, rater_corrections=mapping.rater_corrections | {typo: meant})
            links.append(button(_("Merge them"), self._wish(merged), "link"))
        message = f"{notice.question}: " * (len(dataset.questions) > 1 and bool(notice.question)) + without_options(
            notice.message
        )
        return column(label(message, wrap=True), row(*links, STRETCH, spacing=14), spacing=0)

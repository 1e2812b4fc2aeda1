"""Spans of the item's text."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from review_app.gui.review.answers import marks_in
from review_app.gui.review.editors.composing import mouse_only
from review_app.gui.review.editors.editor import Case, Desk
from review_app.gui.review.editors.places import PlaceEditor
from review_app.gui.review.editors.span_sheet import Marked
from review_app.gui.review.editors.span_view import SpanView
from review_app.gui.widgets import button
from review_app.model.i18n import _
from review_app.model.marks import Mark
from review_app.review.items.exhibit import Exhibit

_QUOTED = 44


class SpanEditor(PlaceEditor):
    def __init__(self, pane: QWidget, desk: Desk) -> None:
        super().__init__(pane, desk)
        self.view = self.text_view = SpanView()
        self._pane, self._text = pane, ""
        hint = _("Select text with the mouse, or with the arrows and Shift. Then press a label's key")
        self.links.addWidget(mouse_only(button(_("New span (I)"), self._start_selecting, "link", hint)))
        self.commands["select"] = self._start_selecting
        self.text_view.bar_clicked.connect(self._go_to_span)
        self.text_view.text_clicked.connect(self._go_to_offset)
        self.text_view.left.connect(self._stop_selecting)

    def show_case(self, case: Case) -> None:
        column = case.standing.dataset.items.columns.get(case.standing.question.subject)
        self._text = "" if column is None else column[case.item] or ""
        super().show_case(case)
        reach = max((span.place[1] for place in self.draft.places for span in place.versions), default=0)
        if not self._text:
            self.desk.say(_("The source has no text for this item, so its spans are shown by their offsets."))
        elif reach > len(self._text):
            text = _("A span ends at {end:,}, but the text has only {n:,} characters.")
            self.desk.say(text.format(end=reach, n=len(self._text)))

    def exhibit(self, item: int) -> Exhibit:
        shown, subject = super().exhibit(item), self.case.standing.question.subject
        texts, others = ({k: v for k, v in cells.items() if k != subject} for cells in (shown.texts, shown.others))
        return replace(shown, texts=texts, others={k: v for k, v in others.items() if isinstance(v, str)})

    def begin(self) -> None:
        super().begin()
        self.text_view.select(0, 0)
        if self.text_view.hasFocus():
            self._pane.setFocus()

    def describe(self, mark: Mark) -> str:
        start, end = map(int, mark.place)
        if end > len(self._text):
            return f"{mark.label} {start}–{end}"
        words = self._text[start:end]
        # Versions differ at their ends, often by no more than a space.
        if len(words) > _QUOTED:
            words = words[: _QUOTED // 2] + "…" + words[-_QUOTED // 2 :]
        words = "␣" * words[:1].isspace() + words.strip() + "␣" * words[-1:].isspace()
        return _("{label} “{text}”").format(label=mark.label, text=words).strip()

    def draw(self) -> None:
        scale, place = self.case.standing.question.scale, self.place
        given = [(vote, marks_in(scale, vote.label)) for vote in self.counted]
        current = frozenset([*place.versions, place.shown] if place else ())
        self.text_view.show_text(
            self._text, Marked(given, frozenset(self.draft.marks), current, self.case.style.colour)
        )

    def pick(self, label: str) -> None:
        if selection := self.text_view.selection:
            self.place = self.draft.mark_span(Mark(selection, self.known(label)))
            self.text_view.select(selection[1], selection[1])
            self.changed()
        elif self.place and not self.text_view.hasFocus():
            super().pick(label)
        else:
            self.desk.say(_("Select the words first, with the mouse or with I, the arrows and Shift."))

    def objection(self) -> str:
        if self.text_view.selection:
            return _("Give the selected words a label, or press Esc.")
        if not (self.draft.places or self.draft.is_touched or self.counted):
            self.draft.is_touched = True
            return _("Nothing is marked. Press Enter again if the text has no spans.")
        return super().objection()

    def _start_selecting(self) -> None:
        start = int(self.place.shown.place[0]) if self.place else 0
        self.text_view.select(start, start)
        self.text_view.setFocus()
        self.desk.say(_("Move with the arrows, select with Shift, then press a label's key. Esc goes back."))

    def _stop_selecting(self) -> None:
        self.text_view.select(0, 0)
        self.desk.say("")
        self.desk.carry_on()

    def _go_to_span(self, span: Mark, accepts: bool) -> None:
        place = next(place for place in self.draft.places if span in place.versions or span == place.kept)
        self.go_to(place)
        if accepts:
            self.draft.keep(place, span)
            self.changed()

    def _go_to_offset(self, offset: int) -> None:
        around = [place for place in self.draft.places if place.shown.place[0] <= offset < place.shown.place[1]]
        if around:
            self.go_to(around[-1])

"""The item under review, and the controls for deciding it. It shows and asks; the page takes the steps."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent, QTextCursor
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QLineEdit

from review_app.gui.review.answers import has_suggestions
from review_app.gui.review.choice_list import ChoiceList
from review_app.gui.review.editors import editor_for
from review_app.gui.review.editors.editor import Case, Commands, Desk, Editor
from review_app.gui.review.editors.labels import LabelEditor
from review_app.gui.review.pictures.gallery import Gallery
from review_app.gui.review.plain_text import PlainText
from review_app.gui.review.queue_table import status_name
from review_app.gui.review.reader import item_pieces, thread_paragraphs, vote_paragraphs
from review_app.gui.review.verbs import Verbs
from review_app.gui.session import Session
from review_app.gui.widgets import (
    ElidedLabel,
    button,
    chip,
    column,
    combo,
    holding,
    key_text,
    label,
    literal,
    named,
    offer,
    row,
    set_chip,
    show_text,
    tip,
)
from review_app.model.i18n import _
from review_app.model.steps import Status
from review_app.review.items.item_detail import ItemDetail
from review_app.review.items.lessons import cause_names

_TONES = {Status.DECIDED: "good", Status.DISCUSSING: "warn", Status.STALE: "bad"}
_THREAD_LINES, _LINES_UNDER_A_PICTURE, _LINES_OF_DETAILS = 4, 9, 2
_FEW_LABELS = 4


class ItemPane(QFrame):
    decided = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.detail: ItemDetail | None = None
        self.prefix: str | None = None
        """What letter commands need before them."""
        self.key, self.status, self.agreement = ElidedLabel("heading"), chip(), label(kind="muted")
        self.gallery, self.text, self.thread_view = Gallery(session), PlainText(_("The item")), PlainText(_("Notes"))
        self.choices, self.message = ChoiceList(_("Labels")), label(kind="banner", wrap=True)
        self.finder = named(QLineEdit(), _("Find or add a label"))
        self.note = named(QLineEdit(maxLength=30_000), _("Note"))
        self.add_note, self.other_questions = button(_("Add note")), button("", kind="link")
        self.add_note.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        hint = _("The label that the consensus model finds likeliest. It is hidden so as not to sway you")
        self.suggestion = button("", kind="link", hint=hint)
        hint = _("Give the next decision a cause, and propose a rule for the guideline")
        self.explain = button("", self.toggle_cause, "link", hint)
        self._verbs = Verbs(self.explain)
        self.buttons = self._verbs.buttons
        self.cause = combo(_("Cause"), lambda: self.rule.setFocus())
        self.rule = named(QLineEdit(placeholderText=_("A rule for the guideline")), _("Proposed rule"))
        offer(self.cause, {"": _("No cause")} | cause_names())
        self._causes = holding(row(self.cause, self.rule))
        self._causes.hide()
        self.aside = QFrame()
        """For the page to put under the list."""
        self._lay_out()
        self._editors: dict[type[Editor], Editor] = {}
        self.editor = self._editor(LabelEditor)
        self.finder.textChanged.connect(self._list_choices)
        self.choices.picked.connect(lambda n: self.editor.pick(self.choices.choices[n].label))

    def _lay_out(self) -> None:
        heading = row(self.key, self.other_questions, self.suggestion, self.agreement, self.status, spacing=12)
        heading.setStretch(0, 1)
        above = (heading, self.gallery, self.text, self.thread_view, self.message)
        self._finding = row(self.finder, spacing=6)
        below = (self.choices, self._finding, self._verbs, self._causes, row(self.note, self.add_note))
        self._column = column(*above, *below, margin=14, spacing=6)
        self._column.setStretchFactor(self.gallery, 1)
        self._column.setStretchFactor(self.text, 1)
        self.setLayout(self._column)
        self._aside = column(margin=10)
        self.aside.setProperty("kind", "card")
        self.aside.setLayout(self._aside)

    def _editor(self, kind: type[Editor]) -> Editor:
        if kind not in self._editors:
            editor = self._editors[kind] = kind(
                self, Desk(self.choices, self.finder, self.gallery, self.say, self._carry_on)
            )
            editor.decided.connect(self.decided)
            if editor.view:
                self._column.insertWidget(self._column.indexOf(self.text), editor.view, 1)
            if editor.controls and editor.controls_stand_aside:
                self._aside.addWidget(editor.controls)
            elif editor.controls:
                self._column.insertWidget(self._column.indexOf(self._finding), editor.controls)
            if editor.actions:
                self._finding.addWidget(editor.actions)
        return self._editors[kind]

    def _use(self, editor: Editor) -> None:
        if editor is not self.editor:
            self.editor.leave()
            for each in (self.editor, editor):
                for widget in filter(None, (each.view, each.controls, each.actions)):
                    widget.setVisible(each is editor)
            self.editor = editor
            self.choices.show()

    @property
    def editors(self) -> list[Editor]:
        return list(self._editors.values())

    @property
    def commands(self) -> Commands:
        """Those that apply to what is on screen."""
        zoom: Commands = {"zoom in": lambda: self.gallery.zoom(1), "zoom out": lambda: self.gallery.zoom(-1)}
        return (zoom if self.gallery.canvases else {}) | self.editor.commands

    def show_case(self, case: Case, next_item: int | None) -> None:
        detail, scale, sighted = case.detail, case.standing.question.scale, not case.blind
        self.detail = detail
        self._use(self._editor(editor_for(scale)))
        several = _("{n:,} items are selected. What you choose applies to all of them.").format(n=case.selected)
        self.say(several * (case.selected > 1 and sighted))
        self.editor.show_case(case)
        self._name_keys(self.editor.typing_finds)
        self._show_item(case, next_item)
        self.key.say("" if detail.key in map(str.strip, detail.texts.values()) else detail.key)
        tie = " · " + _("tie") if detail.tied else ""
        self.agreement.setText("" if detail.agreement is None else f"Pᵢ {detail.agreement:.2f}{tie}")
        set_chip(self.status, status_name(detail.status) * sighted, _TONES.get(detail.status, "plain"))
        self.thread_view.write(thread_paragraphs(detail, scale), _THREAD_LINES)
        self.thread_view.moveCursor(QTextCursor.MoveOperation.End)
        self.buttons["R"].setEnabled(detail.ruling is not None or case.selected > 1)
        for widget in (*(self.buttons[key] for key in "MDXR"), self.explain):
            widget.setVisible(sighted)
        self.suggestion.setVisible(sighted and has_suggestions(scale))
        self.finder.clear()
        self._list_choices()

    def _carry_on(self) -> None:
        self.finder.clear() if self.finder.text() else self._list_choices()
        self.setFocus()

    def _show_item(self, case: Case, next_item: int | None) -> None:
        editor, shown = self.editor, self.editor.exhibit(case.item)
        shown = replace(shown, others={}) if case.blind else shown
        ahead = editor.exhibit(next_item).pictures if shown.pictures and next_item is not None else {}
        self._place_choices(bool(shown.pictures) and editor.is_whole_answer and len(case.style.labels) > _FEW_LABELS)
        self.gallery.show_cells(shown.pictures, ahead, editor.blank_canvas(), case.blind)
        pieces = item_pieces(case.detail.key, shown, editor.view is not None)
        scale = case.standing.question.scale
        pieces += vote_paragraphs(case.detail, scale, editor.explained_votes(), editor.is_whole_answer)
        lines = _LINES_UNDER_A_PICTURE if shown.texts or shown.responses else _LINES_OF_DETAILS
        self.text.write(pieces, lines if shown.pictures or editor.view else None)

    def _place_choices(self, aside: bool) -> None:
        """Many labels under a picture would leave it no height."""
        if aside and self.choices.parent() is self:
            self._aside.insertWidget(0, self.choices)
        elif not aside and self.choices.parent() is not self:
            self._column.insertWidget(self._column.indexOf(self.message) + 1, self.choices)
        self.aside.setVisible(aside or self.editor.controls_stand_aside)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.choices.fit()

    def move_view(self, right: int, down: int) -> None:
        """Scrolls the pictures if they are zoomed, and otherwise the text."""
        zoomed: list[QAbstractScrollArea] = [canvas for canvas in self.gallery.canvases if not canvas.is_fitted]
        for area in zoomed or [view if isinstance(view := self.editor.view, QAbstractScrollArea) else self.text]:
            for bar, steps in ((area.horizontalScrollBar(), right), (area.verticalScrollBar(), down)):
                bar.setValue(bar.value() + steps * bar.pageStep() // 2)

    def show_suggestion(self, text: str | None) -> None:
        self.suggestion.setText(literal(text or _("Show the suggestion ({key})").format(key=f"{self.prefix}S")))

    def toggle_cause(self) -> None:
        self._causes.setVisible(self._causes.isHidden())
        if self._causes.isVisible():
            self.cause.setFocus()
        else:
            self.clear_cause()

    def clear_cause(self) -> None:
        self.cause.setCurrentIndex(0)
        self.rule.clear()
        self._causes.hide()

    def say(self, text: str) -> None:
        show_text(self.message, text)

    def _name_keys(self, typed: bool) -> None:
        """Where letters look for a label, the commands need Alt."""
        if (prefix := key_text("Alt+A").removesuffix("A") if typed else "") == self.prefix:
            return
        self.prefix = prefix
        self.explain.setText(_("Cause ({key})").format(key=prefix + "C"))
        self._verbs.name_keys(prefix)
        self.finder.setPlaceholderText(
            _("Type to find a label, or to add a new one") if typed else _("Another label, or a new one (L)")
        )
        self.note.setPlaceholderText(_("Write a note or a reason ({key})").format(key=prefix + "N"))
        self.note.setToolTip(
            tip(_("Enter adds it to the item's notes. A decision made right after takes it as its reason."))
        )

    def _list_choices(self) -> None:
        if self.detail:
            self.editor.list_choices(typed := self.finder.text())
            if typed.strip():
                self.choices.step(1)

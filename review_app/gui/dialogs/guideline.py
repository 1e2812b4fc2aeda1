"""The labels' definitions, and what the decisions so far say the guideline lacks."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from review_app.gui.dialogs.dialog import Dialog
from review_app.gui.session import Session
from review_app.gui.tables import Field, FigureTable
from review_app.gui.widgets import label, named, scrolling
from review_app.model.i18n import _, shortened
from review_app.model.view import ALL_RATINGS
from review_app.review import setup_changes
from review_app.review.figures import focus
from review_app.review.items.lessons import Lesson, cause_names, lessons

_MOST_DEFINED = 300


class GuidelineDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, _("Guideline"), _("Save"), 760)
        self._session, standing = session, session.standing(ALL_RATINGS)
        known = standing.definitions
        self.fields = {
            name: named(QLineEdit(known.get(name, "")), name) for name in standing.categories[:_MOST_DEFINED]
        }
        form = QFormLayout()
        form.setContentsMargins(0, 0, 4, 0)
        for name, field in self.fields.items():
            form.addRow(label(shortened(name, 30)), field)
        definitions = scrolling(form)
        definitions.setFixedHeight(min(form.sizeHint().height(), 230))
        found, self.lessons = lessons(standing), FigureTable(_("Causes and rules"), most_rows=8)
        columns = [
            Field(_("Proposed rule, or the labels in dispute"), lambda lesson: lesson.rule or lesson.dispute),
            Field(_("Cause"), lambda lesson: cause_names().get(lesson.cause, "")),
            Field(_("Items"), lambda lesson: f"{len(lesson.items):,}", value=lambda lesson: len(lesson.items)),
        ]
        self.lessons.show_rows(columns, found)
        self.lessons.chosen.connect(self._open)
        advice = (
            _("Click one to see its items.")
            if found
            else _("None yet. Press C before a decision to give it a cause and a rule.")
        )
        self.fill(
            label(_("Definitions, shown beside the choices"), "heading"),
            definitions,
            label(_("Causes and proposed rules"), "heading"),
            label(advice, "muted"),
            self.lessons,
        )
        self.lessons.setVisible(bool(found))
        next(iter(self.fields.values())).setFocus()

    def confirm(self) -> None:
        known = self._session.standing().definitions
        changed = {
            name: field.text() for name, field in self.fields.items() if field.text().strip() != known.get(name, "")
        }
        self.accept()
        if changed:
            self._session.configure(setup_changes.definitions, changed)

    def _open(self, lesson: Lesson) -> None:
        self.confirm()
        self._session.show_items(focus.of_items(self._session.standing(), lesson.rule or lesson.dispute, lesson.items))

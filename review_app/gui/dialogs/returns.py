"""A preview of what comes back: filled-in sheets, or another lead's decisions."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QListWidget, QWidget

from review_app.gui.dialogs.dialog import Dialog
from review_app.gui.session import Session
from review_app.gui.tables import Field, FigureTable
from review_app.gui.widgets import label, named
from review_app.model.i18n import _, listed
from review_app.model.steps import Kind
from review_app.review.rounds.incoming import Incoming


def choose_returns(parent: QWidget, session: Session, settle: Callable[[], object]) -> None:
    """`settle` is offered once second-round votes have come in."""
    if names := QFileDialog.getOpenFileNames(parent, _("Bring back"), session.preferences.folder)[0]:
        origin = listed([Path(name).name for name in names], 3)
        session.waiting.runner.start(
            lambda: session.review.bring_back(names, dry_run=True),
            lambda found: ReturnsDialog(parent, session, found, origin, settle).open(),
        )


class ReturnsDialog(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, found: Incoming, origin: str, settle: Callable[[], object]
    ) -> None:
        super().__init__(parent, _("Bring back"), _("Take it in"), 700 if found.clashes or found.problems else 480)
        self._session, self._found, self._origin, self._settle = session, found, origin, settle
        self.summary, self.clashes = label(str(found), wrap=True), FigureTable(_("Clashes"), most_rows=8)
        fields = [
            Field(_("Clash on"), lambda c: c.item),
            Field(_("Question"), lambda c: c.question),
            Field(_("Yours, which stays"), lambda c: c.ours),
            Field(_("Theirs"), lambda c: c.theirs),
            Field(_("By"), lambda c: c.by),
        ]
        self.clashes.show_rows(fields, found.clashes)
        problems = named(QListWidget(), _("Rows that cannot be used"))
        problems.setWordWrap(True)
        problems.setTextElideMode(Qt.TextElideMode.ElideNone)
        problems.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        problems.addItems(found.problems[:500])
        self.fill(label(origin, "heading", wrap=True), self.summary, self.clashes, problems)
        self.clashes.setVisible(bool(found.clashes))
        problems.setVisible(bool(found.problems))
        self.go.setEnabled(bool(found.rulings))
        self.go.setFocus()

    def confirm(self) -> None:
        session, found, origin, settle = self._session, self._found, self._origin, self._settle

        def then() -> None:
            session.votes_changed.emit()
            if found.counts[Kind.BALLOT] and len(session.standing().ledger.remarked(Kind.BALLOT)):
                settle()
            elif found.counts[Kind.VERDICT] and session.standing().settings.audit:
                session.audit_finished.emit()

        self.accept()
        session.take(lambda: session.review.take_incoming(found, origin), then, long=True)

"""Sending items out for a re-vote or a discussion."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QFormLayout, QLineEdit, QWidget

from review_app.gui.dialogs.dialog import Dialog
from review_app.gui.messages import complain, tell
from review_app.gui.session import Session
from review_app.gui.widgets import combo, label, named, offer
from review_app.model.arrays import Ints
from review_app.model.i18n import _, listed, sentences
from review_app.model.spelling import comma_separated
from review_app.model.steps import UNSETTLED, Status
from review_app.model.view import ALL_RATINGS
from review_app.review.items.queue import Query, queued
from review_app.review.standing import among


def ask_sheet_name(parent: QWidget, session: Session, name: str) -> Path | None:
    chosen = QFileDialog.getSaveFileName(
        parent, _("Save the sheet"), str(Path(session.preferences.folder) / name), "(*.xlsx)"
    )[0]
    if not chosen:
        return None
    # The dialog has asked about replacing only the name as it was typed.
    path = Path(chosen if Path(chosen).suffix else chosen + ".xlsx")
    return ask_sheet_name(parent, session, path.name) if path != Path(chosen) and path.exists() else path


class SendDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, selected: Ints, in_list: Ints) -> None:
        super().__init__(parent, _("Send out"), _("Save…"), 600)
        self._session, self._owner = session, parent
        standing = session.standing(ALL_RATINGS)
        self._scopes = {
            "selected": selected,
            "discussing": queued(standing, Query((Status.DISCUSSING,))),
            "list": in_list[among(standing.status(in_list), UNSETTLED)],
        }
        names = {
            "selected": _("The selected items ({n:,})"),
            "discussing": _("The items under discussion ({n:,})"),
            "list": _("The open items in the list ({n:,})"),
        }
        self.scope, self.kind = combo(_("Items"), lambda: None), combo(_("As"), self._explain)
        usual = "selected" if len(selected) > 1 else "discussing" if len(self._scopes["discussing"]) else "list"
        offer(
            self.scope,
            {key: names[key].format(n=len(items)) for key, items in self._scopes.items() if len(items)},
            usual,
        )
        offer(
            self.kind,
            {
                "revote": _("A blind re-vote: a workbook for each rater"),
                "discussion": _("A discussion: one sheet with votes and notes"),
            },
        )
        self.people = named(
            QLineEdit(placeholderText=_("Each item's own raters; or type names, with commas between")), _("To")
        )
        self._note, self._form = label(kind="muted", wrap=True), QFormLayout()
        for title, widget in ((_("Items"), self.scope), (_("As"), self.kind), (_("To"), self.people)):
            self._form.addRow(title, widget)
        self.fill(self._form, self._note)
        self.go.setEnabled(self.scope.count() > 0)
        self._explain()

    def _explain(self) -> None:
        blind = self.kind.currentData() == "revote"
        self._form.setRowVisible(self.people, blind)
        first = _("Nobody sees another's vote. Re-votes are a second round, and leave the reported agreement as it is.")
        then = _("The items wait under discussion. When the sheets are filled in, choose Project › Bring back.")
        self._note.setText(sentences(first * blind, then))

    def confirm(self) -> None:
        session, items = self._session, self._scopes[self.scope.currentData()]
        forms = session.review.forms(session.standing().question.name, overwrite=True)
        people = comma_separated(self.people.text())
        if self.kind.currentData() == "revote":
            if folder := QFileDialog.getExistingDirectory(
                self, _("A folder for the workbooks"), session.preferences.folder
            ):
                session.waiting.runner.start(
                    lambda: forms.revotes(items, Path(folder), people), self._report, self._refuse
                )
        elif path := ask_sheet_name(self, session, "discussion.xlsx"):
            session.waiting.runner.start(
                lambda: forms.discussion(items, path), lambda _none: self._report([path]), self._refuse
            )

    def _refuse(self, error: Exception) -> None:
        complain(self, error)

    def _report(self, paths: list[Path]) -> None:
        session, items = self._session, self._scopes[self.scope.currentData()]
        self.accept()
        session.take(lambda: session.review.park_sent(session.standing(ALL_RATINGS), items), session.votes_changed.emit)
        tell(
            self._owner,
            _("Wrote {files} in {folder}.").format(files=listed([path.name for path in paths]), folder=paths[0].parent),
        )

"""Watching the project file, so that the lead hears of its loss before the next step fails."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from review_app.gui.session import Session
from review_app.gui.tasks import Runner, repeat
from review_app.gui.widgets import button, holding, label, row
from review_app.model.errors import ChangedElsewhere, NotSaved
from review_app.model.i18n import _

_EVERY = 1500


class Keeper(QObject):
    def __init__(self, owner: QWidget, session: Session) -> None:
        super().__init__(owner)
        self._session, self._runner = session, Runner(owner)
        self.text = label(wrap=True)
        self.reopen, self.save_as = button(_("Open it again"), session.reopen), button(_("Save As…"), session.save_as)
        line = row(self.text, self.reopen, self.save_as, margin=5)
        line.setStretch(0, 1)
        self.banner = holding(line, "banner")
        self.banner.hide()
        repeat(self, _EVERY, self.check)
        session.trouble_changed.connect(self._show)

    def check(self) -> None:
        """In the background, since the project may lie on a slow network drive."""
        project = self._session.review.project
        file = project.file

        def found(trouble: NotSaved | None) -> None:
            if file is project.file:
                self._session.note_trouble(trouble)

        if file and not self._runner.busy:
            self._runner.start(file.trouble, found)

    def _show(self) -> None:
        trouble = self._session.trouble
        self.text.setText(str(trouble or ""))
        self.reopen.setVisible(isinstance(trouble, ChangedElsewhere))
        self.banner.setVisible(trouble is not None)

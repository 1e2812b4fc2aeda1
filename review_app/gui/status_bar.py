"""The live coefficient, the progress, and whether the work is saved."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from review_app.gui.session import Session
from review_app.gui.tasks import Runner
from review_app.gui.widgets import ElidedLabel, chip, label, named, set_chip, tip
from review_app.model.i18n import _
from review_app.review.figures.wording import items_text
from review_app.review.standing import Progress


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self.figure, self.progress, self.saved = ElidedLabel(), label(), chip()
        self._bar = named(QProgressBar(textVisible=False), _("Conflicts settled"))
        self._bar.setFixedWidth(140)
        self._figure_runner, self._progress_runner = Runner(self), Runner(self)
        # Counting waits for a pause, so that it never lies between a key and the next item.
        self._soon = QTimer(self, singleShot=True, interval=120)
        self.setContentsMargins(10, 2, 10, 2)
        self.addWidget(self.figure, 1)
        for widget in (self.progress, self._bar, self.saved):
            self.addPermanentWidget(widget)
        self._soon.timeout.connect(self._count)
        session.votes_changed.connect(self._measure)
        session.stepped.connect(self._show_step)
        session.trouble_changed.connect(self._show_step)
        session.items_wanted.connect(lambda: self._soon.start())
        self._measure()
        self._show_step()

    def _measure(self) -> None:
        analysis = self._session.analysis()

        def describe() -> str:
            changed = " · " + _("changed view") if analysis.standing.is_changed else ""
            return f"{analysis.headline or analysis.headline_reason} · {items_text(analysis.pairable_items)}{changed}"

        self._figure_runner.start(describe, self.figure.say, inline=self._session.is_small)
        self._count()

    def _count(self) -> None:
        # A count that moved would tell the auditor that their label differs from the final one.
        if self._session.auditing:
            return
        self._progress_runner.start(
            self._session.standing().frozen().progress, self._show_progress, inline=self._session.is_small
        )

    def _show_progress(self, found: Progress) -> None:
        text = _("{done:,} of {all:,} settled") if found.conflicts else _("No conflicts")
        self.progress.setText(text.format(done=found.done, all=found.conflicts))
        self._bar.setRange(0, max(found.conflicts, 1))
        self._bar.setValue(found.done)

    def _show_step(self) -> None:
        path = self._session.review.path
        if self._session.last_step_failed:
            set_chip(self.saved, _("Last step not saved"), "bad")
        elif self._session.trouble:
            set_chip(self.saved, _("Not saved"), "bad")
        else:
            set_chip(self.saved, _("Saved") if path else _("Nothing to save yet"), "good" if path else "plain")
        self.saved.setToolTip(tip(str(path) if path else _("The project file is made at your first step.")))
        self._soon.start()

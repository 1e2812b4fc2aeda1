"""Merging and renaming labels, and marking those that a vote must never overrule."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from review_app.gui.dialogs.dialog import Dialog
from review_app.gui.dialogs.prompts import ask_text
from review_app.gui.session import Session
from review_app.gui.widgets import STRETCH, button, combo, label, literal, named, offer, row
from review_app.model.i18n import _, shortened
from review_app.model.view import ALL_RATINGS
from review_app.review import setup_changes

_MOST_LISTED = 2000


class LabelsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, _("Labels"), _("Done"), 560)
        self._session = session
        self.source, self.target = combo(_("Label"), self._check, 22), combo(_("Merge into"), self._check, 22)
        self.trying = button(_("Try it"), self._try, hint=_("See the figures as they would be. Nothing changes"))
        self.merging = button(
            _("Merge"), self._merge, hint=_("A step of the project, which can be undone. Decisions follow")
        )
        self.renaming = button("", self._rename)
        self.flags = named(QListWidget(), _("Always review"))
        self.flags.setUniformItemSizes(True)
        self.flags.setMaximumHeight(9 * self.fontMetrics().height())
        self.cancel.hide()
        self.fill(
            label(_("Merge or rename"), "heading"),
            row(self.source, label(_("into")), self.target, STRETCH),
            row(self.trying, self.merging, STRETCH, self.renaming),
            label(_("Always review"), "heading"),
            label(
                _(
                    "A majority vote skips any item on which even one rater chose a ticked label. Use it for "
                    "safety flags."
                ),
                "muted",
                wrap=True,
            ),
            self.flags,
        )
        self._list()
        self.flags.itemChanged.connect(self._flag)

    def _list(self) -> None:
        standing = self._session.standing(ALL_RATINGS)
        labels = {name: name for name in standing.categories[:_MOST_LISTED]}
        offer(self.source, labels, next(reversed(labels)))
        offer(self.target, labels)
        flagged = set(map(standing.counted.current, standing.settings.always_review))
        self.flags.clear()
        for name in standing.votes.categories[:_MOST_LISTED]:
            entry = QListWidgetItem(name)
            entry.setCheckState(Qt.CheckState.Checked if name in flagged else Qt.CheckState.Unchecked)
            self.flags.addItem(entry)
        self._check()

    def _check(self) -> None:
        self.renaming.setText(literal(_("Rename “{label}”…").format(label=shortened(self.source.currentText(), 20))))
        for verb in (self.trying, self.merging):
            verb.setEnabled(self.source.currentIndex() != self.target.currentIndex())

    def _try(self) -> None:
        self._session.try_merge(self.source.currentData(), self.target.currentData())
        self.accept()

    def _merge(self, into: str | None = None) -> None:
        pair = (self.source.currentData(), into or self.target.currentData())
        self._session.recount(lambda standing: setup_changes.merged(standing, [pair]), self._list)

    def _rename(self) -> None:
        old = self.source.currentData()
        ask_text(
            self, _("Rename"), _("The new name of “{label}”:").format(label=old), self._merge, required=True, text=old
        )

    def _flag(self) -> None:
        entries = map(self.flags.item, range(self.flags.count()))
        self._session.configure(
            setup_changes.always_review, [e.text() for e in entries if e.checkState() is Qt.CheckState.Checked]
        )

"""The consensus model in the background. It learns from each decision, and never reorders the list itself."""

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from review_app.gui.review.answers import has_suggestions
from review_app.gui.session import Session
from review_app.gui.tasks import Runner
from review_app.model.i18n import _
from review_app.review.suggestions import suggestions, wrong_labels_left
from review_app.stats.consensus import Consensus
from review_app.stats.consensus_rounding import probability_text

_PAUSE = 600
"""Milliseconds without a step, so that fitting never competes with a run of keys."""


class Adviser(QObject):
    learnt = Signal()

    def __init__(self, page: QWidget, session: Session) -> None:
        super().__init__(page)
        self._session, self._runner = session, Runner(page)
        self._fit: tuple[Consensus, list[str], tuple[int, int]] | None = None
        self._soon = QTimer(self, singleShot=True, interval=_PAUSE)
        self._soon.timeout.connect(self.refit)
        session.stepped.connect(self._soon.start)
        session.votes_changed.connect(self._forget)
        self._soon.start()

    def _forget(self) -> None:
        self._fit = None
        self._runner.abandon()
        self._soon.start()

    @property
    def applies(self) -> bool:
        return has_suggestions(self._session.standing().question.scale)

    def refit(self) -> None:
        self._soon.stop()
        if not self.applies:
            return
        standing = self._session.standing().frozen()
        self._runner.start(lambda: (suggestions(standing), standing.labels, wrong_labels_left(standing)), self._keep)

    def _keep(self, fit: tuple[Consensus, list[str], tuple[int, int]]) -> None:
        self._fit = fit
        self.learnt.emit()

    def suggestion(self, item: int) -> str | None:
        """None until the first fit is done."""
        if self._fit is None:
            return None
        model, labels, _left = self._fit
        if model.label[item] < 0:
            return _("No suggestion")
        chance = _("known") if model.probability[item] == 1 else probability_text(float(model.probability[item]))
        return _("Suggested: {label} ({probability})").format(label=labels[model.label[item]], probability=chance)

    def estimate(self) -> str:
        low, high = self._fit[2] if self._fit else (0, 0)
        return _("Wrong labels, at a guess: {low:,} to {high:,}").format(low=low, high=high) if high else ""

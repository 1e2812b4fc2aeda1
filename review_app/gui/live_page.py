"""A page of figures that brings itself up to date whenever it is in view."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from review_app.gui import theme
from review_app.gui.session import Session
from review_app.gui.tasks import Runner


class LivePage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.runner = Runner(self)
        self._outdated = True
        session.votes_changed.connect(self.refresh)
        session.stepped.connect(self.refresh)
        theme.events.changed.connect(self.refresh)

    def stages(self) -> list[tuple[Callable[[], Any], Callable[[Any], object]]]:
        """Pairs of background work and what shows its result. The quick figures come first."""
        raise NotImplementedError

    def refresh(self) -> None:
        self._outdated = not self.isVisible()
        if self._outdated:
            self.runner.abandon()
        else:
            self._run(self.stages())

    def _run(self, stages: list[tuple[Callable[[], Any], Callable[[Any], object]]]) -> None:
        def show(result: object) -> None:
            stages[0][1](result)
            self._run(stages[1:])

        if stages:
            self.runner.start(stages[0][0], show)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._outdated:
            self.refresh()

"""The application, as the desktop sees it."""

from pathlib import Path

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from review_app.model.resources import resource

_NAME = "review-app"


class Application(QApplication):
    asked_to_open = Signal(list)
    """macOS hands double-clicked files over as events, one for each, and not as arguments."""

    def __init__(self) -> None:
        super().__init__([_NAME])
        self._files: list[Path] = []
        self.setApplicationName(_NAME)
        # Wayland takes the window's icon from the desktop entry of this name.
        self.setDesktopFileName(_NAME)
        self.setWindowIcon(QIcon(str(resource("icon.svg"))))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._files.append(Path(event.file()))
            QTimer.singleShot(0, self._hand_over)
            return True
        return super().event(event)

    def _hand_over(self) -> None:
        files, self._files = self._files, []
        if files:
            self.asked_to_open.emit(files)

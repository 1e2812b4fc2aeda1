"""Errors that nothing else caught: each is logged and told, from whichever thread it comes."""

import sys
import threading

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from review_app.gui.messages import complain


class Catcher(QObject):
    _caught = Signal(object)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._last = ""
        # Queued, because a dialog cannot be made in a worker or in the middle of painting.
        self._caught.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = lambda _kind, error, _traceback: self._caught.emit(error)
        threading.excepthook = lambda found: self._caught.emit(found.exc_value)

    def _tell(self, error: BaseException) -> None:
        # An error in painting or in a timer comes again at once, and must not bury the window in dialogs.
        if repr(error) != self._last or not any(box.isVisible() for box in self._window.findChildren(QMessageBox)):
            complain(self._window, error)
        self._last = repr(error)

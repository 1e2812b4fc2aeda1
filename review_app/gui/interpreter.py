"""One interpreter serves the window and the workers, and the window must never wait long for it."""

import gc
import sys
from collections.abc import Callable
from concurrent.futures import wait

from PySide6.QtCore import QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication, QDialog

from review_app.gui.tasks import Waiting
from review_app.model import apart, progress


class _Collector(QTimer):
    """Collects on the window's thread: a collection that starts in a worker could destroy Qt objects there."""

    def __init__(self, app: QApplication) -> None:
        super().__init__(app, interval=1000)
        self.came = self.went = False
        self.timeout.connect(self._collect)

    def _collect(self) -> None:
        if self.went:
            gc.unfreeze()
            gc.collect()
        if self.came or self.went:
            gc.freeze()
        else:
            gc.collect(2 if gc.get_count()[2] > 60 else 1)
        self.came = self.went = False


def share_interpreter(app: QApplication) -> None:
    sys.setswitchinterval(0.0003)
    apart.is_allowed = True
    gc.disable()
    _Collector(app).start()


def keep_painting() -> None:
    """Between the parts of work that only the window's thread can do. Keys and clicks wait until it is all done."""
    # A dialog whose answer began this work would be deleted under its own click, which crashes Qt.
    windows = QApplication.topLevelWidgets()
    if not any(isinstance(own, QDialog) and not isinstance(own, Waiting) for own in windows):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)


def while_painting[T](work: Callable[[], T]) -> T:
    """For work of a second or so, between keys that must all count: they wait, and arrive after it."""
    future = progress.in_background(work, daemon=False)
    while not wait([future], timeout=0.03).done:
        keep_painting()
    return future.result()


def spare_while_alive(owner: QObject) -> None:
    """Collections skip what exists now, such as the libraries and a long history, until the owner is gone."""
    app = QApplication.instance()
    if collector := app and app.findChild(_Collector):
        collector.came = True
        owner.destroyed.connect(lambda: setattr(collector, "went", True))

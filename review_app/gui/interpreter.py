"""One interpreter serves the window and the workers, and the window must never wait long for it."""

import gc
import sys

from PySide6.QtCore import QObject, QTimer


def share_interpreter(owner: QObject) -> None:
    sys.setswitchinterval(0.001)
    # A collection that starts in a worker could destroy Qt objects there.
    gc.disable()
    timer = QTimer(owner, interval=1000)
    timer.timeout.connect(lambda: gc.collect(2 if gc.get_count()[2] > 60 else 1))
    timer.start()

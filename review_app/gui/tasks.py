"""Work off the window's thread, with progress and cancel. The newest request wins."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from review_app.gui.messages import complain
from review_app.gui.widgets import STRETCH, ElidedLabel, button, column, row
from review_app.model import progress
from review_app.model.errors import Cancelled
from review_app.model.i18n import _

_running: dict[threading.Thread, threading.Event] = {}


def stop_all(patience: float = 10) -> None:
    """Lets work that is writing a file clean up before the program ends."""
    running = list(_running.items())
    for _thread, stop in running:
        stop.set()
    for thread, _stop in running:
        thread.join(patience)


def repeat(owner: QObject, milliseconds: int, act: Callable[[], object]) -> None:
    timer = QTimer(owner, interval=milliseconds)
    timer.timeout.connect(act)
    timer.start()


def unattended(work: Callable[[], object]) -> None:
    """Work that nobody waits for or cancels. It may finish when the program ends."""
    _in_thread(work, threading.Event())


def _in_thread(work: Callable[[], object], stop: threading.Event) -> None:
    def run() -> None:
        try:
            work()
        finally:
            del _running[thread]

    thread = threading.Thread(target=run, daemon=True)
    _running[thread] = stop
    thread.start()


def _as_exception(error: BaseException) -> Exception:
    """A panic in one of the Rust libraries is no `Exception`."""
    if isinstance(error, Exception):
        return error
    wrapped = RuntimeError(error)
    wrapped.__cause__ = error
    return wrapped


class Runner(QObject):
    busy_changed = Signal(bool)
    progressed = Signal(str, object)
    _finished = Signal(object, object)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._owner = parent
        self._stop: threading.Event | None = None
        self._finished.connect(self._deliver)

    @property
    def busy(self) -> bool:
        return self._stop is not None

    def start[T](
        self,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[Exception], object] | None = None,
        inline: bool = False,
    ) -> None:
        """`inline` is for work that is known to be quicker than a frame or two, and spares it the flicker."""
        self.ask_to_stop()
        stop = self._stop = threading.Event()

        def listen(activity: str, fraction: float | None) -> None:
            if stop.is_set():
                raise Cancelled
            self._emit(self.progressed, activity, fraction)

        def outcome() -> Callable[[], object]:
            try:
                with progress.listening(listen):
                    result = work()
            except Cancelled:
                return lambda: None
            except BaseException as error:
                problem = _as_exception(error)
                return lambda: failed(problem) if failed else complain(self._owner, problem)
            return lambda: done(result)

        if inline:
            self._deliver(stop, outcome())
            return
        self.busy_changed.emit(True)
        _in_thread(lambda: self._emit(self._finished, stop, outcome()), stop)

    def ask_to_stop(self) -> None:
        """Work that is already past its last check still finishes, and its result is delivered."""
        if self._stop:
            self._stop.set()

    def abandon(self) -> None:
        self.ask_to_stop()
        self._stop = None
        self.busy_changed.emit(False)

    @staticmethod
    def _emit(signal: Any, *values: object) -> None:
        # The page may have been closed while the work ran.
        with suppress(RuntimeError):
            signal.emit(*values)

    def _deliver(self, stop: threading.Event, then: Callable[[], object]) -> None:
        if stop is self._stop:
            self._stop = None
            self.busy_changed.emit(False)
            then()


class Waiting(QDialog):
    """Work that the user waits for. With `abandons`, for work that changes nothing, Cancel returns at once."""

    def __init__(self, parent: QWidget, abandons: bool = False, delay: int = 0) -> None:
        super().__init__(parent, modal=True)
        self.setWindowTitle(_("Annotation Review"))
        self.setMinimumWidth(420)
        self.runner = Runner(parent)
        self._abandons = abandons
        self._activity, self._bar = ElidedLabel(), QProgressBar(textVisible=False)
        self._appear = QTimer(self, singleShot=True, interval=delay)
        self.setLayout(
            column(self._activity, self._bar, row(STRETCH, button(_("Cancel"), self.reject)), margin=16, spacing=12)
        )
        self._appear.timeout.connect(self.show)
        self.runner.busy_changed.connect(self._show_busy)
        self.runner.progressed.connect(self._show_progress)

    def _show_busy(self, busy: bool) -> None:
        self._appear.stop()
        self._show_progress(_("Working"), None)
        if busy and self._appear.interval():
            self._appear.start()
        else:
            self.setVisible(busy)

    def _show_progress(self, activity: str, fraction: float | None) -> None:
        self._activity.say(activity + "…")
        self._bar.setRange(0, 0 if fraction is None else 100)
        self._bar.setValue(int(100 * (fraction or 0)))

    def reject(self) -> None:
        if self._abandons:
            self.runner.abandon()
        else:
            self._activity.say(_("Stopping…"))
            self.runner.ask_to_stop()


def busy_line(runner: Runner) -> QProgressBar:
    """A thin moving line for figures that are being brought up to date."""
    line = QProgressBar(textVisible=False, minimum=0, maximum=0)
    line.setStyleSheet("max-height: 3px; border-radius: 0;")
    line.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    policy = line.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    line.setSizePolicy(policy)
    line.hide()
    runner.busy_changed.connect(line.setVisible)
    return line

"""Times the window on one file, off screen unless QT_QPA_PLATFORM says otherwise, and prints JSON.

python benchmarks/window.py FILE [--stalls]

A heartbeat timer runs throughout. `--stalls` lists each action's longest gap between two beats on standard error,
with the processor time that the window's own thread used in it, which a busy machine does not inflate.
"""

import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from review_app.gui import tasks, theme
from review_app.gui.interpreter import share_interpreter
from review_app.gui.main_window import MainWindow

KEYS = 100
EARLIER_STEPS = 100_000


class Tour:
    def __init__(self, window):
        self.window, self.stalls, self._stall = window, {}, (0, 0)
        self._last = self._now()
        self._heart = QTimer(window, interval=5, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self.beat)
        self._heart.start()

    @staticmethod
    def _now():
        return time.perf_counter(), time.thread_time()

    def beat(self):
        before, self._last = self._last, self._now()
        self._stall = max(self._stall, (self._last[0] - before[0], self._last[1] - before[1]))

    def _spin(self, until):
        loop, poll = QEventLoop(), QTimer(interval=5)
        poll.timeout.connect(lambda: until() and loop.quit())
        poll.start()
        loop.exec()

    def _is_idle(self):
        return not any(runner.busy for runner in self.window.findChildren(tasks.Runner))

    def do(self, name, action, until=None, rest=0.15):
        """Seconds until the result shows. Stalls count until all work has ended, and for a moment after."""
        self._last, self._stall = self._now(), (0, 0)
        start = time.perf_counter()
        action()
        self._spin(until or self._is_idle)
        end = time.perf_counter()
        self._spin(lambda: self._is_idle() and time.perf_counter() > end + rest)
        self.beat()
        self.stalls[name] = max(self.stalls.get(name, (0, 0)), self._stall)
        return end - start

    @property
    def workspace(self):
        return self.window.workspace

    @property
    def dialog(self):
        return [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()][-1]

    def key(self, key):
        QTest.keyClick(self.window.focusWidget(), key)

    def has_headline(self):
        return self.workspace is not None and self.workspace.overview_page.headline.value.text() != "…"

    def is_ready(self):
        """The page that the project opens on shows its figure or its item."""
        page = self.workspace and self.workspace.review_page
        return page.table.current_item is not None if page and page.isVisible() else self.has_headline()

    def import_source(self, source):
        self.do("close", self.window.close_project, rest=1.2)
        seconds = self.do("read", lambda: self.window.opener.open([source], fresh=True), lambda: self.window.preview)
        return seconds + self.do("accept", self.window.preview.accept, self.is_ready)

    def reopen(self, name, path):
        self.do("close", self.window.close_project, rest=1.2)
        return self.do(name, lambda: self.window.opener.open([path]), self.is_ready, rest=1.2)

    def press_keys(self, name):
        """Each from the press until the next item is painted, the step being on the disk by then."""
        self.do("Review page", lambda: self.workspace.show_page(1))
        history, times = self.workspace.session.review.project.history, []

        def press(key):
            start, steps = time.perf_counter(), len(history.done)
            self.key(key)
            QApplication.processEvents()
            if len(history.done) > steps:
                times.append(time.perf_counter() - start)

        for n, key in zip(range(20 * KEYS), itertools.cycle(self.deciding_keys())):
            self.do(name, partial(press, key), rest=0.5 if n == 0 else 0)
            if len(times) > KEYS:
                self.do(name, lambda: None, rest=0.5)
                return times[0], statistics.median(times[1:])
        raise AssertionError("The keys decide nothing")

    def deciding_keys(self):
        session = self.workspace.session
        scale = session.standing().question.scale
        first = Qt.Key.Key_Q if scale.placed else Qt.Key.Key_1
        return [first, Qt.Key.Key_Return] if scale.notation or not session.style().keys else [first]

    def everything_else(self, source, when=""):
        from review_app.model.view import ALL_RATINGS
        from review_app.review import setup_changes

        work, session, page = self.workspace, self.workspace.session, self.workspace.review_page
        labels, queue = session.standing().votes.categories, page.queue
        for name, action in [
            ("undo", session.undo),
            ("redo", session.redo),
            ("suggestions", page.adviser.refit),
            ("search", lambda: (queue.search.setText("99"), queue.reload())),
            ("clear the search", lambda: queue.show_focus(None)),
            ("order by doubt", lambda: (queue.order.setCurrentIndex(1), queue.reload())),
            ("order by agreement", lambda: (queue.order.setCurrentIndex(0), queue.reload())),
            ("select a dispute", lambda: self.key("g")),
            ("select all", page.table.selectAll),
            ("decide all", lambda: [self.key(key) for key in self.deciding_keys()]),
            ("undo in bulk", session.undo),
            ("Raters page", lambda: work.show_page(2)),
            ("try without a rater", lambda: session.try_without(session.review.dataset.raters[0])),
            ("Overview page", lambda: work.show_page(0)),
            ("try a merge", lambda: session.try_merge(*labels[:2])),
            ("clear the view", lambda: session.show_view(ALL_RATINGS)),
            ("merge labels", lambda: session.recount(lambda standing: setup_changes.merged(standing, [labels[:2]]))),
            ("undo the merge", session.undo),
            ("Review page", lambda: work.show_page(1)),
            ("vote dialog", page.vote_dialog),
            ("vote", lambda: self.dialog.confirm()),
            ("undo in bulk", session.undo),
            ("redo in bulk", session.redo),
            ("history dialog", work.show_history),
            ("close a dialog", lambda: self.dialog.reject()),
            ("labels dialog", work.edit_labels),
            ("close a dialog", lambda: self.dialog.reject()),
            ("settings dialog", work.edit_settings),
            ("close a dialog", lambda: self.dialog.reject()),
            ("guideline dialog", work.show_guideline),
            ("close a dialog", lambda: self.dialog.reject()),
            ("audit dialog", work.audit),
            ("close a dialog", lambda: self.dialog.reject()),
            ("send dialog", work.send_out),
            ("close a dialog", lambda: self.dialog.reject()),
            ("export dialog", work.export),
            ("export", lambda: self.dialog.confirm()),
            ("close a dialog", lambda: self.dialog.reject()),
            ("compare an update", lambda: work.updates.start([source], add=False)),
            ("take the update in", lambda: self.dialog.confirm()),
            ("undo the update", session.undo),
            ("mapping preview", self.window.edit_mapping),
            ("leave the preview", lambda: self.window.preview.cancelled.emit()),
        ]:
            self.do(name + when, action)


def with_long_history(source, path):
    """Single decisions, on items from the far end of the queue."""
    from review_app import Review
    from review_app.model.steps import Ruling
    from review_app.review.items.queue import Query, queued
    from review_app.review.ledger import item_bytes
    from review_app.review.project import new_step

    review = Review.open(source, fresh=True)
    standing, project = review.standings()[0], review.project
    items = queued(standing, Query())[: 2 * KEYS : -1]
    for n in range(EARLIER_STEPS):
        one = item_bytes(standing.dataset.items, items[n % len(items)][None])
        ruling = Ruling(standing.question.id, "expert", standing.labels[0], "", one)
        project.history.add(new_step(project.next_id, "rule", f"Decide {n}", "lead", rulings=[ruling]))
    review.save(path)


def main(given, folder):
    os.environ["REVIEW_APP_DATA"] = str(folder / "data")
    source = Path(shutil.copy(given, folder))
    app = QApplication([])
    theme.apply(app)
    share_interpreter(app)
    window = MainWindow()
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1366, 740)
    window.show()
    QApplication.processEvents()
    tour = Tour(window)
    found = {"open to the Overview's headline": tour.import_source(source)}
    found["first key, which makes the project file"], found["key to next item, saved and painted"] = tour.press_keys(
        "key"
    )
    path = tour.workspace.session.review.path
    found["reopen the project"] = tour.reopen("reopen", path)
    found["import the source again, libraries loaded"] = tour.import_source(source)
    tour.reopen("reopen", path)
    tour.everything_else(source)
    for exported in set(folder.glob("*.*")) - {source, path}:
        exported.unlink()
    subprocess.run([sys.executable, __file__, source, "--history", folder / "long.review"], check=True)
    found["reopen with 100,000 steps"] = tour.reopen("reopen, long history", folder / "long.review")
    found["key to next item after 100,000 steps"] = tour.press_keys("key, long history")[1]
    tour.everything_else(source, ", long history")
    tour.do("close", window.close_project, rest=2)
    found["longest stall in painting"] = max(tour.stalls.values())[0]
    for name, (gap, own) in tour.stalls.items() if "--stalls" in sys.argv else ():
        print(f"{name:40}{gap * 1000:6.0f} ms, of which its own thread {own * 1000:4.0f}", file=sys.stderr)
    print(json.dumps({"times": found, "stalls": {name: gap for name, (gap, _own) in tour.stalls.items()}}))
    window.close()
    tasks.stop_all()


if __name__ == "__main__":
    if "--history" in sys.argv:
        with_long_history(sys.argv[1], sys.argv[-1])
    else:
        with tempfile.TemporaryDirectory() as name:
            main(Path(sys.argv[1]), Path(name))

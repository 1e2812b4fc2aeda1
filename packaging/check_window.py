"""Run by `check_install.py` with an installed copy: decides three items of the sample, and prints its project."""

import sys
import time
from collections.abc import Callable

from PySide6.QtTest import QTest

from review_app.gui import appearance, tasks
from review_app.gui.application import Application
from review_app.gui.main_window import MainWindow


def wait_for(is_so: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not is_so():
        if time.monotonic() > deadline:
            sys.exit("The window did not get ready.")
        app.processEvents()
        time.sleep(0.01)


def is_idle() -> bool:
    return not any(runner.busy for runner in window.findChildren(tasks.Runner))


app = Application()
if app.windowIcon().pixmap(32).isNull():
    sys.exit("The icon is missing.")
window = MainWindow()
appearance.apply_look(window.preferences)
window.show()
window.opener.open_sample()
wait_for(lambda: window.workspace)
window.workspace.show_page(1)
for key in "123":
    wait_for(is_idle)
    QTest.keyClicks(window.workspace.review_page.table, key)
wait_for(is_idle)
sys.stdout.buffer.write(str(window.workspace.session.review.path).encode())
window.close()
tasks.stop_all()

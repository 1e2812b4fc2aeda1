"""Starting the window."""

import importlib
import signal
import threading
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer

from review_app.gui import appearance, tasks
from review_app.gui.application import Application
from review_app.gui.interpreter import share_interpreter
from review_app.gui.main_window import MainWindow
from review_app.gui.preferences import Preferences
from review_app.gui.unexpected import Catcher
from review_app.model.crash_log import log_aborts
from review_app.model.i18n import asked_language


def _preload() -> None:
    # In the opener's order, so that a file opened meanwhile waits its turn instead of entering a half-loaded library.
    for module in "review_app.review.sources.draft", "review_app.gui.workspace":
        importlib.import_module(module)


def run(sources: list[Path], keywords: dict[str, Any]) -> None:
    app = Application()
    preferences = Preferences.load()
    appearance.apply_language(asked_language() or preferences.language)
    appearance.apply_look(preferences)
    share_interpreter(app)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow()
    Catcher(window).install()
    log_aborts()
    app.asked_to_open.connect(lambda files: window.opener.open(files))
    window.show()
    if sources and keywords:
        window.opener.open_as_told(sources, keywords)
    elif sources:
        window.opener.open(sources)
    else:
        QTimer.singleShot(100, threading.Thread(target=_preload).start)
    app.exec()
    tasks.stop_all()

import gc
import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from review_app.gui import appearance, tasks, theme
from review_app.gui.main_window import MainWindow
from review_app.gui.tasks import Runner


class Lead:
    """Works the window as a person does: keys go to whatever has the focus."""

    def __init__(self, qtbot, folder):
        self.qtbot, self.folder, self.window = qtbot, folder, None

    def start(self, *sources):
        self.close()
        self.window = MainWindow()
        self.window.setWindowState(Qt.WindowState.WindowNoState)
        self.window.resize(1366, 740)
        self.window.show()
        if sources:
            self.window.opener.open(list(sources))
        self.wait()
        return self

    def copy(self, source):
        return Path(shutil.copyfile(source, self.folder / source.name))

    def open(self, source):
        self.start(source if source.parent == self.folder else self.copy(source))
        return self.press("Return")

    def close(self):
        if self.window:
            self.window.close()
            tasks.stop_all()
            self.window.deleteLater()
            QTest.qWait(1)
            self.window = None
            gc.collect()

    def wait(self):
        def idle():
            return not any(runner.busy for runner in self.window.findChildren(Runner))

        QTest.qWait(1)
        self.qtbot.waitUntil(idle, timeout=30_000)
        # With no window manager, nothing else hands the focus to the window in front.
        front = QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window
        front.activateWindow()
        QTest.qWait(1)

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            target = QApplication.activePopupWidget() or QApplication.focusWidget() or self.window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            self.wait()
        return self

    def type(self, text):
        for character in text:
            QTest.keyClicks(QApplication.focusWidget(), character)
        return self

    def click(self, widget, position=None):
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=position or widget.rect().center())
        self.wait()

    def choose(self, box, value):
        box.setCurrentIndex(box.findData(value))
        assert box.currentData() == value
        box.activated.emit(box.currentIndex())
        self.wait()

    @property
    def dialog(self):
        shown = [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]
        return shown[-1] if shown else None

    @property
    def workspace(self):
        return self.window.workspace

    @property
    def page(self):
        return self.workspace.review_page

    @property
    def item(self):
        return None if self.page.table.current_item is None else self.page.pane.detail.key

    @property
    def listed(self):
        return self.workspace.session.review.dataset.items.keys.gather(self.page.table.queue.items).to_list()

    def label_row(self, item):
        return self.workspace.session.review.labels().fillna("").set_index("item").loc[item]


@pytest.fixture(scope="session")
def themed(qapp):
    theme.apply(qapp)


@pytest.fixture
def lead(qtbot, tmp_path, themed):
    # As in the app: a collection that starts in a worker could destroy Qt objects there.
    gc.disable()
    person = Lead(qtbot, tmp_path)
    yield person
    person.close()
    gc.enable()


@pytest.fixture
def usual_look(lead, qapp):
    """For tests that change the language, the theme or the text size."""
    yield
    lead.close()
    appearance.apply_language("en")
    theme.apply(qapp)

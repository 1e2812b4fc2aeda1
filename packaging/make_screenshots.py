"""Takes the manual's pictures of the window, on synthetic data.

python packaging/make_screenshots.py
"""

import csv
import json
import os
import shutil
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from review_app.gui import tasks
from review_app.gui.main_window import MainWindow
from review_app.gui.opener import SAMPLES
from review_app.gui.workspace import RATERS, REVIEW
from review_app.model.resources import resource

IMAGES = Path(__file__).parents[1] / "docs" / "images"
# Texts, with what each of three simulated raters marked in them.
SPANS = {
    "The steel kettle from the outlet store leaks around the lid, so I sent it back on Monday with the spare filter.": [
        {"steel kettle": "product", "outlet store": "seller", "leaks around the lid": "fault", "Monday": "date"},
        {"kettle": "product", "outlet store": "seller", "leaks": "fault", "Monday": "date", "spare filter": "product"},
        {"steel kettle": "product", "outlet store": "product", "leaks around the lid": "fault", "Monday": "date"},
    ],
    "The desk lamp flickers when dimmed, and has done since March.": [
        {"desk lamp": "product", "flickers": "fault", "March": "date"},
        {"desk lamp": "product", "flickers when dimmed": "fault", "March": "date"},
        {"desk lamp": "product", "flickers when dimmed": "fault", "March": "date"},
    ],
    "My rain jacket came from the market stall last week, and its zip jams already.": [
        {"rain jacket": "product", "market stall": "seller", "last week": "date", "zip jams": "fault"},
        {"rain jacket": "product", "last week": "date", "zip jams": "fault"},
        {"rain jacket": "product", "market stall": "seller", "last week": "date", "zip jams": "fault"},
    ],
}


def settle(window: MainWindow) -> None:
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < 0.8:
        QApplication.processEvents()
        time.sleep(0.01)
        if any(runner.busy for runner in window.findChildren(tasks.Runner)):
            quiet_since = time.monotonic()


def shoot(window: MainWindow, name: str) -> None:
    settle(window)
    window.grab().save(str(IMAGES / f"{name}.png"))


def preview(window: MainWindow, source: Path | str) -> None:
    window.close_project()
    window.opener.open([Path(source)])
    settle(window)


def accept(window: MainWindow) -> None:
    window.preview.accept()
    settle(window)


def review(window: MainWindow, keys: str, note: str = "") -> None:
    window.workspace.show_page(REVIEW)
    page = window.workspace.review_page
    QTest.keyClicks(page.table, keys)
    if note:
        page.pane.note.setText(note)
        page.pane.add_note.click()


def write_spans(path: Path) -> Path:
    rows = [["id", "text", "rater", "spans"]]
    for n, (text, answers) in enumerate(SPANS.items(), 1):
        for letter, marked in zip("abc", answers, strict=True):
            spans = [[text.index(words), text.index(words) + len(words), label] for words, label in marked.items()]
            rows.append([f"S{n}", text, f"rater_{letter}", json.dumps(spans)])
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def main(folder: str) -> None:
    os.environ["REVIEW_APP_DATA"] = folder
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _app = QApplication([])
    window = MainWindow()
    window.preferences.name = "lead"
    window.choose("theme", "light")
    window.choose("language", "en")
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1280, 740)
    window.show()

    preview(window, shutil.copy(resource(SAMPLES["en"]), folder))
    shoot(window, "preview")
    accept(window)
    shoot(window, "overview")
    review(window, "33131", "Sarcasm: the five stars are not meant.")
    shoot(window, "review")
    window.workspace.show_page(RATERS)
    shoot(window, "raters")

    preview(window, write_spans(Path(folder) / "synthetic-spans.csv"))
    accept(window)
    review(window, "")
    shoot(window, "spans")

    window.preferences.name = "负责人"
    window.choose("language", "zh_CN")
    preview(window, shutil.copy(resource(SAMPLES["zh_CN"]), folder))
    accept(window)
    review(window, "11414", "这是反话，并不是真想给五星。")
    shoot(window, "review-zh")
    window.close()
    tasks.stop_all()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(temporary)

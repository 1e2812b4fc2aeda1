"""What the lead sees, and can do, when the disk, another window or the app itself fails."""

import os
import shutil
import sys
import threading
from pathlib import Path

import polars as pl
import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from review_app import Review
from review_app.gui import session, tasks
from review_app.gui.unexpected import Catcher
from review_app.model.resources import data_folder
from review_app.review.operations import Operations
from review_app.storage import backups
from review_app.storage.project_file import ProjectFile
from tests.storage.hardships import decided, full_disk, read_only
from tests.support import CLEAN


@pytest.fixture
def path(lead):
    """Of a project that is open on the Review page, with one decision."""
    lead.open(CLEAN).press("Ctrl+2", "1")
    tasks.stop_all()
    lead.wait()
    return lead.folder / "clean.csv.review"


@pytest.fixture
def rescued(tmp_path_factory, monkeypatch):
    target = tmp_path_factory.mktemp("elsewhere") / "rescued.review"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_arguments: (str(target), ""))
    return target


def chip(lead):
    return lead.workspace.status.saved.text()


def noticed(lead):
    lead.qtbot.waitUntil(lead.workspace.keeper.banner.isVisible, timeout=30_000)
    return lead.workspace.keeper.text.text()


@pytest.mark.parametrize(
    ("hardship", "cause"), [(lambda _folder: full_disk(20_000), "disk is full"), (read_only, "read-only")]
)
def test_a_refused_step_is_told_keeps_its_note_and_is_rescued(lead, path, rescued, hardship, cause):
    lead.press("N").type("my reason")
    lead.page.table.setFocus()
    with hardship(lead.folder):
        lead.press("2")
    assert cause in lead.dialog.text()
    assert (lead.item, chip(lead), lead.label_row("015")["status"]) == ("015", "Last step not saved", "open")
    lead.press("Return", "2")
    assert chip(lead) == "Saved"
    assert list(decided(Review.open(rescued))) == ["006", "015"]
    assert "my reason" in set(Review.open(rescued).labels()["note"])


@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_text("other")])
def test_a_lost_file_is_told_before_any_step_and_rescued(lead, path, rescued, harm):
    harm(path)
    assert "Save As" in noticed(lead)
    assert chip(lead) == "Not saved"
    lead.click(lead.workspace.keeper.save_as)
    assert (chip(lead), lead.workspace.keeper.banner.isVisible()) == ("Saved", False)
    assert list(decided(Review.open(rescued))) == ["006"]


def test_a_file_that_comes_back_is_used_again(lead, path):
    away = path.rename(path.with_name("away"))
    noticed(lead)
    away.rename(path)
    lead.qtbot.waitUntil(lambda: chip(lead) == "Saved", timeout=30_000)
    lead.press("1")
    assert list(decided(Review.open(path))) == ["006", "015"]


def test_another_windows_steps_are_told_and_opened(lead, path):
    Review.open(path).decide("003", "neutral")
    assert "another window" in noticed(lead)
    lead.press("2", "Return")
    assert (chip(lead), list(decided(lead.workspace.session.review))) == ("Saved", ["003", "006"])


def test_a_damaged_project_is_restored_with_all_steps_up_to_closing(lead, path):
    lead.press("1", "1").close()
    path.write_bytes(damaged := path.read_bytes()[:9000])
    lead.start(lead.folder / "clean.csv")
    assert "damaged" in lead.dialog.text()
    lead.press("Return")
    assert [backup.last_step.id for backup in lead.dialog.table.rows] == [4, 2]
    lead.press("Return")
    assert lead.workspace.session.title == "clean.csv (restored).review"
    assert len(decided(Review.open(lead.folder / "clean.csv"))) == 3
    assert path.read_bytes() == damaged


def test_an_earlier_backup_is_restored_from_the_menu(lead, path):
    lead.press("1", "Ctrl+W")
    tasks.stop_all()
    lead.window.menus.actions["restore"].trigger()
    lead.wait()
    lead.press("Down", "Return")
    assert (len(decided(lead.workspace.session.review)), len(decided(Review.open(path)))) == (1, 2)


def test_a_backup_is_not_made_on_the_windows_thread(lead, monkeypatch):
    threads, add = [], backups.Shelf.add
    monkeypatch.setattr(backups.Shelf, "add", lambda *given: threads.append(threading.current_thread()) or add(*given))
    lead.open(CLEAN).press("Ctrl+2", "1", "1").close()
    assert len(threads) == 2
    assert threading.main_thread() not in threads


@pytest.fixture
def caught(lead, path, monkeypatch):
    """As in the app, instead of by pytest."""
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    Catcher(lead.window).install()


def assert_told_logged_and_nothing_lost(lead, path, patch):
    lead.qtbot.waitUntil(lambda: isinstance(lead.dialog, QMessageBox))
    assert "out of the blue" in lead.dialog.text()
    assert "in fail" in (data_folder() / "errors.log").read_text()
    patch.undo()
    lead.press("Return")
    assert lead.dialog is None
    assert list(decided(Review.open(path))) == ["006"]
    lead.press("1")
    assert list(decided(Review.open(path))) == ["006", "015"]


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("kind", [ZeroDivisionError, MemoryError, pl.exceptions.PanicException])
@pytest.mark.parametrize("place", ["key", "step", "write", "long step", "thread"])
def test_an_unexpected_error_is_told_and_logged_and_loses_nothing(lead, path, caught, kind, place):
    def fail(*_arguments):
        raise kind("out of the blue")

    with pytest.MonkeyPatch.context() as patch:
        if place == "thread":
            tasks.unattended(fail)
        elif place == "long step":
            patch.setattr(session, "_SMALL", 0)
            lead.workspace.session.take(fail, long=True)
        else:
            failing = {"key": (session.Session, "take"), "step": (Operations, "rule"), "write": (ProjectFile, "_add")}
            patch.setattr(*failing[place], lambda *_arguments, **_more: fail())
            lead.press("1")
        assert_told_logged_and_nothing_lost(lead, path, patch)


@pytest.mark.qt_no_exception_capture
def test_an_error_that_keeps_coming_gives_one_dialog(lead, caught):
    for _again in range(5):
        sys.excepthook(ValueError, ValueError("again"), None)
    lead.wait()
    assert len([box for box in lead.window.findChildren(QMessageBox) if box.isVisible()]) == 1


def test_a_mailed_project_is_watched_only_in_its_own_folder(lead, path, tmp_path_factory, monkeypatch):
    lead.close()
    mailed, touched, stat = shutil.copy(path, tmp_path_factory.mktemp("inbox")), [], os.stat
    monkeypatch.setenv("REVIEW_APP_DATA", str(tmp_path_factory.mktemp("another user")))
    monkeypatch.setattr(os, "stat", lambda name, **more: touched.append(str(name)) or stat(name, **more))
    lead.start(Path(mailed)).press("1", "Ctrl+E")
    assert str(Path(mailed).with_name("clean.csv")) in touched
    assert [name for name in touched if name.startswith(str(lead.folder))] == []

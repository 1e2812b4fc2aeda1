"""Ctrl+C, a cancel and a library's panic end the work cleanly."""

import sys
import threading
from concurrent.futures import Future

import polars as pl
import pytest

from review_app import Review
from review_app.cli.main import main
from review_app.exporting.workbook import Sheet, write_workbook
from review_app.importing.formats import sheets
from review_app.model import progress
from review_app.model.errors import Cancelled
from tests.support import CLEAN, DATA, run


def raising(error):
    def work(*_arguments, **_keywords):
        raise error

    return work


def test_ctrl_c_has_its_own_status(monkeypatch):
    monkeypatch.setattr(Review, "open", raising(KeyboardInterrupt))
    stopped = run("stats", CLEAN, "--require", "0.7")
    assert (stopped.status, stopped.err) == (130, "review-app: Stopped.\n")


def test_a_panic_is_a_message(monkeypatch, capsys):
    monkeypatch.setattr(Review, "open", raising(pl.exceptions.PanicException("out of bounds")))
    monkeypatch.setattr(sys, "argv", ["review-app", "stats", str(CLEAN)])
    with pytest.raises(SystemExit, match="2"):
        main()
    assert "Something unexpected went wrong (PanicException('out of bounds'))" in capsys.readouterr().err


@pytest.mark.parametrize("stop", [Cancelled, KeyboardInterrupt])
def test_stopping_in_the_middle_of_a_workbook(tmp_path, stop):
    def listener(_activity, fraction):
        if fraction:
            raise stop

    with progress.listening(listener), pytest.raises(stop):
        write_workbook([Sheet("a", pl.DataFrame({"n": range(300_000)}))], tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())


def test_a_cancel_does_not_wait_for_the_workbook_reader(monkeypatch):
    entered, released, left = threading.Event(), threading.Event(), Future()

    class Stuck:
        @staticmethod
        def from_filelike(_file):
            entered.set()
            left.set_result(released.wait(30))
            raise MemoryError

    def listener(_activity, _fraction):
        if entered.is_set():
            raise Cancelled

    monkeypatch.setattr(sheets, "CalamineWorkbook", Stuck)
    with progress.listening(listener), pytest.raises(Cancelled):
        Review.open(DATA / "unusable" / "whole.xls")
    assert not left.done()
    released.set()

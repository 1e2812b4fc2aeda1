"""In the window's program, a large workbook is written by another process."""

import multiprocessing
import sys

import polars as pl
import pytest
from python_calamine import CalamineWorkbook

from review_app.exporting import workbook
from review_app.exporting.workbook import Sheet, write_workbook
from review_app.model import apart, progress
from review_app.model.errors import Cancelled

TABLE = pl.DataFrame({"n": range(1000), "text": [None if n % 7 == 0 else f"=第{n}条" for n in range(1000)]})


@pytest.fixture(autouse=True)
def large(monkeypatch):
    monkeypatch.setattr(apart, "is_allowed", True)
    for name, value in {"_MANY_CELLS": 0, "_BATCH_CELLS": 70, "SHEET_ROWS": 600}.items():
        monkeypatch.setattr(workbook, name, value)
    yield
    assert not multiprocessing.active_children()


def cells(path):
    book = CalamineWorkbook.from_path(path)
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def test_every_row_arrives_once_and_no_module_is_loaded_from_the_current_folder(tmp_path, monkeypatch):
    for name in ("multiprocessing", "pickle", "signal", "socket"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    write_workbook([Sheet("a", TABLE), Sheet("b", TABLE.clear()), Sheet("c", TABLE.head(2))], tmp_path / "a.xlsx")
    header, rows = TABLE.columns, list(map(list, TABLE.fill_null("").rows()))
    assert cells(tmp_path / "a.xlsx") == {
        "a": [header, *rows[:600]],
        "a 2": [header, *rows[600:]],
        "b": [header],
        "c": [header, *rows[:2]],
    }


@pytest.mark.skipif(sys.platform == "win32", reason="The current folder cannot be removed there.")
def test_the_folder_that_the_program_was_started_in_may_be_gone(tmp_path, monkeypatch):
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    write_workbook([Sheet("a", TABLE.head(600))], tmp_path / "a.xlsx")
    assert len(cells(tmp_path / "a.xlsx")["a"]) == 601


def cancel():
    raise Cancelled


def kill():
    for child in multiprocessing.active_children():
        child.kill()


@pytest.mark.parametrize(("midway", "error"), [(cancel, Cancelled), (kill, OSError)])
def test_work_that_is_stopped_midway_leaves_no_file(tmp_path, midway, error):
    with progress.listening(lambda _activity, fraction: fraction and midway()), pytest.raises(error):
        write_workbook([Sheet("a", TABLE)], tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())


def test_the_systems_own_error_comes_back(tmp_path):
    with pytest.raises(FileNotFoundError):
        write_workbook([Sheet("a", TABLE)], tmp_path / "gone" / "a.xlsx")

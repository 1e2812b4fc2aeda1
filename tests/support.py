"""What many tests share."""

import contextlib
import csv
import io
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import openpyxl
import pytest

from review_app import Review
from review_app.cli.main import main

DATA = Path(__file__).parent / "data"
CLEAN = DATA / "messy" / "same_ratings" / "clean.csv"
_REAL = Path(__file__).parents[2] / "shared" / "real"


def real(name):
    """A public annotation file. Their licences keep them out of the repository."""
    if not (_REAL / name).exists():
        pytest.skip("the public annotation files are not in ../shared/real")
    return _REAL / name


def write_csv(path, rows, **options):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **options).writerows(rows)
    return path


def autosaving(source):
    """As the window has it: the first step makes the project file."""
    review = Review.open(source)
    review.project.autosave = True
    return review


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out, newline="")))


def run(*arguments):
    """The command line, in this process."""
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="", write_through=True) for _ in range(2))
    with (
        mock.patch.object(sys, "argv", ["review-app", *map(str, arguments)]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        pytest.raises(SystemExit) as exited,
    ):
        main()
    result = Run(exited.value.code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())
    assert "Something unexpected" not in result.err, result.err
    return result


def stats(*arguments):
    result = run("stats", "--json", *arguments)
    assert result.status == 0, result.err
    return json.loads(result.out)


def figure(question, name, variant=None):
    """A coefficient of one of `stats()["questions"]`."""
    return next(
        found
        for found in question["coefficients"]
        if found["name"] == name and variant in (None, found.get("weights"), found.get("form"), found.get("category"))
    )


def read_sheet(path, name=None):
    book = openpyxl.load_workbook(path)
    header, *rows = (book[name] if name else book.worksheets[0]).values
    return [dict(zip(header, row, strict=True)) for row in rows]


def fill_in(path, column, answers):
    """Types labels into a workbook that was sent out, by item."""
    book = openpyxl.load_workbook(path)
    header, *rows = book.worksheets[0].rows
    for row in rows:
        row[[cell.value for cell in header].index(column)].value = answers.get(row[0].value)
    book.save(path)
    return path

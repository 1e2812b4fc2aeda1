"""The process is killed at 200 random moments."""

import json
import multiprocessing
import random
import shutil
import sqlite3
import time
from contextlib import closing, suppress

import openpyxl
import pytest

from review_app import Review
from review_app.review.project import Project
from review_app.storage import backups
from tests.storage import victim
from tests.storage.hardships import ratings

KILLS = {"decisions": 60, "bulk steps": 50, "updates": 35, "exports": 35, "saving": 20}


@pytest.fixture(scope="module")
def processes():
    """Forked from a process that has loaded the libraries but started none of their threads."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        pytest.skip("needs fork")
    context = multiprocessing.get_context("forkserver")
    loaded = [
        "pytest",
        victim.__name__,
        "review_app.review.outputs.exports",
        "rustpy_xlsxwriter",
        "pyarrow.csv",
        "clevercsv",
    ]
    context.set_forkserver_preload(loaded)
    return context


def killed(processes, kind, folder, data, moment):
    """The steps that were confirmed. `moment` is a share of the time that two rounds took."""
    ours, theirs = processes.Pipe(duplex=False)
    process = processes.Process(target=victim.work, args=(kind, folder, data, theirs))
    process.start()
    theirs.close()
    try:
        start = ours.recv() and time.perf_counter()
        confirmed = ours.recv()
        time.sleep(2 * moment * (time.perf_counter() - start))
    finally:
        process.kill()
        process.join()
    assert process.exitcode == -9
    with ours, suppress(EOFError, OSError):
        while True:
            confirmed = ours.recv()
    return confirmed


def assert_exports_are_whole(folder, whole):
    assert (folder / "labels.csv").read_bytes() == whole
    assert sum(1 for _row in openpyxl.load_workbook(folder / "ratings.xlsx", read_only=True).active.values) == 601
    assert [json.loads(line)["action"] for line in (folder / "log.jsonl").read_text().splitlines()] == ["import"]


@pytest.mark.parametrize("kind", KILLS)
def test_a_kill_loses_no_confirmed_step_and_leaves_no_half_file_or_lock(processes, tmp_path, private_folders, kind):
    for n in range(2):
        ratings(tmp_path / f"next{n}.csv", 200, changed=n + 1)
    first = Review.open(ratings(tmp_path / "r.csv", 200))
    first.save(tmp_path / "start.review")
    first.export(tmp_path / "whole.csv")
    path, moments = tmp_path / "p.review", random.Random(kind)
    for _kill in range(KILLS[kind]):
        shutil.copyfile(tmp_path / "start.review", path)
        confirmed = killed(processes, kind, tmp_path, private_folders / "data", moments.random())
        review = Review.open(path)
        steps = [step[:4] for step in review.project.history.steps]
        assert steps[: len(confirmed)] == confirmed
        assert len(steps) <= len(confirmed) + 1
        with closing(sqlite3.connect(path, timeout=0)) as db:
            db.execute("BEGIN EXCLUSIVE")
        review.note("000", "work goes on")
        if kind == "exports":
            assert_exports_are_whole(tmp_path, (tmp_path / "whole.csv").read_bytes())
        for copy in tmp_path.glob("copy*.review"):
            Project.read(copy)
    files = list((private_folders / "data" / "backups").glob("*/*.backup"))
    assert len([Project.read(backup.file) for backup in backups.listed()]) == len(files) > 0

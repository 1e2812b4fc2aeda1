"""The disk refuses, or the file changes under an open project."""

import re
import shutil
import sqlite3
from contextlib import closing, contextmanager

import pytest

from review_app import Review, ReviewError
from review_app.model import progress
from review_app.model.errors import Cancelled, DamagedProject, NotSaved
from review_app.storage import database, locations
from tests.storage.hardships import decided, full_disk, ratings, read_only, run_sql
from tests.support import run

STEPS = {
    "decision": lambda review: review.decide("002", "b"),
    "bulk": lambda review: review.majority(),
    "merge": lambda review: review.merge_labels("a", "b"),
    "undo": lambda review: review.undo(),
    "update": lambda review: review.update(review.path.parents[1] / "next.csv"),
}


@contextmanager
def no_more_pages(_path):
    """SQLite's own report of a full disk."""
    with pytest.MonkeyPatch.context() as patch:

        def connect(path):
            db = database.connect(path)
            db.execute("PRAGMA max_page_count = 1")
            return db

        patch.setattr("review_app.storage.project_file.connect", connect)
        yield


@contextmanager
def locked(path):
    with pytest.MonkeyPatch.context() as patch, closing(sqlite3.connect(path)) as db:
        patch.setattr(database, "_PATIENCE", 0.01)
        db.execute("BEGIN EXCLUSIVE")
        yield


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
@pytest.mark.parametrize(
    ("hardship", "cause"),
    [
        (lambda _path: full_disk(), "disk is full"),
        (lambda path: read_only(path.parent), "folder is read-only"),
        (read_only, "read-only"),
        (locked, "another program"),
    ],
    ids=["full", "read-only folder", "read-only file", "locked"],
)
def test_a_refused_step_is_not_taken_and_can_be_taken_later(review, tmp_path, hardship, cause, step):
    ratings(tmp_path / "next.csv", changed=2)
    before = review.labels()
    with hardship(review.path), pytest.raises(NotSaved, match=f"{cause}.*Save As"):
        step(review)
    assert review.labels().equals(before)
    assert Review.open(review.path).labels().equals(before)
    step(review)
    assert not review.labels().equals(before)
    assert Review.open(review.path).labels().equals(review.labels())


def test_a_disk_that_fills_up_in_the_middle_of_a_step(review):
    size = review.path.stat().st_size
    for hardship in full_disk(size + 5000), no_more_pages(review.path):
        with hardship, pytest.raises(NotSaved, match="disk is full"):
            review.note("002", "long " * 10_000)
        assert Review.open(review.path).project.history.steps == review.project.history.steps


def test_a_first_step_on_a_full_disk_leaves_no_file(tmp_path):
    review = Review.open(ratings(tmp_path / "r.csv"))
    review.project.autosave = True
    with full_disk(), pytest.raises(NotSaved, match="disk is full"):
        review.decide("001", "a")
    assert ([path.name for path in tmp_path.iterdir()], decided(review)) == (["r.csv"], {})


def test_a_source_in_a_read_only_folder_has_its_project_in_the_data_folder(tmp_path, private_folders):
    review = Review.open(ratings(tmp_path / "r.csv"))
    review.project.autosave = True
    with read_only(tmp_path):
        review.decide("001", "a")
        assert decided(Review.open(tmp_path / "r.csv")) == {"001": "a"}
    assert review.path.is_relative_to(private_folders / "data")


def test_a_project_in_a_read_only_folder_opens_and_is_saved_elsewhere(review, tmp_path):
    with read_only(review.path.parent), read_only(review.path):
        again = Review.open(review.path)
        again.save(tmp_path / "elsewhere.review")
        again.decide("002", "b")
    assert decided(Review.open(tmp_path / "elsewhere.review")) == {"001": "a", "002": "b"}


def test_a_project_that_is_in_use_is_not_called_damaged(review):
    with locked(review.path), pytest.raises(ReviewError, match="another program") as refusal:
        Review.open(review.path)
    assert not isinstance(refusal.value, DamagedProject)


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda path: path.unlink(), "moved or removed"),
        (lambda path: shutil.rmtree(path.parent), "moved or removed"),
        (lambda path: path.write_bytes(b""), "damaged or replaced"),
        (lambda path: path.write_text("id,label\n" * 100), "damaged or replaced"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged or replaced"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer version|damaged or replaced"),
        (lambda path: Review.open(path).decide("005", "a"), "another window"),
        (lambda path: run("undo", path), "another window"),
        (lambda path: Review.open(path.with_name("r.csv"), fresh=True).save(path, overwrite=True), "another window"),
    ],
)
def test_a_file_that_changed_is_noticed_left_alone_and_rescued_by_save_as(review, tmp_path, harm, cause):
    path = review.path
    assert review.project.file.trouble() is None
    harm(path)
    left = path.exists() and path.read_bytes()
    assert re.search(cause, str(review.project.file.trouble()))
    with pytest.raises(NotSaved, match=cause):
        review.decide("002", "b")
    assert (path.exists() and path.read_bytes()) == left
    review.save(tmp_path / "rescued.review")
    review.decide("003", "b")
    assert decided(Review.open(tmp_path / "rescued.review")) == {"001": "a", "003": "b"}


def test_save_as_cannot_overwrite_another_windows_steps(review):
    Review.open(review.path).decide("002", "b")
    with pytest.raises(NotSaved, match="would be lost"):
        review.save(review.path, overwrite=True)
    assert decided(Review.open(review.path)) == {"001": "a", "002": "b"}


def test_two_first_steps_that_choose_the_same_name_overwrite_nothing(review, monkeypatch):
    second = Review.open(review.path.with_name("r.csv"), fresh=True)
    second.project.autosave = True
    monkeypatch.setattr(locations, "new_project_path", lambda *_arguments: review.path)
    with pytest.raises(NotSaved, match="Another window"):
        second.decide("002", "b")
    assert decided(Review.open(review.path)) == {"001": "a"}


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_wherever_a_step_is_cancelled_the_disk_and_the_memory_agree(review, tmp_path, step):
    ratings(tmp_path / "next.csv", changed=2)
    review.update(ratings(tmp_path / "between.csv", changed=1))
    review, before, checks = Review.open(review.path), review.labels(), []

    def listen(_activity, _fraction):
        if not checks.pop():
            raise Cancelled

    for passed in range(200):
        checks[:] = [False] + [True] * passed
        try:
            with progress.listening(listen):
                step(review)
            break
        except Cancelled:
            assert review.labels().equals(before)
            assert review.project.file.trouble() is None
    assert passed > 0
    assert not review.labels().equals(before)
    assert Review.open(review.path).labels().equals(review.labels())

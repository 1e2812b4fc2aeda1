import shutil
import time
from datetime import datetime, timedelta

import pytest

from review_app import Review
from review_app.review.restoring import restore
from review_app.storage import backups
from tests.storage.hardships import decided, ratings


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock, which starts tomorrow morning."""
    now = [(datetime.now() + timedelta(days=1)).replace(hour=8)]
    monkeypatch.setattr(time, "time", lambda: now[0].timestamp())
    monkeypatch.setattr(time, "time_ns", lambda: int(now[0].timestamp() * 1e9))
    return lambda **span: now.insert(0, now[0] + timedelta(**span))


def last_steps():
    return [backup.last_step.summary for backup in backups.listed()]


def test_a_step_makes_a_backup_at_most_every_five_minutes(review, wait):
    review.decide("002", "a")
    wait(minutes=4)
    review.decide("003", "a")
    Review.open(review.path).decide("004", "a")
    wait(minutes=2)
    Review.open(review.path).decide("005", "a")
    assert last_steps() == ["Decide 005: a", "Decide 002: a", "Decide 001: a"]


def test_the_newest_and_the_last_of_some_earlier_days_are_kept(review, wait):
    for day in range(9):
        wait(days=1)
        for hour in range(7 if day == 8 else 2):
            wait(minutes=10)
            review.note(f"0{day % 3}{hour}", str(day))
    days = [datetime.fromtimestamp(backup.made).toordinal() for backup in backups.listed()]
    assert [days[0] - day for day in days] == [0, 0, 0, 0, 0, 1, 2, 3, 4, 5]
    assert last_steps()[4:7] == ["Note on 022", "Note on 011", "Note on 001"]


def test_a_project_that_lies_idle_keeps_its_newest_backup(review, wait, tmp_path):
    review.decide("002", "a")
    wait(days=100)
    review.save(tmp_path / "other.review")
    review.decide("003", "a")
    assert last_steps() == ["Decide 003: a", "Decide 002: a"]


def test_restoring_makes_a_new_file_that_the_source_leads_to(review):
    review.decide("002", "b")
    current = review.path.read_bytes()
    for name in "p (restored).review", "p (restored) (2).review":
        assert restore(backups.listed()[0]).file.path == review.path.with_name(name)
    assert review.path.read_bytes() == current
    assert decided(Review.open(review.path.with_name("r.csv"))) == {"001": "a"}


def test_a_project_whose_folder_is_gone_is_restored_to_the_data_folder(review, private_folders):
    shutil.rmtree(review.path.parent)
    restored = Review(restore(backups.listed()[0]))
    assert restored.path.is_relative_to(private_folders / "data")
    assert decided(restored) == {"001": "a"}


def test_a_project_that_is_saved_over_is_kept_as_a_backup(review, tmp_path):
    review.decide("002", "b")
    Review.open(ratings(tmp_path / "other.csv", 9)).save(review.path, overwrite=True)
    assert decided(Review(restore(backups.listed()[0]))) == {"001": "a", "002": "b"}


def test_a_damaged_backup_is_not_offered(review, wait):
    review.decide("002", "b")
    backups.listed()[0].file.write_bytes(b"nothing")
    assert last_steps() == ["Decide 001: a"]


def test_a_data_folder_that_cannot_be_written_refuses_no_step(review, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("REVIEW_APP_DATA", str(tmp_path / "file"))
    Review.open(review.path).decide("002", "b")
    assert decided(Review.open(review.path)) == {"001": "a", "002": "b"}

"""A damaged project is refused untouched, or else the damage lay in unused space."""

import random
import shutil

import pytest

from review_app import Review
from review_app.model.errors import UnusableProject
from tests.storage.hardships import decided, ratings, run_sql
from tests.support import DATA


def harmed(content, count):
    chance = random.Random(count)
    used = [n for n, byte in enumerate(content) if byte]
    places = [*range(108), *(chance.choice(used) for _flip in range(count))]
    for n in places:
        yield content[:n] + bytes([content[n] ^ 1 << chance.randrange(8)]) + content[n + 1 :]
    for _cut in range(count // 10):
        yield content[: chance.randrange(len(content))]
        start = chance.randrange(0, len(content), 512)
        yield content[:start] + bytes(512) + content[start + 512 :]


def opened_or_untouched(path, content):
    path.write_bytes(content)
    try:
        return Review.open(path)
    except UnusableProject:
        assert path.read_bytes() == content
        assert list(path.parent.iterdir()) == [path]
    return None


def test_no_damage_opens_as_other_work(review, tmp_path):
    review.update(ratings(tmp_path / "next.csv", changed=2))
    for n in range(2, 30):
        review.decide(f"{n:03}", "b", note=f"reason {n} " * 20)
    review.merge_labels("a", "c")
    review.undo()
    (tmp_path / "harmed").mkdir()
    refused = 0
    for content in harmed(review.path.read_bytes(), 1000):
        if found := opened_or_untouched(tmp_path / "harmed" / "p.review", content):
            assert found.project.history.steps == review.project.history.steps
            assert found.project.prepare() == review.project.prepare()
        refused += found is None
    assert refused > 900


def test_damage_to_format_1_which_has_no_checksum_of_its_history_gives_no_traceback(tmp_path):
    contents = harmed((DATA / "projects" / "format-1.review").read_bytes(), 400)
    assert sum(opened_or_untouched(tmp_path / "p.review", content) is None for content in contents) > 300


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE rulings SET label = 'b'",
        "DELETE FROM rulings",
        "DELETE FROM steps WHERE id = 2",
        "DELETE FROM blobs WHERE name = 'grid 0'",
    ],
)
def test_a_changed_or_missing_row_is_noticed(review, edit):
    run_sql(review.path, edit)
    with pytest.raises(UnusableProject, match="checksum"):
        Review.open(review.path)


def test_format_1_gains_its_checksum_at_the_next_step(tmp_path):
    review = Review.open(shutil.copy(DATA / "projects" / "format-1.review", tmp_path))
    review.redo()
    assert decided(Review.open(review.path)) == decided(review)
    run_sql(review.path, "UPDATE steps SET author = 'other' WHERE id = 1")
    with pytest.raises(UnusableProject, match="checksum"):
        Review.open(review.path)

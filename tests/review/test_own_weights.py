import pytest

from review_app import Review
from tests.support import write_csv

WEIGHTS = {"a": {"b": 0.5, "c": 0.25}}


@pytest.fixture
def review(tmp_path):
    rows = [[n, "abc"[n % 3], "abc"[n // 2 % 3], "aab"[n % 3]] for n in range(30)]
    path = write_csv(tmp_path / "a.csv", [["id", "ann", "bo", "cy"], *rows])
    return Review.open(path, weights=WEIGHTS, headline="fleiss_kappa:custom")


def test_renaming_a_label_changes_no_weighted_figure(review):
    before = review.agreement()["label"].headline.value
    for old, new in ("a", "x"), ("x", "y"):
        review.merge_labels(old, new)
        after = review.agreement()["label"]
        assert (after.headline.value, after.unchanged.value) == pytest.approx((before, before))
    assert review.standing().weights == {"b": {"y": 0.5}, "c": {"y": 0.25}}


@pytest.mark.parametrize(("merge", "left"), [(("b", "a"), {"a": {"c": 0.25}}), (("a", "b"), {})])
def test_a_label_that_takes_another_in_keeps_its_own_weights(review, merge, left):
    review.merge_labels(*merge)
    assert review.standing().weights == left

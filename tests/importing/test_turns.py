"""Which rows of a table with a row per mark make up one answer."""

import pytest

from review_app import Review
from tests.support import write_csv

HEADER = ["id", "text", "rater", "label", "start", "end"]


def marks_in(question):
    return sum(len(question.scale.labels_in(question.labels[value])) for value in question.ratings.value)


@pytest.mark.parametrize("scale", ["set", "span"])
@pytest.mark.parametrize(("keep_spellings", "raters"), [(False, 2), (True, 3)])
def test_rows_belong_together_exactly_if_their_raters_are_one(tmp_path, scale, keep_spellings, raters):
    marks = [("ann", 0, "a"), ("ann", 6, "b"), ("Ann", 12, "c"), ("bo", 0, "a")]
    rows = [[f"i{n}", "x" * 40, rater, label, at + n, at + n + 4] for n in range(8) for rater, at, label in marks]
    path = write_csv(tmp_path / "a.csv", [row[:4] if scale == "set" else row for row in [HEADER, *rows]])
    (question,) = Review.open(path, scale=scale, keep_spellings=keep_spellings).dataset.questions
    assert (len(question.ratings), marks_in(question)) == (8 * raters, len(rows))

"""A row for each label of a set."""

import pytest

from review_app import Review
from review_app.model.doubt import Doubt
from tests.support import write_csv

LABELS = ("price", "service", "Food, drink", "noise")
SETS = {
    (str(item), rater): LABELS[(item + n) % 3 :][: 1 + (item // 2 + n) % 3]
    for item in range(24)
    for n, rater in enumerate(("ann", "bo"))
}
ROWS = [[item, rater, label] for (item, rater), labels in SETS.items() for label in labels]


def given(review):
    dataset, question = review.dataset, review.dataset.questions[0]
    ratings = zip(question.ratings.item.tolist(), question.ratings.rater, question.ratings.value, strict=True)
    return {
        (dataset.items.keys[item], dataset.raters[rater]): set(question.scale.labels_in(question.labels[value]))
        for item, rater, value in ratings
    }


def _own_files(folder):
    for name in ("ann", "bo"):
        write_csv(folder / f"{name}.csv", [["id", "label"], *([i, label] for i, who, label in ROWS if who == name)])
    return folder


def _table(header, row=lambda row: row, rows=ROWS):
    return lambda folder: write_csv(folder / "a.csv", [header, *map(row, rows)])


SOURCES = {
    "plain": _table(["item", "rater", "label"]),
    "any header": _table(["id", "annotator", "emotion"]),
    "sorted by label": _table(["item", "rater", "label"], rows=sorted(ROWS, key=lambda row: row[2])),
    "text": _table(["id", "annotator", "topic", "text"], lambda row: [*row, f"This is the review number {row[0]}"]),
    "time": _table(["item", "rater", "label", "time"], lambda row: [*row, f"2026-03-01 09:00:{len(row[2]):02}"]),
    "a file each": _own_files,
}


@pytest.mark.parametrize("shape", SOURCES)
def test_the_rows_are_one_set_or_import_asks(tmp_path, shape):
    source = SOURCES[shape](tmp_path)
    assert given(Review.open(source, scale="set")) == {turn: set(labels) for turn, labels in SETS.items()}
    with pytest.raises(Doubt) as asked:
        Review.open(source)
    assert asked.value.answers[0].option == "--scale set"
    assert "MASI" in asked.value.answers[0].outcome
    assert all(len(labels) == 1 for labels in given(Review.open(source, same_id="same-item")).values())


def test_gaps_empty_answers_and_reasons(tmp_path):
    rows = [
        ["item", "rater", "label", "comment"],
        ["1", "ann", "a", "cheap"],
        ["1", "Ann ", "b", "slow"],
        ["1", "bo", "null", ""],
        ["1", "bo", "a", ""],
        ["2", "ann", "[]", ""],
        ["2", "bo", "", ""],
    ]
    review = Review.open(write_csv(tmp_path / "a.csv", rows), scale="set")
    assert given(review) == {("1", "ann"): {"a", "b"}, ("1", "bo"): {"a"}, ("2", "ann"): set()}
    assert review.dataset.questions[0].ratings.reason[0] == "cheap; slow"


def test_second_thoughts_days_later_are_not_asked_about(tmp_path):
    source = _table(["item", "rater", "label", "time"], lambda row: [*row, f"2026-03-1{LABELS.index(row[2])} 09:00"])
    assert given(Review.open(source(tmp_path))) == {turn: {labels[-1]} for turn, labels in SETS.items()}


def test_of_whole_sets_the_latest_counts(tmp_path):
    rows = [["item", "rater", "label"], *([*turn, "|".join(labels)] for turn, labels in SETS.items())]
    review = Review.open(write_csv(tmp_path / "a.csv", [*rows, ["0", "ann", "noise"]]), scale="set")
    assert given(review)["0", "ann"] == {"noise"}


def test_a_first_rater_with_long_sets_is_no_instruction(tmp_path):
    rows = [
        ["rater", "item1", "item2", "item3"],
        ["ann", "price|service|food|location", "food; noise; service; cleanliness", "price|food|location|service"],
        ["bo", "price", "food", "price"],
        ["cy", "price", "food", "service"],
    ]
    assert Review.open(write_csv(tmp_path / "a.csv", rows)).dataset.raters == ("ann", "bo", "cy")


def test_the_words_of_a_span_are_not_its_item(tmp_path):
    rows = [
        [f"d{n}", rater, start, start + 3, "person", "Ann"]
        for n in range(6)
        for k, rater in enumerate(("ann", "bo"))
        for start in (5 * n, 40 + 5 * k)
    ]
    header = ["doc", "annotator", "start", "end", "label", "span_text"]
    dataset = Review.open(write_csv(tmp_path / "a.csv", [header, *rows])).dataset
    assert (len(dataset.items), dataset.questions[0].labels[0]) == (6, '[[0,3,"person"],[40,43,"person"]]')

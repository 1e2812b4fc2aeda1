"""Summaries that must not mislead."""

import pytest

from review_app import Review
from review_app.review.figures.grouping import periods
from tests.support import write_csv


@pytest.mark.parametrize(("after", "shown"), [("abb", ("rater2: a", "rater2: b")), (["a", "a", ""], ("rater3: b", ""))])
def test_an_update_lists_only_the_votes_that_differ(tmp_path, after, shown):
    header, others = ["rater1", "rater2", "rater3"], [["2", *"bbb"], ["3", *"aba"]]
    review = Review.open(write_csv(tmp_path / "s.csv", [["id", *header], ["1", *"aab"], *others]))
    found = review.update(write_csv(tmp_path / "s.csv", [["id", *header], ["1", *after], *others]))
    assert [(each.before, each.after) for each in found.differences] == [shown]


def test_open_answers_to_several_questions_are_not_counted_as_items(tmp_path):
    rows = [[n, rater, answer, answer] for n in range(3) for rater, answer in (("p", "a"), ("q", "b"))]
    source = write_csv(tmp_path / "s.csv", [["id", "rater", "tone", "topic"], *rows])
    exported = Review.open(source, label=["tone", "topic"]).export(labels=tmp_path / "out.csv")
    assert str(exported).endswith("Final labels still missing, over all 2 questions: 6.")


def test_periods_by_date_have_a_chinese_title_and_the_same_name(tmp_path, speak):
    rows = [[n, rater, "ab"[n % 2], f"2026-03-0{1 + n // 3}"] for n in range(6) for rater in "pq"]
    dataset = Review.open(write_csv(tmp_path / "s.csv", [["id", "rater", "label", "at"], *rows]), time="at").dataset
    speak("zh")
    found = periods(dataset.items, dataset.questions[0], None)
    assert (found.name, found.title) == ("date", "日期")

"""A project with a set and a span question, and what its exports are good for afterwards."""

import json

import openpyxl
import pytest

from review_app import Review, ReviewError
from review_app.model.view import ColumnIs, View
from tests.support import write_csv


@pytest.fixture
def source(tmp_path):
    rows = [["id", "text", "batch", "rater", "topics", "entities"]]
    for n in range(12):
        for k, rater in enumerate(("Paris", "bo", "cy", "di")):
            # Every third item has a plurality and no majority.
            end = 3 + max(k - 1, 0) * (n % 3 == 0)
            topics = ("a|b", "b", "c")[(n + (k == n % 4)) % 3]
            rows.append([n, f"Ann left for the town {n}", "A", rater, topics, json.dumps([[0, end, "Paris"]])])
    return write_csv(tmp_path / "ratings.csv", rows)


@pytest.fixture
def settled(source):
    review = Review.open(source)
    review.majority(kind="plurality")
    return review


def finals(review):
    return review.labels().set_index(["item", "question"])["final_label"].to_dict()


SHAPES = [("labels", {}), ("labels", {"column_per_question": True}), ("training_data", {})]


@pytest.mark.parametrize(("kind", "options"), SHAPES)
def test_final_labels_open_again_and_serve_as_gold(tmp_path, source, settled, kind, options):
    gold = tmp_path / "gold.jsonl"
    settled.export(**{kind: gold}, **options)
    assert finals(Review.open(gold)) == finals(settled)
    dataset = Review.open([source, gold]).dataset
    true = {(key, q.name): q.gold[n] for q in dataset.questions for n, key in enumerate(dataset.items.keys)}
    assert true == finals(settled)


def test_the_raters_votes_open_again(tmp_path, settled):
    settled.export(labels=tmp_path / "votes.csv", rater_votes=True)
    columns = ["item", "question", "votes"]
    assert Review.open(tmp_path / "votes.csv").labels()[columns].equals(settled.labels()[columns])


def test_another_leads_plurality_does_not_arrive_stale(tmp_path, source, settled):
    settled.export(labels=tmp_path / "theirs.csv")
    ours = Review.open(source)
    ours.bring_back(tmp_path / "theirs.csv")
    assert finals(ours) == finals(settled)


def test_pseudonyms_leave_a_label_that_is_also_a_name(tmp_path, settled):
    settled.note("1", "The label Paris fits, as rater Paris says", question="entities")
    settled.export(log=tmp_path / "log.jsonl", pseudonyms=True)
    assert "The label Paris fits, as Rater " in (tmp_path / "log.jsonl").read_text("utf-8").replace("rater R", "R")


def test_a_filter_that_matches_nothing_is_named(tmp_path, settled):
    with pytest.raises(ReviewError, match="filter"):
        settled.export(rater_report=tmp_path / "raters.html", view=View(conditions=(ColumnIs("batch", ("B",)),)))


def test_gold_beside_a_column_of_criteria(tmp_path):
    rows = [["item", "criterion", "rater", "label", "gold"]]
    for n in range(12):
        for asked, true in (("tone", "good"), ("facts", "bad")):
            rows += [[n, asked, rater, ("good", "bad")[(n + k) % 3 == 0], true] for k, rater in enumerate(("a", "b"))]
    questions = Review.open(write_csv(tmp_path / "a.csv", rows)).dataset.questions
    assert {q.name: set(q.gold) for q in questions} == {"tone": {"good"}, "facts": {"bad"}}


@pytest.mark.parametrize("start", ["'@ann' ", "''=", "@ann ", "'-5 ", "'"])
def test_a_text_comes_back_from_csv_with_the_apostrophes_it_had(tmp_path, start):
    texts = [f"{start}said the person number {n}" for n in range(4)]
    rows = [[n, text, rater, '[[6,9,"x"]]'] for n, text in enumerate(texts) for rater in ("ann", "bo")]
    Review.open(write_csv(tmp_path / "a.csv", [["id", "text", "rater", "spans"], *rows])).export(tmp_path / "b.csv")
    assert Review.open(tmp_path / "b.csv").dataset.items.columns["text"].to_list() == texts


def test_a_workbook_is_written_where_only_the_votes_overflow_a_cell(tmp_path):
    def answer(shift):
        return json.dumps([{"bbox": [20 * n + shift, 0, 15, 15], "label": "cell"} for n in range(300)])

    rows = [[f"{n}.png", rater, answer(k)] for n in range(2) for k, rater in enumerate("abc")]
    review = Review.open(write_csv(tmp_path / "a.csv", [["image", "rater", "boxes"], *rows]))
    review.majority()
    review.export(tmp_path / "b.xlsx")
    assert review.labels()["votes"].str.len().min() > 32_767
    assert finals(Review.open(tmp_path / "b.xlsx")) == finals(review)


def test_a_sheet_comes_back_where_a_text_spells_out_a_carriage_return(tmp_path):
    rows = [
        [n, f"The line {n} ends._x000D_\nThe next", who, label]
        for n in range(4)
        for who, label in (("ann", "a|b"), ("bo", "a"))
    ]
    review = Review.open(write_csv(tmp_path / "a.csv", [["id", "text", "rater", "label"], *rows]))
    sheet = review.send_revote(tmp_path / "sent")[0]
    book = openpyxl.load_workbook(sheet)
    header, *items = book.worksheets[0].iter_rows()
    for row in items:
        row[[cell.value for cell in header].index("revote_label")].value = "a"
    book.save(sheet)
    back = review.bring_back(sheet)
    assert (back.problems, back.counts.total()) == ([], 4)


@pytest.mark.parametrize("scale", ["set", "span", "box"])
def test_a_batch_in_which_nobody_marked_anything(tmp_path, scale):
    rows = [[n, f"This is the sentence number {n}", rater, "[]"] for n in range(9) for rater in ("ann", "bo")]
    review = Review.open(write_csv(tmp_path / "a.csv", [["id", "text", "rater", "found"], *rows]), scale=scale)
    assert review.labels()["final_label"].to_list() == ["[]"] * 9

import shutil

import numpy as np
import openpyxl
import pandas as pd
import pytest

from review_app import Review
from review_app.model.resources import resource
from review_app.review.items.lessons import lessons
from review_app.review.suggestions import known_labels
from tests.review.test_decisions import rows
from tests.review.test_queue import review_of
from tests.support import CLEAN, DATA, fill_in, read_sheet, run

SAMPLE = resource("synthetic-reviews.csv")


def test_a_revote_is_blind_settles_by_majority_and_leaves_agreement_alone(tmp_path):
    review = Review.open(DATA / "messy" / "same_ratings" / "lookalike_columns.csv")
    before = review.agreement().questions[0].coefficients
    review.discuss("006")
    sheets = review.send_revote(tmp_path, ["006", "015", "003"])
    assert [list(read_sheet(path)[0]) for path in sheets] == [
        ["item", "question", "text", "rater", "revote_label", "comment"]
    ] * 3
    assert [row["item"] for row in read_sheet(sheets[1])] == ["003", "006"]
    assert openpyxl.load_workbook(sheets[0]).active.data_validations.dataValidation[0].formula1 == "Labels!$A$2:$A$4"
    answers = [
        {"006": "negative", "015": "neutral", "003": "neutral"},
        {"006": "Negative "},
        {"006": "neutral", "015": "positive"},
    ]
    for path, own in zip(sheets, answers, strict=True):
        fill_in(path, "revote_label", own)
    assert str(review.bring_back(sheets)) == "Second-round votes: 6."
    assert str(review.bring_back(sheets)) == "There is nothing new in it."
    (plan,) = review.majority(kind="revote")
    assert (plan.ties, plan.no_majority) == (1, 1)
    assert [row for row in rows(review, "item", "final_label", "method") if row[2]] == [("006", "negative", "revote")]
    assert review.agreement().questions[0].coefficients == before
    assert not set(review.send_revote(tmp_path, ["003"])) & set(sheets)


def test_a_discussion_sheet_keeps_text_as_text_and_never_overwrites(tmp_path):
    review = Review.open(DATA / "messy" / "text_stays_text.csv", name="lead")
    review.note("007", "=why?")
    review.send_discussion(tmp_path / "d.xlsx")
    first = read_sheet(tmp_path / "d.xlsx")[0]
    assert (first["item"], first["text"], first["notes"]) == ("007", "=1+1", "lead: =why?")
    assert {
        cell.data_type for sheet in openpyxl.load_workbook(tmp_path / "d.xlsx") for row in sheet for cell in row
    } <= {"s", "n"}
    fill_in(tmp_path / "d.xlsx", "agreed_label", {"007": "R&D", "7": "+1", "1e3": "nonsense"})
    review.decide("7", "-1")
    found = review.bring_back(tmp_path / "d.xlsx")
    assert [(clash.item, clash.ours, clash.theirs) for clash in found.clashes] == [("7", "-1", "+1")]
    assert "row 4" in found.problems[0]
    assert rows(review, "final_label", "method")[:3] == [("R&D", "discussion"), ("-1", "expert"), ("", "")]


@pytest.mark.parametrize("name", ["theirs.review", "theirs.xlsx"])
def test_another_leads_decisions_merge_under_their_name(tmp_path, name):
    ours, theirs = Review.open(CLEAN, name="us"), Review.open(shutil.copy(CLEAN, tmp_path), name="them")
    ours.decide("006", "negative")
    theirs.decide("006", "neutral", note="flat")
    theirs.decide("015", "positive", note="cute")
    theirs.save(tmp_path / "theirs.review")
    theirs.export(tmp_path / "theirs.xlsx")
    assert [clash.by for clash in ours.bring_back(tmp_path / name).clashes] == ["them"]
    decided = [row for row in rows(ours, "item", "final_label", "decided_by", "note") if row[2]]
    assert decided == [("006", "negative", "us", ""), ("015", "positive", "them", "cute")]
    assert [ruling.note for _step, ruling in ours.standing().ledger.thread(5)] == ["Decided otherwise: neutral. flat"]


def test_the_model_learns_from_single_decisions_and_not_from_bulk_ones():
    review = review_of("aab", "aab", "aab", "abb")
    review.decide("i0", "b")
    review.decide(["i1", "i2"], "b")
    review.majority()
    assert list(known_labels(review.standing())) == [1, -1, -1, -1]


def test_doubt_orders_every_undecided_item_and_suggestions_are_recorded_as_such():
    review = Review.open(SAMPLE)
    queue = review.queue(order="doubt")
    assert (len(queue), queue["status"].iloc[0], queue["status"].iloc[-1]) == (360, "open", "unanimous")
    assert review.labels(resolve="suggested")["final_label"].notna().all()
    low, high = review.wrong_labels_left()
    assert 0 < low < high < 183
    (plan,) = review.majority(kind="suggested", above=0.9)
    assert len(plan.items) + plan.no_majority == 183
    assert (review.labels()["method"] == "suggested").sum() == len(plan.items) > 100


def test_an_accepted_suggestion_turns_stale_when_it_no_longer_holds():
    review = review_of(*["aaa", "bbb"] * 10, "aab")
    review.majority(kind="suggested", above=0.5)
    review.leave_out(["rater0", "rater1"], "test")
    assert review.labels()["status"].iloc[-1] == "stale"


def test_the_queue_groups_by_dispute_and_causes_are_collected():
    review = review_of("ac", "ab", "aab", "bc", "ba")
    assert list(review.queue(order="dispute")["item"])[:3] == ["i1", "i4", "i2"]
    review.decide(["i1", "i4"], "a", cause="guideline", rule="Prefer a")
    review.decide("i2", "a", cause="guideline", rule="prefer a ")
    review.decide("i0", "c", cause="slip")
    found = [(lesson.cause, lesson.rule, lesson.dispute, len(lesson.items)) for lesson in lessons(review.standing())]
    assert found == [("guideline", "Prefer a", "", 3), ("slip", "", "a ↔ c", 1)]


def test_an_audit_weighs_its_strata_and_corrections_do_not_improve_it(tmp_path):
    labels = ["safe"] * 980 + ["harm"] * 20
    review = Review.open(pd.DataFrame({"id": [f"i{n}" for n in range(1000)], "r1": labels, "r2": labels}))
    assert len(review.sample().items) == 278
    drawn = review.sample(tmp_path / "a.xlsx", size=50, by="label", limit=0.1)
    assert (drawn.strata, drawn.sizes, np.bincount(drawn.stratum).tolist()) == (("harm", "safe"), (20, 980), [2, 48])
    assert review.sample(size=50, by="label", limit=0.1).items == drawn.items
    sheet = read_sheet(tmp_path / "a.xlsx")
    assert list(sheet[0]) == ["item", "question", "audit_label", "note"]
    assert review.audit().verdict == "unfinished"
    fill_in(tmp_path / "a.xlsx", "audit_label", {row["item"]: "safe" for row in sheet})
    review.bring_back(tmp_path / "a.xlsx")
    result = review.audit()
    assert (result.overall.estimate, result.strata["harm"].errors) == (pytest.approx(0.02), 2)
    assert (review.labels()["final_label"] == "harm").sum() == 18


@pytest.mark.parametrize("by", ["rater", "batch"])
def test_every_rater_and_every_group_is_a_stratum(by):
    review = Review.open(SAMPLE)
    drawn = review.sample(size=40, by=by)
    assert len(set(drawn.stratum)) == len(drawn.strata) == {"rater": 5, "batch": 2}[by]
    assert sum(drawn.sizes) == 177


def test_the_commands_carry_a_project_through_a_revote_an_audit_and_an_update(tmp_path):
    source, project = shutil.copy(CLEAN, tmp_path / "s.csv"), tmp_path / "p.review"
    run("new", source, "-o", project)
    assert len(run("conflicts", project, "--order", "doubt").rows) == 16
    run("send", project, "-o", tmp_path / "out", "--max-agreement", "0")
    sheets = sorted((tmp_path / "out").iterdir())
    for path in sheets:
        fill_in(path, "revote_label", {"006": "negative"})
    assert "Second-round votes: 3" in run("merge", project, *sheets).err
    assert "Decided 1 item" in run("decide", project, "--revote").err
    assert "10 of the 10 items" in run("sample", project, "-o", tmp_path / "a.xlsx").err
    final = Review.open(project).labels().set_index("item")["final_label"].dropna().to_dict()
    run("merge", project, fill_in(tmp_path / "a.xlsx", "audit_label", final))
    assert run("audit", project).out.startswith("Accepted")
    with (tmp_path / "s.csv").open("a") as file:
        file.write("017,New,positive,neutral,neutral\n")
    assert "New items: 1." in run("update", project, source).err
    assert len(run("conflicts", source).rows) == 7

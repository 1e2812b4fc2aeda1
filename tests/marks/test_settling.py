"""Votes, decisions, merges and exports on sets, spans and boxes."""

import json

import pytest

from review_app import Review, ReviewError
from review_app.model.scales import SCALES
from review_app.model.view import View, VotedFor
from review_app.stats.item_spots import spots
from tests.marks.studies import box, opened, random_items
from tests.support import fill_in, read_sheet, run, write_csv

KINDS = ["set", "span", "box"]


def finals(review):
    return [label if isinstance(label, str) else None for label in review.labels()["final_label"]]


def test_a_vote_on_sets_goes_label_by_label(tmp_path):
    items = [[["a", "b"], ["b", "c"], ["a", "c"]], [["a"], ["b"], ["c"]], [["a"], ["a", "b"]], [[], [], None]]
    review = opened(tmp_path, "set", items)
    (plan,) = review.majority()
    assert finals(review) == ["a|b|c", "[]", None, "[]"]
    assert (plan.ties, plan.outvoted) == (1, [("a", 1), ("b", 1), ("c", 1)])


def test_a_span_that_most_marked_is_not_dropped_because_its_boundaries_differ(tmp_path):
    sure = [10, 12, "L"]
    items = [
        [[[0, 3, "P"], sure], [[0, 4, "P"], sure], [[0, 5, "P"]]],
        [[[0, 3, "P"], sure], [[0, 3, "P"]], [[0, 5, "P"]]],
    ]
    review = opened(tmp_path, "span", items)
    review.majority()
    assert finals(review) == [None, '[[0,3,"P"]]']


def test_boxes_that_match_are_no_conflict_and_wait_to_be_averaged(tmp_path):
    review = opened(tmp_path, "box", [[[box(0, 0, 10, 10)], [box(1, 0, 10, 11)]], [[box(0, 0, 9, 9)], []]])
    assert review.agreement()["label"].conflicts == 1
    assert list(review.queue()["item"]) == ["i1", "i0"]
    review.majority()
    assert finals(review) == ['[{"bbox":[0.5,0,10,10.5],"label":"cat"}]', None]
    review.match_boxes(0.95)
    assert list(review.labels()["status"]) == ["stale", "open"]


def test_a_vote_picks_the_most_central_mask_and_leaves_two_to_the_lead(tmp_path):
    masks = [[box(x, 0, 20, 20, segmentation=[[x, 0, x + 20, 0, x + 20, 20, x, 20]])] for x in (0, 2, 4)]
    review = opened(tmp_path, "box", [masks, masks[:2]])
    (plan,) = review.majority()
    assert json.loads(finals(review)[0]) == masks[1]
    assert plan.ties == 1


@pytest.mark.parametrize("kind", KINDS)
def test_one_item_lines_up_as_it_does_among_all(tmp_path, kind):
    review, scale = opened(tmp_path, kind, random_items(kind, 7, 80)), SCALES[kind]
    review.majority()
    question = review.dataset.questions[0]
    for item, final in enumerate(finals(review)):
        answers = [
            question.labels[v] for v in question.ratings.value[question.bounds[item] : question.bounds[item + 1]]
        ]
        found = spots(scale, answers, 0.5)
        marks = [spot.majority for spot in found if spot.majority]
        assert final == (None if any(spot.is_open for spot in found) else scale.notation.write(marks))


def test_spots_tell_the_kinds_of_conflict_apart():
    answers = ['[[0,3,"P"],[5,8,"L"],[9,11,"P"],[12,14,"P"]]', '[[0,4,"P"],[5,8,"P"],[12,14,"P"]]']
    assert [s.conflicts for s in spots(SCALES["span"], answers, 0.5)] == [("boundary",), ("label",), ("missed",), ()]


def test_merges_filters_and_safety_flags_go_by_the_labels_inside(tmp_path):
    review = opened(tmp_path, "set", [[["a", "b"], ["a", "bb"]], [["a"], ["a"], ["a", "harm"]], [["a"], ["b"]]])
    review.decide("i2", ["bb", "A"])
    review.merge_labels("bb", "b")
    review.always_review("harm")
    assert review.majority()[0].flagged == 1
    assert finals(review) == ["a|b", None, "a|b"]
    assert review.agreement(view=View((VotedFor("harm"),)))["label"].items == 1
    assert review.agreement()["label"].categories == ("a", "b", "harm")


def test_typed_answers_are_checked(tmp_path):
    review = opened(tmp_path, "span", [[[[0, 2, "person"]], []]], texts=["你好😀"])
    for answer, cause in (([[0, 4, "person"]], "only 3 characters"), ([[0, 2, "persn"]], "not one of"), ("person", "")):
        with pytest.raises(ReviewError, match=cause or None):
            review.decide("i0", answer)
    review.decide("i0", "[[2, 3, 'Person']]")
    assert finals(review) == ['[[2,3,"person"]]']


def test_a_second_round_on_sets(tmp_path):
    review = opened(tmp_path, "set", [[["a"], ["b"], ["c"]]])
    sheets = review.send_revote(tmp_path / "out")
    review.bring_back(
        [fill_in(s, "revote_label", {"i0": a}) for s, a in zip(sheets, ("b|a", "b; c", "a"), strict=True)]
    )
    review.majority(kind="revote")
    assert finals(review) == ["a|b"]


@pytest.mark.parametrize("kind", KINDS)
def test_what_does_not_apply_says_so(tmp_path, kind):
    review = opened(tmp_path, kind, random_items(kind, 1))
    for refused in (lambda: review.queue("doubt"), lambda: review.labels("suggested")):
        with pytest.raises(ReviewError, match="one label"):
            refused()
    names = {found.name for found in review.agreement()["label"].coefficients}
    assert not names & {"gwet_ac", "brennan_prediger", "light_kappa", "icc"}


@pytest.mark.parametrize("kind", KINDS)
def test_the_whole_job_survives_reopening_and_every_export(tmp_path, kind):
    items = random_items(kind, 4)
    review = opened(tmp_path, kind, items, gold=[answers[0] for answers in items])
    review.save(project := tmp_path / "p.review")
    review.decide(review.queue()["item"][0], [], "nothing here")
    review.decide(review.queue()["item"][0], items[3][0])
    review.majority()
    assert Review.open(project).labels().equals(review.labels())
    ann = next(p for p in review.agreement()["label"].rater_deviation if p.rater == "ann")
    assert ann.gold_accuracy.share == 1
    out = {"labels": "l.xlsx", "ratings": "r.csv", "rater_report": "d.xlsx", "report": "q.html", "feedback": "f"}
    review.export(**{name: tmp_path / file for name, file in out.items()}, soft_labels=True, rater_votes=True)
    assert [row["final_label"] for row in read_sheet(tmp_path / "l.xlsx")] == finals(review)
    assert review.decide_from(tmp_path / "l.xlsx") == 0
    again = Review.open(tmp_path / "r.csv", item="item", rater="rater", label="label", scale=kind)
    assert sorted(again.labels()["votes"]) == sorted(review.labels()["votes"])
    assert run("stats", project, "--bootstrap").status == 0


def test_decisions_on_sets_from_a_file(tmp_path):
    review = opened(tmp_path, "set", [[["a"], ["b"]], [["a"], ["b"]]])
    review.decide_from(write_csv(tmp_path / "d.csv", [["item", "final_label"], ["i0", "B | a"], ["i1", "[]"]]))
    assert finals(review) == ["a|b", "[]"]


def test_reports_quote_the_span_in_dispute(tmp_path):
    right, short = [[0, 3, "人名"], [5, 7, "地名"]], [[0, 2, "人名"], [5, 7, "地名"]]
    review = opened(tmp_path, "span", [[right, right, short]], texts=["王小明😀在北京"])
    review.decide("i0", right)
    review.export(report=tmp_path / "q.html", feedback=tmp_path / "f")
    assert "1 × 人名 “王小”" in (tmp_path / "q.html").read_text(encoding="utf-8")
    sheet = (tmp_path / "f" / "feedback-cy.html").read_text(encoding="utf-8")
    assert "Yours: 人名 “王小”. Final: 人名 “王小明”." in sheet
    assert "地名" not in sheet


def test_an_update_keeps_decisions_on_spans_unless_their_text_or_votes_changed(tmp_path):
    split = [[[0, 2, "person"]], [[0, 3, "person"]]]
    review = opened(tmp_path, "span", [split] * 3, texts=["Ann ran", "Bob sat", "Cyd hid"])
    review.decide(["i0", "i1", "i2"], split[1])
    (newer := tmp_path / "newer").mkdir()
    shouted = [[[start, end, "PERSON"] for start, end, _label in answer] for answer in split]
    opened(newer, "span", [shouted, shouted, [shouted[0], []]], texts=["Ann ran", " Bob sat", "Cyd hid"])
    review.update(newer / "span.csv", corrections=True)
    assert list(review.labels()["status"]) == ["decided", "stale", "stale"]
    assert finals(review)[0] == '[[0,3,"person"]]'


def test_a_decision_that_nobody_gave_whole_turns_stale_when_the_votes_move_away(tmp_path):
    review = opened(tmp_path, "set", [[["a"], ["b"]], [["a"], ["b"]]])
    review.decide(["i0", "i1"], "a|b")
    (newer := tmp_path / "newer").mkdir()
    opened(newer, "set", [[["a"], ["c"]], [["a"], ["a", "b"]]])
    review.update(newer / "set.csv", corrections=True)
    assert list(review.labels()["status"]) == ["stale", "decided"]


def test_decisions_follow_a_question_that_becomes_a_set(tmp_path):
    rows = [["item", "ann", "bo"], [1, "l2|l10", "l2"], [2, "l2", "l10"]]
    review = Review.open(write_csv(tmp_path / "s.csv", rows), scale="nominal", layout="wide", item="item")
    review.decide(1, "l10|l2", new_label=True)
    review.decide(2, "[unclear]")
    review.save(tmp_path / "p.review")
    assert finals(Review.open(tmp_path / "p.review", scale="set")) == ["l2|l10", '["[unclear]"]']


def test_spans_that_arrive_in_an_update_leave_other_decisions_alone(tmp_path):
    header, rows = (
        ["item", "text", "rater", "mood", "names"],
        [[1, "Ann ran", "ann", "good"], [1, "Ann ran", "bo", "bad"]],
    )
    review = Review.open(write_csv(tmp_path / "a.csv", [header[:4], *rows]))
    review.decide(1, "good")
    newer = write_csv(tmp_path / "b.csv", [header, *([*row, '[[0,3,"person"]]'] for row in rows)])
    update = review.update(newer, label=["mood", "names"])
    assert [question.scale.name for question in review.dataset.questions] == ["nominal", "span"]
    assert (update.changed_texts, update.stale) == (0, 0)

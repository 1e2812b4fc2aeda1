import json
import random

import numpy as np
import pandas as pd
import pytest

from review_app.importing.build import build
from review_app.importing.detection.detect import detect
from review_app.importing.formats.records import read_pandas
from review_app.importing.marks.mark_cells import read_marks
from review_app.importing.options import Options
from review_app.model.errors import ReviewError
from review_app.model.scales import SCALES
from tests.importing.marking import CHINESE_TOPICS, TOPICS, answers, labels_in, rewritten, sets
from tests.importing.studies import PEOPLE, assert_holds, codes, read, study, with_columns, write_json, write_workbook
from tests.support import write_csv


def _shuffled(answer):
    labels = labels_in(answer)
    return random.Random(answer).sample(labels, len(labels))


def _saved(folder, ratings, layout):
    if layout != "files":
        return write_csv(folder / "a.csv", getattr(ratings, layout)())
    for rater in ratings.raters:
        write_csv(folder / f"{rater}.csv", [["id", "text", "topics"], *ratings.of(rater)])
    return folder


SPELLINGS = {sign: sign.join for sign in ("|", " | ", ";", "; ", "；", "#", "\n", "\r\n", "、", "，", ",", ", ")} | {
    "json": json.dumps,
    "python": str,
    "tuple": lambda labels: str(tuple(labels)),
    "numpy": lambda labels: str(labels).replace(",", ""),
    "trailing": lambda labels: "".join(f"{label};" for label in labels),
}


@pytest.mark.parametrize("layout", ["wide", "long", "files"])
@pytest.mark.parametrize("labels", [TOPICS, CHINESE_TOPICS, ("1", "2", "3", "4", "5")], ids=["en", "zh", "codes"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_several_labels_in_a_cell(tmp_path, spelling, labels, layout):
    ratings = sets(labels)
    dataset = read(_saved(tmp_path, rewritten(ratings, lambda vote: SPELLINGS[spelling](_shuffled(vote))), layout))
    assert_holds(dataset, ratings)
    assert (dataset.questions[0].scale.name, dataset.questions[0].categories) == ("set", labels)


@pytest.mark.parametrize("layout", ["wide", "long", "files"])
def test_sets_that_hardly_ever_recur(tmp_path, layout):
    ratings = sets([f"topic_{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"], sizes=(3, 5, 8))
    assert_holds(read(_saved(tmp_path, ratings, layout)), ratings)


def _one_column(tmp_path, cells, **options):
    rows = [["id", "ann", "bo"], *([n, cell, cells[n - n % 2]] for n, cell in enumerate(cells))]
    return read(write_csv(tmp_path / "a.csv", rows), **options)


def test_order_repeats_case_and_mixed_signs_do_not_matter(tmp_path):
    dataset = _one_column(tmp_path, ["a", "b", "a", "b", "c", "b，a", "A、b", "a; b; a", "c, a，b"])
    assert dataset.questions[0].labels == ("a", "a|b", "a|b|c", "b", "c")
    assert codes(dataset)["merged_spelling"] == 3


@pytest.mark.parametrize(
    "labels",
    [
        ("Yes, fully", "Yes, partly", "No"),
        ("Yes", "Yes, but slowly", "No"),
        ("news/politics", "news", "politics"),
        ("animal|cat", "animal|dog", "plant|tree"),
        ("C#", "C", "F#"),
        ("#1", "#2", "#3"),
        ("是，完全正确", "是，部分正确", "否"),
        ("(a)", "(b)", "[unclear]"),
    ],
)
def test_a_label_that_contains_a_sign_stays_one_label(tmp_path, labels):
    ratings = study(labels=labels)
    dataset = read(write_csv(tmp_path / "a.csv", ratings.wide()))
    assert_holds(dataset, ratings)
    assert dataset.questions[0].scale.name == "nominal"


@pytest.mark.parametrize("sign", ["; ", ", "])
def test_a_comma_within_a_label_of_a_set(tmp_path, sign):
    ratings = sets(("Food, drink", "Price", "Service", "Taste"))
    assert_holds(read(_saved(tmp_path, rewritten(ratings, lambda vote: sign.join(labels_in(vote))), "wide")), ratings)


def test_one_undecided_rater_does_not_make_a_set(tmp_path):
    ratings = study(100)
    ratings.votes[5][0] = "positive; neutral"
    dataset = read(write_csv(tmp_path / "a.csv", ratings.wide()))
    assert (dataset.questions[0].scale.name, codes(dataset)["label_set"]) == ("nominal", 1)


def test_nothing_applies_differs_from_not_rated(tmp_path):
    rows = [["id", "ann", "bo", "cy"], [1, "a|b", "a", "b"], [2, "[]", "", "NaN"], [3, "b", "a|b", "[]"]]
    path = write_csv(tmp_path / "a.csv", rows)
    assert [answers(read(path)).get(("2", rater)) for rater in ("ann", "bo", "cy")] == ["[]", None, None]
    assert answers(read(path, blank_means="[]"))["2", "bo"] == "[]"
    assert ("2", "ann") not in answers(read(path, missing=("[]",)))


def test_listed_labels_give_the_order_and_leave_others_out(tmp_path):
    dataset = _one_column(tmp_path, ["a|b", "b", "c|a", "a", "c", "c"], categories=("B", "A", "unused"))
    question = dataset.questions[0]
    assert (question.categories, question.labels) == (("B", "A", "unused"), ("A", "A|B", "B"))
    assert (len(question.ratings), codes(dataset)["off_scale"]) == (8, 7)


def test_a_typo_within_a_set_is_pointed_out_with_its_row(tmp_path):
    ratings = sets()
    ratings.votes[7][1] = "delivry|price"
    (notice,) = read(_saved(tmp_path, ratings, "wide")).notices
    assert (notice.correction, notice.places) == (("delivry", "delivery"), (("a.csv", 9),))


def test_gold_and_predictions_get_the_standard_spelling(tmp_path):
    rows = with_columns(
        sets().wide(), gold=["Price; delivery", "[]", "", "other; size"] + ["size"] * 26, gpt=["size;price"] * 30
    )
    dataset = read(write_csv(tmp_path / "a.csv", rows), model=("gpt",))
    assert dataset.questions[0].gold.to_list()[:4] == ["delivery|price", "[]", None, "other|size"]
    assert (answers(dataset)["1", "gpt"], dataset.questions[0].categories) == ("price|size", TOPICS)


def test_labels_that_look_like_the_standard_spelling(tmp_path):
    rows = [
        {"id": n, "rater": r, "tags": tags} for n, tags in enumerate([["a|b"], ["a", "b"], [], ["[x]"]]) for r in "xy"
    ]
    question = read(write_json(tmp_path / "a.jsonl", rows)).questions[0]
    assert set(question.labels) == {'["a|b"]', "a|b", "[]", '["[x]"]'}


@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        ("a|b", "ab"),
        ("b, a", "ba"),
        ("a；b", "ab"),
        ('["a"]', "a"),
        ("[]", ""),
        ("x, y|a", ["x, y", "a"]),
        ("p, q", ["p, q"]),
    ],
)
def test_typed_answers(cell, labels):
    assert [mark.label for mark in read_marks(SCALES["set"], cell, ("p, q",))] == list(labels)


def test_doccano_and_label_studio(tmp_path):
    ratings = sets(sizes=(0, 1, 1, 2))
    for rater in PEOPLE:
        rows = [{"id": int(k), "text": t, "label": labels_in(v), "Comments": []} for k, t, v in ratings.of(rater)]
        write_json(tmp_path / f"{rater}.jsonl", rows)
    assert_holds(read(tmp_path), ratings)

    def annotation(n, vote):
        result = {"from_name": "topics", "type": "choices", "value": {"choices": labels_in(vote)}}
        return {"id": n, "completed_by": n, "result": [result] * (vote != "[]")}

    tasks = [
        {"id": key, "data": {"text": text}, "annotations": [annotation(*pair) for pair in enumerate(votes)]}
        for key, text, votes in zip(ratings.ids, ratings.texts, ratings.votes, strict=True)
    ]
    assert_holds(
        read(write_json(tmp_path / "a.json", [*tasks, {"id": 99, "data": {"text": "new"}, "annotations": []}])), ratings
    )


def test_prodigy_with_shuffled_options_skips_and_rejections(tmp_path):
    ratings = sets(sizes=(0, 1, 2))
    tasks = [
        {"text": text, "_input_hash": int(key), "_task_hash": n, "_annotator_id": rater, "answer": "accept"}
        | {"options": [{"id": label} for label in random.Random(n).sample(TOPICS, 6)], "accept": labels_in(vote)}
        for n, (key, text, rater, vote) in enumerate(ratings.ratings())
    ]
    tasks += [tasks[0] | {"_annotator_id": "Li", "answer": answer} for answer in ("ignore", "reject")]
    assert_holds(read(write_json(tmp_path / "a.jsonl", tasks)), ratings)


def _ticked(folder, ratings, layout, signs, labels, header="{}"):
    def ticks(vote):
        return [signs[label in labels_in(vote)] for label in labels]

    names = [header.format(label) for label in labels]
    if layout == "long":
        rows = [[key, text, rater, *ticks(vote)] for key, text, rater, vote in ratings.ratings()]
        return write_workbook(folder / "a.xlsx", [["id", "text", "rater", *names], *rows])
    if layout == "wide":
        rows = [[key, text, *(t for vote in votes for t in ticks(vote))] for key, text, *votes in ratings.wide()[1:]]
        return write_csv(
            folder / "a.csv", [["id", "text", *(f"{r}_{n}" for r in ratings.raters for n in names)], *rows]
        )
    for rater in ratings.raters:
        rows = [[key, text, *ticks(vote)] for key, text, vote in ratings.of(rater)]
        write_csv(folder / f"{rater}.csv", [["id", "text", *names], *rows])
    return folder


@pytest.mark.parametrize("layout", ["wide", "long", "files"])
@pytest.mark.parametrize("signs", [("0", "1"), ("", "x"), ("", "1"), ("FALSE", "TRUE"), ("", "√")], ids=str)
@pytest.mark.parametrize("labels", [(*TOPICS, "time"), (*CHINESE_TOPICS, "颜色", "时间")], ids=["en", "zh"])
def test_a_column_per_label(tmp_path, labels, signs, layout):
    ratings = sets(labels)
    dataset = read(_ticked(tmp_path, ratings, layout, signs, labels))
    assert_holds(dataset, ratings)
    assert codes(dataset) == {"tick_columns": 7}


@pytest.mark.parametrize("layout", ["wide", "long", "files"])
@pytest.mark.parametrize("signs", [("0", "1"), ("no", "yes"), ("×", "√")], ids=str)
def test_a_few_yes_or_no_questions_are_a_set_only_on_request(tmp_path, signs, layout):
    ratings = sets(TOPICS[:3], sizes=(0, 1, 2, 3))
    path = _ticked(tmp_path, ratings, layout, signs, TOPICS[:3])
    assert [question.name for question in read(path).questions] == list(TOPICS[:3])
    assert codes(read(path))["yes_no_questions"] == 3
    assert_holds(read(path, scale="set"), ratings)


@pytest.mark.parametrize("header", ["topic_{}", "topic: {}", "topic [{}]"])
def test_a_shared_heading_names_the_set(tmp_path, header):
    ratings = sets(TOPICS[:3])
    path = _ticked(tmp_path, ratings, "long", ("0", "1"), TOPICS[:3], header)
    assert_holds(read(path), ratings)
    assert read(path).questions[0].name == "topic"
    assert len(read(path, scale="nominal").questions) == 3


def test_headers_that_ask_are_questions(tmp_path):
    assert len(read(_ticked(tmp_path, sets(), "long", ("0", "1"), TOPICS, "is_{}")).questions) == 6


def test_a_raters_row_without_ticks_says_that_nothing_applies(tmp_path):
    ratings = sets(sizes=(0, 1, 2))
    assert_holds(read(_ticked(tmp_path, ratings, "long", ("", "x"), TOPICS)), ratings)


def test_a_stray_word_among_ticks_is_named(tmp_path):
    rows = [["id", "rater", "a", "b", "c"], *([n // 2, "xy"[n % 2], n % 2, n % 3 % 2, n % 5 % 2] for n in range(40))]
    rows[8][3] = "maybe"
    with pytest.raises(ReviewError, match="row 9: “maybe” under “b”"):
        read(write_csv(tmp_path / "a.csv", rows), scale="set")


@pytest.mark.parametrize("spell", [json.dumps, str, ";".join, ", ".join], ids=["json", "python", ";", ","])
@pytest.mark.parametrize("labels", [("positive", "neutral", "negative"), ("1", "2", "3")], ids=str)
def test_a_cell_that_repeats_labels_holds_the_votes_of_unnamed_raters(tmp_path, spell, labels):
    ratings = study(labels=labels)
    rows = [["id", "text", "votes"], *([key, text, spell(votes)] for key, text, *votes in ratings.wide()[1:])]
    assert_holds(read(write_csv(tmp_path / "a.csv", rows)), ratings, named=False)


@pytest.mark.parametrize(
    "labels",
    [
        ("x,y,z", "y,x,z", "z,y,x"),
        ('["x", "y", "z"]', '["y", "x", "z"]', '["z", "y", "x"]'),
        ('["O", "O", "B"]', '["O", "B", "O"]', '["O", "O", "O"]'),
        ("[0, 10]", "[10, 20]", "[20, 30]"),
        ("1", "200", "1,200"),
        ("other", "sport|golf", "sport|other", "news|other"),
    ],
)
def test_rankings_tags_ranges_numbers_and_levels_are_not_sets(tmp_path, labels):
    ratings = study(labels=labels)
    assert_holds(read(write_csv(tmp_path / "a.csv", ratings.wide())), ratings)


def test_a_raters_list_that_repeats_a_label_is_still_a_set(tmp_path):
    rows = [{"id": k, "rater": r, "labels": labels_in(v) * (1 + (k == "3"))} for k, r, v in sets().triples()]
    assert_holds(read(write_json(tmp_path / "a.jsonl", rows)), sets())


@pytest.mark.parametrize("wrap", [list, np.array])
def test_lists_in_a_data_frame(wrap):
    ratings = sets(sizes=(0, 1, 2))
    rows = [(key, rater, wrap(labels_in(vote))) for key, rater, vote in ratings.triples()]
    grids = [read_pandas("frame", pd.DataFrame(rows, columns=["id", "rater", "labels"]))]
    assert_holds(build(grids, detect(grids, Options())), ratings)


def test_ticks_whose_blank_is_a_label_stay_questions(tmp_path):
    path = _ticked(tmp_path, sets(), "wide", ("", "x"), TOPICS)
    assert [question.labels for question in read(path, blank_means="no").questions] == [("no", "x")] * 6


def test_a_blank_that_means_nothing_applies_is_no_label_of_a_plain_question(tmp_path):
    rows = with_columns(sets().long(), rating=["good", "bad", ""] * 30)
    assert read(write_csv(tmp_path / "a.csv", rows), blank_means="[]").questions[1].labels == ("bad", "good")

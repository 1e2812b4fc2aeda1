"""Synthetic exports in the shapes that the platforms write."""

import json

import pytest

from tests.importing.studies import CHINESE, FIVE, PEOPLE, SENTIMENT, assert_holds, codes, read, study, write_json
from tests.support import write_csv

RATINGS = study()


def _mturk(path, answers):
    rows = [
        {"HITId": f"H{key}", "WorkerId": rater, "Input.text": text, **answers(label)}
        for key, text, rater, label in RATINGS.ratings()
    ]
    return write_csv(path / "batch.csv", [rows[0], *(row.values() for row in rows)])


@pytest.mark.parametrize(
    "answers",
    [
        lambda label: {f"Answer.tone.{option}": str(option == label).lower() for option in SENTIMENT},
        lambda label: {f"Answer.{option}.on": str(option == label).lower() for option in SENTIMENT},
        lambda label: {f"Answer.btn{n}.{option}": str(option == label).lower() for n, option in enumerate(SENTIMENT)},
        lambda label: {"Answer.taskAnswers": json.dumps([{"tone": {option: option == label for option in SENTIMENT}}])},
        lambda label: {"Answer.taskAnswers": json.dumps([{"tone": {"label": label}, "comments": "none"}])},
    ],
)
def test_mturk_forms(tmp_path, answers):
    assert_holds(read(_mturk(tmp_path, answers)), RATINGS)


def _flat_label_studio(ratings, answer):
    return [
        {
            "text": text,
            "id": int(key),
            "tone": answer(label),
            "annotator": PEOPLE.index(rater) + 1,
            "annotation_id": n,
            "lead_time": n / 7,
        }
        for n, (key, text, rater, label) in enumerate(ratings.ratings())
    ]


def test_label_studio_stars_in_json_min_and_csv(tmp_path):
    ratings = study(labels=FIVE)
    rows = _flat_label_studio(ratings, lambda label: [{"rating": int(label)}])
    assert_holds(read(write_json(tmp_path / "a.json", rows)), ratings)
    cells = [list((row | {"tone": json.dumps(row["tone"])}).values()) for row in rows]
    assert_holds(read(write_csv(tmp_path / "a.csv", [rows[0], *cells])), ratings)


def test_label_studio_several_choices_in_json_min(tmp_path):
    rows = _flat_label_studio(RATINGS, str)
    rows[0]["tone"] = {"choices": ["positive", "neutral"]}
    question = read(write_json(tmp_path / "a.json", rows)).questions[0]
    assert (len(question.ratings), question.labels[question.ratings.value[0]]) == (90, "neutral|positive")


def _task(key, text, results_by_user, predicted=()):
    annotations = [{"id": user, "completed_by": user, "result": results} for user, results in results_by_user]
    return {"id": key, "data": {"text": text}, "annotations": annotations, "predictions": [{"result": predicted}]}


def _choice(label):
    return {"from_name": "tone", "type": "choices", "value": {"choices": [label]}}


def _span(start):
    return {"from_name": "names", "type": "labels", "value": {"start": start, "end": start + 3, "labels": ["PER"]}}


def _tasks(path, results):
    rows = zip(RATINGS.texts, RATINGS.votes, RATINGS.truth, strict=True)
    tasks = [
        _task(n, text, enumerate(results(v, n) for v in votes), [_choice(true)])
        for n, (text, votes, true) in enumerate(rows)
    ]
    return write_json(path / "a.json", tasks)


def test_label_studio_spans_are_a_question_beside_choices(tmp_path):
    dataset = read(_tasks(tmp_path, lambda label, n: [_choice(label), _span(n)]))
    assert [(q.name, q.scale.name) for q in dataset.questions] == [("tone", "nominal"), ("names", "span")]


def test_predictions_are_a_rater_only_on_request(tmp_path):
    path = _tasks(tmp_path, lambda label, _n: [_choice(label)])
    assert codes(read(path)) == {"predictions": 1}
    dataset = read(path, model=("prediction.tone",))
    assert (dataset.models, len(dataset.questions[0].ratings)) == (("prediction.tone",), 120)


@pytest.mark.parametrize("first_ids", [(0, 0, 0), (0, 100, 200)])
def test_a_label_studio_project_for_each_rater(tmp_path, first_ids):
    for rater, first in zip(PEOPLE, first_ids, strict=True):
        tasks = [_task(first + int(key), text, [(1, [_choice(label)])]) for key, text, label in RATINGS.of(rater)]
        write_json(tmp_path / f"{rater}.json", tasks)
    assert_holds(read(tmp_path), RATINGS)


@pytest.mark.parametrize("sessions", [True, False])
def test_prodigy_reject_means_no(tmp_path, sessions):
    ratings = study(labels=("yes", "no"), gaps=0.3)
    for n, rater in enumerate(PEOPLE):
        answers = [{"yes": "accept", "no": "reject", "": "ignore"}[label] for label in ratings.column(n)]
        who = {"_annotator_id": rater} if sessions else {}
        tasks = [
            {"text": text, "label": "INSULT", "_task_hash": -k, "_view_id": "classification", "answer": answer, **who}
            for k, (text, answer) in enumerate(zip(ratings.texts, answers, strict=True))
        ]
        write_json(tmp_path / f"{rater}.jsonl", tasks)
    assert_holds(read(tmp_path), ratings)


@pytest.mark.parametrize("version", [1, 2])
def test_argilla(tmp_path, version):
    records = []
    for key, text, votes in zip(RATINGS.ids, RATINGS.texts, RATINGS.votes, strict=True):
        given = [
            {"user_id": rater, "value": vote, "status": "submitted"} for rater, vote in zip(PEOPLE, votes, strict=True)
        ]
        given.append({"user_id": "Li", "value": "neutral", "status": "discarded"})
        old = {
            "text": text,
            "tone": given,
            "tone-suggestion": None,
            "tone-suggestion-metadata": {},
            "external_id": None,
        }
        new = {
            "id": key,
            "fields": {"text": text},
            "responses": {"tone": given},
            "suggestions": {"tone": {"value": "neutral"}},
        }
        records.append(old if version == 1 else new)
    assert_holds(read(write_json(tmp_path / "a.json", records)), RATINGS)


def test_doccano_csv(tmp_path):
    for rater in PEOPLE:
        write_csv(
            tmp_path / f"{rater}.csv",
            [["id", "text", "label", "Comments"], *([*row, "[]"] for row in RATINGS.of(rater))],
        )
    write_csv(
        tmp_path / "unknown.csv", [["id", "text", "label", "Comments"], ["31", "nobody has seen this one", "", "[]"]]
    )
    dataset = read(tmp_path)
    assert_holds(dataset, RATINGS)
    assert sorted(dataset.raters) == sorted(PEOPLE)


def test_appen(tmp_path):
    header = ["_unit_id", "_tainted", "_worker_id", "tone", "text", "tone_gold"]
    rows = [
        [key, "false", rater, label, text, "neutral" * (key == "1")] for key, text, rater, label in RATINGS.ratings()
    ]
    dataset = read(write_csv(tmp_path / "a.csv", [header, *rows, ["1", "true", "Li", "neutral", RATINGS.texts[0], ""]]))
    assert_holds(dataset, RATINGS)
    assert dataset.questions[0].gold[0] == "neutral"


@pytest.mark.parametrize("labels", [SENTIMENT, FIVE])
def test_qualtrics(tmp_path, labels):
    ratings = study(8, [f"R_{n}" for n in range(12)], labels)
    fields = ["StartDate", "EndDate", "Status", "Progress", "ResponseId", *(f"Q{key}" for key in ratings.ids), "Q9"]
    wording = ["Start Date", "End Date", "Response Type", "Progress", "Response ID", *ratings.texts, "How old are you?"]
    when = ["2026-03-01 10:00:00"] * 2
    rows = [
        [*when, "IP Address", 100, rater, *ratings.column(n), 21 + n // 3] for n, rater in enumerate(ratings.raters)
    ]
    rows.append([*when, "Survey Preview", 100, "R_x", *ratings.column(0), 30])
    ids = [json.dumps({"ImportId": field}) for field in fields]
    assert_holds(read(write_csv(tmp_path / "a.csv", [fields, wording, ids, *rows])), ratings)


@pytest.mark.parametrize("who", ["Email Address", "Your name", "What is your name?", "您的姓名", None])
@pytest.mark.parametrize("people", [3, 15])
def test_google_forms(tmp_path, who, people):
    ratings = study(8, [f"person{n}@example.org" for n in range(people)])
    header = [
        "Timestamp",
        *[who] * bool(who),
        *(f"How does it sound? [{text}]" for text in ratings.texts),
        "Any comments?",
    ]
    rows = [
        [f"2026/03/01 10:{n:02}:00 AM GMT+8", *[rater] * bool(who), *ratings.column(n), "fun" * (n == 1)]
        for n, rater in enumerate(ratings.raters)
    ]
    assert_holds(read(write_csv(tmp_path / "a.csv", [header, *rows])), ratings)


@pytest.mark.parametrize(
    ("labels", "header"),
    [(SENTIMENT, ["ID", "Start time", "Email", "Name"]), (CHINESE, ["序号", "提交时间", "来自IP", "1、您的姓名"])],
)
def test_a_survey_that_numbers_its_responses(tmp_path, labels, header):
    ratings = study(8, ["Al", "Bea", "Cy", "Di", "Ed"], labels)
    rows = [
        [n + 1, "2026-03-01 10:00:00", f"{rater}@x", rater, *ratings.column(n)]
        for n, rater in enumerate(ratings.raters)
    ]
    assert_holds(read(write_csv(tmp_path / "a.csv", [header + ratings.texts, *rows])), ratings)

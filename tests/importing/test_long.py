"""Tables with a row per rating."""

import random
from dataclasses import replace

import pytest

from review_app.model.doubt import Doubt
from review_app.model.errors import ReviewError
from tests.importing.studies import BINARY, FIVE, PEOPLE, SENTIMENT, assert_holds, codes, read, study, with_columns
from tests.support import write_csv

HEADERS = [
    ("item", "rater", "label"),
    ("task", "worker", "label"),
    ("question", "worker", "answer"),
    ("样本编号", "标注人", "标注结果"),
    ("essay", "teacher", "mark"),
    ("doc", "name", "topic"),
    ("Bild", "Person", "Urteil"),
    ("image_url", "user", "response"),
    ("comment_id", "worker_id", "toxicity"),
    ("pair_id", "judge", "match"),
    ("utterance_id", "annotator_id", "language"),
    ("subject", "doctor", "status"),
    ("user_id", "annotator", "is_bot"),
    ("note_id", "reviewer", "final_answer"),
    None,
]


@pytest.mark.parametrize("header", HEADERS, ids=str)
@pytest.mark.parametrize("labels", [SENTIMENT, FIVE])
@pytest.mark.parametrize("raters", [(*PEOPLE, "Li"), ("1", "2", "3", "4")], ids="/".join)
def test_three_columns(tmp_path, header, labels, raters):
    ratings = study(raters=raters, labels=labels, gaps=0.2)
    assert_holds(read(write_csv(tmp_path / "a.csv", [header] * bool(header) + ratings.triples())), ratings)


@pytest.mark.parametrize("order", [(1, 0, 2), (2, 0, 1), (0, 2, 1)])
@pytest.mark.parametrize("raters", [PEOPLE, [f"w{n}" for n in range(60)]], ids=len)
def test_no_header_and_any_order_of_columns(tmp_path, order, raters):
    ratings = study(raters=raters, gaps=0.93 * (len(raters) > 3))
    ratings.ids = [f"t{key}" for key in ratings.ids]
    assert_holds(
        read(write_csv(tmp_path / "a.tsv", [[r[n] for n in order] for r in ratings.triples()], delimiter="\t")), ratings
    )


@pytest.mark.parametrize("items", [2, 3, 5])
@pytest.mark.parametrize("labels", [SENTIMENT, BINARY, FIVE])
@pytest.mark.parametrize("raters", [PEOPLE, ("1", "2")], ids="/".join)
def test_tiny_files(tmp_path, items, labels, raters):
    for seed in range(3):
        ratings = study(items, raters, labels, seed=seed)
        assert_holds(read(write_csv(tmp_path / "a.csv", [HEADERS[0], *ratings.triples()])), ratings)


def test_a_database_dump(tmp_path):
    ratings, chance = study(), random.Random(0)
    rows = [["id", "task_id", "text", "user_id", "user_name", "label", "created_at", "time_ms", "device", "session"]]
    for n, (key, text, rater, label) in enumerate(ratings.ratings()):
        who = ratings.raters.index(rater)
        when = f"2026-03-{n % 28 + 1:02} 10:{n % 60:02}:00"
        rows.append(
            [
                n + 1,
                key,
                text,
                who + 7,
                rater,
                label,
                when,
                chance.randint(900, 9000),
                chance.choice(["phone", "pc"]),
                f"s{who}{n // 30}",
            ]
        )
    dataset = read(write_csv(tmp_path / "a.csv", rows))
    assert dataset.questions[0].name == "label"
    assert_holds(replace(dataset, questions=dataset.questions[:1]), ratings)
    assert "time_ms" not in [question.name for question in dataset.questions]


@pytest.mark.parametrize(
    "names",
    [("fluency", "adequacy"), ("language", "difficulty"), ("流畅性", "一致性"), ("overall_score", "response_quality")],
)
def test_several_label_columns(tmp_path, names):
    first, second = study(labels=FIVE), study(labels=FIVE, seed=1)
    rows = with_columns(first.long(("id", "text", "rater", names[0])), **{names[1]: [r[3] for r in second.ratings()]})
    assert_holds(read(write_csv(tmp_path / "a.csv", rows)), first, second)


@pytest.mark.parametrize("name", ["criterion", "question", "维度"])
def test_a_column_that_names_the_question(tmp_path, name):
    first, second = study(labels=FIVE), study(labels=SENTIMENT, seed=1)
    rows = [
        [key, rater, asked, label]
        for asked, s in (("fluency", first), ("tone", second))
        for key, rater, label in s.triples()
    ]
    assert_holds(read(write_csv(tmp_path / "a.csv", [["id", "rater", name, "value"], *rows])), first, second)


@pytest.mark.parametrize("names", [("doc_id", "sentence_id"), ("prompt_id", "model"), ("batch", "id")])
def test_a_composite_key(tmp_path, names):
    ratings = study(40, labels=FIVE)
    rows = [[f"d{int(key) // 4}", f"s{int(key) % 4}", rater, label] for key, rater, label in ratings.triples()]
    assert_holds(read(write_csv(tmp_path / "a.csv", [[*names, "rater", "score"], *rows])), ratings)


@pytest.mark.parametrize("name", ["text", "comment", "评论", "feedback"])
def test_the_text_as_the_key(tmp_path, name):
    ratings = study()
    dataset = read(write_csv(tmp_path / "a.csv", [row[1:] for row in ratings.long(("", name, "annotator", "label"))]))
    assert_holds(dataset, ratings)
    assert dataset.items.text(0) == ratings.texts[0]


def test_ratings_by_nobody_in_particular(tmp_path):
    ratings = study()
    rows = [["id", "label"], *([key, label] for key, _rater, label in ratings.triples())]
    assert_holds(read(write_csv(tmp_path / "a.csv", rows)), ratings, named=False)


def test_a_raters_own_words_are_not_the_items_text(tmp_path):
    ratings = study()
    other = [f"something else {n}" if n % 9 == 0 else "" for n in range(90)]
    dataset = read(write_csv(tmp_path / "a.csv", with_columns(ratings.long(), other_text=other)))
    assert_holds(dataset, ratings)
    assert dataset.items.text_columns == ("text",)


def test_an_id_written_only_on_the_items_first_row(tmp_path):
    ratings = study()
    rows = [row if row[2] in ("annotator", "Maria") else ["", "", *row[2:]] for row in ratings.long()]
    path = write_csv(tmp_path / "a.csv", rows)
    with pytest.raises(Doubt, match="names no item"):
        read(path)
    assert_holds(read(path, blank_keys="above"), ratings)


@pytest.mark.parametrize(
    ("early", "late"),
    [
        ("2026-03-09 09:00", "2026-03-10 08:00"),
        ("9/3/2026 9:00", "13/3/2026 8:00"),
        ("2026年3月9日", "2026年3月10日"),
        ("Mar 9, 2026", "Mar 10, 2026"),
        ("2026/3/9 上午11:00:00", "2026/3/9 下午1:00:00"),
        ("2026-03-09T10:00:00+08:00", "2026-03-09T09:00:00Z"),
    ],
)
def test_the_latest_of_repeated_ratings_counts(tmp_path, early, late):
    ratings = study()
    rows = [[*row, late] for row in ratings.triples()] + [["1", "Maria", "withdrawn", early]]
    question = read(write_csv(tmp_path / "a.csv", [["id", "rater", "label", "date"], *rows])).questions[0]
    assert question.labels[question.ratings.value[0]] == ratings.votes[0][0]


@pytest.mark.parametrize("cell", ['[{"start": 0.5, "end": 4.25, "labels": ["Music"]}]', '[{"x": 1, "y": 4}]'])
def test_sound_and_key_points_give_no_number(tmp_path, cell):
    rows = [[key, rater, cell.replace("4", str(n % 5))] for n, (key, rater, _label) in enumerate(study().triples())]
    with pytest.raises(ReviewError, match="neither spans of a text nor boxes"):
        read(write_csv(tmp_path / "a.csv", [HEADERS[0], *rows]))


@pytest.mark.parametrize("separator", ["\n", "|", "; ", ",", "#", "、"])
def test_several_labels_in_a_cell_are_a_set_unless_said_otherwise(tmp_path, separator):
    rows = study().triples()
    for n in range(0, 90, 5):
        rows[n][2] = separator.join(["neutral", "positive"][:: 1 if n % 2 else -1])
    path = write_csv(tmp_path / "a.csv", [HEADERS[0], *rows])
    assert read(path).questions[0].categories == ("negative", "neutral", "positive")
    dataset = read(path, scale="nominal")
    assert codes(dataset)["label_set"] == 18
    assert "likely_typo" not in codes(dataset)


def test_outputs_of_several_models_rated_by_a_large_crowd(tmp_path):
    ratings = study(40, [f"w{n}" for n in range(50)], FIVE, gaps=1)
    rows = [[int(key) // 2, "xy"[int(key) % 2], rater, label] for key, rater, label in ratings.triples()]
    assert_holds(read(write_csv(tmp_path / "a.csv", [["prompt_id", "model", "rater", "score"], *rows])), ratings)


def test_a_form_that_is_sent_once_for_each_item(tmp_path):
    studies = [study(labels=FIVE, seed=seed) for seed in range(3)]
    rows = [["2026/03/01 10:00:00", rater, f"clip{key}"] for key, rater, _label in studies[0].triples()]
    answers = {
        f"How {word} is it?": [r[2] for r in s.triples()]
        for word, s in zip(("loud", "clear", "fast"), studies, strict=True)
    }
    rows = with_columns([["Timestamp", "Your name", "Which clip?"], *rows], **answers)
    assert_holds(read(write_csv(tmp_path / "a.csv", rows)), *studies)


def test_full_agreement_and_more_about_the_item_after_the_label(tmp_path):
    ratings = study(accuracy=1)
    rows = with_columns(
        ratings.long(("id", "text", "coder", "emotion")), site=["ab"[int(r[0]) % 2] for r in ratings.ratings()]
    )
    assert_holds(read(write_csv(tmp_path / "a.csv", rows)), ratings)


def test_a_rater_called_gold_is_pointed_out(tmp_path):
    ratings = study(raters=(*PEOPLE, "gold"))
    assert codes(read(write_csv(tmp_path / "a.csv", ratings.long()))) == {"outcome_as_rater": 1}

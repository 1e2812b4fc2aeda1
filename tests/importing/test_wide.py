"""Tables with a row per item."""

import random
from statistics import fmean, multimode

import pytest

from review_app.model.errors import ReviewError
from tests.importing.studies import (
    BINARY,
    CHINESE,
    CHINESE_PEOPLE,
    FIVE,
    PEOPLE,
    SENTIMENT,
    assert_holds,
    codes,
    read,
    study,
    turned,
    with_columns,
    write_workbook,
)
from tests.support import write_csv

RATER_HEADERS = [
    PEOPLE,
    CHINESE_PEOPLE,
    ("A", "B", "C"),
    ("1", "2", "3"),
    ("JM", "SD", "AB"),
    ("Mark", "Lang", "Max"),
    ("Rater 1", "Rater 2"),
    ("标注员1", "标注员2", "标注员3"),
    ("标注A", "标注B"),
    ("初标", "复标"),
    ("label_maria", "label_tom"),
    ("Maria's label", "Tom's label", "Priya's label"),
    ("First coder", "Second coder"),
    ("maria@example.org", "tom@example.org", "priya@example.org"),
    ("Response 1", "Response 2", "Response 3"),
    ("round1", "round2"),
    ("Review 1", "Review 2", "Review 3"),
    ("gpt-4o", "gemini", "human"),
    ("expert", "student1", "student2"),
    ("coder 1", "coder 2", "Priya"),
    ("意见1", "意见2", "意见3"),
]


@pytest.mark.parametrize("labels", [SENTIMENT, FIVE, BINARY])
@pytest.mark.parametrize("raters", RATER_HEADERS, ids="/".join)
def test_rater_headers(tmp_path, raters, labels):
    ratings = study(raters=raters, labels=labels, gaps=0.1)
    assert_holds(read(write_csv(tmp_path / "a.csv", ratings.wide())), ratings)


@pytest.mark.parametrize("header", [["rater"] * 3, ["label", "", ""], ["Maria", "", "Priya"]])
def test_repeated_and_blank_headers(tmp_path, header):
    ratings = study()
    assert_holds(read(write_csv(tmp_path / "a.csv", [["id", "text", *header], *ratings.wide()[1:]])), ratings)


@pytest.mark.parametrize("items", [2, 3, 5])
@pytest.mark.parametrize("labels", [SENTIMENT, FIVE, BINARY, CHINESE])
@pytest.mark.parametrize("raters", [PEOPLE, ("rater1", "rater2"), ("A", "B", "C")], ids="/".join)
@pytest.mark.parametrize("header", [("id", "text"), ("item",)], ids="/".join)
def test_tiny_files(tmp_path, items, labels, raters, header):
    for seed in range(3):
        ratings = study(items, raters, labels, seed=seed, accuracy=0.5)
        assert_holds(read(write_csv(tmp_path / "a.csv", ratings.wide(header))), ratings)


@pytest.mark.parametrize("labels", [SENTIMENT, FIVE, BINARY])
@pytest.mark.parametrize("names", ["w{}", "A{}X9Z", "{}"])
def test_sparse_sheet_of_many_raters(tmp_path, labels, names):
    ratings = study(120, [names.format(n + 101) for n in range(200)], labels, gaps=0.985)
    assert_holds(read(write_csv(tmp_path / "a.csv", ratings.wide(("id",)))), ratings)


@pytest.mark.parametrize("labels", [SENTIMENT, FIVE, BINARY])
@pytest.mark.parametrize("header", [(), ("id",), ("id", "text")])
def test_no_header(tmp_path, labels, header):
    ratings = study(labels=labels)
    assert_holds(read(write_csv(tmp_path / "a.csv", ratings.wide(header)[1:])), ratings)


@pytest.mark.parametrize("raters", [PEOPLE, ("r1", "r2", "r3")], ids="/".join)
@pytest.mark.parametrize("labels", [FIVE, BINARY])
@pytest.mark.parametrize("name", ["condition", "week", "stars", "topic", "组别"])
def test_numbers_about_the_item_are_no_rater(tmp_path, raters, labels, name):
    ratings = study(60, raters, labels)
    other = study(60, labels=labels, seed=5).truth
    rows = [[*row[:2], cell, *row[2:]] for row, cell in zip(ratings.wide(), [name, *other], strict=True)]
    assert_holds(read(write_csv(tmp_path / "a.csv", rows)), ratings)


def test_a_column_that_agrees_with_nobody_is_counted_and_pointed_out(tmp_path):
    rows = with_columns(study(100, labels=BINARY).wide(), is_reply=study(100, labels=BINARY, seed=5).truth)
    dataset = read(write_csv(tmp_path / "a.csv", rows))
    assert dataset.raters == (*PEOPLE, "is_reply")
    assert codes(dataset) == {"unrelated_column": 1}


@pytest.mark.parametrize("name", ["Final label", "MV", "最终结果", "Agreed", "label", "Resolution", "decision", "GT"])
def test_the_outcome_is_no_rater(tmp_path, name):
    ratings = study()
    rows = with_columns(ratings.wide(), **{name: [multimode(votes)[0] for votes in ratings.votes]})
    assert_holds(read(write_csv(tmp_path / "a.csv", rows)), ratings)


@pytest.mark.parametrize("name", ["model_label", "llm", "auto_label", "original_label", "预标注", "机器标注"])
def test_a_label_that_no_person_gave_is_no_rater(tmp_path, name):
    ratings = study(raters=("annotator_1", "annotator_2", "annotator_3"))
    assert_holds(read(write_csv(tmp_path / "a.csv", with_columns(ratings.wide(), **{name: ratings.truth}))), ratings)


def test_a_check_column_is_no_rater(tmp_path):
    ratings = study(raters=("Maria", "Tom"), labels=BINARY)
    rows = with_columns(ratings.wide(), **{"same?": [str(int(a == b)) for a, b in ratings.votes]})
    assert_holds(read(write_csv(tmp_path / "a.csv", rows)), ratings)


@pytest.mark.parametrize(
    "pattern", ["{q}_{r}", "{r}_{q}", "{q} ({r})", "{r} - {q}", "{q}.{r}", "{r}: {q}", "{q} ({r} coder)"]
)
@pytest.mark.parametrize("raters", [PEOPLE, ("1", "2"), ("A", "B", "C"), CHINESE_PEOPLE], ids="/".join)
@pytest.mark.parametrize(
    "questions", [("fluency", "accuracy"), ("language", "match"), ("Observer's age", "source"), ("流畅度", "一致性")]
)
def test_the_rater_in_the_header(tmp_path, pattern, raters, questions):
    studies = [study(raters=raters, labels=FIVE, seed=seed) for seed in range(2)]
    columns = {
        pattern.format(q=question, r=rater): ratings.column(n)
        for n, rater in enumerate(raters)
        for question, ratings in zip(questions, studies, strict=True)
    }
    dataset = read(write_csv(tmp_path / "a.csv", with_columns([row[:2] for row in studies[0].wide()], **columns)))
    assert_holds(dataset, *studies)
    assert tuple(question.name for question in dataset.questions) == questions


@pytest.mark.parametrize("raters_on_top", [True, False])
@pytest.mark.parametrize("labels", [SENTIMENT, FIVE])
def test_merged_two_row_header(tmp_path, raters_on_top, labels):
    tone, topic = study(labels=labels), study(labels=labels, seed=1)
    if raters_on_top:
        header = [["id", "text", "Maria", "", "Tom", "", "Priya", ""], ["", "", *["tone", "topic"] * 3]]
        cells = [
            [c for pair in zip(a, b, strict=True) for c in pair] for a, b in zip(tone.votes, topic.votes, strict=True)
        ]
    else:
        header = [["id", "text", "tone", "", "", "topic", "", ""], ["", "", *PEOPLE * 2]]
        cells = [a + b for a, b in zip(tone.votes, topic.votes, strict=True)]
    rows = [[*row[:2], *own] for row, own in zip(tone.wide()[1:], cells, strict=True)]
    dataset = read(write_workbook(tmp_path / "a.xlsx", [["Round two"], [], *header, *rows], merged=["A3:A4", "B3:B4"]))
    assert_holds(dataset, tone, topic)
    assert dataset.raters == PEOPLE


@pytest.mark.parametrize("lower", [("label", "comment"), ("标签", "备注"), ("label", "confidence")])
def test_a_label_and_a_comment_under_each_name(tmp_path, lower):
    ratings, chance = study(), random.Random(0)
    notes = ["1", "2", "3"] if lower[1] == "confidence" else ["", "", "hard", "sarcasm?"]
    header = [["", "", "Maria", "", "Tom", "", "Priya", ""], ["id", "text", *lower * 3]]
    rows = [[*row[:2], *(c for vote in row[2:] for c in (vote, chance.choice(notes)))] for row in ratings.wide()[1:]]
    dataset = read(write_workbook(tmp_path / "a.xlsx", header + rows))
    assert_holds(dataset, ratings)
    assert dataset.raters == PEOPLE
    assert dataset.questions[0].ratings.reason is not None


def test_a_group_title_over_the_raters(tmp_path):
    ratings = study(raters=CHINESE_PEOPLE, labels=CHINESE)
    rows = [["", "", "标注结果"], *ratings.wide(("序号", "评论"))]
    dataset = read(write_workbook(tmp_path / "a.xlsx", rows, merged=["C1:E1"]))
    assert_holds(dataset, ratings)
    assert dataset.raters == CHINESE_PEOPLE


@pytest.mark.parametrize("labels", [SENTIMENT, FIVE])
@pytest.mark.parametrize(
    "header",
    [
        ("annotator1", "label1", "annotator2", "label2"),
        ("标注人", "结果", "标注人", "结果"),
        ("标注员", "标注结果", "质检员", "质检结果"),
        ("First reader", "First grade", "Second reader", "Second grade"),
        ("annotator", "label", "reviewer", "reviewer_label"),
    ],
    ids="/".join,
)
@pytest.mark.parametrize("names", [(*PEOPLE, "Li", "Omar"), ("11", "12", "13", "14")], ids="/".join)
def test_name_and_label_pairs(tmp_path, header, labels, names):
    ratings, chance = study(raters=names, labels=labels, gaps=1), random.Random(1)
    rows = [["id", "text", *header]]
    for row in ratings.wide()[1:]:
        seats = [pair for pair in zip(names, row[2:], strict=True) if pair[1]]
        rows.append([*row[:2], *(cell for pair in chance.sample(seats, 2) for cell in pair)])
    assert_holds(read(write_csv(tmp_path / "a.csv", rows)), ratings)


def test_all_names_before_all_labels(tmp_path):
    ratings = study(raters=(*PEOPLE, "Li", "Omar"), gaps=1)
    rows = [["id", "coder_1", "coder_2", "label_1", "label_2"]]
    for key, votes in zip(ratings.ids, ratings.votes, strict=True):
        rows.append([key, *(r for r, v in zip(ratings.raters, votes, strict=True) if v), *filter(None, votes)])
    assert_holds(read(write_csv(tmp_path / "a.csv", rows)), ratings)


@pytest.mark.parametrize("labels", [SENTIMENT, FIVE, BINARY])
@pytest.mark.parametrize(
    "footer",
    [
        [["Total", "", "30", "30", "30"]],
        [[], ["", "平均", "2.5", "2.75", "3.1"]],
        [[], ["", "Agreement", "73%"], ["", "Fleiss kappa", "0.51"]],
        [[], ["", "positive", "12", "11", "9"], ["", "neutral", "8", "9", "11"], ["", "negative", "10", "10", "10"]],
        [["", "", "17", "19", "16"]],
        [[], ["Checked by the lead on Monday"]],
        [[], ["", "% yes", "40%", "37%", "50%"]],
    ],
)
def test_what_stands_under_the_table(tmp_path, footer, labels):
    ratings = study(labels=labels)
    assert_holds(read(write_workbook(tmp_path / "a.xlsx", ratings.wide() + footer)), ratings)


@pytest.mark.parametrize("labels", [SENTIMENT, FIVE])
@pytest.mark.parametrize(
    "top",
    [
        [["Sentiment study"], [], []],
        [["Project:", "Reviews"], ["Date:", "2026-03-01"], ["Raters:", "Maria", "Tom", "Priya"], []],
        [["Labels:", "positive", "neutral", "negative"], []],
        [["Code", "Meaning"], ["1", "awful"], ["2", "poor"], ["3", "fair"], ["4", "good"], ["5", "superb"], []],
    ],
)
def test_what_stands_above_a_table_that_is_not_at_a1(tmp_path, top, labels):
    ratings = study(labels=labels)
    dataset = read(write_workbook(tmp_path / "a.xlsx", [["", "", *row] for row in [[], *top, *ratings.wide()]]))
    assert_holds(dataset, ratings)
    assert dataset.raters == PEOPLE


def test_a_legend_beside_the_table(tmp_path):
    ratings = study()
    rows = ratings.wide()
    for row, extra in zip(rows, [["Labels", "Count"], *([label, "30"] for label in SENTIMENT)], strict=False):
        row += ["", *extra]
    assert_holds(read(write_workbook(tmp_path / "a.xlsx", rows)), ratings)


def test_section_rows_within_the_table(tmp_path):
    ratings = study()
    rows = ratings.wide()
    dataset = read(write_csv(tmp_path / "a.csv", [*rows[:16], ["Subtotal", "", "15", "15", "15"], [], *rows[16:]]))
    assert_holds(dataset, ratings)


def test_error_cells_are_gaps(tmp_path):
    ratings = study(gaps=0.4)
    rows = [[cell or ("#N/A", "#REF!", "#SPILL!")[n % 3] for cell in row] for n, row in enumerate(ratings.wide())]
    assert_holds(read(write_csv(tmp_path / "a.csv", rows)), ratings)


def test_measurements_with_decimal_commas(tmp_path):
    chance = random.Random(0)
    values = [[round(true + chance.gauss(0, 2), 1) for _ in PEOPLE] for true in range(20, 80, 2)]
    rows = [
        [f"P{n}", *(str(v).replace(".", ",") for v in [*row, round(fmean(row), 2)])] for n, row in enumerate(values)
    ]
    question = read(write_csv(tmp_path / "a.csv", [["Patient", *PEOPLE, "MW"], *rows], delimiter=";")).questions[0]
    assert question.scale.name == "interval"
    assert [float(question.labels[v].replace(",", ".")) for v in question.ratings.value] == [
        v for r in values for v in r
    ]


@pytest.mark.parametrize("mark", ["x", "1", "√"])
def test_blank_may_mean_no(tmp_path, mark):
    ratings = study(labels=(mark, "no"))
    path = write_csv(tmp_path / "a.csv", [[cell if cell != "no" else "" for cell in row] for row in ratings.wide()])
    assert_holds(read(path, blank_means="no"), ratings)
    assert "only_one_label" in codes(read(path))


@pytest.mark.parametrize(
    "labels", [SENTIMENT, FIVE, CHINESE, ("text", "image", "other"), ("agree", "disagree", "match")]
)
@pytest.mark.parametrize("total", [True, False])
@pytest.mark.parametrize("gaps", [0, 0.3])
def test_counts(tmp_path, labels, total, gaps):
    ratings = study(raters="abcdef", labels=labels, gaps=gaps)
    rows = [
        [key, *(votes.count(label) for label in labels)] for key, votes in zip(ratings.ids, ratings.votes, strict=True)
    ]
    rows = [["id", *labels, *["total"] * total], *(row + [sum(row[1:])] * total for row in rows)]
    assert_holds(read(write_csv(tmp_path / "a.csv", rows)), ratings, named=False)


def test_many_labels_that_seldom_recur(tmp_path):
    ratings = study(20, labels=[f"C{n}.{n % 7}" for n in range(300)], accuracy=0.85)
    assert_holds(read(write_csv(tmp_path / "a.csv", ratings.wide())), ratings)


def test_a_table_without_ratings_is_refused(tmp_path):
    rows = [["name", "city", "age"], *([f"person {n}", ("Oslo", "Lima")[n % 2], 20 + n * 7 % 31] for n in range(30))]
    with pytest.raises(ReviewError, match="no ratings"):
        read(write_csv(tmp_path / "a.csv", rows))


@pytest.mark.parametrize("labels", [SENTIMENT, FIVE])
@pytest.mark.parametrize("corner", ["rater", "标注员", "Name", ""])
@pytest.mark.parametrize("items", ["item{}", "Q{}", "img_{}.png", "{}"])
def test_raters_in_rows(tmp_path, labels, corner, items):
    ratings = study(12, labels=labels, gaps=0.2)
    ratings.ids = [items.format(key) for key in ratings.ids]
    dataset = read(write_csv(tmp_path / "a.csv", turned(ratings.wide((corner,)))))
    assert_holds(dataset, ratings)
    assert sorted(dataset.raters) == sorted(PEOPLE)


def test_an_item_that_is_called_like_a_total(tmp_path):
    ratings = study(labels=FIVE)
    ratings.ids = [*(a + b for a in "abcde" for b in "uvwxyz" if a + b != "au"), "mean"]
    assert_holds(read(write_csv(tmp_path / "a.csv", ratings.wide(("word",)))), ratings)


@pytest.mark.parametrize("unit", ["(1-5)", "-"])
def test_headings_and_a_row_of_units_are_no_items(tmp_path, unit):
    ratings = study(labels=FIVE)
    header, *rows = ratings.wide()
    rows = [header, ["", "", *[unit] * 3], *rows[:9], ["Part B"], *rows[9:]]
    dataset = read(write_csv(tmp_path / "a.csv", rows))
    assert dataset.items.keys.to_list() == ratings.ids


@pytest.mark.parametrize("pattern", ["{rater}", "{rater}_round{n}"])
def test_the_same_names_over_a_second_block(tmp_path, pattern):
    first, second = study(), study(seed=1)
    header = [pattern.format(rater=rater, n=n) for n in (1, 2) for rater in PEOPLE]
    rows = [[key, *a, *b] for key, a, b in zip(first.ids, first.votes, second.votes, strict=True)]
    assert_holds(read(write_csv(tmp_path / "a.csv", [["id", *header], *rows])), first, second)


def test_counts_between_their_total_and_their_outcome(tmp_path):
    ratings = study()
    rows = [[3, *map(votes.count, SENTIMENT), SENTIMENT.index(multimode(votes)[0])] for votes in ratings.votes]
    assert_holds(read(write_csv(tmp_path / "a.csv", [["count", *SENTIMENT, "class"], *rows])), ratings, named=False)


def test_a_slip_among_counts_is_named(tmp_path):
    rows = [list(map(votes.count, SENTIMENT)) for votes in study().votes]
    rows[3][0] = "two"
    with pytest.raises(ReviewError, match="row 5: “two” under “positive”"):
        read(write_csv(tmp_path / "a.csv", [SENTIMENT, *rows]))


def test_a_column_in_scientific_format(tmp_path):
    ratings = study(labels=FIVE)
    header, *rows = ratings.wide()
    assert_holds(read(write_csv(tmp_path / "a.csv", [header, *([*r[:4], f"{int(r[4]):.2E}"] for r in rows)])), ratings)


def test_raters_in_rows_named_in_the_last_column(tmp_path):
    ratings = study()
    rows = [[*row[1:], row[0]] for row in turned(ratings.wide(("rater",)))]
    assert_holds(read(write_csv(tmp_path / "a.csv", rows)), ratings)


@pytest.mark.parametrize("labels", [("TRUE", "FALSE"), tuple("ABCDEFGH"), [f"intent_{n}" for n in range(40)]], ids=len)
@pytest.mark.parametrize("items", [6, 10])
def test_a_few_rows_under_headers_that_say_nothing(tmp_path, labels, items):
    for seed in range(4):
        ratings = study(items, labels=labels, seed=seed, accuracy=0.8)
        assert_holds(read(write_csv(tmp_path / "a.csv", ratings.wide(("ref", "snippet")))), ratings)


def test_a_first_row_of_rare_labels_is_no_second_header(tmp_path):
    ratings = study()
    ratings.votes[0] = ["spam"] * 3
    assert_holds(read(write_csv(tmp_path / "a.csv", ratings.wide(("", "text")))), ratings)


def test_long_names_beside_a_date_are_no_survey(tmp_path):
    ratings = study(raters=[f"{name}.surname@example.org" for name in PEOPLE])
    ratings.texts = ["2026-03-01"] * 30
    assert_holds(read(write_csv(tmp_path / "a.csv", ratings.wide(("id", "date")))), ratings)


def test_a_row_of_outcomes_among_raters_in_rows(tmp_path):
    ratings = study()
    dataset = read(write_csv(tmp_path / "a.csv", [*turned(ratings.wide(("rater",))), ["Majority", *ratings.truth]]))
    assert_holds(dataset, ratings)
    assert codes(dataset) == {"outside_table": 1}


def test_three_rows_of_counts(tmp_path):
    dataset = read(write_csv(tmp_path / "a.csv", [["id", "yes", "no"], ["a", 3, 2], ["b", 1, 4], ["c", 4, 1]]))
    assert (dataset.questions[0].labels, len(dataset.questions[0].ratings)) == (("no", "yes"), 15)


@pytest.mark.parametrize("count", [127, 128, 129, 257])
def test_labels_keep_their_codes_around_the_size_of_a_byte(tmp_path, count):
    rows = [[n, *[f"class {n % count}"] * 2, f"class {n % count}" if n % 5 else ""] for n in range(8 * count)]
    (question,) = read(write_csv(tmp_path / "a.csv", [["id", "ann", "bo", "cy"], *rows])).questions
    assert [question.labels[code] for code in question.ratings.value] == [c for row in rows for c in row[1:] if c]

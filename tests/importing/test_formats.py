"""Containers, and the shapes that JSON and data frames give to ratings."""

import io

import openpyxl
import pandas as pd
import pytest

from review_app import Review
from review_app.importing.options import Options
from review_app.model.errors import ReviewError
from review_app.review.sources.reading import Reading
from tests.importing.studies import FIVE, PEOPLE, assert_holds, read, study, write_json, write_workbook

RATINGS = study(gaps=0.2)
ROWS = list(zip(RATINGS.ids, RATINGS.texts, RATINGS.votes, strict=True))


def _by_name(votes):
    return {rater: vote for rater, vote in zip(PEOPLE, votes, strict=True) if vote}


def _listed(votes, rater="annotator", label="label"):
    return [{rater: name, label: vote} for name, vote in _by_name(votes).items()]


JSON_SHAPES = {
    "flat": [{"id": key, "text": text, **_by_name(votes)} for key, text, votes in ROWS],
    "by name": [{"id": key, "text": text, "annotations": _by_name(votes)} for key, text, votes in ROWS],
    "listed": [{"id": key, "text": text, "annotations": _listed(votes)} for key, text, votes in ROWS],
    "listed by name": [{"id": key, "votes": _listed(votes, "name", "value")} for key, _text, votes in ROWS],
    "listed with outcome": [
        {"id": key, "label": "neutral", "annotations": _listed(votes)} for key, _text, votes in ROWS
    ],
    "parallel": [{"id": k, "annotators": [*_by_name(v)], "labels": [*_by_name(v).values()]} for k, _text, v in ROWS],
    "keyed": {key: _by_name(votes) for key, _text, votes in ROWS},
    "keyed lists": {key: _listed(votes) for key, _text, votes in ROWS},
    "keyed by rater": {rater: {key: label for key, _text, label in RATINGS.of(rater)} for rater in PEOPLE},
    "wrapped": {
        "version": 2,
        "data": [dict(zip(("item", "rater", "label"), r, strict=True)) for r in RATINGS.triples()],
    },
    "rows": RATINGS.wide(),
    "split": {"columns": RATINGS.wide()[0], "index": list(range(30)), "data": RATINGS.wide()[1:]},
    "nested": [
        {"id": k, "raters": {r: {"label": v, "note": "ok"} for r, v in _by_name(vs).items()}} for k, _t, vs in ROWS
    ],
}


@pytest.mark.parametrize("shape", JSON_SHAPES)
def test_json(tmp_path, shape):
    dataset = read(write_json(tmp_path / "a.json", JSON_SHAPES[shape]))
    assert_holds(dataset, RATINGS)
    assert sorted(dataset.raters) == sorted(PEOPLE)


@pytest.mark.parametrize("field", ["annotator_labels", "labels", "votes", "responses"])
def test_a_list_of_unnamed_votes(tmp_path, field):
    records = [{"id": key, "text": text, field: [*filter(None, votes)]} for key, text, votes in ROWS]
    assert_holds(read(write_json(tmp_path / "a.jsonl", records)), RATINGS, named=False)


def _frame(rows):
    return pd.DataFrame(rows[1:], columns=rows[0]).replace("", None)


@pytest.mark.parametrize("layout", ["wide", "long"])
def test_ods_and_parquet(tmp_path, layout):
    frame = _frame(getattr(RATINGS, layout)())
    frame.to_excel(tmp_path / "a.ods", index=False, startrow=2, startcol=1)
    frame.to_parquet(tmp_path / "a.parquet")
    assert_holds(read(tmp_path / "a.ods"), RATINGS)
    assert_holds(read(tmp_path / "a.parquet"), RATINGS)


NUMBERS = study(labels=FIVE, gaps=0.2)
FRAMES = {
    "floats": lambda: _frame(NUMBERS.wide(("id",))).astype(float),
    "categories": lambda: _frame(NUMBERS.wide()).astype("category"),
    "nullable": lambda: _frame(NUMBERS.wide(("id",))).astype("Int64").set_index("id"),
    "matrix": lambda: pd.DataFrame(_frame(NUMBERS.wide(())).astype(float).to_numpy()),
    "pivot": lambda: _frame(NUMBERS.long()).pivot(index="id", columns="annotator", values=["label"]),
    "two indexes": lambda: _frame(NUMBERS.long()).set_index(["id", "annotator"]),
    "saved": lambda: pd.read_csv(io.StringIO(_frame(NUMBERS.wide()).to_csv())),
}


@pytest.mark.parametrize("kind", FRAMES)
def test_data_frames(kind):
    assert_holds(Review.open(FRAMES[kind]()).dataset, NUMBERS)


@pytest.mark.parametrize("pattern", ["{}\r\n", "| {} |\n"])
def test_pasted_text(pattern):
    rows = RATINGS.wide()
    rows[1:1] = [["---"] * 5] * ("|" in pattern)
    reading = Reading.of_text("".join(pattern.format((" | " if "|" in pattern else "\t").join(row)) for row in rows))
    assert_holds(reading.version(reading.mapping(Options())).dataset, RATINGS)


@pytest.mark.parametrize("cell", ["XFD1048576", "XFD2", "A1048576", "IV65536"])
def test_a_stray_cell_far_from_the_table(tmp_path, cell):
    book = openpyxl.load_workbook(write_workbook(tmp_path / "a.xlsx", RATINGS.wide()))
    book.active[cell] = "x"
    book.save(tmp_path / "a.xlsx")
    if cell == "XFD1048576":
        with pytest.raises(ReviewError, match="far from the table"):
            read(tmp_path / "a.xlsx")
    else:
        assert_holds(read(tmp_path / "a.xlsx"), RATINGS)


@pytest.mark.parametrize("ending", ["", "\n", "\r\n\r\n"])
@pytest.mark.parametrize("broken", ['2,"never closed,a,b', '2,fine,a,"b'])
def test_a_quote_that_is_never_closed(tmp_path, broken, ending):
    (tmp_path / "a.csv").write_text(f'id,text,r1,r2\n1,"fine, thanks",a,a\n{broken}\n3,ok,b,b{ending}', newline="")
    with pytest.raises(ReviewError, match="row 3: a quotation mark"):
        read(tmp_path / "a.csv")


@pytest.mark.parametrize("text", ["two\nlines\n", "a \0 byte", 'said "so"', "数据"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_odd_texts_arrive_unchanged(tmp_path, text, encoding):
    frame = _frame(
        [
            ["id", "r1", "r2", "text"],
            *([key, *votes[:2], own] for key, own, votes in ROWS),
            [31, "neutral", "neutral", text],
        ]
    )
    frame.to_csv(tmp_path / "a.csv", index=False, encoding=encoding)
    assert read(tmp_path / "a.csv").items.text(30) == text


def test_a_long_file_in_runs_of_one_item(tmp_path):
    ratings = study(500)
    rows = ratings.long()
    _frame([rows[0], *rows[2:], rows[1]]).to_csv(tmp_path / "a.csv", index=False)
    assert_holds(read(tmp_path / "a.csv"), ratings)

"""A row per span or box."""

import json

import pytest

from tests.importing.marking import boxes, spans
from tests.importing.studies import PEOPLE, assert_holds, read, study, write_json
from tests.support import write_csv


def _span_rows(ratings):
    return [
        [key, text, rater, *span, text[span[0] or 0 : span[1] or 0]]
        for key, text, rater, vote in ratings.ratings()
        for span in json.loads(vote) or [["", "", ""]]
    ]


@pytest.mark.parametrize(
    "header",
    [
        ["doc_id", "text", "annotator", "start", "end", "label", "mention"],
        ["id", "sentence", "rater", "Start Offset", "End Offset", "type", "span_text"],
        ["编号", "文本", "标注员", "起始位置", "结束位置", "类别", "实体"],
    ],
)
def test_a_row_per_span(tmp_path, header):
    dataset = read(write_csv(tmp_path / "a.csv", [header, *_span_rows(spans())]))
    assert_holds(dataset, spans())
    assert dataset.questions[0].subject == header[1]


def test_a_row_per_box_in_a_file_per_rater(tmp_path):
    for rater in PEOPLE:
        rows = [["filename", "width", "height", "class", "xmin", "ymin", "xmax", "ymax"]]
        for _key, picture, vote in boxes().of(rater):
            marks = [(box["label"], *box["bbox"]) for box in json.loads(vote)]
            cells = [[label, x, y, x + w, y + h] for label, x, y, w, h in marks] or [[""] * 5]
            rows += [[picture, 800, 600, *own] for own in cells]
        write_csv(tmp_path / f"{rater}.csv", rows)
    assert_holds(read(tmp_path), boxes())


def test_given_spans_that_raters_only_judge_are_items(tmp_path):
    ratings = study()
    rows = [[int(key) // 3, int(key) * 5, int(key) * 5 + 4, rater, label] for key, rater, label in ratings.triples()]
    assert_holds(read(write_csv(tmp_path / "a.csv", [["doc_id", "start", "end", "rater", "label"], *rows])), ratings)


def test_nested_spans_that_each_name_their_rater(tmp_path):
    ratings = spans()
    ratings.votes[:] = [["" if vote == "[]" else vote for vote in row] for row in ratings.votes]
    records = [
        {
            "id": key,
            "text": text,
            "annotations": [
                {"label": label, "start_offset": start, "end_offset": end, "user": user}
                for user, vote in enumerate(votes)
                for start, end, label in json.loads(vote or "[]")
            ],
        }
        for key, text, *votes in ratings.wide()[1:]
    ]
    assert_holds(read(write_json(tmp_path / "a.jsonl", records)), ratings)

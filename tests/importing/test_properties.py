"""Random ratings come back from every layout, and random grids never end in a traceback."""

import csv
import io
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from review_app.importing.build import build
from review_app.importing.detection.detect import detect
from review_app.importing.formats.by_content import read_bytes
from review_app.importing.options import LAYOUTS, Options
from review_app.model.errors import ReviewError
from tests.importing.studies import (
    BINARY,
    CHINESE,
    CHINESE_PEOPLE,
    FIVE,
    PEOPLE,
    SENTIMENT,
    assert_holds,
    read,
    study,
    turned,
    write_workbook,
)
from tests.support import write_csv

STUDIES = st.builds(
    study,
    items=st.integers(12, 60),
    raters=st.sampled_from([PEOPLE, CHINESE_PEOPLE, ("rater1", "rater2"), ("A", "B", "C", "D", "E")]),
    labels=st.sampled_from([SENTIMENT, CHINESE, FIVE, BINARY, ("yes", "no", "None")]),
    gaps=st.sampled_from([0, 0.2]),
    seed=st.integers(0, 10_000),
    accuracy=st.sampled_from([0.4, 0.7, 0.95]),
    first=st.sampled_from([0, 1, 1001]),
)


def _counts(ratings):
    labels = sorted({label for *_rest, label in ratings.ratings()})
    return [
        ["id", *labels],
        *([key, *map(votes.count, labels)] for key, votes in zip(ratings.ids, ratings.votes, strict=True)),
    ]


def _pairs(ratings):
    header = ["id", *(f"{word} {n + 1}" for n in range(len(ratings.raters)) for word in ("annotator", "label"))]
    rows = []
    for n, (key, votes) in enumerate(zip(ratings.ids, ratings.votes, strict=True)):
        seats = [(rater * bool(vote), vote) for rater, vote in zip(ratings.raters, votes, strict=True)]
        rows.append([key, *(cell for seat in seats[n % 2 :] + seats[: n % 2] for cell in seat)])
    return [header, *rows]


def _own_tables(ratings):
    return {rater: [["id", "text", "label"], *ratings.of(rater)] for rater in ratings.raters}


WRITERS = {
    "wide": lambda ratings, folder: write_csv(folder / "a.csv", ratings.wide()),
    "long": lambda ratings, folder: write_csv(folder / "a.csv", ratings.long(), delimiter=";"),
    "counts": lambda ratings, folder: write_csv(folder / "a.csv", _counts(ratings)),
    "raters in rows": lambda ratings, folder: write_csv(folder / "a.csv", turned(ratings.wide(("rater",)))),
    "pairs": lambda ratings, folder: write_csv(folder / "a.csv", _pairs(ratings)),
    "sheets": lambda ratings, folder: write_workbook(folder / "a.xlsx", _own_tables(ratings)),
    "files": lambda ratings, folder: [write_csv(folder / f"{n}.csv", rows) for n, rows in _own_tables(ratings).items()],
    "batches": lambda ratings, folder: [
        write_csv(folder / f"part{n}.csv", [ratings.wide()[0], *ratings.wide()[n::2]]) for n in (1, 2)
    ],
}


@pytest.mark.parametrize("layout", WRITERS)
@settings(max_examples=20)
@given(ratings=STUDIES)
def test_every_layout_gives_the_same_ratings_back(layout, ratings):
    with tempfile.TemporaryDirectory() as folder:
        WRITERS[layout](ratings, Path(folder))
        assert_holds(read(Path(folder)), ratings, named=layout != "counts")


CELLS = st.sampled_from(
    [
        *(
            "",
            "",
            "",
            "0",
            "1",
            "2",
            "3",
            "2,5",
            "-1",
            "1e99",
            "yes",
            "no",
            "NA",
            "N/A",
            "Total",
            " ",
            '"',
            "[]",
            "[1]",
            "{",
        ),
        *(
            "id",
            "text",
            "rater",
            "label",
            "r1",
            "r2",
            "a_x",
            "b_x",
            "gold",
            "time",
            "comment",
            "criterion",
            "标注员",
            "\0",
        ),
        *(
            "2026-01-02",
            "1/2/2026",
            "guideline_version",
            "HITId",
            "WorkerId",
            "Answer.a",
            "a sentence of some length here",
        ),
    ]
)
GRIDS = st.integers(1, 6).flatmap(lambda width: st.lists(st.lists(CELLS, min_size=width, max_size=width), max_size=9))
OPTIONS = st.builds(
    Options,
    layout=st.sampled_from([None, None, None, *LAYOUTS]),
    header_row=st.sampled_from([None, None, "1", "none"]),
    item=st.sampled_from([(), (), ("1",)]),
    rater=st.sampled_from([(), (), ("2",), ("2", "3")]),
    missing=st.just(("N/A",)),
    same_id=st.sampled_from([None, "same-item", "separate", "questions"]),
    blank_keys=st.sampled_from([None, "above", "skip"]),
    join_by_position=st.sampled_from([None, True, False]),
    keep_repeats=st.booleans(),
)


@settings(max_examples=250)
@given(tables=st.lists(GRIDS, min_size=1, max_size=2), twice=st.booleans(), options=OPTIONS)
def test_any_grid_gives_ratings_or_a_message(tables, twice, options):
    try:
        grids = []
        for n, rows in enumerate(tables * (1 + twice)):
            csv.writer(text := io.StringIO()).writerows(rows)
            grids += read_bytes(f"{n}.csv", text.getvalue().encode())
        dataset = build(grids, options.applied(detect(grids, options), None))
    except ReviewError as error:
        message = str(error)
    else:
        message = None
        assert all(len(q.ratings) and q.ratings.item.max() < len(dataset.items) for q in dataset.questions)
    assert message is None or ".csv" in message, message

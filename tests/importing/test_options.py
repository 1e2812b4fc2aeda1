"""What the caller says wins over what detection would guess."""

import pytest

from review_app.importing.options import Options
from review_app.review.sources.reading import Reading, save_mapping
from tests.importing.studies import PEOPLE, assert_holds, read, study, turned, with_columns, write_workbook
from tests.support import run, stats, write_csv

RATINGS = study()


@pytest.mark.parametrize("columns", [("Maria", "final"), ("3", "6"), ("maria", "FINAL")])
@pytest.mark.parametrize("option", ["rater", "label"])
def test_the_rater_columns_of_a_wide_table(tmp_path, columns, option):
    path = write_csv(tmp_path / "a.csv", with_columns(RATINGS.wide(), final=RATINGS.truth))
    assert read(path, **{option: columns}).raters == ("Maria", "final")


@pytest.mark.parametrize("layout", ["wide", "long"])
def test_item_text_gold_and_time(tmp_path, layout):
    rows = getattr(RATINGS, layout)()
    keys = [row[0] for row in rows[1:]]
    truth = [RATINGS.truth[int(key) - 1] for key in keys]
    rows = with_columns(
        rows, a=[f"k{k}" for k in keys], b=[f"t{k}" for k in keys], c=truth, d=["2026-01-02"] * len(keys)
    )
    dataset = read(write_csv(tmp_path / "a.csv", rows), item=("id", "a"), text=("b",), gold=("c",), time=("d",))
    assert_holds(dataset, RATINGS)
    assert (dataset.items.keys[1], dataset.items.text(1)) == ("2|k2", "t2")
    assert dataset.questions[0].gold.to_list() == RATINGS.truth
    assert set(dataset.questions[0].ratings.time) == {1767312000}


@pytest.mark.parametrize("layout", [None, "long"])
def test_the_roles_of_a_long_table_whose_headers_mislead(tmp_path, layout):
    path = write_csv(tmp_path / "a.csv", [["rater", "label", "id"], *RATINGS.triples()])
    assert_holds(read(path, layout=layout, item=("rater",), rater=("label",), label=("id",)), RATINGS)
    assert_holds(read(path, layout=layout, item=("1",), rater=("2",), label=("3",)), RATINGS)


def test_labels_choose_and_order_the_questions(tmp_path):
    other = study(seed=1)
    path = write_csv(tmp_path / "a.csv", with_columns(RATINGS.long(), notes=[row[3] for row in other.ratings()]))
    assert_holds(read(path, label=("notes",)), other)
    assert_holds(read(path, label=("label", "notes")), RATINGS, other)


def test_the_label_in_each_raters_file(tmp_path):
    for rater in PEOPLE:
        write_csv(
            tmp_path / f"{rater}.csv", with_columns([["id", "text", "status"], *RATINGS.of(rater)], label=RATINGS.truth)
        )
    assert_holds(read(tmp_path, label=("status",), item=("text",)), RATINGS)


@pytest.mark.parametrize(("layout", "items", "ratings"), [("wide", 3, 9), ("transposed", 3, 9), ("counts", 3, 15)])
def test_one_table_in_each_layout(tmp_path, layout, items, ratings):
    path = write_csv(tmp_path / "a.csv", [["id", "x", "y", "z"], ["p", 2, 1, 2], ["q", 0, 3, 2], ["r", 1, 1, 3]])
    dataset = read(path, layout=layout)
    assert (len(dataset.items), len(dataset.questions[0].ratings)) == (items, ratings)
    assert dataset.raters == {"wide": ("x", "y", "z"), "transposed": ("p", "q", "r"), "counts": ()}[layout]


def test_raters_in_rows_with_their_names_and_items_stated(tmp_path):
    rows = with_columns(turned(RATINGS.wide(("no",))), who=["x", "y", "z"])
    dataset = read(write_csv(tmp_path / "a.csv", rows), layout="transposed", rater=("who",))
    assert_holds(dataset, RATINGS)
    assert dataset.raters == ("x", "y", "z")


def test_the_header_row(tmp_path):
    path = write_csv(tmp_path / "a.csv", RATINGS.wide())
    assert len(read(path, header_row="none", rater=("3", "4", "5")).items) == 31
    assert len(read(path, header_row="3", rater=("3", "4", "5")).items) == 28


def test_a_sheet_even_if_hidden(tmp_path):
    other = study(seed=1)
    path = write_workbook(tmp_path / "a.xlsx", {"new": RATINGS.wide(), "old": other.wide()}, hidden=["old"])
    assert_holds(read(path), RATINGS)
    assert_holds(read(path, sheet=("old",)), other)


@pytest.mark.parametrize(
    ("options", "labels"),
    [
        ({"missing": ("N/A",)}, ("skip", "yes")),
        ({"missing": ("N/A", "SKIP")}, ("yes",)),
        ({"not_missing": ("N/A", "null")}, ("N/A", "null", "skip", "yes")),
        ({"missing": ("N/A",), "keep_spellings": True}, ("skip", "Yes", "yes")),
        ({"categories": ("yes", "N/A", "no"), "scale": "ordinal"}, ("yes", "N/A", "no")),
    ],
)
def test_what_counts_as_a_label(tmp_path, options, labels):
    rows = [["id", "r1", "r2"], [1, "yes", "Yes"], [2, "N/A", "yes"], [3, "null", "skip"]]
    assert read(write_csv(tmp_path / "a.csv", rows), **options).questions[0].labels == labels


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--rater", "Nobody"), "has no column “Nobody”"),
        (("--sheet", "x"), "has no sheet “x”"),
        (("--header-row", "99"), "cannot be in row 99"),
        (("--scale", "ordinal"), "in order (--categories)"),
        (("--scale", "interval"), "is not a plain number"),
        (("--layout", "counts"), "no ratings"),
        (("--layout", "long", "--rater", "Maria", "--rater", "Tom"), "no ratings"),
    ],
)
def test_an_option_that_cannot_be_met_is_refused(tmp_path, arguments, words):
    result = run("stats", write_csv(tmp_path / "a.csv", RATINGS.wide()), *arguments)
    assert result.status == 2
    assert words in result.err


def test_a_saved_mapping_serves_the_next_file(tmp_path):
    first = Reading.of_files([write_csv(tmp_path / "a.csv", RATINGS.wide())])
    save_mapping(first.mapping(Options(rater=("Maria", "Priya"))), tmp_path / "mapping.json")
    second = write_csv(tmp_path / "b.csv", [["Week two"], *study(40, seed=1).wide()])
    (question,) = stats(second, "--mapping", tmp_path / "mapping.json")["questions"]
    assert (question["items"], question["raters"]) == (40, 2)

"""Files that leave the app, pass through a spreadsheet program, and come back or lie about."""

import csv
import io

import openpyxl
import pytest

from review_app import Review, ReviewError
from review_app.model.errors import SourceChanged
from tests.importing.studies import write_workbook
from tests.storage.hardships import decided
from tests.support import autosaving, run, write_csv

HEADER = ["id", "text", "rater1", "rater2", "rater3"]
ROWS = [
    [key, text, "=A1", "-x", "plain"]
    for key, text in [
        ("007", "@home"),
        ("=1+1", "=SUM(1)"),
        ("-a", "two\nlines"),
        ("'q", "'quoted"),
        ("012", "好，很好"),
    ]
]


@pytest.fixture
def project(tmp_path):
    run("new", write_csv(tmp_path / "s.csv", [HEADER, *ROWS]), "-o", tmp_path / "p.review")
    return tmp_path / "p.review"


def saved_as(kind, folder, rows):
    table = [list(rows[0]), *(list(row.values()) for row in rows)]
    if kind == "xlsx":
        book = openpyxl.Workbook()
        for row in table:
            book.active.append(row)
        for cell in (cell for row in book.active for cell in row):
            cell.data_type = "s"
        book.save(folder / "edited.xlsx")
        return folder / "edited.xlsx"
    csv.writer(text := io.StringIO(), delimiter=";" if kind == "gb18030" else ",").writerows(table)
    (folder / "edited.csv").write_bytes(text.getvalue().encode(kind))
    return folder / "edited.csv"


@pytest.mark.parametrize("kind", ["utf-8-sig", "gb18030", "xlsx"])
@pytest.mark.parametrize("exact", [[], ["--exact-csv"]])
def test_conflicts_with_guarded_cells_come_back_sorted_and_saved_again(project, tmp_path, kind, exact):
    rows = run("conflicts", project, *exact).rows
    for row, label in zip(rows, ["'=A1", "=A1", "'-x", " PLAIN", "-x"], strict=True):
        row["final_label"], row["note"] = label, "这个标签更合适，因为语气很明显"
    assert run("decide", project, "--from", saved_as(kind, tmp_path, rows[::-1])).err == "Decided 5 items.\n"
    assert decided(Review.open(project)) == {"007": "=A1", "=1+1": "=A1", "-a": "-x", "'q": "plain", "012": "-x"}


@pytest.mark.parametrize(
    ("cells", "cause"), [({"item": "99"}, "no item “99”"), ({"final_label": "plian"}, "not one of the labels")]
)
def test_an_unknown_item_or_a_mistyped_label_decides_nothing(project, tmp_path, cells, cause):
    rows = [row | {"final_label": "plain"} for row in run("conflicts", project).rows]
    rows[3] |= cells
    result = run("decide", project, "--from", saved_as("utf-8", tmp_path, rows))
    assert (result.status, cause in result.err, "row 5" in result.err) == (2, True, True)
    assert decided(Review.open(project)) == {}


def test_conflicts_whose_007_excel_saved_as_7_come_back(project, tmp_path):
    rows = [row | {"item": row["item"].lstrip("0"), "final_label": "plain"} for row in run("conflicts", project).rows]
    assert run("decide", project, "--from", saved_as("utf-8", tmp_path, rows)).err == "Decided 5 items.\n"
    assert list(decided(Review.open(project))) == [row[0] for row in ROWS]


def test_a_number_that_two_ids_could_have_been_decides_nothing(tmp_path):
    review = Review.open(write_csv(tmp_path / "s.csv", [HEADER, *([key, *ROWS[0][1:]] for key in ("07", "007", "x"))]))
    with pytest.raises(ReviewError, match="no item “7”"):
        review.decide_from(write_csv(tmp_path / "d.csv", [["item", "final_label"], ["7", "plain"]]))


@pytest.mark.parametrize("with_text", [True, False])
def test_a_source_whose_007_excel_saved_as_7_keeps_its_decisions(tmp_path, with_text):
    def table(key, count):
        rows = [HEADER, *([key(n), f"text {n}", "a", "b", "ab"[n % 2]] for n in range(count))]
        return rows if with_text else [[row[0], *row[2:]] for row in rows]

    review = autosaving(write_csv(tmp_path / "s.csv", table("{:03}".format, 12)))
    review.decide("007", "a")
    write_csv(tmp_path / "s.csv", table(int, 13))
    with pytest.raises(SourceChanged):
        Review.open(tmp_path / "s.csv")
    assert run("update", review.path, tmp_path / "s.csv").status == 0
    again = Review.open(tmp_path / "s.csv")
    assert (decided(again), len(again.labels())) == ({"7": "a"}, 13)
    again.undo()
    assert decided(again) == {"007": "a"}


def test_exports_in_a_source_folder_change_neither_figures_nor_the_project(tmp_path):
    for rater, labels in ("ann", "aabbab"), ("bo", "ababab"), ("cy", "abbbaa"):
        rows = [[n, f"text {n}", label] for n, label in enumerate(labels)]
        write_csv(tmp_path / f"{rater}.csv", [["id", "text", "label"], *rows])
    before = Review.open(tmp_path).agreement().to_dict()["questions"]
    review = Review.open(tmp_path)
    review.save(tmp_path / "p.review")
    review.decide("1", "a")
    for suffix in "csv", "xlsx", "jsonl", "parquet":
        review.export(**{name: tmp_path / f"{name}.{suffix}" for name in ("labels", "ratings", "log")})
    review.export(training_data=tmp_path / "training.parquet")
    review.export(rater_report=tmp_path / "raters.xlsx", report=tmp_path / "report.html")
    review.export(labels=tmp_path / "wide.csv", training_data=tmp_path / "wide.jsonl", column_per_question=True)
    review.export(feedback=tmp_path, feedback_format="xlsx", pseudonyms=True, pseudonym_key=tmp_path / "key.csv")
    review.send_revote(tmp_path)
    review.send_discussion(tmp_path / "discussion.xlsx")
    review.sample(tmp_path / "audit.csv")
    (tmp_path / "conflicts.csv").write_text(run("conflicts", tmp_path).out, encoding="utf-8")
    assert decided(Review.open(tmp_path)) == {"1": "a"}
    assert Review.open(tmp_path, fresh=True).agreement().to_dict()["questions"] == before


def test_a_csv_and_a_workbook_of_one_name_each_have_their_own_project(tmp_path):
    rows = [HEADER, *([str(n), f"text {n}", "a", "b", "a"] for n in range(12))]
    write_workbook(tmp_path / "a.xlsx", {"Sheet": rows})
    sources = {"a": write_csv(tmp_path / "a.csv", rows), "b": tmp_path / "a.xlsx"}
    for label, source in sources.items():
        autosaving(source).decide("1", label)
    assert [decided(Review.open(source)) for source in sources.values()] == [{"1": "a"}, {"1": "b"}]
    assert sorted(path.name for path in tmp_path.glob("*.review")) == ["a.csv.review", "a.xlsx.review"]

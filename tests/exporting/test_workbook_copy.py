import zipfile

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from python_calamine import CalamineWorkbook

from review_app import Review, ReviewError
from tests.exporting.reading import read_table, team_rows
from tests.support import CLEAN, DATA


def styled(path, rows, extras=False):
    """With a title above the table, and an empty first column."""
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title, sheet["B2"] = "Batch 1", "Ratings for March"
    for number, row in enumerate(rows, 4):
        for column, value in enumerate(row, 2):
            cell = sheet.cell(number, column, value)
            cell.font, cell.data_type = Font(bold=number == 4), "s" if isinstance(value, str) else "n"
    sheet.column_dimensions["C"].width, sheet.freeze_panes = 44, "A5"
    if extras:
        sums, chart = book.create_sheet("Sums"), BarChart()
        sums["A1"] = "=1+1"
        chart.add_data(Reference(sums, 1, 1, 1, 1))
        sums.add_chart(chart)
    book.save(path)
    return path


@pytest.fixture
def rows():
    return [["id", "text", "r1", "r2", "r3"], *([row[0], *row[2:6]] for row in team_rows(12))]


def test_labels_go_beside_their_rows_and_the_formatting_stays(tmp_path, rows):
    source = styled(tmp_path / "s.xlsx", [*rows[:5], [None] * 5, *rows[5:]])
    original, review = source.read_bytes(), Review.open(source)
    review.decide("5", "bad", "clear")
    review.export(workbook_copy=tmp_path / "c.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "c.xlsx")["Batch 1"]
    header, *found = (row[1:] for row in sheet.iter_rows(min_row=4, values_only=True) if any(row))
    assert header == (*rows[0], "final_label", "status", "method", "note")
    labels = review.labels()[list(header[5:])].astype(object)
    assert found == [(*a, *b) for a, b in zip(rows[1:], labels.where(labels.notna(), None).values, strict=True)]
    assert (sheet["G4"].font.b, sheet["G5"].font.b, sheet.column_dimensions["C"].width) == (True, False, 44)
    assert (sheet["B2"].value, sheet.freeze_panes) == ("Ratings for March", "A5")
    assert source.read_bytes() == original


def test_each_row_of_a_long_table_gets_its_items_label(tmp_path, rows):
    long = [[row[0], f"r{n}", row[2 + n]] for n in range(3) for row in rows[1:]]
    review = Review.open(styled(tmp_path / "s.xlsx", [["item", "rater", "label"], *long]))
    review.export(workbook_copy=tmp_path / "c.xlsx", resolve="majority")
    final = review.labels("majority").set_index("item")["final_label"]
    found = openpyxl.load_workbook(tmp_path / "c.xlsx").active.iter_rows(min_row=5, values_only=True)
    assert [row[4] for row in found] == [final[str(row[0])] for row in long]


def test_text_stays_text_in_the_copy(tmp_path):
    table, note = read_table(DATA / "messy" / "text_stays_text.csv"), "=SUM(1)\x07 _x0041_"
    review = Review.open(styled(tmp_path / "s.xlsx", [list(table[0]), *(list(row.values()) for row in table)]))
    review.decide("007", "=A1", note)
    review.export(workbook_copy=tmp_path / "c.xlsx")
    found = CalamineWorkbook.from_path(tmp_path / "c.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[:5] for row in found[-4:]] == [list(row.values()) for row in table]
    assert found[-4][5:] == ["=A1", "decided", "expert", note]


def test_what_the_copy_would_lose_is_said_first(tmp_path, rows):
    review = Review.open(styled(tmp_path / "s.xlsx", rows, extras=True))
    with pytest.raises(ReviewError, match=r"charts.*results of formulas.*--accept-losses"):
        review.export(workbook_copy=tmp_path / "c.xlsx")
    assert not (tmp_path / "c.xlsx").exists()
    review.export(workbook_copy=tmp_path / "c.xlsx", accept_losses=True)
    assert openpyxl.load_workbook(tmp_path / "c.xlsx")["Sums"]["A1"].value == "=1+1"


def test_a_copy_that_would_mislead_is_refused(tmp_path, rows):
    source, target = styled(tmp_path / "s.xlsx", rows), tmp_path / "c.xlsx"
    review = Review.open(source)
    with pytest.raises(ReviewError, match="never replaces"):
        review.export(workbook_copy=source)
    with pytest.raises(ReviewError, match=r"one \.xlsx"):
        Review.open(CLEAN).export(workbook_copy=target)
    styled(source, [rows[0], *rows[:0:-1]])
    with pytest.raises(ReviewError, match="has changed"):
        review.export(workbook_copy=target)
    assert not target.exists()


def test_macros_are_kept(tmp_path, rows):
    with zipfile.ZipFile(styled(tmp_path / "s.xlsm", rows), "a") as archive:
        archive.writestr("xl/vbaProject.bin", b"macros")
    Review.open(tmp_path / "s.xlsm").export(workbook_copy=tmp_path / "c.xlsm")
    with zipfile.ZipFile(tmp_path / "c.xlsm") as archive:
        assert archive.read("xl/vbaProject.bin") == b"macros"

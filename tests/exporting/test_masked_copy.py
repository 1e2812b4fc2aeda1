"""A copy of the lead's workbook with pseudonyms: every part of the file is searched for every name."""

import zipfile

import openpyxl
import pytest
import xlsxwriter

from review_app import Review, ReviewError
from review_app.exporting.formulas import Renaming
from tests.exporting.reading import NAME_PARTS, TEAM, everything_in, export_all, read_table, team_rows


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for n, row in enumerate(rows):
                sheet.write_row(n, 0, row)
    return path


def masked(source, **options):
    """The copy, and each rater's pseudonym."""
    copy, key = source.with_name("copy.xlsx"), source.with_name("key.csv")
    Review.open(source, **options).export(workbook_copy=copy, pseudonyms=True, pseudonym_key=key, accept_losses=True)
    return copy, {row["rater"]: row["pseudonym"] for row in read_table(key)}


def leaks(path, names=NAME_PARTS):
    content = everything_in(path)
    return [(name, content[content.index(name) - 60 :][:100]) for name in names if name in content]


@pytest.fixture
def crowded(tmp_path):
    """Names wherever a workbook can hold one."""
    with xlsxwriter.Workbook(tmp_path / "s.xlsx") as book:
        book.set_properties({"author": "Zelda Oyelaran", "title": "quinn", "manager": "张伟", "comments": "xavier"})
        book.set_custom_property("Checked by", "quinn")
        sheet, sums, hidden = (book.add_worksheet(title) for title in ("Ratings", "Quinn's sums", "Zelda"))
        rows = [[row[0], *row[2:]] for row in team_rows()]
        columns = [{"header": name} for name in ("id", "text", *TEAM)]
        sheet.add_table(0, 0, 40, 5, {"name": "tblQuinn", "data": rows, "columns": columns, "description": "Zelda"})
        sheet.write_comment("C2", "zoyelaran:\nI asked Quinn", {"author": "zoyelaran"})
        sheet.write_comment("C3", "qbakker:\nSigned, but with no author")
        sheet.set_header("&LZelda&C&BQuinn&RPage &P")
        sheet.set_footer("&C张伟")
        sheet.data_validation("C2:C9", {"validate": "list", "source": ["good", "bad"], "input_message": "Ask Quinn"})
        sheet.set_vba_name("shtQuinn")
        book.define_name("quinn_votes", "=Ratings!$D$2:$D$41")
        book.define_name("Zelda!checker", '="Xavier"')
        sums.write_column("A1", ['=COUNTIF(quinn_votes,"good")', '=COUNTIF(tblQuinn[quinn],"good")', "=Zelda!A2"])
        sums.write("A4", '=COUNTIF(Ratings!A1:F1,"quinn")')
        sums.write_array_formula("A5", '{=SUM(--(Ratings!C1:F1="张伟"))}')
        sums.write_formula("A6", "=[1]Zelda!A1", None, 17)
        sums.write("A7", 3, book.add_format({"num_format": '0" by Quinn"'}))
        sums.write_rich_string("C1", "Checked by Qu", book.add_format({"bold": True}), "inn")
        sums.write_url("C2", "mailto:z.o@example.org", string="Write")
        sums.write_url("C3", "https://example.org/personal/Zelda%20Oyelaran/", string="Folder")
        sums.write_url("C4", "internal:Zelda!A1", string="Go", tip="To Zelda")
        sums.write_url("C5", "https://example.org/guide", string="Guide")
        sums.data_validation("D1", {"validate": "list", "source": TEAM, "error_title": "Not Xavier"})
        sums.conditional_format("D1", {"type": "text", "criteria": "containing", "value": "quinn", "format": None})
        sums.insert_textbox("F1", "Quinn was here")
        sums.print_area("A1:D9")
        hidden.write_column("A1", ["Notes of Zelda, z.o@example.org", 5])
        hidden.autofilter("A1:A2")
        hidden.filter_column_list(0, ["quinn", "x"])
        hidden.very_hidden()
        for place in (sums, book.add_chartsheet("xavier chart")):
            chart = book.add_chart({"type": "column"})
            chart.add_series({"name": "Zelda", "categories": "=Ratings!$C$1:$D$1", "values": "=Zelda!$A$2:$A$3"})
            chart.add_series({"name": "=Ratings!$D$1", "values": "='Quinn''s sums'!$A$1:$A$2"})
            chart.set_title({"name": "Quinn against 张伟"})
            place.insert_chart("F9", chart) if place is sums else place.set_chart(chart)
    return tmp_path / "s.xlsx"


def test_no_part_of_the_copy_has_a_name(crowded):
    copy, _key = masked(crowded, rater=TEAM)
    assert len(leaks(crowded)) == len(NAME_PARTS)
    assert leaks(copy, [*NAME_PARTS, "z.o@", "bakker"]) == []


def test_formulas_follow_what_was_renamed(crowded):
    copy, key = masked(crowded, rater=TEAM)
    book, quinn = openpyxl.load_workbook(copy), key["quinn"]
    ratings, sums, word = book["Ratings"], book[f"{quinn}'s sums"], quinn.replace(" ", "_")
    assert [cell.value for cell in ratings[1]][2:7] == [*(key[name] for name in TEAM), "final_label"]
    assert ratings.tables[f"tbl{word}"].column_names[2:] == [key[name] for name in TEAM]
    assert [sums[cell].value for cell in ("A1", "A2", "A3", "A4", "A6")] == [
        f'=COUNTIF({word}_votes,"good")',
        f'=COUNTIF(tbl{word}[{quinn}],"good")',
        f"='{key[TEAM[0]]}'!A2",
        f'=COUNTIF(Ratings!A1:F1,"{quinn}")',
        17,
    ]
    assert book.defined_names[f"{word}_votes"].value == "Ratings!$D$2:$D$41"
    assert (ratings["C2"].comment.text, ratings.oddHeader.center.text) == (f"I asked {quinn}", f"&B{quinn}")
    assert sums["C5"].hyperlink.target == "https://example.org/guide"


def test_macros_are_dropped_and_that_is_said_first(crowded, tmp_path):
    source = crowded.rename(tmp_path / "s.xlsm")
    with zipfile.ZipFile(source, "a") as archive:
        archive.writestr("xl/vbaProject.bin", b"By Quinn")
    review = Review.open(source, rater=TEAM)
    with pytest.raises(ReviewError, match=r"\.xlsx"):
        review.export(workbook_copy=tmp_path / "c.xlsm", pseudonyms=True, accept_losses=True)
    with pytest.raises(ReviewError, match=r"macros.*authors of notes.*--accept-losses"):
        review.export(workbook_copy=tmp_path / "c.xlsx", pseudonyms=True)
    assert leaks(masked(source, rater=TEAM)[0]) == []


def test_pivot_tables_leave_no_cache(tmp_path):
    from openpyxl.pivot import cache, fields, table

    book = openpyxl.load_workbook(workbook(tmp_path / "s.xlsx", S=[["id", "b", "text", *TEAM], *team_rows()]))
    pivot = table.TableDefinition(name="P", cacheId=1, dataCaption="V", location=table.Location("A1:B2", 1, 1, 1))
    names = cache.CacheField(name="who", sharedItems=cache.SharedItems(_fields=[fields.Text(v="quinn")]))
    pivot.cache = cache.CacheDefinition(cacheSource=cache.CacheSource("worksheet"), cacheFields=[names])
    book.create_sheet("Pivot").add_pivot(pivot)
    book.save(tmp_path / "s.xlsx")
    with pytest.raises(ReviewError, match="pivot tables"):
        Review.open(tmp_path / "s.xlsx").export(workbook_copy=tmp_path / "c.xlsx", pseudonyms=True)
    assert leaks(masked(tmp_path / "s.xlsx", rater=TEAM)[0]) == []


def test_what_stands_beside_a_raters_id_is_hidden_in_every_export(tmp_path):
    mails = ["zo@example.org", "q.b@example.org", "xr@example.org", "zw@example.org"]
    full = ["Zelda Oyelaran", "Quinn Bakker", "Xavier Roux", "张伟"]
    rows = [
        [row[0], row[2], 71 + n, mails[n], f"10.9.{n}.{row[0]}", row[3 + n], "as Zelda said" * (n == 1)]
        for row in team_rows()
        for n in range(4)
    ]
    source = workbook(
        tmp_path / "s.xlsx",
        Ratings=[["item", "text", "rater", "contact", "ip", "label", "comment"], *rows],
        Team=[["rater id", "name", "tel", "days"], *([71 + n, full[n], 5550100 + n, n + 1] for n in range(4))],
    )
    secrets = [*NAME_PARTS, *mails, "bakker", "10.9.", "555010"]
    with pytest.raises(ReviewError, match=r"about each rater \(contact, ip, name, tel\)"):
        Review.open(source).export(workbook_copy=tmp_path / "c.xlsx", pseudonyms=True)
    copy, key = masked(source)
    files = [copy, *export_all(Review.open(source), tmp_path / "out", pseudonyms=True)]
    assert [leak for path in files for leak in leaks(path, secrets)] == []
    found = read_table(copy)
    assert [(r["item"], r["rater"], r["label"]) for r in found] == [(r[0], key[str(r[2])], r[5]) for r in rows]
    assert found[1]["comment"] == f"as {key['71']} said"
    assert [cell.value for cell in openpyxl.load_workbook(copy)["Team"][2]] == [key["71"]] * 3 + [1]


def test_a_model_among_the_raters_keeps_its_name(tmp_path):
    raters = ["zelda", "quinn", "xavier", "tagger"]
    rows = [[row[0], name, row[3 + n]] for row in team_rows() for n, name in enumerate(raters)]
    copy, key = masked(workbook(tmp_path / "s.xlsx", S=[["item", "rater", "label"], *rows]), model_rater=["tagger"])
    assert [row["rater"] for row in read_table(copy)[:4]] == [*(key[name] for name in raters[:3]), "tagger"]


@pytest.mark.parametrize("names", ["ABC", "123"])
def test_short_names_are_replaced_in_their_headers_and_sheets_only(tmp_path, names):
    rows = [[row[0], f"A text, 1 of {row[0]}", *row[3:6]] for row in team_rows()]
    copy, key = masked(workbook(tmp_path / "wide.xlsx", S=[["id", "text", *names], *rows]), rater=list(names))
    assert [list(row.values())[:5] for row in read_table(copy)] == rows
    assert list(read_table(copy)[0])[2:5] == [key[name] for name in names]
    own = {name: [["id", "text", "label"], *([*r[:2], r[2 + n]] for r in rows)] for n, name in enumerate(names)}
    copy, key = masked(workbook(tmp_path / "sheets.xlsx", **own))
    assert openpyxl.load_workbook(copy).sheetnames[:3] == [key[f"sheets {name}"] for name in names]
    assert list(read_table(copy)[0])[:3] == ["id", "text", "label"]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=SUM(Ann:Bo!A1)+'ann'!B2+Annex!A1", "=SUM('R 1:Bo'!A1)+'R 1'!B2+Annex!A1"),
        ('=IF(A1="say ""Ann""",#REF!,sum)', '=IF(A1="say ""R 1""",#REF!,R_sum)'),
        ("=SUM(T[[#This Row],[Ann '#1]])", "=SUM(T[[#This Row],[R 1 '#1]])"),
    ],
)
def test_a_formula_changes_only_where_it_names_something_renamed(formula, expected):
    renaming = Renaming({"ann": "R 1"}, {"sum": "R_sum"}, {"ann #1": "R 1 #1"}, lambda s: s.replace("Ann", "R 1"))
    assert renaming.formula(formula) == expected

import pytest

from review_app import Review
from review_app.model.view import RatedBy, View
from review_app.review.outputs.names import NameFinder
from tests.exporting.reading import NAME_PARTS, TEAM, everything_in, export_all, page_text, read_table, team_rows
from tests.support import write_csv


def test_pseudonyms_leave_no_name_in_any_file(team, tmp_path):
    team.define({"good": "as quinn sees it"})
    team.sample(size=10, by="rater")
    team.leave_out("quinn", "Quinn copied from Xavier")
    view = View((RatedBy("张伟"),))
    files = export_all(team, tmp_path / "out", pseudonyms=True, view=view, sampling="Zelda drew them")
    assert len(files) == 13
    assert [(path.name, name) for path in files for name in NAME_PARTS if name in everything_in(path)] == []


def test_pseudonyms_change_no_figure_and_are_the_same_in_every_export(team, tmp_path):
    team.export(rater_report=tmp_path / "plain.xlsx")
    team.export(rater_report=tmp_path / "masked.xlsx", pseudonyms=True)
    team.export(tmp_path / "l.csv", pseudonyms=True, pseudonym_key=tmp_path / "key.csv")
    key = {row["rater"]: row["pseudonym"] for row in read_table(tmp_path / "key.csv")}
    assert sorted(key.values()) == [f"Rater {n}" for n in range(1, 5)]
    assert [row | {"rater": key[row["rater"]]} for row in read_table(tmp_path / "plain.xlsx")] == read_table(
        tmp_path / "masked.xlsx"
    )
    assert (
        read_table(tmp_path / "l.csv")[1]["note"]
        == f"{key[TEAM[0]]} and {key['quinn']} misread it; {key['张伟']}也错了"
    )


@pytest.mark.parametrize("names", [("zelda", "quinn", "xavier"), ("A", "B", "C")])
def test_files_named_after_their_raters_are_renamed(tmp_path, names):
    (tmp_path / "in").mkdir()
    for n, name in enumerate(names):
        rows = [[row[0], row[2], row[3 + n]] for row in team_rows()]
        write_csv(tmp_path / "in" / f"work_{name}.csv", [["Made by hand"], ["id", "text", "label"], *rows])
    files = export_all(Review.open(sorted((tmp_path / "in").iterdir())), tmp_path / "out", pseudonyms=True)
    assert [path.name for path in files if "work_" in everything_in(path)] == []
    assert "Rater 1.csv" in page_text(tmp_path / "out" / "q.html")


def test_raters_called_by_numbers_do_not_disturb_other_numbers(tmp_path):
    rows = [[row[0], row[2], rater, row[3 + rater]] for row in team_rows() for rater in range(4)]
    review = Review.open(write_csv(tmp_path / "s.csv", [["item", "text", "rater", "label"], *rows]))
    review.decide("1", "bad", "rule 1 applies, which rater 2 missed")
    review.leave_out("3", "1 week only")
    result = review.export(
        tmp_path / "l.csv", log=tmp_path / "log.csv", pseudonyms=True, pseudonym_key=tmp_path / "k.csv"
    )
    key = {row["rater"]: row["pseudonym"] for row in read_table(tmp_path / "k.csv")}
    row = read_table(tmp_path / "l.csv")[1]
    assert (row["item"], row["text"]) == ("1", "A synthetic review, number 1")
    assert row["note"] == f"rule 1 applies, which {key['2']} missed"
    assert [r["summary"] for r in read_table(tmp_path / "log.csv")][-2:] == ["Decide 1: bad", f"Leave out {key['3']}"]
    assert "Read the notes" in str(result)


@pytest.mark.parametrize(
    ("people", "text", "expected"),
    [
        (["A", "B"], "A clear case, plan B", "A clear case, plan B"),
        (["A", "B"], "Raters A and B differ; A's is right, B missed it", "* and * differ; *'s is right, * missed it"),
        (["1", "12"], "1 of 12, rater 1.5, annotator #12, @1, 标注员1说", "1 of 12, rater 1.5, *, *, *说"),
        (["ann", "bo"], "Ann cannot annotate both; bo_2.csv; 问ann吧", "* cannot annotate both; *_2.csv; 问*吧"),
        (["annotator_1", "annotator_12"], "Annotator 1, annotator_12, annotator_13", "*, *, annotator_13"),
        (["will", "good"], "Will will say “good”, rater good too", "* will say “good”, * too"),
        (["Ann Lee", "Ann Wu"], "Ann, or Wu", "*, or *"),
        (["a(b", "c++"], "a(b and c++ but not ab", "* and * but not ab"),
    ],
)
def test_a_name_is_replaced_only_where_it_is_one(team, people, text, expected):
    assert NameFinder(people, ["good"], team.project.version).replaced(text, lambda _name: "*") == expected


@pytest.mark.parametrize("kind", ["html", "xlsx"])
def test_a_feedback_sheet_names_nobody_else(team, tmp_path, kind):
    team.export(feedback=tmp_path / "f", feedback_format=kind)
    sheets = sorted((tmp_path / "f").iterdir())
    named = [[name for name in NAME_PARTS if name in everything_in(path)] for path in sheets]
    assert named == [["quinn"], ["xavier"], ["zelda", "oyelaran"], ["张伟"]]
    assert "zelda oyelaran and another rater misread it; another rater也错了" in everything_in(sheets[2])


def test_feedback_in_a_team_of_two_has_no_figure_of_the_other(tmp_path):
    rows = [[row[0], *row[3:5]] for row in team_rows()]
    review = Review.open(write_csv(tmp_path / "s.csv", [["id", "r1", "r2"], *rows]))
    review.decide("0", "bad")
    review.export(feedback=tmp_path / "f", feedback_format="xlsx")
    assert [row["team"] for row in read_table(tmp_path / "f" / "feedback-r1.xlsx")] == [None, None]


def test_sheets_with_real_names_beside_pseudonymous_ones_are_pointed_out(team, tmp_path):
    assert team.export(feedback=tmp_path / "f").earlier_sheets == 0
    assert "from an earlier export: 4" in str(team.export(feedback=tmp_path / "f", pseudonyms=True))


@pytest.mark.parametrize("others", [[], ["comment"]])
def test_an_address_that_was_read_as_a_reason_is_hidden(tmp_path, others):
    rows = [
        [n, rater, "ab"[(n + k) % 3 == 0], f"10.20.{k}.{n + 100}", *(f"why {n} {k}" for _column in others)]
        for n in range(40)
        for k, rater in enumerate(("zelda", "quinn", "xavier"))
    ]
    review = Review.open(write_csv(tmp_path / "a.csv", [["item", "rater", "label", "ip", *others], *rows]))
    for pseudonyms in (False, True):
        review.export(ratings=tmp_path / "r.csv", pseudonyms=pseudonyms)
        assert ("10.20." in (tmp_path / "r.csv").read_text(encoding="utf-8")) != pseudonyms

import json
import os
import shutil
import subprocess
from html.parser import HTMLParser

import openpyxl
import pandas as pd
import pytest

from review_app import Review
from review_app.review.rounds.audit import audited_items
from tests.exporting.reading import export_all, page_text, team_rows
from tests.support import DATA, read_sheet, write_csv

MARKUP = '<img src="x.png"><script>document.title="ran"</script></style></title>'


def test_the_quality_report_holds_the_projects_figures(team, tmp_path):
    before = team.agreement().questions[0].headline
    team.leave_out("quinn", "new to the team")
    audit = team.sample(size=10)
    for item, label in zip(audited_items(team.standing(), audit), audit.labels, strict=True):
        team.give_verdict(team.standing(), int(item), label)
    team.export(report=tmp_path / "q.html", guideline="v2.1", sampling="All were rated four times", by="batch")
    first, rest = page_text(tmp_path / "q.html").split("Sources and guideline")
    found, labels = team.agreement(by="batch").questions[0], team.labels()
    on_first = [
        f"Agreement gate: {found.gate.title} {found.headline}",
        f"Have a final label {labels['final_label'].count()} ",
        "Decided by the lead 2 5.0%",
        "Under discussion 1 2.5%",
        team.audit().conclusion,
    ]
    later = [
        team.project.version.sources[0].sha256,
        "Guideline: v2.1",
        "All were rated four times",
        f"observed agreement {found.headline.observed:.1%}, expected by chance {found.headline.chance:.1%}",
        *(f"{g.name} 20 {g.pooled.value:.2f} {g.pooled.shown_interval(2)}" for g in found.groups),
        "Ask Oyelaran first Unclear guideline 1",
        f"without quinn Fleiss' kappa {before.value:.2f} {before.shown_interval(2)} {found.headline.value:.2f}",
        "quinn new to the team",
    ]
    assert [text for text in on_first if text not in first] + [text for text in later if text not in rest] == []
    assert str(tmp_path) not in rest


def test_both_rater_reports_hold_the_projects_figures(team, tmp_path):
    team.leave_out("quinn", "new to the team")
    for name in ("r.xlsx", "r.html"):
        team.export(rater_report=tmp_path / name)
    profiles, page = team.agreement().questions[0].rater_deviation, page_text(tmp_path / "r.html")
    assert [(r["rater"], r["kappa"]) for r in read_sheet(tmp_path / "r.xlsx")] == [
        (p.rater, pytest.approx(p.kappa.value)) for p in profiles
    ]
    assert [row["kappa"] for row in read_sheet(tmp_path / "r.xlsx", "Trend")] == pytest.approx(
        [kappa.value for p in profiles for kappa in p.trend.kappas]
    )
    assert read_sheet(tmp_path / "r.xlsx", "Left out") == [{"rater": "quinn", "reason": "new to the team"}]
    assert all(f"{p.rater} 40 {p.kappa.value:.2f} {p.kappa.shown_interval(2)}" in page for p in profiles)
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    first = book["Raters"]
    assert (first.freeze_panes, first.auto_filter.ref[:3], first["D2"].number_format[:4]) == ("B2", "A1:", "0.00")
    assert (len(book["Charts"]._charts), len(book["Team trend"]._charts)) == (3, 1)


def test_a_casebook_has_the_settled_items_on_which_the_rater_differs(team, tmp_path):
    team.export(feedback=tmp_path / "f", feedback_format="xlsx")
    final = team.labels(settled_only=True).set_index("item")["final_label"].to_dict()
    expected = {(str(r[0]), r[4], final[str(r[0])]) for r in team_rows() if final.get(str(r[0]), r[4]) != r[4]}
    cases = read_sheet(tmp_path / "f" / "feedback-quinn.xlsx", "Casebook")
    assert {(row["item"], row["your_label"], row["final_label"]) for row in cases} == expected
    said = [row["your_label"] for row in cases]
    assert said == sorted(said, key=said.index)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"r1": list("aaaa"), "r2": list("aaaa")}, "Agreement cannot be measured"),
        ({"r1": ["a", "b", None, None], "r2": [None, None, "a", "b"]}, "No item has two or more ratings"),
        ({"r1": [1.5, 2.25, 3.5, 9.0], "r2": [1.25, 2.25, 4.0, 8.5]}, "Typical conflicts"),
        ({"guideline_version": ["v1", "v1", "v2", "v2"], "r1": list("abab"), "r2": list("abaa")}, "Under guideline v2"),
    ],
)
def test_every_export_copes_with_unusual_ratings(tmp_path, columns, expected):
    review = Review.open(pd.DataFrame({"id": range(4), **columns}), rater=["r1", "r2"])
    export_all(review, tmp_path / "out", pseudonyms=True, soft_labels=True)
    assert expected in page_text(tmp_path / "out" / "q.html")


def test_counts_have_a_quality_report(tmp_path):
    Review.open(DATA / "reference" / "fleiss1971_counts.csv").export(report=tmp_path / "q.html", pseudonyms=True)
    assert "unnamed raters gave 180 ratings to 30 items" in page_text(tmp_path / "q.html")


class Elements(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _value in attributes}

    def handle_data(self, data):
        self.text += data


def loaded_in_chromium(page, folder):
    """The page as the browser built it, its console's messages, and the requests that it made."""
    if not (browser := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    quiet = [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    logs = ["--enable-logging=stderr", f"--log-net-log={folder / 'net.json'}", f"--user-data-dir={folder / 'profile'}"]
    # The browser's socket lies in the temporary folder, and a socket's path must be short.
    environment = {name: value for name, value in os.environ.items() if name != "TMPDIR"}
    command = [browser, "--headless", *quiet, *as_root, *logs, "--dump-dom", page.as_uri()]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True, env=environment)
    events = [event.get("params", {}) for event in json.loads((folder / "net.json").read_text())["events"]]
    # The browser's own requests have no page as their initiator.
    requests = [e["url"] for e in events if "url" in e and e.get("initiator") in ("null", "file://")]
    return Elements(done.stdout), [line for line in done.stderr.splitlines() if ":CONSOLE" in line], requests


@pytest.mark.parametrize("name", ["q.html", "r.html", "feedback/feedback-annotator_2.html"])
def test_a_page_loads_cleanly_and_shows_users_text_as_text(tmp_path, name):
    rows = pd.read_csv(DATA / "messy" / "text_stays_text.csv", dtype=str).assign(batch=[MARKUP, MARKUP, "b", "b"])
    review = Review.open(write_csv(tmp_path / "s.csv", [rows.columns, *rows.values]))
    review.decide("7", "-1", MARKUP)
    review.decide("007", "<b>x</b>")
    export_all(review, tmp_path / "out", title=MARKUP, sampling=MARKUP, guideline=MARKUP)
    page, messages, requests = loaded_in_chromium(tmp_path / "out" / name, tmp_path)
    assert (messages, requests) == ([], [])
    assert not page.tags & {"script", "img", "s", "b"}
    assert "src" not in page.attributes
    assert MARKUP in page.text
    assert "<b>x</b>" in page.text


def test_merged_spellings_come_with_the_figure_before_and_after(tmp_path):
    rows = [[row[0], row[3].upper() if row[0] < 9 else row[3], *row[4:]] for row in team_rows()]
    source = write_csv(tmp_path / "s.csv", [["id", "r1", "r2", "r3", "r4"], *rows])
    before, after = (
        Review.open(source, keep_spellings=kept).agreement().questions[0].headline for kept in (True, False)
    )
    Review.open(source).export(report=tmp_path / "q.html")
    assert before.value < after.value
    assert f"were merged Fleiss' kappa {before.value:.2f} {before.shown_interval(2)} {after.value:.2f}" in page_text(
        tmp_path / "q.html"
    )

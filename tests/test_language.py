"""What programs read is the same in every language, and what is written in one reads back in another."""

import json
import os
import re
import shutil
import subprocess
import sys

import openpyxl
import pytest

from review_app import Review
from review_app.model.i18n import first_known
from review_app.model.resources import resource
from tests.support import fill_in, write_csv

SAMPLE = resource("synthetic-reviews.csv")
CHINESE = re.compile(r"[\u4e00-\u9fff]")
PROSE = ("headline_reason", "band", "message", "next_step", "evidence", "undefined", "note")
BOTH_WAYS = pytest.mark.parametrize(("first", "second"), [("zh", "en"), ("en", "zh")])


@pytest.mark.parametrize(
    ("names", "language"),
    [(["zh-Hans-CN"], "zh_CN"), (["de", "zh_TW.UTF-8"], "zh_CN"), (["en-GB", "zh"], "en"), (["C"], "en"), ([], "en")],
)
def test_the_first_language_that_we_speak_is_taken(names, language):
    assert first_known(names) == language


def command(*arguments, **variables):
    plain = {name: value for name, value in os.environ.items() if not re.search("LANG|^LC_", name)}
    line = [sys.executable, "-m", "review_app", *map(str, arguments)]
    done = subprocess.run(line, env=plain | variables, capture_output=True, encoding="utf-8", check=False)
    return done.stdout + done.stderr


def test_the_option_outranks_the_variable_and_that_the_system():
    assert "用法：" in command("stats", "--help", LANG="zh_CN.UTF-8")
    assert not CHINESE.search(command("--help", LANG="zh_CN.UTF-8", REVIEW_APP_LANGUAGE="en"))
    assert "不存在" in command("stats", "absent.csv", "--language", "zh", REVIEW_APP_LANGUAGE="en")
    assert "en | zh" in command("--language=fr", "stats", "absent.csv")


def without_prose(value):
    if isinstance(value, dict):
        return {key: None if key in PROSE else without_prose(inner) for key, inner in value.items()}
    return list(map(without_prose, value)) if isinstance(value, list | tuple) else value


def spans(folder):
    """With dates, and raters who miss a span or end it elsewhere."""
    rows = [
        [f"i{n}", f"Paris in the spring {n}", rater, "place", start, end, f"2026-03-{1 + n % 3:02}"]
        for n in range(12)
        for rater, start, end in (("ann", 0, 5), ("bo", 0, 5), ("cy", 0, 5 + n % 2), ("cy", 13, 19))
    ]
    return write_csv(folder / "spans.csv", [["id", "text", "rater", "label", "start", "end", "rated_at"], *rows])


@pytest.mark.parametrize("source", [lambda _folder: SAMPLE, spans], ids=["labels", "spans"])
def test_json_differs_only_in_its_sentences(speak, tmp_path, source):
    english = Review.open(source(tmp_path)).agreement().to_dict()
    speak("zh")
    chinese = Review.open(source(tmp_path)).agreement().to_dict()
    assert CHINESE.search(json.dumps(chinese, ensure_ascii=False))
    assert without_prose(chinese) == without_prose(english)


def exported(source, folder):
    folder.mkdir()
    review = Review.open(source, name="lead")
    review.majority()
    names = ("labels", "ratings", "log", "rater_report")
    review.export(**{name: folder / f"{name}.xlsx" for name in names}, rater_votes=True, soft_labels=True)
    tables = {
        (name, sheet.title): list(sheet.values)
        for name in names
        for sheet in openpyxl.load_workbook(folder / f"{name}.xlsx")
        if sheet.title not in ("About", "Charts")
    }
    return {name: rows[0] for name, rows in tables.items()}, review.labels().drop(columns="decided_at")


def test_exports_have_the_same_sheets_columns_and_codes(speak, tmp_path):
    # With no header, even the raters' names are ours.
    rows = [["yes", "yes" if n % 3 else "no", "yes" if n % 4 else "no"] for n in range(40)]
    source = write_csv(tmp_path / "bare.csv", rows)
    english = exported(source, tmp_path / "en")
    speak("zh")
    chinese = exported(source, tmp_path / "zh")
    assert chinese[0] == english[0]
    assert chinese[1].equals(english[1])


@BOTH_WAYS
def test_a_project_and_its_sheets_cross_the_languages(speak, tmp_path, first, second):
    speak(first)
    review = Review.open(SAMPLE)
    review.save(tmp_path / "p.review")
    voted, discussed = review.queue()["item"][:2]
    sheets = [fill_in(path, "revote_label", {voted: "mixed"}) for path in review.send_revote(tmp_path, [voted])]
    review.send_discussion(tmp_path / "talk.xlsx", [discussed])
    sheets.append(fill_in(tmp_path / "talk.xlsx", "agreed_label", {discussed: "neutral"}))
    speak(second)
    review = Review.open(tmp_path / "p.review")
    assert not review.bring_back(sheets).problems
    review.majority(kind="revote")
    labels = review.labels().set_index("item").loc[[voted, discussed], ["final_label", "method"]]
    assert labels.to_numpy().tolist() == [["mixed", "revote"], ["neutral", "discussion"]]


@BOTH_WAYS
def test_exports_in_the_source_folder_are_not_read_as_ratings(speak, tmp_path, first, second):
    speak(first)
    review = Review.open(shutil.copy(SAMPLE, tmp_path))
    review.export(**{name: tmp_path / f"{name}.xlsx" for name in ("labels", "ratings", "log", "rater_report")})
    review.send_revote(tmp_path, review.queue()["item"][:5].to_list())
    speak(second)
    assert Review.open(tmp_path).labels().equals(Review.open(SAMPLE).labels())

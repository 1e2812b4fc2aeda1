"""The manual's examples run, and what it names exists."""

import csv
import re
import shlex
import shutil
from pathlib import Path
from unittest import mock

import click
import pytest

from review_app import Review
from review_app.cli.group import cli
from review_app.cli.language import with_help
from review_app.model.resources import resource
from tests.importing.studies import write_workbook
from tests.support import fill_in, read_sheet, run

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}
SAMPLE = resource("synthetic-reviews.csv")
COMMAND = re.compile(r"^(?: {4})?review-app (.*)$", re.MULTILINE)
PYTHON = re.compile(r"```python\n(.*?)```", re.DOTALL)
OPTIONS = {
    name
    for command in (cli, *cli.commands.values())
    for option in command.get_params(click.Context(command))
    for name in (*option.opts, *option.secondary_opts)
    if name.startswith("--")
}
OPTIONS_OF_OTHER_PROGRAMS = {"--remove", "--simulated", "--stalls"}


def pages_with(pattern=""):
    pages = [page for page, text in PAGES.items() if re.search(pattern, text)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def in_backticks(page):
    return " ".join(re.findall(r"`([^`\n]+)`", PAGES[page]))


@pytest.fixture
def files(tmp_path, monkeypatch, speak):
    """A folder with the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setenv("REVIEW_APP_LANGUAGE", "en")
    # `--language` rewrites the help, for the rest of its process.
    for described in with_help(cli):
        monkeypatch.setattr(described, "help", described.help)
    with SAMPLE.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))
    for name in "ratings.xlsx", "batch.xlsx":
        write_workbook(tmp_path / name, rows)
    levels = ("low", "medium", "high")
    scores = [["id", "ann", "bo"], *([n, levels[n % 3], levels[n % 2]] for n in range(12))]
    write_workbook(tmp_path / "scores.xlsx", {"Round 1": scores[:5], "Round 2": scores})
    Review.open(shutil.copy(SAMPLE, tmp_path)).save("p.review")
    return tmp_path


def answer_sheets(names):
    """As the people who got them would."""
    for path in map(Path, names):
        rows = read_sheet(path)
        column = next(name for name in rows[0] if name.endswith("_label"))
        fill_in(path, column, {row["item"]: "neutral" for row in rows})


@pages_with(COMMAND)
def test_the_commands_run(page, files):
    for line in COMMAND.findall(PAGES[page]):
        words = [
            found for word in shlex.split(line) for found in (map(str, files.glob(word)) if "*" in word else [word])
        ]
        if words[0] == "merge":
            answer_sheets(words[2:])
        with mock.patch("review_app.cli.main._open_window") as window, mock.patch("gettext.textdomain"):
            result = run(*words)
        assert result.status == 0, f"{line}: {result.err}"
        assert window.called or result.out or result.err, line
        assert not re.search("nothing new|Decided 0|Unfinished", result.out + result.err), line


@pages_with(PYTHON)
def test_the_python_examples_run(page, files):
    (files / "p.review").unlink()
    for example in PYTHON.findall(PAGES[page]):
        exec(example, {})
    assert [row["note"] for row in read_sheet(files / "final.xlsx") if row["method"]] == ["faint praise"]


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", PAGES[page], re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pages_with()
def test_links_and_pictures_exist(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page.resolve()
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), f"{target}#{anchor}"


def test_the_readme_leads_to_every_page():
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name}" not in PAGES[ROOT / "README.md"]] == []


@pages_with()
def test_the_source_files_that_it_names_exist(page):
    named = re.findall(r"[\w.]+/[\w./-]+\.(?:py|po|yml|lock)\b", PAGES[page])
    assert [name for name in named if not (ROOT / name).exists() and not (ROOT / "review_app" / name).exists()] == []


def test_it_names_every_option_and_no_other():
    named = {option for page in PAGES for option in re.findall(r"--[a-z][a-z0-9-]*", in_backticks(page))}
    assert named - OPTIONS_OF_OTHER_PROGRAMS == OPTIONS


def test_the_methods_that_it_lists_exist():
    table = PAGES[ROOT / "docs" / "scripting.md"].partition("| Methods |")[2].partition("\n\n")[0]
    methods = re.findall(r"`(\w+)`", table)
    assert methods
    assert [name for name in methods if not hasattr(Review, name)] == []

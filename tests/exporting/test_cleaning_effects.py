"""Each figure before a cleaning equals that of a file in which the cleaning cannot happen."""

import pytest

from review_app import Review
from review_app.model.advice import without_advice, without_options
from review_app.review.outputs.material import Material
from review_app.review.outputs.uncleaned import cleaning_effects
from tests.exporting.reading import page_text, team_rows
from tests.support import write_csv


def opened(folder, cell, **options):
    """With `cell` as the first rater's answer to nine items."""
    rows = [[row[0], cell if row[0] < 9 else row[3], *row[4:]] for row in team_rows()]
    return Review.open(
        write_csv(folder / f"{cell.encode().hex()}.csv", [["id", "r1", "r2", "r3", "r4"], *rows]), **options
    )


def effects(review):
    return list(cleaning_effects(Material.of(review.project, review.standings())))


def headline(review):
    return review.agreement().questions[0].headline.value


@pytest.mark.parametrize(
    ("cell", "options"),
    [
        ("#N/A", {}),
        ("skip", {"missing": ["skip"]}),
        ("NA", {"categories": ["good", "bad"]}),
        ("GOOD", {"categories": ["good", "bad"]}),
        ("unsure", {"categories": ["good", "bad"]}),
    ],
)
def test_before_the_cleaning_a_cell_is_a_label_of_its_own(tmp_path, cell, options):
    review = opened(tmp_path, cell, **options)
    (effect,) = effects(review)
    assert effect.before.value == pytest.approx(headline(opened(tmp_path, "third")))
    assert effect.after.value == headline(review) != effect.before.value


def test_the_report_says_where_there_is_no_figure_before(tmp_path):
    opened(tmp_path, "#N/A", scale="ordinal", categories=["bad", "good"]).export(report=tmp_path / "q.html")
    assert "None: those cells have no place on the scale" in page_text(tmp_path / "q.html")


def test_before_ids_are_trimmed_their_ratings_are_apart(tmp_path):
    def long(name, mark):
        rows = [[f"i{r[0]}" + mark * (n == 0 and r[0] < 9), f"r{n}", r[3 + n]] for r in team_rows() for n in range(4)]
        return Review.open(write_csv(tmp_path / name, [["item", "rater", "label"], *rows]))

    (effect,) = effects(long("spaces.csv", " "))
    assert (effect.before.value, effect.after.value) == (headline(long("x.csv", "x")), headline(long("s.csv", "")))


@pytest.mark.parametrize(
    ("message", "in_window", "in_report"),
    [
        ("See a.csv. Leave them out (--x).", "See a.csv. Leave them out.", "See a.csv."),
        ("见 a.csv。可以排除（--x 或 --y）。", "见 a.csv。可以排除。", "见 a.csv。"),
        ("Mark them (--x): a (2).", "Mark them: a (2).", "Mark them: a (2)."),
    ],
)
def test_advice_for_the_command_line_is_cut_in_any_language(message, in_window, in_report):
    assert (without_options(message), without_advice(message)) == (in_window, in_report)

"""The published values, through `stats --json`."""

import json

import pytest

from review_app import Review
from tests.support import DATA, figure, stats

EXPECTED = json.loads((DATA / "reference" / "expected.json").read_text(encoding="utf-8"))


def question_of(name):
    entry = EXPECTED[name]
    options = ("--layout", entry["layout"], "--scale", entry["scale"], "--categories", ",".join(entry["categories"]))
    (question,) = stats(DATA / "reference" / name, *options)["questions"]
    return question


def assert_matches(found, expected):
    for field, value in expected.items():
        tolerance = 1e-6 if field == "ci95" else 1e-9
        if field == "undefined":
            assert bool(found[field]) == bool(value), expected
        else:
            assert found[field] == pytest.approx(value, abs=tolerance), (field, expected)


@pytest.mark.parametrize("name", EXPECTED)
def test_coefficients_and_rater_deviation(name):
    entry, question = EXPECTED[name], question_of(name)
    assert_matches(question, {field: entry[field] for field in ("categories", "items", "pairable_items")})
    for expected in entry["coefficients"]:
        variant = expected.get("weights") or expected.get("form") or expected.get("category")
        found = figure(question, expected["name"], variant)
        assert_matches(found, expected)
        assert (found["value"] is None) == bool(found["undefined"])
    raters = {found["rater"]: found for found in question["rater_deviation"]}
    for rater, expected in entry.get("rater_deviation", {}).items():
        assert_matches(raters[rater], expected)


@pytest.mark.parametrize("name", [name for name in EXPECTED if "item_agreement" in EXPECTED[name]])
def test_item_agreement(name):
    entry = EXPECTED[name]
    review = Review.open(DATA / "reference" / name, **{key: entry[key] for key in ("layout", "scale", "categories")})
    expected = [float("nan") if value is None else value for value in entry["item_agreement"]]
    assert list(review.labels()["agreement"]) == pytest.approx(expected, abs=1e-9, nan_ok=True)

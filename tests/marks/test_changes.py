"""What was settled for one scale, or one threshold, must not go wrong when that changes."""

import pytest

from review_app import Review
from review_app.review.rounds.audit import strata
from tests.exporting.test_cleaning_effects import effects
from tests.marks.studies import box, opened
from tests.support import write_csv

HEADER = ["id", "ann", "bo", "cy"]
SINGLE = [[n, "ab"[n % 2], "ab"[n % 3 == 0], "abc"[n % 3]] for n in range(30)]
SEVERAL = [[n, "a|b", "a", "b|c"] for n in range(30, 36)]
SCORES = [[n, n + 0.5, n + 0.25, n + 0.5] for n in range(30)]


def headline(review):
    return review.agreement().questions[0].headline


@pytest.mark.parametrize(
    ("before", "after"), [(SINGLE + SEVERAL, SINGLE), (SINGLE, SINGLE + SEVERAL), (SCORES, SINGLE)], ids=range(3)
)
def test_an_update_that_changes_the_scale_leads_with_a_coefficient_of_the_new_one(tmp_path, before, after):
    review = Review.open(write_csv(tmp_path / "a.csv", [HEADER, *before]))
    review.update(newer := write_csv(tmp_path / "a.csv", [HEADER, *after]))
    assert headline(review) == headline(Review.open(newer, fresh=True))


def test_weights_for_single_labels_rest_while_the_question_is_a_set(tmp_path):
    source = write_csv(tmp_path / "a.csv", [HEADER, *SINGLE])
    Review.open(source, weights={"a": {"b": 0.5}}).save(tmp_path / "a.review")
    assert Review.open(tmp_path / "a.review", scale="set").standing().votes.own_weights is None


def test_the_effect_of_a_cleaning_is_measured_at_the_chosen_iou(tmp_path):
    items = [[[box(0, 0, 10, 10)], [box(0, 0, 10, 4 + n % 6, "Cat" if n == 5 else "cat")]] for n in range(12)]
    review = opened(tmp_path, "box", items, iou=0.8)
    (effect,) = effects(review)
    assert effect.after.value == headline(review).value == pytest.approx(4 / 12)
    assert effect.before.value == pytest.approx(3 / 12)


@pytest.mark.parametrize("stray", ["unsure", "A"])
@pytest.mark.parametrize("scale", ["set", "span"])
def test_before_a_cleaning_a_marks_label_is_one_of_its_own(tmp_path, scale, stray):
    def study(label, **options):
        def answer(*labels):
            return list(labels) if scale == "set" else [[9 * n, 9 * n + 5, own] for n, own in enumerate(labels)]

        items = [[answer("a", "b"), answer(label if n < 3 else "a", "b"), answer("ab"[n % 2])] for n in range(12)]
        return opened(tmp_path, scale, items, **options)

    (effect,) = effects(study(stray, categories="a,b"))
    assert effect.before.value == pytest.approx(headline(study("other")).value)


def test_a_label_that_a_decision_added_follows_its_renaming_and_goes_with_its_undo(tmp_path):
    review = opened(tmp_path, "span", [[[[0, 4, "a"]], [[0, 5, "b"]]]] * 3)
    review.decide("i0", '[[0, 4, "new"]]', new_label=True)
    before = review.standing().frozen()
    review.decide("i1", '[[1, 4, "newer"]]', new_label=True)
    assert (before.categories, review.standing().categories) == (["a", "b", "new"], ["a", "b", "new", "newer"])
    review.merge_labels("new", "renamed")
    assert review.standing().final_label_of(0) == '[[0,4,"renamed"]]'
    assert review.standing().categories == ["a", "b", "renamed", "newer"]
    for _step in range(3):
        review.undo()
    assert review.standing().categories == ["a", "b"]


def test_the_groups_of_an_audit_do_not_depend_on_an_undone_decision(tmp_path):
    review = opened(tmp_path, "set", [[["a"], ["b"], ["c"]]] * 2 + [[["c"]] * 3])
    review.decide("i0", ["b", "c"])
    review.labels()
    review.undo()
    review.decide("i0", ["a", "b"])
    review.decide("i1", ["b", "c"])
    stratum, names, _final = strata(review.standing(), "label")
    assert (stratum.tolist(), names) == ([1, 2, 0], ["c", "a|b", "b|c"])

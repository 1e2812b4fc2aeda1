from fractions import Fraction

import pandas as pd
import pytest

from review_app import Review, ReviewError
from review_app.review.items.queue import Query, queued


def review_of(*votes, **options):
    """An item for each string, with a rater for each of its letters."""
    rows = [[f"i{n}", f"Text {n}", *vote.ljust(6)] for n, vote in enumerate(votes)]
    return Review.open(pd.DataFrame(rows, columns=["id", "text", *(f"rater{n}" for n in range(6))]), **options)


def test_order_is_agreement_then_ties_then_more_ratings_then_source():
    review = review_of("aaab", "aab", "aabb", "aaa", "a", "abc", "ab", "bba", "aabbcc")
    assert list(review.queue()["item"]) == ["i5", "i6", "i8", "i2", "i1", "i7", "i0"]


@pytest.mark.parametrize("third", ["1/3", Fraction(1, 3), 1 / 3])
def test_a_threshold_of_one_third_takes_in_two_to_one_and_two_to_two(third):
    review = review_of("aab", "aabb", "aaab", "abc")
    assert set(review.queue(max_agreement=third)["item"]) == {"i0", "i1", "i3"}
    assert list(review.queue(max_agreement="0.33")["item"]) == ["i3"]


@pytest.mark.parametrize("limit", ["2", "a third", "1/0", "-0.1", "1e999999999"])
def test_a_threshold_that_is_no_share_is_refused(limit):
    with pytest.raises(ReviewError, match="from 0 to 1"):
        review_of("ab", "aa").queue(max_agreement=limit)


def test_far_apart_ratings_lead_the_queue_of_an_ordered_scale():
    review = review_of("12", "15", "33", "24", scale="ordinal")
    queue = review.queue()
    assert list(queue["item"]) == ["i1", "i3", "i0"]
    assert list(queue["weighted_agreement"]) == [0, 0.5, 0.75]
    assert list(review_of("12", "15", "33", "24", scale="ordinal", tolerance=1).queue()["item"]) == ["i1", "i3"]


def test_unanimous_and_single_items_stay_out_but_can_be_found_and_overruled():
    review = review_of("aaa", "b", "ab")
    assert list(queued(review.standing(), Query(None, search="TEXT 1"))) == [1]
    review.decide("i0", "b")
    assert list(review.labels()["status"]) == ["decided", "single", "open"]
    assert list(review.queue(everything=True)["item"]) == ["i2", "i1"]


def test_search_takes_punctuation_literally():
    assert not len(queued(review_of("ab", "ba").standing(), Query(search="Text.*")))


def test_items_on_which_a_model_differs_can_be_queued_although_the_people_agree():
    review = review_of("aab", "aaa", "bba", model_rater="rater2")
    assert review.queue().empty
    assert list(review.queue(differs="rater2")["item"]) == ["i0", "i2"]

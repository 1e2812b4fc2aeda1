"""Figures of sets, spans and boxes: small cases worked out here, and random ones against plain loops."""

import itertools
import random

import krippendorff
import numpy as np
import pytest

from review_app.model.marks import Mark
from review_app.model.scales import SCALES
from review_app.stats.mark_table import MarkTable
from review_app.stats.set_weights import SetWeights
from tests.marks.studies import RATERS, box, opened, random_items


def analysis(review):
    return review.agreement()["label"]


def pairs_of(answers):
    return itertools.combinations([answer for answer in answers if answer is not None], 2)


def test_span_figures_of_a_small_case(tmp_path):
    # ann and bo share one span exactly, differ on a boundary and on a label, and bo misses one: 4 + 3 spans.
    ann = [[0, 3, "P"], [4, 8, "L"], [10, 12, "P"], [15, 17, "L"]]
    bo = [[0, 3, "P"], [4, 9, "L"], [10, 12, "L"]]
    review = opened(tmp_path, "span", [[ann, bo], [[], []]], texts=["x" * 20] * 2)
    found = analysis(review)
    assert found.headline.key == "pairwise_f1:exact"
    assert found.headline.value == pytest.approx(2 * 1 / 7)
    assert found.coefficient("pairwise_f1", "overlap").value == pytest.approx(2 * 2 / 7)
    assert found.coefficient("category_f1", "P").value == pytest.approx(2 / 3)
    # 80 judgements: P 8, L 13, nothing 59. The raters differ on 5 of the 40 characters.
    expected = 1 - (2 * 5 / 80) / ((80**2 - 8**2 - 13**2 - 59**2) / (80 * 79))
    assert found.coefficient("character_alpha").value == pytest.approx(expected)
    assert list(review.labels()["agreement"]) == pytest.approx([2 / 7, 1])


def test_box_figures_of_a_small_case(tmp_path):
    # IoUs: 80/120 with one label, 1 with two labels, and 40/160, which is no match.
    ann = [box(0, 0, 10, 10), box(20, 0, 10, 10), box(40, 0, 10, 10)]
    bo = [box(2, 0, 10, 10), box(20, 0, 10, 10, "dog"), box(46, 0, 10, 10)]
    review = opened(tmp_path, "box", [[ann, bo]])
    found = analysis(review)
    assert found.coefficient("pairwise_f1", "iou").value == pytest.approx(4 / 6)
    assert found.headline.value == pytest.approx(2 / 6)
    assert found.coefficient("mean_iou").value == pytest.approx((2 / 3 + 1) / 2)
    assert found.coefficient("label_agreement").value == pytest.approx(1 / 2)
    review.match_boxes(0.25)
    assert analysis(review).coefficient("pairwise_f1", "iou").value == 1
    review.undo()
    assert analysis(review).headline.value == pytest.approx(2 / 6)


def test_boxes_are_matched_so_that_most_find_a_partner(tmp_path):
    # The closest pair is ann's second with bo's first, but taking it would leave the other two alone.
    ann, bo = [box(0, 0, 10, 10), box(4, 0, 10, 10)], [box(3, 0, 10, 10), box(7, 0, 10, 10)]
    assert analysis(opened(tmp_path, "box", [[ann, bo]])).headline.value == 1


def test_masks_are_compared_rather_than_their_boxes(tmp_path):
    upper, lower = ([0, 0, 40, 0, 0, 40], [40, 0, 40, 40, 0, 40])
    # Columns 0 to 3 and 1 to 4 of a picture 10 high: 30 pixels of 50.
    left, right = ({"size": [10, 10], "counts": counts} for counts in ([0, 40, 60], [10, 40, 50]))
    items = [
        [[box(0, 0, 40, 40, segmentation=[upper])], [box(0, 0, 40, 40, segmentation=[lower])]],
        [[box(0, 0, 4, 10, segmentation=left)], [box(1, 0, 4, 10, segmentation=right)]],
    ]
    review = opened(tmp_path, "box", items)
    assert list(review.labels()["agreement"]) == [0, 1]
    assert analysis(review).coefficient("mean_iou").value == pytest.approx(0.6)


def iou(a, b):
    (x, y, w, h), (u, v, s, t) = a["bbox"], b["bbox"]
    common = max(min(x + w, u + s) - max(x, u), 0) * max(min(y + h, v + t) - max(y, v), 0)
    return common / (w * h + s * t - common)


def best_matching(first, second, worth):
    """Every way of pairing them off is tried. `worth` gives a tuple to add up, or None for no match."""
    if not first:
        return (0, 0, 0)
    options = [best_matching(first[1:], second, worth)]
    for n, partner in enumerate(second):
        if own := worth(first[0], partner):
            rest = best_matching(first[1:], second[:n] + second[n + 1 :], worth)
            options.append(tuple(a + b for a, b in zip(own, rest, strict=True)))
    return max(options)


WORTHS = {
    "exact": lambda a, b: a == b and (1, 1, 0),
    "overlap": lambda a, b: a[2] == b[2] and a[0] < b[1] and b[0] < a[1] and (1, 1, 0),
    "iou": lambda a, b: iou(a, b) >= 0.5 and (1, a["label"] == b["label"], iou(a, b)),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("scale", "rule"), [("span", "exact"), ("span", "overlap"), ("box", "iou")])
def test_f1_against_trying_every_matching(tmp_path, scale, rule, seed):
    items = random_items(scale, seed)
    pairs = [pair for answers in items for pair in pairs_of(answers)]
    matches, alike, overlap = np.sum([best_matching(*pair, WORTHS[rule]) for pair in pairs], axis=0)
    marks, found = sum(len(a) + len(b) for a, b in pairs), analysis(opened(tmp_path, scale, items))
    assert found.coefficient("pairwise_f1", rule).value == pytest.approx(2 * matches / marks)
    if scale == "box":
        assert found.headline.value == pytest.approx(2 * alike / marks)
        assert found.coefficient("mean_iou").value == pytest.approx(overlap / matches)


@pytest.mark.parametrize("seed", range(3))
def test_alpha_by_character_against_the_krippendorff_package(tmp_path, seed):
    items, values = random_items("span", seed), {}
    texts = ["字😀" * (18 + n % 7) for n in range(len(items))]

    def value(answer, at):
        covering = frozenset(label for start, end, label in answer or () if start <= at < end)
        return np.nan if answer is None else values.setdefault(covering, len(values))

    units = [
        [value(a, at) for a in answers] for answers, text in zip(items, texts, strict=True) for at in range(len(text))
    ]
    expected = krippendorff.alpha(np.array(units).T, level_of_measurement="nominal")
    found = analysis(opened(tmp_path, "span", items, texts=texts)).coefficient("character_alpha")
    assert found.value == pytest.approx(expected)


@pytest.mark.parametrize("key", ["pairwise_f1:exact", "character_alpha:nominal"])
def test_errors_are_close_to_the_jackknife_over_items(tmp_path, key):
    from review_app.stats.agreement import coefficient

    votes = analysis(opened(tmp_path, "span", random_items("span", 5, 120))).votes
    values = [coefficient(votes.only(np.arange(120) != n), key).value for n in range(120)]
    assert coefficient(votes, key).se == pytest.approx(np.std(values) * 119**0.5, rel=0.04)


def masi(a, b):
    if a == b:
        return 1
    return len(a & b) / len(a | b) * (2 if a <= b or b <= a else 1) / 3


def test_chance_for_sets_needs_no_table_of_all_pairs():
    dice, notation = random.Random(1), SCALES["set"].notation
    sets = list({frozenset(dice.sample(range(80), dice.choice([0, 1, 2, 3, 4, 15]))) for _ in range(400)})
    table = MarkTable.of(notation, [notation.write(Mark((), f"l{n}") for n in own) for own in sets], ())
    shares = np.random.default_rng(1).random((2, len(sets)))
    expected = shares @ np.array([[masi(a, b) for b in sets] for a in sets])
    assert SetWeights(table, "masi").times(shares) == pytest.approx(expected)


def test_each_label_of_a_set_is_a_yes_or_no_question(tmp_path):
    items = random_items("set", 2)
    found = analysis(opened(tmp_path, "set", items))
    alone = [[None if answer is None else "a" in answer for answer in answers] for answers in items]
    expected, own = analysis(opened(tmp_path, "nominal", alone)).coefficient("fleiss_kappa"), found.each_label["a"]
    assert (own[0].value, own[0].se) == pytest.approx((expected.value, expected.se))
    pairs = [pair for answers in alone for pair in pairs_of(answers)]
    assert own[1].value == pytest.approx(2 * sum(a and b for a, b in pairs) / sum(a + b for a, b in pairs))


def f1(a, b):
    return 2 * len(set(a) & set(b)) / (len(a) + len(b)) if a or b else 1


def by_label(a, b):
    return 1 - len(set(a) ^ set(b)) / 7


@pytest.mark.parametrize(
    ("scale", "credit", "luck"), [("set", by_label, by_label), ("span", f1, lambda a, b: a == b == [])]
)
def test_raters_kappas_against_plain_loops(tmp_path, scale, credit, luck):
    def kappa(meetings):
        observed = np.mean([np.mean([credit(own, other) for other in others]) for own, others in meetings])
        chance = np.mean([np.mean([luck(own, o) for o in others]) for own, _ in meetings for _, others in meetings])
        return (observed - chance) / (1 - chance)

    items = random_items(scale, 3)
    found = analysis(opened(tmp_path, scale, items))
    for profile in found.rater_deviation:
        g = RATERS.index(profile.rater)
        met = [(row[g], [a for h, a in enumerate(row) if h != g and a is not None]) for row in items]
        assert profile.kappa.value == pytest.approx(
            kappa([(own, rest) for own, rest in met if own is not None and rest])
        )
    for pair in found.rater_pairs.listed(10):
        both = [(row[RATERS.index(pair.first)], row[RATERS.index(pair.second)]) for row in items]
        assert pair.kappa == pytest.approx(kappa([(a, [b]) for a, b in both if None not in (a, b)]))


def test_a_rater_deviates_mark_by_mark(tmp_path):
    usual = [[0, 3, "P"], [5, 8, "L"], [10, 12, "P"], [20, 22, "P"]]
    odd = [[0, 4, "P"], [5, 8, "P"], [20, 22, "P"], [30, 33, "L"]]
    review = opened(tmp_path, "span", [[usual, usual, odd]])
    cy = next(profile for profile in analysis(review).rater_deviation if profile.rater == "cy")
    assert (cy.ratings, cy.deviation.count, cy.deviation.of) == (1, 4, 5)
    review.decide("i0", usual)
    for against in ("others", "lead"):
        cells = next(r for r in review.agreement().to_dict()["questions"][0]["rater_deviation"] if r["rater"] == "cy")
        assert {(cell["said"], cell["instead_of"]) for cell in cells["confusions"][against]} == {
            ("P", "P"),
            ("P (other boundary)", "P"),
            ("P", "L"),
            ("(not marked)", "P"),
            ("L", "(not marked)"),
        }


@pytest.mark.parametrize("scale", ["set", "span", "box"])
def test_with_no_marks_at_all_figures_say_why_they_are_undefined(tmp_path, scale):
    found = analysis(opened(tmp_path, scale, [[[], []], [[], []]]))
    assert found.headline.value is None
    assert found.headline.undefined

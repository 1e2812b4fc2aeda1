"""Labels, weights, views, groups and versions against brute force."""

from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest

from review_app.model.view import ColumnIs, RatedBy, View, VotedFor
from review_app.stats.raters import Rate
from review_app.stats.weights import Ratio, Weights
from tests.stats import oracles
from tests.stats.synthetic import analysis_of, long_frame, open_frame, ratings, review_of

PLAIN = np.eye(4)
PART = np.array(["a", "b", "c"] * 40)


@pytest.fixture(params=range(2))
def table(request):
    random = np.random.default_rng(request.param)
    return ratings(random, 120, 5, (0.4, 0.3, 0.2, 0.1), 0.5, per_item=random.integers(1, 6, 120))


def test_label_pairs_and_heat_map(table):
    met, split = np.zeros((4, 4)), Counter()
    for votes in map(oracles.rated, oracles.pairable(table)):
        split.update(combinations(sorted(set(votes)), 2))
        for first, second in permutations(votes, 2):
            met[first, second] += 1 / (len(votes) * (len(votes) - 1))
    found, shown = analysis_of(table).label_pairs, np.array([3, 0, 1])
    assert found.matrix(shown) == pytest.approx((met / met.sum(axis=1)[:, None])[np.ix_(shown, shown)])
    pairs = found.listed(10)
    assert {(int(pair.first), int(pair.second)): pair.items for pair in pairs} == split
    shares = [2 * met[int(pair.first), int(pair.second)] / (met.sum() - met.trace()) for pair in pairs]
    assert [pair.share for pair in pairs] == pytest.approx(shares)
    assert shares == sorted(shares, reverse=True)


def test_own_weights(table):
    weights = PLAIN.copy()
    weights[0, 2] = weights[2, 0] = 0.5
    found = analysis_of(table, weights={"2": {"0": 0.5}})
    assert found.coefficient("fleiss_kappa", "custom").value == pytest.approx(oracles.fleiss(table, weights))
    assert found.coefficient("conger_kappa", "custom").chance == pytest.approx(oracles.conger_chance(table, weights))


def test_congers_chance_with_many_values():
    table = ratings(np.random.default_rng(0), 200, 12, (1 / 60,) * 60, 0.5, per_item=3)
    found = analysis_of(table, scale="ordinal", categories=list(range(60)))
    apart = np.abs(np.arange(60)[:, None] - np.arange(60)) / 59
    for name, weights in (("unweighted", np.eye(60)), ("linear", 1 - apart), ("quadratic", 1 - apart**2)):
        assert found.coefficient("conger_kappa", name).chance == pytest.approx(oracles.conger_chance(table, weights))


@pytest.mark.parametrize(("lowest", "sigma"), [([0], 1), ([], 8), ([], 0.01), ([], 1e-6)])
def test_ratio_weights_of_many_values_match_the_table(lowest, sigma):
    random = np.random.default_rng(0)
    values = np.append(lowest, np.sort(random.lognormal(3, sigma, 400)))
    shares, weights = random.dirichlet(np.ones(len(values)), 2), Ratio(values)
    assert weights.times(shares) == pytest.approx(Weights.times(weights, shares), abs=1e-10)


def test_median_tolerance_and_coverage(table):
    analysis = analysis_of(table, scale="ordinal", tolerance=1, target_ratings=3)
    rows, standing = [sorted(oracles.rated(row)) for row in table], analysis.standing
    middles = [(votes[(len(votes) - 1) // 2], votes[len(votes) // 2]) for votes in rows]
    assert list(standing.tallies.median[standing.tally_of_item]) == [a if a == b else -1 for a, b in middles]
    assert analysis.conflicts == sum(votes[-1] - votes[0] > 1 for votes in rows)
    sizes = Counter(map(len, rows))
    assert analysis.coverage.ratings_per_item == sizes
    assert analysis.coverage.rated_twice == Rate(120 - sizes[1], 120)
    assert analysis.coverage.below_target == sizes[1] + sizes[2]


def assert_same_figures(found, expected):
    def figures(analysis):
        rows = {c.key: (c.value, c.se, c.n) for c in analysis.coefficients}
        rows |= {p.rater: (p.kappa.value, p.deviation.share, p.ratings) for p in analysis.rater_deviation}
        rows |= {frozenset((p.first, p.second)): (p.kappa, p.shared) for p in analysis.rater_pairs.listed(99)}
        rows |= {(p.first, p.second): (p.share, p.items) for p in analysis.label_pairs.listed(99)}
        rows["counts"] = (analysis.ratings, analysis.raters, analysis.conflicts)
        return {(key, n): value for key, row in rows.items() for n, value in enumerate(row)}

    assert figures(found) == pytest.approx(figures(expected))


def test_a_view_gives_the_figures_of_the_changed_table(table):
    review = review_of(table, {"part": PART})
    merged, dropped = np.where(table == 3, 1, table), np.where(np.arange(5) == 2, -1, table)
    in_a = ColumnIs("part", ("a",))
    for view, changed in (
        (View((in_a,)), table[PART == "a"]),
        (View((VotedFor("1"), RatedBy("r0"))), table[(table == 1).any(axis=1) & (table[:, 0] >= 0)]),
        (View(merges=(("3", "1"),)), merged),
        (View(without=("r2",)), dropped),
        (View((in_a,), (("3", "1"),), ("r2",)), np.where(dropped < 0, -1, merged)[PART == "a"]),
    ):
        (found,) = review.agreement(view=view).questions
        assert_same_figures(found, analysis_of(changed, categories=found.categories))
        assert found.unchanged == review.agreement().questions[0].headline


def test_groups_and_periods_are_the_figures_of_their_items(table):
    (found,) = review_of(table, {"part": PART}).agreement(by="part", trend_by="part").questions
    assert [group.name for group in found.groups] == found.trend.periods == ["a", "b", "c"]
    for n, group in enumerate(found.groups):
        own = table[group.name == PART]
        assert_same_figures(group, analysis_of(own, categories=found.categories))
        assert found.trend.team[n].value == pytest.approx(oracles.fleiss(own, PLAIN))
        assert found.trend.raters["r1"].kappas[n].value == pytest.approx(oracles.kappa_against_others(own, 1, PLAIN)[0])


def test_a_newcomer_is_marked():
    table = ratings(np.random.default_rng(0), 90, 3)
    table[:60, 2] = -1
    raters = analysis_of(table, {"batch": np.arange(90) // 30 + 1}).trend.raters
    assert {name: found.joined for name, found in raters.items()} == {"r0": None, "r1": None, "r2": "3"}


@pytest.fixture
def versions():
    random = np.random.default_rng(0)
    old, new = (ratings(random, 60, 3, (0.25,) * 4, slip) for slip in (0.5, 0.1))
    later = long_frame(new, guide=["v2"] * 60, batch=np.arange(40, 100) // 40 + 1).assign(
        item=lambda frame: frame["item"] + 40
    )
    return old, new, pd.concat([long_frame(old, guide=["v1"] * 60, batch=np.arange(60) // 40 + 1), later])


def test_versions_stand_side_by_side_with_their_bridge(versions):
    old, new, frame = versions
    (found,) = open_frame(frame, guideline_version="guide").agreement(trend_by="batch").questions
    assert (found.headline, found.gate, found.version_breaks) == (None, None, {"v2": "2"})
    assert [v.headline.value for v in found.versions] == pytest.approx([oracles.fleiss(t, PLAIN) for t in (old, new)])
    assert [version.unchanged for version in found.versions] == [None, None]
    (bridge,) = found.bridges
    assert (bridge.earlier, bridge.later, bridge.items) == ("v1", "v2", 20)
    assert bridge.before.value == pytest.approx(oracles.fleiss(old[40:], PLAIN))
    assert bridge.after.value == pytest.approx(oracles.fleiss(new[:20], PLAIN))
    majorities = zip(map(oracles.commonest, old[40:]), map(oracles.commonest, new[:20]), strict=True)
    changed = [before != after for before, after in majorities if None not in (before, after)]
    assert bridge.majority_changed == Rate(sum(changed), len(changed))


def test_versions_are_pooled_on_request_and_otherwise_each_must_pass(versions):
    old, new, frame = versions
    pooled = open_frame(frame, guideline_version="guide", pool_versions=True).agreement()
    assert pooled.questions[0].headline.value == pytest.approx(oracles.fleiss(np.vstack([old, new]), PLAIN))
    assert pooled.below(0.45) == []
    (missed,) = open_frame(frame, guideline_version="guide").agreement().below(0.45)
    assert missed.startswith("label, v1:")


@pytest.mark.parametrize(("usual", "slip"), [("1", "１"), ("1", "1.0"), ("第1批", "第１批"), ("1.0", "1.00")])
def test_a_batch_that_is_once_typed_otherwise_is_one_group(usual, slip):
    table = ratings(np.random.default_rng(0), 40, 3)
    review = review_of(table, {"batch": [slip, *[usual] * 19, *["1.10"] * 10, *["01"] * 10]})
    groups = review.agreement(by="batch").questions[0].groups
    assert {group.name: group.pairable_items for group in groups} == {usual: 20, "1.10": 10, "01": 10}
    assert review.agreement(view=View((ColumnIs("batch", (slip,)),))).questions[0].pairable_items == 20

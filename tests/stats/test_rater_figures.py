"""Each rater's figures against brute force."""

from collections import Counter

import numpy as np
import pytest
from scipy import stats as scipy_stats

from review_app.model.view import ColumnIs, View
from review_app.review.figures.rater_profiles import confusion_matrices
from review_app.stats.raters import Rate
from tests.stats import oracles
from tests.stats.synthetic import analysis_of, long_frame, open_frame, ratings, review_of


@pytest.fixture(params=range(3))
def table(request):
    random = np.random.default_rng(request.param)
    return ratings(random, 90, 6, (0.4, 0.3, 0.2, 0.1), 0.5, per_item=random.integers(1, 7, 90))


def profiles(analysis):
    return {int(profile.rater[1:]): profile for profile in analysis.rater_deviation}


def test_deviation_confusions_and_missed_labels(table):
    analysis = analysis_of(table)
    matrix = confusion_matrices(analysis.standing)["others"]
    for g, profile in profiles(analysis).items():
        met = [(own, oracles.commonest(others), len(others)) for own, others in oracles.meetings(table, g)]
        compared = [own != usual for own, usual, others in met if others >= 2 and usual is not None]
        assert profile.deviation == Rate(sum(compared), len(compared))
        assert profile.tied == sum(others >= 2 and usual is None for _own, usual, others in met)
        assert profile.ratings == (table[:, g] >= 0).sum()
        cells = Counter((str(own), str(usual)) for own, usual, _others in met if usual is not None)
        assert {(c.said, c.instead_of): c.count for c in matrix.of(profile.code)} == cells
        missed = [own != 0 for own, usual, _others in met if usual == 0]
        assert matrix.missed(profile.code)["0"] == Rate(sum(missed), len(missed))


@pytest.mark.parametrize("scale", ["nominal", "interval"])
def test_kappa_against_the_others(table, scale):
    values = np.array([0, 1, 5, 12])
    weights = np.eye(4) if scale == "nominal" else 1 - ((values[:, None] - values) / 12) ** 2
    for g, profile in profiles(analysis_of(np.append(values, -1)[table], scale=scale)).items():
        expected = oracles.kappa_against_others(table, g, weights)
        assert (profile.kappa.value, profile.kappa.se) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(("items", "raters", "per_item"), [(80, 5, 4), (60, 15, 3), (40, 30, 30)])
def test_pairwise_and_light_kappa(items, raters, per_item):
    table = ratings(np.random.default_rng(0), items, raters, slip=0.4, per_item=per_item)
    analysis, expected = analysis_of(table), oracles.pair_kappas(table)
    pairs = analysis.rater_pairs.listed(1000)
    assert len(pairs) == len(expected)
    for pair in pairs:
        key = tuple(sorted(int(name[1:]) for name in (pair.first, pair.second)))
        assert (pair.shared, pair.kappa) == pytest.approx(expected[key])
    assert analysis.coefficient("light_kappa").value == pytest.approx(oracles.light(table))


def test_leniency(table):
    for g, profile in profiles(analysis_of(table, scale="ordinal")).items():
        gaps = [own - np.mean(others) for own, others in oracles.meetings(table, g)]
        assert profile.leniency.mean == pytest.approx(np.mean(gaps))
        assert profile.leniency.ci95 == pytest.approx(tuple(scipy_stats.ttest_1samp(gaps, 0).confidence_interval()))


def test_gold_accuracy(table):
    gold = np.array([max(row) if n % 3 else -1 for n, row in enumerate(table)])
    gold[1] = 9
    analysis = analysis_of(table, {"truth": np.where(gold < 0, "", gold.astype(str))}, gold="truth")
    for g, profile in profiles(analysis).items():
        known = (gold >= 0) & (table[:, g] >= 0)
        assert profile.gold_accuracy == Rate((table[known, g] == gold[known]).sum(), known.sum())
    rows = [(oracles.rated(row), right) for row, right in zip(table, gold, strict=True) if right >= 0]
    settled = [votes[0] == right for votes, right in rows if len(set(votes)) == 1]
    won = [v == right for votes, right in rows for v in set(votes) if 2 * votes.count(v) > len(votes)]
    assert analysis.correctness.final_labels == Rate(sum(settled), len(settled))
    assert analysis.correctness.majority == Rate(sum(won), len(won))


def test_a_model_is_compared_with_the_people_but_not_counted(table):
    analysis = analysis_of(table, model_rater=["r4", "r5"])
    assert analysis.coefficient("fleiss_kappa").value == pytest.approx(oracles.fleiss(table[:, :4], np.eye(4)))
    assert sorted(profiles(analysis)) == [0, 1, 2, 3]
    for model, column in zip(analysis.models, (4, 5), strict=True):
        expected, _se = oracles.kappa_against_others(table[:, [0, 1, 2, 3, column]], 4, np.eye(4))
        assert model.kappa.value == pytest.approx(expected)


def test_only_the_leads_own_decisions_overrule():
    review = review_of(np.array([[0, 0, 1], [0, 0, 1], [1, 1, 1]]))
    review.decide("0", "1")
    review.majority()
    found = profiles(review.agreement().questions[0])
    assert [found[g].overruled for g in range(3)] == [Rate(1, 1), Rate(1, 1), Rate(0, 1)]


def test_a_few_ratings_of_one_label_have_no_kappa_and_come_last():
    table = ratings(np.random.default_rng(0), 100, 4)
    table[:, 3], table[:3] = -1, [[0, 0, 0, 0], [0, 0, 0, 0], [0, 1, 0, 0]]
    last = analysis_of(table).rater_deviation[-1]
    assert (last.rater, last.kappa.value) == ("r3", None)
    assert "Too little variation" in last.kappa.undefined


def test_many_ratings_of_one_label_have_kappa_zero_and_come_first():
    table = ratings(np.random.default_rng(0), 100, 4)
    table[:, 3] = 0
    first = analysis_of(table).rater_deviation[0]
    assert (first.rater, first.kappa.value) == ("r3", pytest.approx(0))


def test_a_filter_does_not_change_the_pace_read_from_timestamps():
    frame = long_frame(ratings(np.random.default_rng(0), 100, 2), part=["a", "b"] * 50)
    frame["time"] = (np.datetime64("2024-01-01T09:00:00") + frame["item"].to_numpy() * np.timedelta64(20, "s")).astype(
        str
    )
    review = open_frame(frame, time="time")
    for view in (View(), View((ColumnIs("part", ("a",)),))):
        assert [p.seconds for p in review.agreement(view=view).questions[0].rater_deviation] == [20, 20]

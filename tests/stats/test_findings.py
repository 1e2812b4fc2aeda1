"""Planted faults are found, and sound teams are left alone."""

import numpy as np
import pytest

from review_app.review.figures.findings import findings
from tests.stats import oracles, simulation
from tests.stats.synthetic import analysis_of, ratings


@pytest.mark.parametrize("fault", simulation.FAULTS)
def test_a_planted_fault_is_found(fault):
    assert fault(np.random.default_rng(0), 400, 4)


@pytest.mark.parametrize("fault", simulation.WITH_TWO_RATERS)
def test_a_planted_fault_is_found_with_two_raters(fault):
    assert fault(np.random.default_rng(0), 500, 2)


def test_sound_teams_seldom_raise_an_alarm():
    designs = list(simulation.CLEAN.values()) * 5
    alarms = [simulation.false_alarms(np.random.default_rng(run), design) for run, design in enumerate(designs)]
    assert sum(map(bool, alarms)) <= len(designs) / 20


def finding(table, code, **options):
    return next(found for found in findings(analysis_of(table, **options)) if found.code == code)


def test_a_rater_is_named_as_one_with_the_figure_without_them():
    random = np.random.default_rng(0)
    table = ratings(random)
    table[:, 0] = random.integers(0, 3, len(table))
    found = finding(table, "rater_stands_out")
    assert found.message.startswith("Rater “r0” stands out")
    assert found.would_be == pytest.approx(oracles.fleiss(table[:, 1:], np.eye(3)))


def test_a_confused_pair_comes_with_the_merged_figure():
    random = np.random.default_rng(0)
    table = ratings(random)
    blurred = np.where(table < 2, random.integers(0, 2, table.shape), table)
    expected = oracles.fleiss(np.where(table == 1, 0, table), np.eye(3))
    assert finding(blurred, "confused_pair").would_be == pytest.approx(expected)


def test_a_rater_who_never_met_the_rare_label_is_not_flagged():
    table = ratings(np.random.default_rng(0), 600, 5, (0.95, 0.05), 0.05)
    table[:, 4], table[:30], table[0, 0] = -1, 0, 1
    assert not any(profile.flags for profile in analysis_of(table).rater_deviation)


def test_dominant_and_rare_labels():
    table = ratings(np.random.default_rng(0), 500, 3, (0.93, 0.07), 0.4)
    assert finding(table, "dominant_label").labels == ("0",)
    assert finding(table, "rare_label", categories="0,1,2").labels == ("2",)


def test_the_cause_that_costs_most_comes_first():
    random = np.random.default_rng(0)
    table = ratings(random, 600, 8, (0.25,) * 4, 0.05)
    table = np.where(table < 2, random.integers(0, 2, table.shape), table)
    table[:200, 0], table[200:, 0] = random.integers(0, 4, 200), -1
    assert [found.code for found in findings(analysis_of(table))] == ["confused_pair", "rater_stands_out"]


def test_minutes_for_an_item_are_not_too_fast():
    table = ratings(np.random.default_rng(0), 50, 3)
    seconds = np.broadcast_to([300, 3600, 3600], table.shape)
    assert findings(analysis_of(table, seconds=seconds)) == []

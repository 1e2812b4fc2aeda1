"""Teams with and without a planted fault. `python -m tests.stats.simulation RUNS` prints how often each is found."""

import sys

import numpy as np

from review_app.review.figures.findings import findings
from tests.stats.synthetic import analysis_of, ratings

BATCHES = 6
ALARMS = ("rater_stands_out", "decline", "confused_pair")
"""The findings that are inferred. The others describe the ratings, and cannot be false."""
LIKERT = (0.1, 0.2, 0.4, 0.2, 0.1)
CLEAN = {
    "2 raters": {"raters": 2},
    "3 raters": {"raters": 3, "items": 200},
    "5 noisy raters, 6 labels": {"raters": 5, "items": 500, "shares": (1 / 6,) * 6, "slip": 0.4},
    "2 raters, 95/5": {"raters": 2, "shares": (0.95, 0.05)},
    "4 raters, 80/15/5": {"shares": (0.8, 0.15, 0.05)},
    "3 raters, ordinal": {"raters": 3, "shares": LIKERT, "slip": 0.4, "ordered": True},
    "5 raters, interval": {"raters": 5, "shares": (0.02,) * 50, "slip": 0.9, "ordered": True},
    "30 raters, 95/5": {"raters": 30, "items": 600, "per_item": 3, "shares": (0.95, 0.05)},
    "3 raters, 90/10": {"raters": 3, "items": 1000, "shares": (0.9, 0.1)},
    "30 raters, interval": {
        "raters": 30,
        "items": 600,
        "per_item": 3,
        "shares": (0.1,) * 10,
        "slip": 0.9,
        "ordered": True,
    },
    "200 raters": {"raters": 200, "items": 3000, "per_item": 3, "slip": 0.3},
}


def analysed(random, table, seconds=None, scale="nominal"):
    batch = np.arange(len(table)) * BATCHES // len(table) + 1
    return analysis_of(table, {"batch": batch}, pace(random, table) if seconds is None else seconds, scale=scale)


def pace(random, table):
    return np.round(random.lognormal(2.5, 0.6, table.shape) * random.lognormal(0, 0.25, table.shape[1]), 1)


def false_alarms(random, design):
    scale = "nominal" if not design.get("ordered") else "ordinal" if design["shares"] == LIKERT else "interval"
    found = findings(analysed(random, ratings(random, **design), scale=scale))
    return [finding.code for finding in found if finding.code in ALARMS]


def flagged(analysis):
    return {
        profile.rater: [flag.code for flag in profile.flags] for profile in analysis.rater_deviation if profile.flags
    }


def random_rater(random, items, raters):
    table = ratings(random, items, raters)
    table[:, 0] = random.integers(0, 3, items)
    return list(flagged(analysed(random, table))) == ["r0"]


def random_scorer(random, items, raters):
    table = random.integers(10, 90, (items, 1)) + random.integers(-10, 11, (items, raters))
    table[:, 0] = random.integers(0, 101, items)
    return list(flagged(analysed(random, table, scale="interval"))) == ["r0"]


def one_label_rater(random, items, raters):
    table = ratings(random, items, raters, (0.7, 0.2, 0.1))
    table[random.random(items) < 0.97, 0] = 0
    found = flagged(analysed(random, table))
    return list(found) == ["r0"] and "one_label" in found["r0"]


def fast_rater(random, items, raters):
    table = ratings(random, items, raters)
    seconds = pace(random, table)
    seconds[:, 0] /= 10
    return flagged(analysed(random, table, seconds)) == {"r0": ["too_fast"]}


def confusable_pair(random, items, raters):
    table = ratings(random, items, raters, (0.25,) * 4, 0.1)
    table = np.where((table < 2) & (random.random(table.shape) < 0.2), 1 - table, table)
    return [f.labels for f in findings(analysed(random, table)) if f.code == "confused_pair"] == [("0", "1")]


def drifting(random, items, raters, who, slip):
    """From the fifth batch on."""
    table = ratings(random, items, raters, slip=0.1)
    late = table[-(items // 3) :, who]
    late[:] = np.where(random.random(late.shape) < slip, random.integers(0, 3, late.shape), late)
    return analysed(random, table)


def team_drift(random, items, raters):
    decline = drifting(random, items, raters, slice(None), 0.3).trend.decline
    return decline is not None and decline.since == "5"


def rater_drift(random, items, raters):
    trends = drifting(random, items, raters, 0, 0.6).trend.raters
    return {name: found.decline.since for name, found in trends.items() if found.decline} == {"r0": "5"}


WITH_TWO_RATERS = (one_label_rater, fast_rater, confusable_pair, team_drift)
FAULTS = (*WITH_TWO_RATERS, random_rater, random_scorer, rater_drift)


def main(runs):
    for number, (name, design) in enumerate(CLEAN.items()):
        found = [false_alarms(np.random.default_rng([number, run]), design) for run in range(runs)]
        print(f"{name}: {sum(map(bool, found))} of {runs}", [code for codes in found for code in codes], flush=True)
    for fault in FAULTS:
        sizes = [(300, 2)] * (fault in WITH_TWO_RATERS) + [(200, 3), (500, 5)]
        found = {size: sum(fault(np.random.default_rng(run), *size) for run in range(runs)) for size in sizes}
        print(f"{fault.__name__}, of {runs}: {found}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))

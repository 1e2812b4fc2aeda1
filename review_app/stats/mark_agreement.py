"""Agreement on marks: pairwise F1 (Hripcsak and Rothschild 2005), how well matched boxes agree, and each label's own.

All are ratios of sums over every pair of raters of every item.
"""

from dataclasses import replace

import numpy as np

from review_app.model.arrays import Floats, Ints, factorize, members, paired, pairs_within, ratio
from review_app.model.i18n import _
from review_app.stats.coefficient import Coefficient
from review_app.stats.kappa import LabelVotes
from review_app.stats.matching import Matches
from review_app.stats.votes import Votes


def _ratios(
    blanks: list[Coefficient], figure: Ints, items: Floats, part: Floats, whole: Floats, why_not: str
) -> list[Coefficient]:
    """Σ part / Σ whole for each figure, with the error of a ratio whose items are sampled."""

    def summed(values: Floats) -> Floats:
        return np.bincount(figure, items * values, len(blanks))

    n, total = summed(whole > 0), summed(whole)
    value = np.nan_to_num(ratio(summed(part), total))
    squared = summed((part - value[figure] * whole) ** 2) * np.nan_to_num(ratio(n, total)) ** 2
    return [
        replace(replace(blank, n=int(n[k])).corrected(float(value[k]), 0).with_error(squared[k]), chance=None)
        if n[k]
        else replace(blank, undefined=why_not)
        for k, blank in enumerate(blanks)
    ]


def _matches(votes: Votes, rule: str) -> tuple[Matches, Ints, Ints]:
    """The matches between any two ratings of a tally, and for each its tally and how many pairs of raters have it."""
    tallies, marking = votes.tallies, votes.marking
    assert marking is not None
    pairs = [(twice := np.flatnonzero(tallies.count > 1), twice), *pairs_within(tallies.tally)]
    left, right = map(np.concatenate, zip(*pairs, strict=True))
    count = tallies.count
    times = np.where(left == right, count[left] * (count[left] - 1) // 2, count[left] * count[right])
    first, second = tallies.label[left], tallies.label[right]
    if rule in ("overlap", "iou"):
        found = marking.matched(first, second, same_label=rule == "overlap")
    else:
        found = marking.agreeing(first, second)
    return found, tallies.tally[left][found.pair], times[found.pair]


def _no_marks() -> str:
    return _("Nobody marked anything on an item with two or more ratings.")


def pairwise_f1(votes: Votes, rule: str) -> Coefficient:
    """`rule` is `exact` or `overlap` for spans, and `iou` or `iou_and_label` for boxes."""
    tallies, (_found, tally, times) = votes.tallies, _matches(votes, rule)
    assert votes.marking is not None
    marks = tallies.sum(tallies.count * votes.marking.table.sizes[tallies.label]) * (tallies.total - 1)
    rules = {
        "exact": _("Spans match if their start, end and label are the same."),
        "overlap": _("Spans match, one to one, if they have the same label and share a character."),
        "iou": _("“Any label” asks only whether both found the object, at an IoU of {least:g}."),
        "iou_and_label": _(
            "Boxes agree if they match, one to one, at an IoU of at least {least:g} and have the same label."
        ),
    }
    blank = Coefficient("pairwise_f1", rule, note=rules[rule].format(least=votes.marking.least_iou))
    agreed = 2 * np.bincount(tally, times, tallies.size)
    return _ratios([blank], np.zeros(tallies.size, dtype=int), votes.pairable_tallies, agreed, marks, _no_marks())[0]


def on_matched_boxes(votes: Votes) -> list[Coefficient]:
    (found, tally, times), size = _matches(votes, "iou"), votes.tallies.size
    assert votes.marking is not None
    label, matches = votes.marking.table.label, np.bincount(tally, times, size)
    values = {"mean_iou": found.overlap, "label_agreement": label[found.first] == label[found.second]}
    return _ratios(
        [Coefficient(name, "iou") for name in values],
        np.repeat([0, 1], size),
        np.tile(votes.pairable_tallies, 2),
        np.concatenate([np.bincount(tally, times * value, size) for value in values.values()]),
        np.tile(matches, 2),
        _("No two raters' boxes match."),
    )


def label_votes(votes: Votes) -> LabelVotes:
    """How many marks of each label each tally has."""
    assert votes.marking is not None
    table, tallies = votes.marking.table, votes.tallies
    cell, index = members(table.bounds, tallies.label)
    q = max(len(table.categories), 1)
    keys, codes = factorize(paired(tallies.tally[cell], table.label[table.mark[index]], q))
    return LabelVotes(table.categories, *np.divmod(keys, q), np.bincount(codes, tallies.count[cell], len(keys)))


def _per_label(name: str, votes: Votes, given: LabelVotes, agreed: Floats) -> list[Coefficient]:
    blanks = [Coefficient(name, category=label) for label in given.names]
    marks = given.times * (votes.tallies.total[given.tally] - 1)
    unused = _("Nobody chose it on an item with two or more ratings.")
    return _ratios(blanks, given.label, votes.pairable_tallies[given.tally], agreed, marks, unused)


def positive_agreements(votes: Votes, given: LabelVotes) -> list[Coefficient]:
    """Where one rater chose a label of a set, how often another did too."""
    return _per_label("positive_agreement", votes, given, given.times * (given.times - 1))


def category_f1s(votes: Votes) -> list[Coefficient]:
    assert votes.marking is not None
    given, (found, tally, times) = label_votes(votes), _matches(votes, "exact")
    q, label = len(given.names), votes.marking.table.label[found.first]
    cell = np.searchsorted(paired(given.tally, given.label, q), paired(tally, label, q))
    return _per_label("category_f1", votes, given, 2 * np.bincount(cell, times, len(given.times)))

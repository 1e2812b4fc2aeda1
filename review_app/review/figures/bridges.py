"""The items that were rated under two versions of the guideline."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from review_app.model.arrays import Ints
from review_app.model.steps import Kind
from review_app.review.standing import Standing
from review_app.stats.agreement import coefficient
from review_app.stats.coefficient import Coefficient
from review_app.stats.raters import Rate


@dataclass(frozen=True)
class Bridge:
    earlier: str
    later: str
    items: int
    before: Coefficient
    after: Coefficient
    majority_changed: Rate


def _headline_on(standing: Standing, items: Ints) -> Coefficient:
    chosen = np.zeros(standing.question.item_count, dtype=bool)
    chosen[items] = True
    return coefficient(standing.votes.only(chosen), standing.settings.headline)


def bridges(standing: Standing, versions: dict[str, Ints]) -> list[Bridge]:
    """`versions` has the items of each, oldest first."""
    if (originals := standing.dataset.items.originals) is None:
        return []
    majority = standing.outcome(Kind.MAJORITY)[standing.tally_of_item]
    found = []
    for old, new in combinations(versions, 2):
        _both, in_old, in_new = np.intersect1d(originals[versions[old]], originals[versions[new]], return_indices=True)
        earlier, later = versions[old][in_old], versions[new][in_new]
        if len(earlier):
            clear = (majority[earlier] >= 0) & (majority[later] >= 0)
            same = standing.votes.same(standing.labels, majority[earlier][clear], majority[later][clear])
            before, after = _headline_on(standing, earlier), _headline_on(standing, later)
            found.append(Bridge(old, new, len(earlier), before, after, Rate(int((~same).sum()), len(same))))
    return found

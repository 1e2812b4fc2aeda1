"""Matching the marks of two answers one to one, for many pairs of answers at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from review_app.model import progress
from review_app.model.arrays import Flags, Floats, Ints, members, paired, stable_order
from review_app.model.i18n import _
from review_app.stats.mark_table import MarkTable, neighbours

Overlap = Callable[[Ints, Ints], Floats]
_BLOCK_MARKS = 100_000
_A_MATCH, _THE_SAME_LABEL = 1e8, 1e4
"""The most matches win; among those, the most with one label; and then the largest overlaps."""


class Matches(NamedTuple):
    pair: Ints
    first: Ints
    second: Ints
    overlap: Floats

    def where(self, kept: Flags) -> Matches:
        return Matches(*(column[kept] for column in self))


def matched(table: MarkTable, reach: Ints, overlap: Overlap, first: Ints, second: Ints) -> Matches:
    marks = int(table.sizes[first].sum() + table.sizes[second].sum())
    found = []
    for block in np.array_split(np.arange(len(first)), marks // _BLOCK_MARKS + 1):
        if marks > _BLOCK_MARKS:
            progress.report(_("Computing agreement"))
        part = _matched(table, reach, overlap, first[block], second[block])
        found.append(part._replace(pair=block[part.pair]))
    return Matches(*map(np.concatenate, zip(*found, strict=True)))


def _matched(table: MarkTable, reach: Ints, overlap: Overlap, first: Ints, second: Ints) -> Matches:
    owner, index = members(table.bounds, np.concatenate([first, second]))
    pair, ids, is_second = owner % max(len(first), 1), table.mark[index], owner >= len(first)
    order = stable_order(paired(pair, ids, len(reach)))
    left, right = (order[side] for side in neighbours(pair[order], ids[order], reach))
    across = is_second[left] != is_second[right]
    a, b = np.minimum(left, right)[across], np.maximum(left, right)[across]
    amount = overlap(ids[a], ids[b]).astype(float)
    a, b, amount = a[amount > 0], b[amount > 0], amount[amount > 0]
    worth = _A_MATCH + _THE_SAME_LABEL * (table.label[ids[a]] == table.label[ids[b]]) + amount
    return Matches(pair[a], ids[a], ids[b], amount).where(_one_to_one(pair[a], a, b, worth))


def _one_to_one(pair: Ints, a: Ints, b: Ints, worth: Floats) -> Flags:
    """Most marks have one candidate. The assignment problem is solved for the others only."""
    candidates = np.bincount(np.concatenate([a, b]))
    kept = (candidates[a] == 1) & (candidates[b] == 1)
    if len(contested := np.flatnonzero(~kept)):
        from scipy.optimize import linear_sum_assignment

        for edges in np.split(contested, np.flatnonzero(np.diff(pair[contested])) + 1):
            row, column = (np.searchsorted(np.sort(side[edges]), side[edges]) for side in (a, b))
            worths, edge = np.zeros((2, row.max() + 1, column.max() + 1))
            worths[row, column], edge[row, column] = worth[edges], edges + 1
            chosen = edge[linear_sum_assignment(worths, maximize=True)].astype(np.int64)
            kept[chosen[chosen > 0] - 1] = True
    return np.asarray(kept)

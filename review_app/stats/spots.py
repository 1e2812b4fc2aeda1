"""Lining up the raters' marks. A *spot* is one thing that somebody marked, with at most one mark by each rater.

At a spot every rater cast a plain vote: a label, a label with other boundaries, or nothing. So majorities, ties,
deviation and confusions are those of a nominal scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from review_app.model import progress
from review_app.model.arrays import Flags, Ints, factorize, first_members, group_bounds, group_hashes, members, paired
from review_app.model.i18n import _
from review_app.model.marks import Mark
from review_app.model.scales import Scale
from review_app.stats.mark_table import neighbours
from review_app.stats.markings import Marking, marking_of
from review_app.stats.spot_names import NOT_MARKED, other_boundary
from review_app.stats.tallies import Tallies

_REPORT_EVERY = 20_000


class Merged(NamedTuple):
    """The outcome of a vote on every spot."""

    answers: list[str]
    answer: Ints
    """For each tally, or -1 where some spot is not settled."""
    tied: Flags


@dataclass(frozen=True, eq=False)
class Spots:
    """`cell`, `mark`, `spot` and `vote` have an entry for each mark of each tally cell."""

    marking: Marking
    tallies: Tallies
    tally: Ints
    """Of each spot, ascending."""
    cell: Ints
    mark: Ints
    spot: Ints
    vote: Ints
    names: tuple[str, ...]
    """Of the votes: the categories, then nothing, then further boundaries."""

    @classmethod
    def of(cls, marking: Marking, tallies: Tallies) -> Spots:
        table = marking.table
        cell, index = members(table.bounds, tallies.label)
        mark, count = table.mark[index], max(len(table), 1)
        keys, node = factorize(paired(tallies.tally[cell], mark, count))
        node_tally, node_mark = np.divmod(keys, count)
        seat = cell - tallies.bounds[tallies.tally[cell]]
        firsts, spot = factorize(_joined(marking, node_tally, node_mark, node, seat))
        vote, names = _votes(marking, spot, table.label[node_mark], np.bincount(node, tallies.count[cell]))
        return cls(marking, tallies, node_tally[firsts], cell, mark, spot[node], vote[node], names)

    @classmethod
    def of_answers(cls, scale: Scale, answers: Sequence[str], least_iou: float) -> Spots:
        """Those of one item: a single tally, with a cell for each answer."""
        marking, each = marking_of(scale, answers, (), least_iou), np.arange(len(answers))
        assert marking is not None
        return cls.of(marking, Tallies(1, len(answers), np.zeros_like(each), each, np.ones_like(each)))

    @property
    def nothing(self) -> int:
        return len(self.marking.table.categories)

    @cached_property
    def bounds(self) -> Ints:
        return group_bounds(self.tally, self.tallies.size)

    @cached_property
    def votes(self) -> Tallies:
        """A tally for each spot."""
        count, spots, q = self.tallies.count[self.cell], np.arange(len(self.tally)), len(self.names)
        absent = self.tallies.total[self.tally] - np.bincount(self.spot, count, len(spots))
        keys = np.concatenate([paired(self.spot, self.vote, q), spots[absent > 0] * q + self.nothing])
        cells, codes = factorize(keys)
        counts = np.bincount(codes, np.concatenate([count, absent[absent > 0]]), len(cells)).astype(np.int64)
        return Tallies(len(spots), q, *np.divmod(cells, q), counts)

    def anywhere(self, spots: Flags) -> Flags:
        """For each tally, whether any of its spots is flagged."""
        return np.bincount(self.tally[spots], minlength=self.tallies.size) > 0

    def merged(self, winner: Ints) -> Merged:
        tallies, marks = self.tallies, self.marking.table.marks
        settled = ~self.anywhere(winner < 0) & (tallies.total > 0)
        kept = np.flatnonzero((self.vote == winner[self.spot]) & settled[self.tally[self.spot]])
        if self.marking.exact:
            first = first_members(self.spot[kept], len(winner))
            kept = kept[first[first < len(kept)]]
        else:
            kept = np.repeat(kept, tallies.count[self.cell[kept]])
            kept = kept[np.argsort(self.spot[kept], kind="stable")]
        bounds, wanted = group_bounds(self.tally[self.spot[kept]], tallies.size), np.flatnonzero(settled)
        distinct, codes = factorize(group_hashes(bounds, self.mark[kept])[wanted] if self.marking.exact else wanted)
        spot, mark, edges = self.spot[kept].tolist(), self.mark[kept].tolist(), bounds.tolist()
        answers, written = list[str](), np.full(len(distinct), -1)
        for n, tally in enumerate(wanted[first_members(codes, len(distinct))].tolist()):
            if n % _REPORT_EVERY == _REPORT_EVERY - 1:
                progress.report(_("Counting the votes"), n / len(distinct))
            groups: dict[int, list[Mark]] = {}
            for entry in range(edges[tally], edges[tally + 1]):
                groups.setdefault(spot[entry], []).append(marks[mark[entry]])
            blends = [blend for group in groups.values() if (blend := self.marking.blend(group))]
            if len(blends) == len(groups):
                written[n] = len(answers)
                answers.append(self.marking.notation.write(blends))
        answer = np.full(tallies.size, -1)
        answer[wanted] = written[codes]
        return Merged(answers, answer, self.anywhere(self.votes.tied) | (settled & (answer < 0)))


def _joined(marking: Marking, tally: Ints, mark: Ints, node: Ints, seat: Ints) -> Ints:
    """For each distinct mark of a tally, the first of its spot. Equal labels, then the largest overlaps, join first."""
    left, right = neighbours(tally, mark, marking.reach)
    overlap, label = marking.overlap(mark[left], mark[right]), marking.table.label[mark]
    order = np.lexsort((-overlap.round(9), label[left] != label[right]))
    order = order[overlap[order] > 0]
    involved = np.isin(node, np.concatenate([left[order], right[order]]))
    raters, root = [0] * len(mark), list(range(len(mark)))
    for own, place in zip(node[involved].tolist(), seat[involved].tolist(), strict=True):
        raters[own] |= 1 << place
    for a, b in zip(left[order].tolist(), right[order].tolist(), strict=True):
        while root[a] != a:
            a = root[a]
        while root[b] != b:
            b = root[b]
        if not raters[a] & raters[b]:
            root[max(a, b)], raters[min(a, b)] = min(a, b), raters[a] | raters[b]
    roots = np.array(root, dtype=np.int64)
    while (roots[roots] != roots).any():
        roots = roots[roots]
    return roots


def _votes(marking: Marking, spot: Ints, label: Ints, raters: Ints) -> tuple[Ints, tuple[str, ...]]:
    """A label's commonest boundaries at a spot go by its name, and the others are numbered."""
    categories = marking.table.categories
    rank = np.zeros(len(spot), dtype=np.int64)
    if marking.exact:
        order = np.lexsort((-raters, label, spot))
        keys = paired(spot, label, len(categories))[order]
        rank[order] = np.arange(len(keys)) - np.searchsorted(keys, keys)
    further, codes = factorize(paired(rank, label, len(categories))[rank > 0])
    vote = label.copy()
    vote[rank > 0] = len(categories) + 1 + codes
    names = [other_boundary(categories[key % len(categories)], key // len(categories)) for key in further.tolist()]
    return vote, (*categories, NOT_MARKED, *names)

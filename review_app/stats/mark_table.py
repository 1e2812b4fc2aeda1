"""The marks of many answers, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from review_app.model import progress
from review_app.model.arrays import Floats, Ints, group_bounds, paired
from review_app.model.i18n import _
from review_app.model.marks import Mark, Notation
from review_app.model.spelling import natural_key


@dataclass(frozen=True, eq=False)
class MarkTable:
    marks: list[Mark]
    """The distinct ones, in the order of their places. A mark's position here is its id."""
    categories: tuple[str, ...]
    label: Ints
    """Each mark's category."""
    bounds: Ints
    mark: Ints
    """Answer a has the marks `mark[bounds[a]:bounds[a + 1]]`."""

    @classmethod
    def of(cls, notation: Notation, answers: Sequence[str], declared: Sequence[str]) -> "MarkTable":
        seen: dict[Mark, int] = {}
        owners, found = [], []
        for owner, answer in enumerate(progress.counting(_("Computing agreement"), answers)):
            for mark in notation.read(answer):
                owners.append(owner)
                found.append(seen.setdefault(mark, len(seen)))
        marks = sorted(seen)
        ids = np.empty(len(marks), dtype=np.int32)
        ids[[seen[mark] for mark in marks]] = np.arange(len(marks))
        categories = tuple(dict.fromkeys([*declared, *sorted({mark.label for mark in marks}, key=natural_key)]))
        codes = {category: code for code, category in enumerate(categories)}
        label = np.array([codes[mark.label] for mark in marks], dtype=np.int32)
        return cls(marks, categories, label, group_bounds(np.array(owners, dtype=np.int64), len(answers)), ids[found])

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.bounds)

    @cached_property
    def answer(self) -> Ints:
        """The answer that each entry of `mark` belongs to."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def places(self, width: int) -> Floats:
        """A row for each coordinate."""
        return np.array([mark.place for mark in self.marks], dtype=float).reshape(-1, width).T


def neighbours(groups: Ints, ids: Ints, reach: Ints) -> tuple[Ints, Ints]:
    """In entries sorted by group and mark: every i < j of one group where j's mark begins within i's.

    `reach` is the last mark that begins within each. The work grows with the overlaps, not with all pairs.
    """
    ends = np.searchsorted(paired(groups, ids, len(reach)), paired(groups, reach[ids], len(reach)), "right")
    counts = ends - np.arange(1, len(ids) + 1)
    left = np.repeat(np.arange(len(ids)), counts)
    return left, np.arange(len(left)) + np.repeat(ends - np.cumsum(counts), counts)

"""The marks of many answers, as arrays."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from sys import intern

import numpy as np
import polars as pl

from review_app.model import progress
from review_app.model.arrays import Floats, Ints, paired
from review_app.model.i18n import _
from review_app.model.marks import Mark, Notation
from review_app.model.spelling import natural_key


@dataclass(frozen=True, eq=False)
class MarkTable:
    """The distinct marks are in the order of their places, and a mark's position there is its id."""

    masks: pl.Series
    places: Floats
    """A row for each coordinate."""
    categories: tuple[str, ...]
    label: Ints
    """Each mark's category."""
    bounds: Ints
    mark: Ints
    """Answer a has the marks `mark[bounds[a]:bounds[a + 1]]`."""

    @classmethod
    def of(cls, notation: Notation, answers: Sequence[str], declared: Sequence[str]) -> MarkTable:
        bounds, coordinates, labels, masks = [0], array("d"), list[str](), list[str]()
        for answer in progress.counting(_("Computing agreement"), answers):
            for mark in notation.read(answer):
                coordinates.extend(mark.place)
                labels.append(intern(mark.label))
                masks.append(mark.mask)
            bounds.append(len(labels))
        places = np.array(coordinates).reshape(len(labels), notation.coordinates).T
        names = pl.Series(labels, dtype=pl.String)
        # Sorting the marks themselves would hold up the window for seconds.
        keys = pl.DataFrame(
            {**dict(zip("xywh", places, strict=False)), "label": names, "mask": pl.Series(masks, dtype=pl.String)}
        )
        ranked = keys.with_row_index().sort(keys.columns).select("index", id=pl.struct(keys.columns).rle_id())
        first = ranked.filter(pl.col("id").is_first_distinct())["index"].to_numpy()
        ids = np.empty(len(labels), dtype=np.int32)
        ids[ranked["index"].to_numpy()] = ranked["id"].to_numpy()
        categories = tuple(dict.fromkeys([*declared, *sorted(names.unique(), key=natural_key)]))
        label = names.gather(first).cast(pl.Enum(categories)).to_physical().to_numpy().astype(np.int32)
        return cls(keys["mask"].gather(first), places[:, first], categories, label, np.array(bounds), ids)

    def __len__(self) -> int:
        return len(self.label)

    @cached_property
    def marks(self) -> list[Mark]:
        whole = bool((self.places % 1 == 0).all())
        places = (self.places.astype(np.int64) if whole else self.places).T.tolist()
        rows = zip(places, self.label.tolist(), self.masks.to_list(), strict=True)
        return [Mark(tuple(place), self.categories[label], mask) for place, label, mask in rows]

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.bounds)

    @cached_property
    def answer(self) -> Ints:
        """The answer that each entry of `mark` belongs to."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)


def neighbours(groups: Ints, ids: Ints, reach: Ints) -> tuple[Ints, Ints]:
    """In entries sorted by group and mark: every i < j of one group where j's mark begins within i's.

    `reach` is the last mark that begins within each. The work grows with the overlaps, not with all pairs.
    """
    ends = np.searchsorted(paired(groups, ids, len(reach)), paired(groups, reach[ids], len(reach)), "right")
    counts = ends - np.arange(1, len(ids) + 1)
    left = np.repeat(np.arange(len(ids)), counts)
    return left, np.arange(len(left)) + np.repeat(ends - np.cumsum(counts), counts)

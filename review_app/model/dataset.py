"""The one shape that every layout becomes. Nothing changes it after import."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from review_app.model.arrays import Floats, Ints, group_bounds
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, listed
from review_app.model.scales import Scale


@dataclass(frozen=True)
class Notice:
    """Something that import cleaned, left out or finds suspicious."""

    code: str
    count: int
    message: str
    places: tuple[tuple[str, int], ...] = ()
    """Some of the rows concerned: the grid's name and the row's number, from 1."""
    question: str = ""
    correction: tuple[str, str] | None = None
    """A likely typo and what was probably meant."""


@dataclass(frozen=True, eq=False)
class Items:
    ids: Ints
    """What steps refer to. An id stays with its item when the mapping changes."""
    keys: pl.Series
    columns: dict[str, pl.Series]
    text_columns: tuple[str, ...]
    version_column: str | None = None
    """The column that names the guideline's version."""
    originals: Ints | None = None
    """An item is a new one under each version. This gives the first of them, for every item."""

    def __len__(self) -> int:
        return len(self.ids)

    def text(self, item: int) -> str:
        return "\n".join(self.columns[name][item] or "" for name in self.text_columns)

    def find(self, keys: Sequence[str | None] | pl.Series) -> Ints:
        """The item with each key, or -1."""
        wanted = pl.Series("key", keys, dtype=pl.String).to_frame()
        known = self.keys.to_frame("key").with_row_index().filter(pl.col("key").is_in(wanted["key"].implode()))
        found = wanted.join(known.unique("key", keep="first"), "key", "left", maintain_order="left")
        return found["index"].cast(pl.Int32).fill_null(-1).to_numpy()

    def positions(self, ids: Ints) -> Ints:
        """Where each id is, or -1 for an item that this version does not have."""
        order, ascending = self._by_id
        found = np.minimum(np.searchsorted(ascending, ids), len(self) - 1)
        return np.where(ascending[found] == ids, order[found], -1)

    @cached_property
    def _by_id(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.ids)
        return order, self.ids[order]


@dataclass(frozen=True, eq=False)
class Ratings:
    """Parallel arrays, sorted by item and then rater, with at most one rating per item and rater."""

    item: Ints
    rater: Ints | None
    """None where the source does not say who rated."""
    value: Ints
    time: Floats | None = None
    """Seconds since 1970, NaN where unknown."""
    seconds: Floats | None = None
    reason: pl.Series | None = None

    def __len__(self) -> int:
        return len(self.item)


@dataclass(frozen=True, eq=False)
class Question:
    id: str
    """What steps refer to: the name that the question had at first."""
    name: str
    scale: Scale
    labels: tuple[str, ...]
    ratings: Ratings
    item_count: int
    gold: pl.Series | None = None
    subject: str = ""
    """The item column that spans or boxes lie in: the text, or the picture's path."""
    categories: tuple[str, ...] = ()
    """The labels that marks can have. `labels` then holds the distinct whole answers."""

    @cached_property
    def bounds(self) -> Ints:
        """Item i has the ratings `bounds[i]:bounds[i + 1]`."""
        return group_bounds(self.ratings.item, self.item_count)


@dataclass(frozen=True, eq=False)
class Dataset:
    items: Items
    raters: tuple[str, ...]
    questions: tuple[Question, ...]
    notices: tuple[Notice, ...]
    models: tuple[str, ...] = ()
    """The raters that are columns of predictions."""

    def question(self, name: str) -> Question:
        for question in self.questions:
            if question.name == name:
                return question
        raise ReviewError(
            _("There is no question “{name}”. The questions are: {names}.").format(
                name=name, names=listed([question.name for question in self.questions])
            )
        )

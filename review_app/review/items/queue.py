"""Which items the lead works through, and in what order."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

import numpy as np
import polars as pl

from review_app.model.arrays import Flags, Ints, factorize, group_bounds, group_hashes, paired, stable_order
from review_app.model.dataset import Items
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.steps import UNSETTLED, Status
from review_app.review.standing import Standing, among
from review_app.review.suggestions import doubt
from review_app.stats.votes import Votes

ORDERS = ("agreement", "doubt", "dispute")
UNDECIDED = (*UNSETTLED, Status.UNANIMOUS, Status.SINGLE)


@dataclass(frozen=True, eq=False)
class Focus:
    """The items behind a figure that was clicked."""

    description: str
    items: Flags = field(repr=False)

    def __and__(self, other: Focus) -> Focus:
        return Focus(f"{self.description}, {other.description}", self.items & other.items)


@dataclass(frozen=True)
class Query:
    statuses: tuple[Status, ...] | None = UNSETTLED
    """None is every item, those that stay out of the queue too."""
    max_agreement: Fraction | None = None
    search: str = ""
    focus: Focus | None = None
    order: str = "agreement"
    including: int | None = None
    """An item to list in its place whatever the rest says, as after an undo."""


def threshold(value: str | float | Fraction) -> Fraction:
    """Exact, so that 1/3 takes in a 2-1 split."""
    try:
        if isinstance(value, float):
            limit = Fraction(value).limit_denominator(10**6)
        elif "e" in str(value).lower():
            raise ValueError(value)
        else:
            limit = Fraction(str(value).replace(",", ".").replace(" ", ""))
    except ValueError, ZeroDivisionError, OverflowError:
        limit = Fraction(-1)
    if not 0 <= limit <= 1:
        raise ReviewError(_("“{value}” is not an agreement from 0 to 1, such as 0.5 or 1/3.").format(value=value))
    return limit


def found_by(items: Items, search: str) -> Flags:
    """Items whose key or other cells contain every word, in any case."""
    cells = pl.DataFrame({str(n): column for n, column in enumerate([items.keys, *items.columns.values()])})
    words = [pl.any_horizontal(pl.all().str.contains("(?i)" + pl.escape_regex(word))) for word in search[:500].split()]
    return cells.select(pl.all_horizontal(words).fill_null(False)).to_series().to_numpy()


def queued(standing: Standing, query: Query) -> Ints:
    """Lowest P_i first, then ties, then those with more ratings, then the source's order; also within other orders."""
    tallies, tally_of_item = standing.tallies, standing.tally_of_item
    if query.statuses is None or Status.UNANIMOUS in query.statuses:
        shown = np.ones(len(tally_of_item), dtype=bool) if standing.selected is None else standing.selected
    else:
        shown = standing.is_queued()
    if query.statuses is not None:
        shown = shown & among(standing.status(), query.statuses)
    if query.max_agreement is not None:
        weighted = standing.priority <= float(query.max_agreement) + 1e-12
        shown = (
            shown
            & (weighted if standing.question.scale.graded else tallies.at_most(query.max_agreement))[tally_of_item]
        )
    if query.focus:
        shown = shown & query.focus.items
    if query.search.strip():
        shown = shown & found_by(standing.dataset.items, query.search)
    items = np.flatnonzero(shown if query.including is None else shown | (np.arange(len(shown)) == query.including))
    items = items[stable_order(_rank(standing)[tally_of_item[items]])]
    if query.order == "doubt":
        return items[np.argsort(-np.nan_to_num(doubt(standing, items), nan=-1), kind="stable")]
    if query.order == "dispute":
        dispute = disputes(standing)[tally_of_item[items]]
        return items[np.lexsort((dispute, -np.bincount(dispute)[dispute]))]
    return items


def _rank(standing: Standing) -> Ints:
    tallies = standing.tallies
    keys = np.column_stack([np.nan_to_num(standing.priority, nan=2), ~standing.tied, -tallies.total])
    order = np.lexsort(keys.T[::-1])
    rank = np.empty(tallies.size, dtype=np.int32)
    rank[order] = np.cumsum(np.append(False, np.diff(keys[order], axis=0).any(axis=1)))
    return rank


def disputes(standing: Standing) -> Ints:
    """For each tally, a code for the set of labels that got votes."""
    return factorize(group_hashes(*disputed_labels(standing.counted.votes)))[1]


@lru_cache(maxsize=2)
def disputed_labels(votes: Votes) -> tuple[Ints, Ints]:
    """Bounds for each tally, and the categories. With marks, those of the marks that raters differ on."""
    if votes.marking is None:
        return votes.tallies.bounds, votes.tallies.label
    spots, q = votes.spots, max(len(votes.categories), 1)
    split = np.diff(spots.votes.bounds)[spots.spot] > 1
    keys = factorize(paired(spots.tally[spots.spot], votes.marking.table.label[spots.mark], q)[split])[0]
    return group_bounds(keys // q, votes.tallies.size), keys % q

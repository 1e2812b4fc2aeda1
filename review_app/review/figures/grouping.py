"""Splitting the items by a column or by time."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from review_app.importing.parts import coded
from review_app.importing.times import read_times
from review_app.model.arrays import Flags, Floats, Ints, first_members
from review_app.model.dataset import Items, Question
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.spelling import natural_key

MOST_GROUPS = 1000
_MOST_PERIODS = 24
_DATES = "date"
_PERIOD_NAME = re.compile(
    r"(?i)(?<![a-z])(batch|wave|round|week|month|day|phase|sprint|session)(?![a-z])|批|轮|周次|月份"
)
_DATE = r"^\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}"


@dataclass(frozen=True, eq=False)
class Grouping:
    name: str
    values: list[str]
    """As in the cells; the empty string stands for blank ones."""
    of_item: Ints
    """-1 for an item in no group."""

    @property
    def title(self) -> str:
        """For a sentence. The name goes into JSON, so it is the same in every language."""
        return _("date") if self.name == _DATES else self.name


_grouped: WeakKeyDictionary[Items, dict[str, Grouping]] = WeakKeyDictionary()


def _plain(cells: pl.Series) -> pl.Series:
    """`１` and `1.0` are `1`."""
    return cells.str.normalize("NFKC").str.replace(r"^(-?[0-9]+)\.0+$", "${1}")


def _spelt_alike(cells: pl.Series) -> pl.Series:
    """Spellings of one value all become the shortest of them."""
    if (plain := _plain(cells)).equals(cells):
        return cells
    shortest = pl.col("cell").sort_by(pl.col("cell").str.len_bytes(), "cell").first()
    return pl.DataFrame({"cell": cells, "plain": plain}).select(shortest.over("plain")).to_series()


def _as_written(items: Items, column: str) -> Grouping:
    """By trimmed cells, in the order in which they first appear. A filter asks for this at every change."""
    known = _grouped.setdefault(items, {})
    if column not in known:
        codes, cells = coded(items.columns[column])
        first = first_members(codes, len(cells) + 1)
        trimmed = _spelt_alike(pl.Series([*cells, ""]).str.strip_chars())
        values = trimmed.gather(np.argsort(first)[: np.count_nonzero(first < len(codes))]).unique(maintain_order=True)
        places = trimmed.cast(pl.Enum(values), strict=False).to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
        known[column] = Grouping(column, values.to_list(), places.take(codes))
    return known[column]


def items_with(items: Items, column: str, values: Collection[str]) -> Flags:
    found, wanted = _as_written(items, column), _plain(pl.Series(list(values), dtype=pl.String))
    chosen: Flags = _plain(pl.Series(found.values, dtype=pl.String)).is_in(wanted.implode()).to_numpy()
    return chosen.take(found.of_item)


def column_values(items: Items, column: str) -> list[str]:
    """Numbered and dated values in their own order, words in the order in which they first appear."""
    distinct = pl.Series(_as_written(items, column).values)
    if len(distinct) > MOST_GROUPS:
        message = _("“{column}” has {n:,} different values, and items can be grouped by at most {limit:,}.")
        raise ReviewError(message.format(column=column, n=len(distinct), limit=MOST_GROUPS))
    filled = distinct.filter(distinct != "")
    values: list[str] = filled.to_list()
    if filled.str.contains(_DATE).all() and (times := read_times(filled, None)) is not None:
        values = [values[n] for n in np.argsort(times, kind="stable")]
    elif filled.str.contains(r"\d").all():
        values.sort(key=natural_key)
    return values + [""] * (len(filled) < len(distinct))


def by_column(items: Items, column: str) -> Grouping:
    values = column_values(items, column)
    found, places = _as_written(items, column), {value: n for n, value in enumerate(values)}
    return Grouping(column, values, np.array([places[value] for value in found.values], np.int32).take(found.of_item))


def within(found: Grouping, selected: Flags | None) -> Grouping | None:
    """Only the selected items and the groups that they are in, if those are several."""
    codes = found.of_item + 1
    if selected is not None:
        codes *= selected
    present = np.zeros(len(found.values) + 1, dtype=bool)
    present[codes] = True
    values = [value for value, kept in zip(found.values, present[1:], strict=True) if kept]
    places = np.append([-1], np.cumsum(present[1:]) - 1).astype(np.int32)
    return Grouping(found.name, values, places.take(codes)) if len(values) > 1 else None


def groupable_columns(items: Items) -> list[str]:
    """Those whose values recur."""
    sample = pl.DataFrame({name: cells.gather_every(len(items) // 5000 + 1) for name, cells in items.columns.items()})
    most = min(max(sample.height // 2, 2), MOST_GROUPS // 2)
    return [
        name
        for name in sample.columns
        if name not in items.text_columns and 1 < sample[name].drop_nulls().n_unique() <= most
    ]


def _by_time(name: str, seconds: Floats) -> Grouping | None:
    """By the finest of hour, day, week, month and year that gives few enough periods."""
    moments = (pl.Series(seconds).fill_nan(None) * 1000).cast(pl.Int64).cast(pl.Datetime("ms"))
    for unit, pattern in (("1d", "%Y-%m-%d"), ("1w", "%Y-%m-%d"), ("1mo", "%Y-%m"), ("1y", "%Y"), ("1h", "%H:00")):
        starts = moments.dt.truncate(unit)
        periods = starts.drop_nulls().unique().sort()
        if 1 < len(periods) <= _MOST_PERIODS:
            codes = starts.rank("dense").cast(pl.Int32).fill_null(0) - 1
            return Grouping(name, periods.dt.strftime(pattern).to_list(), codes.to_numpy())
    return None


def _has_few_values(items: Items, column: str) -> bool:
    most = 4 * _MOST_PERIODS
    return items.columns[column].head(5000).n_unique() <= most and 1 < len(_as_written(items, column).values) <= most


def periods(items: Items, question: Question, column: str | None) -> Grouping | None:
    """By the named column, or else by one that names batches, or else by when each item got its last rating."""
    if column is None:
        named = [name for name in items.columns if _PERIOD_NAME.search(name) or name == items.version_column]
        column = next((name for name in named if _has_few_values(items, name)), None)
    if column is None:
        if question.ratings.time is None:
            return None
        latest = np.full(len(items), np.nan)
        np.fmax.at(latest, question.ratings.item, question.ratings.time)
        return _by_time(_DATES, latest)
    cells = items.columns[column]
    dated = cells.drop_nulls().head(50).str.contains(_DATE).all() and cells.n_unique() > _MOST_PERIODS
    if dated and (times := read_times(cells, None)) is not None:
        return _by_time(column, times)
    found = by_column(items, column)
    values = [value for value in found.values if value]
    if len(values) < len(found.values):
        found = Grouping(column, values, np.where(found.of_item < len(values), found.of_item, -1))
    return found if len(values) > 1 else None

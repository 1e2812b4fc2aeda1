"""Which item of a newer source is which of the older one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from review_app.model import progress
from review_app.model.arrays import Ints
from review_app.model.dataset import Dataset, Items
from review_app.model.i18n import _
from review_app.model.mapping import Role
from review_app.model.version import Version
from review_app.review.sources.heritage import votes_of

_COMPARED_ITEMS = 5000
_SAME_PERSON = 0.98


@dataclass(frozen=True, eq=False)
class Matching:
    earlier: Ints
    """For each new item, the old one or -1."""
    by_position: int
    """How many matches rest on nothing but the row's position."""


def texts(items: Items, columns: Sequence[str]) -> pl.Series:
    """With white space and line endings evened out, which editors change by themselves."""
    progress.report(_("Comparing"))
    cells = {"blank": pl.repeat("", len(items), eager=True)} | {str(n): items.columns[c] for n, c in enumerate(columns)}
    joined = pl.concat_str(pl.all(), separator=" ", ignore_nulls=True)
    return pl.DataFrame(cells).select(joined.str.replace_all(r"\s\s+|[^\S ]", " ").str.strip_chars()).to_series()


def comparable_texts(old: Items, new: Items) -> tuple[pl.Series, pl.Series, bool]:
    """Both sides' texts, and whether they have any. If a text column was renamed, each side has its own."""
    shared = [name for name in old.text_columns if name in new.columns]
    if len(shared) < len(old.text_columns) == len(new.text_columns):
        return texts(old, old.text_columns), texts(new, new.text_columns), True
    return texts(old, shared), texts(new, shared), bool(shared)


def is_keyed(version: Version) -> bool:
    tables = version.mapping.rated_tables
    return all(table.having(Role.ITEM) or table.layout == "transposed" for table in tables)


def _match(earlier: Ints, old_keys: pl.Series, new_keys: pl.Series, only_unique: bool = False) -> int:
    """Pairs what is still unmatched by equal keys, in order where a key recurs. Returns how many."""
    if (earlier >= 0).all():
        return 0
    progress.report(_("Comparing"))
    free = np.ones(len(old_keys), dtype=bool)
    free[earlier[earlier >= 0]] = False
    sides = []
    for keys, unmatched in ((old_keys, free), (new_keys, earlier < 0)):
        side = keys.to_frame("key").with_row_index().filter(unmatched).drop_nulls()
        if side["key"].n_unique() == side.height:
            sides.append(side.with_columns(turn=pl.lit(0, pl.Int64)))
        else:
            side = side.filter(pl.col("key").is_unique()) if only_unique else side
            sides.append(side.with_columns(turn=pl.int_range(pl.len()).over("key")))
    pairs = sides[1].join(sides[0], ["key", "turn"])
    earlier[pairs["index"].to_numpy()] = pairs["index_right"].to_numpy()
    return pairs.height


def _as_number(keys: pl.Series) -> pl.Series:
    return keys.str.extract(r"^0*(\d+)$")


def found_as_numbers(items: Items, keys: pl.Series) -> Ints:
    """The one item whose key is the same number, as 007 is for the 7 that Excel saves; or -1."""
    numbers = _as_number(items.keys)
    return replace(items, keys=numbers.set(numbers.is_duplicated(), None)).find(_as_number(keys))


def match_items(old: Version, new: Version, same_rows: bool) -> Matching:
    """Both come straight from import. `same_rows` says that the old grids are still there, in their places."""
    before, after = old.dataset.items, new.dataset.items
    earlier = np.full(len(after), -1)
    if same_rows:
        _match(earlier, pl.Series(before.ids), pl.Series(after.ids))
    old_text, new_text, has_text = comparable_texts(before, after)
    if is_keyed(old) and is_keyed(new):
        if has_text and before.keys.str.contains(r" \(\d+\)$").any():
            # Ids that recur were told apart by their order, which the text does more surely.
            old_id, new_id = (items.keys.str.replace(r" \(\d+\)$", "") for items in (before, after))
            _match(earlier, old_id + "|" + old_text, new_id + "|" + new_text)
        _match(earlier, before.keys, after.keys)
        if not same_rows:
            # Excel saves 007 as 7.
            _match(earlier, _as_number(before.keys), _as_number(after.keys), only_unique=True)
        return Matching(earlier, 0)
    _match(earlier, old_text.replace("", None), new_text.replace("", None))
    return Matching(earlier, 0 if same_rows else _match(earlier, before.keys, after.keys))


def renamed_raters(old: Dataset, new: Dataset, earlier: Ints) -> dict[str, str]:
    """New names, and the vanished ones whose votes they have. Two people never agree so completely."""
    gone, come = set(old.raters) - set(new.raters), set(new.raters) - set(old.raters)
    questions = [(a, b) for a in old.questions for b in new.questions if a.id == b.id]
    if not gone or not come or not questions:
        return {}
    kept = np.flatnonzero(earlier >= 0)[:_COMPARED_ITEMS]
    before = votes_of(old, questions[0][0], earlier[kept]).filter(pl.col("rater").is_in(gone))
    after = votes_of(new, questions[0][1], kept).filter(pl.col("rater").is_in(come))
    after = after.with_columns(item=earlier[after["item"].to_numpy()])
    same = (
        before.with_columns(own=pl.len().over("rater")).join(after, ["item", "label"]).group_by("rater", "rater_right")
    )
    pairs = (
        same.agg(share=pl.len() / pl.first("own"))
        .filter(pl.col("share") >= _SAME_PERSON)
        .sort("share", "rater", "rater_right")
    )
    pairs = pairs.unique("rater", keep="last", maintain_order=True).unique("rater_right", keep="last")
    return dict(pairs.select("rater_right", "rater").iter_rows())

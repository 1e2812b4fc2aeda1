"""Which ids an update hands down, also to items that were removed and have come back."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from review_app.model.arrays import Ints
from review_app.model.dataset import Dataset, Items
from review_app.model.i18n import _
from review_app.model.steps import METHODS, REMARKS, Kind, Ruling
from review_app.model.version import LINEAGE, Version
from review_app.review.ledger import rulings_for
from review_app.review.sources.comparison import listing, span_texts
from review_app.review.sources.heritage import votes_of
from review_app.review.sources.matching import is_keyed, texts
from review_app.review.standing import Standing


def _content(dataset: Dataset, items: Ints) -> pl.Series:
    votes = [listing(votes_of(dataset, question, items).sort("rater", "label")) for question in dataset.questions]
    text = (texts(dataset.items, dataset.items.text_columns) + span_texts(dataset)).gather(items) if len(items) else ()
    content = [
        "\n".join([own, *(each.get(item, "") for each in votes)])
        for item, own in zip(items.tolist(), text, strict=True)
    ]
    return pl.Series(content, dtype=pl.String)


def lineage(
    standings: Sequence[Standing], current: Version, old: Dataset, new: Dataset, earlier: Ints
) -> tuple[pl.DataFrame, Ints]:
    """Also gives the new items that have come back with another text or other votes."""
    ids, kept = current.dataset.items.ids, np.flatnonzero(earlier >= 0)
    worked_on = np.zeros(len(ids), dtype=bool)
    for standing in standings:
        worked_on[standing.ledger.kind > 0] = worked_on[standing.ledger.remarked(*REMARKS)] = True
    worked_on[earlier[kept]] = False
    # A row number is no name, so an item that had only that does not come back.
    leaving = np.flatnonzero(worked_on & is_keyed(current))
    away = current.heritage.lineage.filter(pl.col("mark").is_null())
    found = new.items.find(away["key"])
    is_back = (found >= 0) & (earlier[found] < 0)
    back, returned = away.filter(is_back), found[is_back]
    parts = [
        LINEAGE.to_frame(),
        pl.DataFrame({"mark": new.items.ids[kept], "id": ids[earlier[kept]]}),
        pl.DataFrame({"mark": new.items.ids[returned], "id": back["id"]}),
        away.filter(~is_back),
        pl.DataFrame({"id": ids[leaving], "key": old.items.keys.gather(leaving), "content": _content(old, leaving)}),
    ]
    return pl.concat(parts, how="diagonal"), returned[(back["content"] != _content(new, returned)).to_numpy()]


def returned_stale(standing: Standing, items: Items, altered: Ints) -> list[Ruling]:
    if not len(altered):
        return []
    ledger, why = standing.ledger.rebuilt(items), _("It was removed, and has come back changed.")
    decided = [
        (item, entry[1]) for item in altered.tolist() if (entry := ledger.in_force(item)) and entry[1].kind in METHODS
    ]
    return rulings_for(items, ((item, Ruling(r.question, Kind.STALE.value, r.label, why, b"")) for item, r in decided))

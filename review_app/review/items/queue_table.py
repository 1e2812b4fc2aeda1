"""The queue as a table, for the command line and for Python."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import polars as pl

from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.steps import UNSETTLED
from review_app.review.figures import focus
from review_app.review.items.queue import ORDERS, UNDECIDED, Query, queued, threshold
from review_app.review.outputs.label_table import item_rows, with_item_columns
from review_app.review.standing import Standing
from review_app.review.suggestions import doubt


@dataclass(frozen=True)
class Wanted:
    order: str = "agreement"
    max_agreement: str | float | Fraction | None = None
    differs: str | None = None
    everything: bool = False

    def query(self, standing: Standing) -> Query:
        if self.order not in ORDERS:
            raise ReviewError(
                _("“{order}” is not an order. Choose from: {orders}.").format(
                    order=self.order, orders=", ".join(ORDERS)
                )
            )
        limit = None if self.max_agreement is None else threshold(self.max_agreement)
        rater = focus.differing(standing, standing.counter.rater_named(self.differs)) if self.differs else None
        undecided = self.everything or self.differs or self.order == "doubt"
        return Query(UNDECIDED if undecided else UNSETTLED, limit, focus=rater, order=self.order)


def queue_table(standings: Sequence[Standing], wanted: Wanted) -> pl.DataFrame:
    weighted, parts = any(standing.question.scale.graded for standing in standings), []
    for standing in standings:
        items = queued(standing, wanted.query(standing))
        rows = item_rows(standing, items, None, weighted)
        parts.append(rows.with_columns(_priority=-doubt(standing, items)) if wanted.order == "doubt" else rows)
    rows = pl.concat(parts)
    return with_item_columns(
        standings[0], rows if wanted.order == "dispute" else rows.sort("_priority", maintain_order=True)
    )

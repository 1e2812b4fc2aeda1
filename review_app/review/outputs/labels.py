"""The final labels in the shapes that an export can ask for."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
import polars as pl

from review_app.exporting.workbook import excerpt
from review_app.model.arrays import Ints, members, ratio
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.spelling import natural_key, unused_name
from review_app.model.steps import UNSETTLED
from review_app.review.outputs.label_table import interleaved, looked_up, with_item_columns
from review_app.review.outputs.plan import ExportPlan
from review_app.review.standing import Standing
from review_app.review.suggestions import suggestions

IS_OPEN = pl.col("status").is_in([status.name.lower() for status in UNSETTLED])
_MOST_COLUMNS = 200
_LONGEST_VOTES = 32_000
_NOT_FOR_TRAINING = ("agreement", "weighted_agreement", "votes", "decided_by", "decided_at", "note")


def _rater_votes(standing: Standing, items: Ints) -> list[pl.Series]:
    votes, ballots = standing.votes, standing.votes.ballots
    if ballots.rater is None:
        raise ReviewError(_("These ratings do not say who gave them, so there is no column for each rater."))
    raters = np.unique(ballots.rater).tolist()
    if len(raters) > _MOST_COLUMNS:
        message = _("{n:,} raters are too many for a column each. Export the single ratings instead (--ratings).")
        raise ReviewError(message.format(n=len(raters)))
    return [
        looked_up(votes.labels, ballots.given_by(rater, ballots.value)[items]).alias(f"vote_{votes.raters[rater]}")
        for rater in sorted(raters, key=lambda code: natural_key(votes.raters[code]))
    ]


def _soft_labels(standing: Standing, items: Ints) -> list[pl.Series]:
    labels, tallies = standing.categories, standing.tallies
    if len(labels) > _MOST_COLUMNS:
        message = _("{n:,} labels are too many for soft labels. Export the single ratings instead (--ratings).")
        raise ReviewError(message.format(n=len(labels)))
    model = cache(partial(suggestions, standing))
    tally, shares, chances = standing.tally_of_item[items], [], []
    for code, label in enumerate(labels):
        chosen = tallies.sum(tallies.count * np.isin(tallies.label, standing.votes.having([label])))
        shares.append(pl.Series(f"share_{label}", ratio(chosen, tallies.total)[tally]))
        if not standing.question.scale.notation:
            chances.append(pl.Series(f"probability_{label}", 1 - model().doubt(np.full(len(items), code), items)))
    return [column.cast(pl.Float64).fill_nan(None).round(6) for column in shares + chances]


def with_extras(standing: Standing, rows: pl.DataFrame, plan: ExportPlan) -> pl.DataFrame:
    items = rows["_position"].to_numpy()
    votes = _rater_votes(standing, items) if plan.rater_votes else []
    return rows.hstack(votes + (_soft_labels(standing, items) if plan.soft_labels else []))


def with_votes_that_fit_a_cell(rows: pl.DataFrame) -> pl.DataFrame:
    """All raters' masks together can overflow a cell that the final answer fits."""
    return rows.with_columns(excerpt(pl.col("votes"), _LONGEST_VOTES))


def _side_by_side(standings: Sequence[Standing], parts: Sequence[pl.DataFrame], settled_only: bool) -> pl.DataFrame:
    rows = interleaved(parts)
    waiting = pl.col("question").filter(IS_OPEN).str.join("; ").replace("", None)
    table = rows.group_by("_position", maintain_order=True).agg(
        pl.first("item"), open_questions=waiting, _labelled=pl.col("final_label").count() > 0
    )
    table = table.filter("_labelled", pl.col("open_questions").is_null()) if settled_only else table
    taken = {*table.columns, "_priority"}
    finals = [unused_name(standing.question.name, taken) for standing in standings]
    for name, part in zip(finals, parts, strict=True):
        own = part.drop("item", "question", "_priority")
        details = {c: unused_name(f"{name}_{c}", taken) for c in own.columns if c not in ("final_label", "_position")}
        table = table.join(own.rename({"final_label": name, **details}), "_position", "left", maintain_order="left")
    return table.select(pl.selectors.by_name("item", *finals), ~pl.selectors.by_name("item", "_labelled", *finals))


def shaped(
    standings: Sequence[Standing], parts: Sequence[pl.DataFrame], plan: ExportPlan, for_training: bool = False
) -> pl.DataFrame:
    settled_only = plan.settled_only or for_training
    parts = [part.drop(_NOT_FOR_TRAINING, strict=False) for part in parts] if for_training else parts
    if plan.column_per_question:
        return with_item_columns(standings[0], _side_by_side(standings, parts, settled_only))
    rows = interleaved(parts)
    return with_item_columns(standings[0], rows.drop_nulls("final_label") if settled_only else rows)


def rating_rows(standing: Standing, rows: pl.DataFrame) -> pl.DataFrame:
    """Every first-round rating of the items in `rows`, beside the item's outcome."""
    question, ratings, raters = standing.question, standing.question.ratings, standing.dataset.raters
    owner, index = members(question.bounds, rows["_position"].to_numpy())
    rater = np.full(len(index), -1) if ratings.rater is None else ratings.rater[index]
    counts = np.array([*(name not in standing.uncounted_raters for name in raters), True])
    columns = {
        "rater": looked_up(raters, rater),
        "label": looked_up(list(map(standing.counted.current_answer, question.labels)), ratings.value[index]),
        "original_label": looked_up(question.labels, ratings.value[index]),
        "counted": pl.Series(counts[rater]),
    }
    if ratings.time is not None:
        moments = (pl.Series(ratings.time[index]).fill_nan(None) * 1000).cast(pl.Int64).cast(pl.Datetime("ms"))
        columns["rated_at"] = moments.dt.strftime("%Y-%m-%dT%H:%M:%S")
    if ratings.seconds is not None:
        columns["seconds"] = pl.Series(ratings.seconds[index]).fill_nan(None)
    if ratings.reason is not None:
        columns["reason"] = ratings.reason.gather(index)
    items = rows.select("_position", "item", "question", "final_label", "status", "method")[owner]
    return items.select(
        "_position",
        "item",
        "question",
        *(cells.alias(name) for name, cells in columns.items()),
        "final_label",
        "status",
        "method",
    )


def rating_table(standings: Sequence[Standing], parts: Sequence[pl.DataFrame], settled_only: bool) -> pl.DataFrame:
    parts = [part.drop_nulls("final_label") for part in parts] if settled_only else parts
    rows = pl.concat((rating_rows(s, part) for s, part in zip(standings, parts, strict=True)), how="diagonal")
    # By name, because the source's order of raters would undo their pseudonyms.
    return rows.sort("_position", "rater", maintain_order=True).drop("_position")

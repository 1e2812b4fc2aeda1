"""Giving a freshly built version the ids and the first-round votes that earlier versions handed down."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from review_app.model.arrays import Ints, members
from review_app.model.dataset import Dataset, Question, Ratings
from review_app.model.spelling import natural_key
from review_app.model.version import Heritage, Version
from review_app.review.outputs.label_table import looked_up


def inheriting(version: Version, heritage: Heritage) -> Version:
    """`version` comes straight from import, where an item's id is its mark."""
    dataset = version.dataset
    known = pl.DataFrame({"mark": dataset.items.ids}).join(heritage.lineage, "mark", "left", maintain_order="left")[
        "id"
    ]
    ids = np.where(
        known.is_null().to_numpy(), dataset.items.ids + np.uint64(heritage.salt), known.fill_null(0).to_numpy()
    )
    dataset = replace(dataset, items=replace(dataset.items, ids=ids))
    if heritage.held.height:
        named = any(question.ratings.rater is not None for question in dataset.questions)
        raters = tuple(dict.fromkeys([*dataset.raters, *(heritage.held["rater"].drop_nulls() if named else ())]))
        dataset = replace(dataset, raters=raters)
        dataset = replace(dataset, questions=tuple(_holding(dataset, q, heritage.held) for q in dataset.questions))
    return replace(version, dataset=dataset, heritage=heritage)


def votes_of(dataset: Dataset, question: Question, items: Ints) -> pl.DataFrame:
    """`item`, `rater` and `label` for each rating of the items."""
    owner, index = members(question.bounds, items)
    rater = np.full(len(index), -1) if question.ratings.rater is None else question.ratings.rater[index]
    labels = looked_up(question.labels, question.ratings.value[index])
    return pl.DataFrame({"item": items[owner], "rater": looked_up(dataset.raters, rater), "label": labels})


def _holding(dataset: Dataset, question: Question, held: pl.DataFrame) -> Question:
    held = held.filter(question=question.id)
    held = held.with_columns(item=dataset.items.positions(held["id"].to_numpy())).filter(pl.col("item") >= 0)
    if not held.height:
        return question
    labels = tuple(dict.fromkeys([*question.labels, *held["label"]]))
    labels = (
        tuple(sorted(labels, key=natural_key))
        if question.labels == tuple(sorted(question.labels, key=natural_key))
        else labels
    )
    ratings, code = question.ratings, {label: n for n, label in enumerate(labels)}
    present = {name: column for name, column in vars(ratings).items() if column is not None}
    now = pl.DataFrame(present | {"value": np.array([code[label] for label in question.labels])[ratings.value]})
    first = held.select("item", value=pl.col("label").replace_strict(code))
    replaced = pl.col("item").is_in(first["item"].cast(now["item"].dtype).implode())
    if ratings.rater is not None and not held["rater"].null_count():
        # Somebody who rates the item for the first time is still in the first round.
        first = first.with_columns(held["rater"].replace_strict(dataset.raters, range(len(dataset.raters))))
        now = now.join(first.select(pl.col("item", "rater").cast(pl.Int32)), ["item", "rater"], "anti")
    elif ratings.rater is None:
        now = now.filter(~replaced)
    else:
        return question
    table = pl.concat([now, first], how="diagonal_relaxed").sort(pl.col("^(item|rater)$"), maintain_order=True)
    table = table.with_columns(pl.col("^(item|rater|value)$").cast(pl.Int32))
    arrays: dict[str, Any] = {name: table[name] if name == "reason" else table[name].to_numpy() for name in present}
    return replace(question, labels=labels, ratings=Ratings(**(vars(ratings) | arrays)))

"""The true answers to a question, from whichever tables have some."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from review_app.importing.answers import Answers, cells_of
from review_app.importing.detection.hints import Hint, hint_of, names_an_outcome
from review_app.importing.items import per_item
from review_app.importing.keys import Identity
from review_app.importing.missing import comparable
from review_app.importing.parts import Part, coded
from review_app.importing.platforms import FINAL_LABELS
from review_app.importing.table import Table
from review_app.model.arrays import Ints
from review_app.model.mapping import Role
from review_app.model.spelling import folded


def gold_cells(identity: Identity, question: str, questions: list[str]) -> list[Answers]:
    found = []
    for part, items in identity.of_part.items():
        if part.mapping.layout == "transposed":
            found += _gold_row(part, items, question)
            continue
        for n in part.mapping.having(Role.GOLD):
            rows = _rows_about(part, n, question, questions)
            if rows is not None and (cells := cells_of(part, n)) is not None:
                codes, spellings = coded(cells)
                found.append(Answers(part, n, items, rows, codes[rows], spellings))
    return found


def _rows_about(part: Part, column: int, question: str, questions: list[str]) -> Ints | slice | None:
    """A column of true labels is about one question, unless each row names its own."""
    own = part.mapping.columns[column]
    # An export repeats the source's columns in the row of every question.
    is_repeated = part.mapping.platform == FINAL_LABELS and own.name != "final_label"
    for n in () if is_repeated else part.mapping.having(Role.QUESTION):
        asked = part.table.column(n).str.strip_chars()
        if asked.is_in(questions).any():
            return rows if len(rows := (asked == question).arg_true().to_numpy()) else None
    return slice(None) if (own.question or questions[0]) == question else None


def _gold_row(part: Part, items: Ints, question: str) -> list[Answers]:
    """Where raters are in rows: the row called `gold`, which is not among theirs."""
    if not (names := part.mapping.having(Role.RATER)):
        return []
    whole = Table.of(part.table.grid, part.mapping.shape)
    is_gold = [bool(n and names_an_outcome(n) and hint_of(n) is Hint.GOLD) for n in whole.column(names[0])]
    if not any(is_gold):
        return []
    own = replace(part, table=whole.where(np.arange(len(is_gold)) == is_gold.index(True)))
    return [
        Answers(own, n, items[position : position + 1], slice(None), np.zeros(1, np.int32), [cell])
        for position, n in enumerate(part.mapping.having(Role.LABEL))
        if part.mapping.columns[n].question == question and (cell := own.table.body.item(0, n))
    ]


def spelled_like(labels: tuple[str, ...]) -> Callable[[str], str | None]:
    known = {folded(label): label for label in labels}
    return lambda cell: known.get(folded(cell), cell.strip() if comparable(cell) else None)


def gold_of_items(cells: list[Answers], meaning: Callable[[str], str | None], item_count: int) -> pl.Series | None:
    pieces = [
        (own.items[own.rows], pl.Series([*map(meaning, own.spellings), None], dtype=pl.String).gather(own.codes))
        for own in cells
        if own.spellings
    ]
    return per_item(pieces, item_count) if pieces else None

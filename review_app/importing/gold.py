"""The true answers to a question, from whichever tables have some."""

from collections.abc import Callable

import polars as pl

from review_app.importing.answers import Answers
from review_app.importing.items import per_item
from review_app.importing.keys import Identity
from review_app.importing.missing import comparable
from review_app.importing.parts import coded
from review_app.model.mapping import Role
from review_app.model.spelling import folded


def gold_cells(identity: Identity, question: str, is_first: bool) -> list[Answers]:
    return [
        Answers(part, n, items, slice(None), *coded(part.table.column(n)))
        for part, items in identity.of_part.items()
        for n in part.mapping.having(Role.GOLD)
        if part.mapping.columns[n].question in (question, "" if is_first else question)
        and part.mapping.layout != "transposed"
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

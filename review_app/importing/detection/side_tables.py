"""Tables that hold no ratings, but the texts or true labels of the rated items."""

from dataclasses import replace

import polars as pl

from review_app.importing.detection.found_tables import Found, is_gold, keys_in, values_in
from review_app.importing.detection.guess import DEFAULT_QUESTION
from review_app.importing.detection.hints import Hint, hint_of
from review_app.importing.table import Table
from review_app.model.mapping import Role, TableMapping
from review_app.model.spelling import folded_name


def as_side_table(table: Table, found: Found, peers: list[Table]) -> TableMapping:
    """Joined by the first of its columns that names rated items, or else unused."""
    mapping = found[table]
    known = pl.concat(_rated_keys(peer, found[peer]) for peer in peers).unique().implode()
    for key in _possible_keys(mapping, found[peers[0]]):
        keys = keys_in(table, key)
        turns = keys_in(table, key + mapping.having(Role.QUESTION) * is_gold(table, mapping))
        if len(keys) and turns.n_unique() > 0.9 * len(turns) and keys.is_in(known).any():
            columns = []
            for n, column in enumerate(mapping.columns):
                role = Role.ITEM if n in key else _side_role(column.role, is_gold(table, mapping))
                question = _question_for(table, n, found, peers) if role in (Role.GOLD, Role.MODEL) else ""
                columns.append(replace(column, role=role, question=question, rater=""))
            return replace(mapping, columns=tuple(columns))
    return replace(mapping, used=False)


def _side_role(role: Role, gold: bool) -> Role:
    if role is Role.LABEL and gold:
        return Role.GOLD
    return Role.INFO if role in (Role.ITEM, Role.LABEL, Role.COUNT) else role


def _rated_keys(table: Table, mapping: TableMapping) -> pl.Series:
    if mapping.layout == "transposed":
        return pl.Series([mapping.columns[n].item for n in mapping.having(Role.LABEL)])
    return keys_in(table, mapping.having(Role.ITEM))


def _possible_keys(side: TableMapping, main: TableMapping) -> list[list[int]]:
    if side.having(Role.RATER) or side.layout == "transposed":
        return []
    wanted = [folded_name(main.columns[n].name) for n in main.having(Role.ITEM)]
    own = [folded_name(column.name) for column in side.columns]
    same_names = [[own.index(name) for name in wanted]] if wanted and set(wanted) <= set(own) else []
    others = [
        [n] for n, name in enumerate(own[:30]) if hint_of(name) in (Hint.ID, Hint.TEXT) or n in side.having(Role.ITEM)
    ]
    return same_names + (others if len(wanted) < 2 else [])


def _question_for(table: Table, column: int, found: Found, peers: list[Table]) -> str:
    """The question that a side table's labels answer: the one of their name, or else the one with their values."""
    own, name = values_in(table, [column]), folded_name(found[table].columns[column].name)

    def likeness(peer: Table, n: int) -> tuple[bool, float]:
        theirs, question = values_in(peer, [n]), folded_name(found[peer].columns[n].question)
        return question in name and question != DEFAULT_QUESTION, len(own & theirs) / max(len(own | theirs), 1)

    asked = {
        found[peer].columns[n].question: (peer, n) for peer in peers for n in found[peer].having(Role.LABEL, Role.COUNT)
    }
    return max(asked, key=lambda question: likeness(*asked[question]))

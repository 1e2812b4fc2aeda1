"""Tables that have the same columns, or nearly, put end to end so that they are given the same roles."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from review_app.importing.detection.grouped_rows import GroupedRows
from review_app.importing.detection.guess import DEFAULT_QUESTION, Guess
from review_app.importing.detection.hints import Hint, hint_of
from review_app.importing.detection.profile import Profile
from review_app.importing.names import short_names
from review_app.importing.table import Table
from review_app.model.grid import Grid
from review_app.model.mapping import Column, Role, Shape, TableMapping
from review_app.model.spelling import folded_name


@dataclass(frozen=True, eq=False)
class Stack:
    shared: dict[Table, list[int]]
    """Where each table has the columns that all of them have."""
    headers: tuple[str, ...] = ()
    """If they are not simply those of the first table."""

    @property
    def tables(self) -> list[Table]:
        return list(self.shared)

    @cached_property
    def table(self) -> Table:
        first = self.tables[0]
        bodies = [
            t.body.select(pl.nth(n).alias(str(k)) for k, n in enumerate(own))
            if own != [*range(t.body.width)]
            else t.body
            for t, own in self.shared.items()
        ]
        return Table(
            first.grid,
            self.headers or tuple(first.headers[n] for n in self.shared[first]),
            pl.concat(bodies),
            np.empty(0),
        )

    def holds_every_answer(self, guess: Guess) -> bool:
        """Whether the shared columns have labels that the tables dispute, and no other column has such labels."""
        items, labels = GroupedRows(guess.having(Role.ITEM)), guess.having(Role.LABEL)
        others = [
            Profile(n, "", "", hint_of(table.headers[n]), table.column(n))
            for table, own in self.shared.items()
            for n in range(table.body.width)
            if n not in own and hint_of(table.headers[n]) in (Hint.NONE, Hint.RATER, Hint.LABEL)
        ]
        if any(other.hint is Hint.RATER and len(other.counts) > 1 for other in others):
            return False
        return any(items.variation(p) for p in labels) and not any(
            other.coverage > 0.5 and other.share_within(label.counts) > 0.6 for other in others for label in labels
        )

    def mappings(self, guess: Guess, shapes: dict[Grid, Shape]) -> dict[Table, TableMapping]:
        columns, platform = guess.finished(), guess.platform.name if guess.platform else ""
        found = {}
        for table, own in self.shared.items():
            known = dict(zip(own, columns, strict=True))
            named = (replace(known.get(n) or _extra(table, n), name=name) for n, name in enumerate(table.names))
            found[table] = TableMapping(table.grid.name, shapes[table.grid], tuple(named), platform=platform)
        return found


def _extra(table: Table, column: int) -> Column:
    """A column that a rater added to their own table is a remark on their ratings."""
    return Column("", Role.REASON if table.column(column).count() else Role.IGNORE)


def _names(table: Table) -> tuple[str, ...]:
    return tuple(map(folded_name, table.names))


def same_columns(tables: list[Table]) -> list[Stack]:
    groups: dict[tuple[str, ...], dict[Table, list[int]]] = {}
    for table in tables:
        groups.setdefault(_names(table), {})[table] = list(range(table.body.width))
    return [Stack(group) for group in groups.values()]


def nearly_alike(tables: list[Table]) -> list[Stack]:
    """Groups whose tables differ, but only in the order of their columns or in a few more of them."""
    names = {table: _names(table) for table in tables}
    groups: list[tuple[set[str], list[Table]]] = []
    for table in sorted((t for t in tables if any(t.headers)), key=lambda table: -len(names[table])):
        own = set(names[table])
        for shared, group in groups:
            if len(shared & own) >= max(2, 0.75 * len(own), 0.6 * len(shared)):
                shared &= own
                group.append(table)
                break
        else:
            groups.append((own, [table]))
    return [
        Stack({table: [names[table].index(name) for name in names[group[0]] if name in shared] for table in group})
        for shared, group in groups
        if len({names[table] for table in group}) > 1
    ]


def signed(tables: list[Table]) -> list[Stack]:
    """Tables whose headers differ only by the table's own name, as with `tone_ann` in `ann.csv`."""
    groups: dict[tuple[str, ...], dict[Table, list[int]]] = {}
    for table, name in zip(tables, short_names([table.grid for table in tables]), strict=True):
        signature = re.compile(rf"[\W_]*(?<![a-z0-9]){re.escape(name)}(['’]s)?(?![a-z0-9])[\W_]*", re.IGNORECASE)
        if any(map(signature.search, table.headers)):
            unsigned = tuple(
                signature.sub(" ", own).strip() or DEFAULT_QUESTION if own else "" for own in table.headers
            )
            groups.setdefault(unsigned, {})[table] = list(range(table.body.width))
    return [Stack(group, headers) for headers, group in groups.items() if len(group) > 1]

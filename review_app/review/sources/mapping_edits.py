"""The lead's corrections to a mapping. One made to a table goes to all tables with the same columns."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from review_app.importing.detection.detect import detect_table
from review_app.importing.options import Options
from review_app.model.grid import Grid
from review_app.model.mapping import Column, Mapping, Role, Shape, TableMapping

_ANSWERS = (Role.LABEL, Role.COUNT)


def with_table(mapping: Mapping, index: int, table: TableMapping) -> Mapping:
    return replace(mapping, tables=(*mapping.tables[:index], table, *mapping.tables[index + 1 :]))


def _on_alike(mapping: Mapping, index: int, edit: Callable[[TableMapping], Sequence[Column]]) -> Mapping:
    names = [column.name for column in mapping.tables[index].columns]
    tables = [
        replace(table, columns=tuple(edit(table))) if [column.name for column in table.columns] == names else table
        for table in mapping.tables
    ]
    return replace(mapping, tables=tuple(tables))


def with_role(mapping: Mapping, index: int, columns: Sequence[int], role: Role) -> Mapping:
    def edit(table: TableMapping) -> Sequence[Column]:
        for column in columns:
            table = replace(table, columns=tuple(_with_role(table, column, role)))
        return table.columns

    return _on_alike(mapping, index, edit)


def _with_role(table: TableMapping, index: int, role: Role) -> list[Column]:
    columns, name = list(table.columns), table.columns[index].name
    if columns[index].role is role:
        return columns
    questions = Counter(column.question for column in columns if column.role in _ANSWERS)
    usual = questions.most_common(1)[0][0] if questions else "label"
    names = [n for n in table.having(Role.RATER) if n != index]
    columns[index] = Column(name, role, usual if role in (*_ANSWERS, Role.GOLD, Role.MODEL) else "")
    if role is Role.LABEL and (ticks := [c for c in table.columns if c.option and c.role is Role.LABEL]):
        nearest = min(ticks, key=lambda c: abs(table.columns.index(c) - index))
        label = name.replace(nearest.rater, "").strip(" _-.:/") if not table.table_rater else name
        columns[index] = replace(nearest, name=name, option=label or name)
    elif role is Role.REASON and table.layout == "wide" and not table.table_rater:
        before = [c.rater for c in table.columns[:index] if c.role is Role.LABEL]
        columns[index] = Column(name, role, rater=before[-1] if before else "")
    elif table.layout == "transposed":
        columns[index] = replace(columns[index], item=name if role is Role.LABEL else "")
    elif role is Role.LABEL and table.table_rater:
        columns[index] = Column(name, role, name, table.table_rater)
    elif role is Role.RATER and names:
        return _in_seats(columns)
    elif role is Role.RATER:
        # One column now says who rated, so each column of labels is a question rather than a rater.
        return [Column(c.name, c.role, c.name) if c.role is Role.LABEL else c for c in columns]
    elif len(names) > 1:
        return _in_seats(columns) if role is Role.LABEL else columns
    elif role is Role.LABEL and names:
        columns[index] = Column(name, role, name)
    elif not names and sum(c.role is Role.LABEL for c in columns) > 1:
        return [Column(c.name, c.role, usual, c.name) if c.role is Role.LABEL and not c.rater else c for c in columns]
    return columns


def _in_seats(columns: list[Column]) -> list[Column]:
    """Each column of labels belongs to the column of names before it."""
    seat, turn, seated = next(c.name for c in columns if c.role is Role.RATER), 0, []
    for column in columns:
        if column.role is Role.RATER:
            seat, turn = column.name, 0
            column = Column(column.name, Role.RATER, rater=seat)
        elif column.role is Role.LABEL:
            turn += 1
            column = Column(column.name, Role.LABEL, "label" if turn == 1 else f"label {turn}", seat)
        seated.append(column)
    return seated


def with_question(mapping: Mapping, index: int, column: int, question: str) -> Mapping:
    def edit(table: TableMapping) -> list[Column]:
        return [replace(c, question=question) if n == column else c for n, c in enumerate(table.columns)]

    return _on_alike(mapping, index, edit)


def with_option(mapping: Mapping, index: int, column: int, option: str) -> Mapping:
    """Renames a ticked label in every rater's column for it."""
    old = mapping.tables[index].columns[column]

    def renamed(own: Column) -> Column:
        return replace(own, option=option) if (own.question, own.option) == (old.question, old.option) else own

    return mapping.with_columns(renamed)


def with_rater(mapping: Mapping, index: int, column: int, rater: str) -> Mapping:
    table = mapping.tables[index]
    changed = [column] if not table.table_rater else table.having(Role.LABEL)
    columns = [replace(c, rater=rater) if n in changed else c for n, c in enumerate(table.columns)]
    return with_table(mapping, index, replace(table, columns=tuple(columns)))


def redetected(mapping: Mapping, index: int, grid: Grid, shape: Shape, layout: str | None) -> Mapping:
    found, rater = detect_table(grid, shape, Options(layout=layout)), mapping.tables[index].table_rater
    if rater and layout is None and not found.having(Role.RATER):
        columns = [replace(c, rater=rater) if c.role is Role.LABEL and not c.rater else c for c in found.columns]
        found = replace(found, columns=tuple(columns))
    return with_table(mapping, index, replace(found, batch=mapping.tables[index].batch))


def with_settings(mapping: Mapping, question: str, **settings: Any) -> Mapping:
    return replace(mapping, questions=mapping.questions | {question: replace(mapping.of(question), **settings)})

"""The cells that answer one question, gathered from every column and table that has some."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from review_app.importing.formats import limits
from review_app.importing.keys import Identity
from review_app.importing.labels import Places, Spellings
from review_app.importing.marks.label_lists import Splitter
from review_app.importing.marks.mark_rows import gathered_marks
from review_app.importing.marks.ticks import ticked_labels
from review_app.importing.missing import comparable
from review_app.importing.names import short_names
from review_app.importing.parts import Part, coded
from review_app.importing.platforms import FINAL_LABELS
from review_app.model.arrays import Ints, group_bounds, stable_order
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, shortened
from review_app.model.mapping import Mapping, Role
from review_app.model.spelling import number


@dataclass(frozen=True, eq=False)
class Answers:
    """One column's cells, or those of its rows that concern one question."""

    part: Part
    column: int
    items: Ints
    """For every row of the table."""
    rows: Ints | slice
    codes: Ints
    spellings: list[str]

    @cached_property
    def uses(self) -> list[int]:
        return np.bincount(self.codes, minlength=len(self.spellings) + 1).tolist()

    def some_cells(self) -> pl.Series:
        return pl.Series([self.spellings[code] for code in np.flatnonzero(self.uses[:-1])[:100]], dtype=pl.String)

    def row_indices(self) -> Ints:
        return np.arange(self.part.height)[self.rows]


def gather(identity: Identity, mapping: Mapping) -> dict[str, list[Answers]]:
    found: dict[str, list[Answers]] = {}
    rated = [part for part in identity.of_part if part.mapping.holds_ratings]
    titles = {}
    if mapping.same_id == "questions":
        titles = dict(zip(rated, short_names([part.table.grid for part in rated]), strict=True))
    for part, items in identity.of_part.items():
        transposed = part.mapping.layout == "transposed"
        asking = part.mapping.having(Role.QUESTION)
        has_places = bool(part.mapping.having(Role.PLACE)) and not transposed
        for n, column in enumerate(part.mapping.having(Role.LABEL)):
            row_items = np.broadcast_to(items[n], part.height) if transposed else items
            cells = gathered_marks(part, column, items, mapping) if has_places else cells_of(part, column)
            if cells is None:
                continue
            codes, spellings = coded(cells)
            if votes := _listed_votes(part, column, codes, spellings, len(rated)):
                question = part.mapping.columns[column].question
                found.setdefault(question, []).append(Answers(part, column, items, *votes))
                continue
            for asked, rows in _questions(part, column, asking):
                question = _titled(asked, part, titles.get(part))
                found.setdefault(question, []).append(Answers(part, column, row_items, rows, codes[rows], spellings))
        for column in part.mapping.having(Role.COUNT):
            rows = np.repeat(np.arange(part.height), _counts(part, column))
            counted = Answers(
                part, column, items, rows, np.zeros(len(rows), np.int32), [part.mapping.columns[column].name]
            )
            found.setdefault(_titled(part.mapping.columns[column].question, part, titles.get(part)), []).append(counted)
    for part, items in identity.of_part.items():
        for column in part.mapping.having(Role.MODEL):
            if (question := part.mapping.columns[column].question) in found and (
                cells := cells_of(part, column)
            ) is not None:
                rows = np.unique(items, return_index=True)[1]
                codes, spellings = coded(cells)
                found[question].append(Answers(part, column, items, rows, codes[rows], spellings))
    return found


def cells_of(part: Part, column: int) -> pl.Series | None:
    """Of the columns that are ticked for one answer, the first stands for all."""
    own = part.mapping.columns[column]
    if not own.option:
        return part.table.column(column)
    peers = [
        n for n, c in enumerate(part.mapping.columns) if c.option and c == replace(own, name=c.name, option=c.option)
    ]
    return ticked_labels(part, peers) if column == peers[0] else None


def _listed_votes(
    part: Part, column: int, codes: Ints, cells: list[str], tables: int
) -> tuple[Ints, Ints, list[str]] | None:
    """Rows, codes and spellings, where a cell holds all the votes of unnamed raters: a set would not repeat a label."""
    own = part.mapping.columns[column]
    if tables > 1 or own.rater or own.item or part.mapping.having(Role.RATER, Role.QUESTION):
        return None
    splitter = Splitter(dict.fromkeys(cells, 1))
    lists = [*map(splitter.labels, cells), []]
    if not any(len(set(labels)) < len(labels) for labels in lists):
        return None
    votes = pl.DataFrame({"vote": pl.Series(lists).gather(codes)}).with_row_index().explode("vote").drop_nulls()
    return votes["index"].to_numpy(), *coded(votes["vote"])


def _titled(question: str, part: Part, title: str | None) -> str:
    """The question's name where each table is a question of its own."""
    if title is None:
        return question
    several = len({part.mapping.columns[n].question for n in part.mapping.having(Role.LABEL, Role.QUESTION)}) > 1
    return f"{title} / {question}" if several else title


def _questions(part: Part, column: int, asking: list[int]) -> list[tuple[str, Ints | slice]]:
    name = part.mapping.columns[column].question or part.name_of(column)
    if not asking:
        return [(name, slice(None))]
    cells = part.table.column(asking[0]).str.strip_chars().fill_null(name)
    asked = cells.unique(maintain_order=True)
    limits.check(len(asked), limits.NOMINAL_LABELS, part.name, _("different questions"))
    codes = cells.cast(pl.Enum(asked)).to_physical().to_numpy()
    rows = np.split(stable_order(codes), group_bounds(codes, len(asked))[1:-1])
    several = len(part.mapping.having(Role.LABEL)) > 1 and part.mapping.platform != FINAL_LABELS
    return [(f"{question} / {name}" if several else question, own) for question, own in zip(asked, rows, strict=True)]


def _counts(part: Part, column: int) -> Ints:
    codes, cells = coded(part.table.column(column))
    values = [number(cell) if comparable(cell) else 0 for cell in cells]
    for code, value in enumerate(values):
        if value is None or value < 0 or value % 1:
            table, row = part.table.places(codes == code)[0]
            message = _("{table}, row {row}: “{cell}” under “{column}” is not a number of votes.")
            raise ReviewError(
                message.format(table=table, row=row, cell=shortened(cells[code]), column=part.name_of(column))
            )
    counts = np.array([*values, 0], dtype=float)[codes]
    limits.check(counts.sum() * len(part.mapping.having(Role.COUNT)), limits.RATINGS, part.name, _("votes or so"))
    return np.asarray(counts, dtype=np.int64)


def spellings_of(question: str, columns: list[Answers]) -> Spellings:
    counts: Counter[str] = Counter()
    for answers in columns:
        counted = answers.part.mapping.columns[answers.column].role is Role.COUNT
        for cell, n in zip(answers.spellings, answers.uses, strict=False):
            if n or counted:
                counts[cell] = counts.get(cell, 0) + n

    def locate(cells: set[str]) -> Places:
        places: list[tuple[str, int]] = []
        for answers in columns:
            if len(places) < 100 and (codes := [n for n, cell in enumerate(answers.spellings) if cell in cells]):
                places += answers.part.table.places(answers.row_indices()[np.isin(answers.codes, codes)])
        return tuple(sorted(set(places))[:100]) or ((columns[0].part.name, 1),)

    return Spellings(question, counts, sum(answers.uses[-1] for answers in columns), locate)

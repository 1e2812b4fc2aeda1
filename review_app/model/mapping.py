"""How grids become ratings. Every layout is a choice of roles for columns, so none has a reader of its own."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Literal


class Role(StrEnum):
    ITEM = "item"
    TEXT = "text"
    INFO = "info"
    RATER = "rater"
    LABEL = "label"
    COUNT = "count"
    PLACE = "place"
    QUESTION = "question"
    MODEL = "model"
    GOLD = "gold"
    VERSION = "version"
    TIME = "time"
    SECONDS = "seconds"
    REASON = "reason"
    IGNORE = "ignore"


@dataclass(frozen=True)
class Column:
    name: str
    role: Role
    question: str = ""
    rater: str = ""
    """Whose column this is. Where a RATER column has the same value, that column holds the names."""
    item: str = ""
    """The item that the column is about, where raters are in rows."""
    option: str = ""
    """The label that a tick in this column stands for, where a set has a column per label."""


@dataclass(frozen=True)
class Shape:
    """Where the table lies in its grid. Rows count from 0."""

    header_start: int = 0
    header_rows: int = 1
    data_start: int = 1
    data_end: int | None = None


@dataclass(frozen=True)
class TableMapping:
    grid: str
    shape: Shape
    columns: tuple[Column, ...]
    used: bool = True
    platform: str = ""
    batch: str = ""
    """Put before its keys, where a batch that was added later reuses earlier ids."""

    def having(self, *roles: Role) -> list[int]:
        return [index for index, column in enumerate(self.columns) if column.role in roles]

    @property
    def holds_ratings(self) -> bool:
        return bool(self.having(Role.LABEL, Role.COUNT))

    @property
    def table_rater(self) -> str | None:
        """The rater whose own table this is, if it is one rater's."""
        raters = {self.columns[index].rater for index in self.having(Role.LABEL)}
        return (raters.pop() or None) if len(raters) == 1 and not self.having(Role.RATER) else None

    @property
    def layout(self) -> str:
        if any(self.columns[index].item for index in self.having(Role.LABEL)):
            return "transposed"
        if self.having(Role.COUNT):
            return "counts"
        if not self.holds_ratings:
            return "side"
        named = any(self.columns[index].rater for index in self.having(Role.LABEL))
        return "wide" if named and not self.having(Role.RATER) else "long"


@dataclass(frozen=True)
class QuestionMapping:
    scale: str | None = None
    categories: tuple[str, ...] = ()
    corrections: dict[str, str] = field(default_factory=dict)
    """Typos, and the label that each stands for."""
    subject: str = ""
    """The column that spans or boxes lie in."""


@dataclass(frozen=True)
class Mapping:
    """Fields that are None are asked about when the data makes them matter."""

    tables: tuple[TableMapping, ...]
    questions: dict[str, QuestionMapping] = field(default_factory=dict)
    """By name. The entry under the empty name serves the questions that have none."""
    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()
    blank_label: str | None = None
    keep_spellings: bool = False
    keep_key_spaces: bool = False
    keep_repeats: bool = False
    seats: bool = False
    rater_corrections: dict[str, str] = field(default_factory=dict)
    same_id: Literal["same-item", "separate", "questions"] | None = None
    blank_keys: Literal["above", "skip"] | None = None
    join_by_position: bool | None = None
    day_first: bool | None = None
    offsets: Literal["code-points", "utf-16"] | None = None

    @property
    def rated_tables(self) -> list[TableMapping]:
        return [table for table in self.tables if table.used and table.holds_ratings]

    def with_columns(self, changed: Callable[[Column], Column]) -> Mapping:
        return replace(self, tables=tuple(replace(t, columns=tuple(map(changed, t.columns))) for t in self.tables))

    def of(self, question: str) -> QuestionMapping:
        return self.questions.get(question) or self.questions.get("", QuestionMapping())

"""A used table with its mapping, less the rows that its platform does not count as ratings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from review_app.importing.detection.hints import names_an_outcome
from review_app.importing.formats.cells import evaluated
from review_app.importing.platforms import own_name, platform_named
from review_app.importing.table import Table
from review_app.model.arrays import Ints
from review_app.model.dataset import Notice
from review_app.model.errors import ReviewError
from review_app.model.grid import Grid
from review_app.model.i18n import _, ngettext
from review_app.model.mapping import Mapping, Role, TableMapping

_SUBTOTALS = ("Subtotal", "SUBTOTAL", "Sub-total", "Sub total", "小计", "小計")


@dataclass(frozen=True, eq=False)
class Part:
    number: int
    table: Table
    mapping: TableMapping

    @property
    def name(self) -> str:
        return self.table.grid.name

    @property
    def height(self) -> int:
        return self.table.body.height

    def name_of(self, column: int) -> str:
        platform, name = platform_named(self.mapping.platform), self.mapping.columns[column].name
        return platform.field_name(name) if platform else name

    @property
    def raters(self) -> frozenset[str]:
        """Those that its label columns are headed with."""
        return frozenset(self.mapping.columns[n].rater for n in self.mapping.having(Role.LABEL))

    def linked(self, role: Role, column: int) -> list[int]:
        """The columns of a role that go with a label column: its own, or those for the whole row."""
        rater = self.mapping.columns[column].rater
        return [n for n in self.mapping.having(role) if self.mapping.columns[n].rater in (rater, "")]


def coded(cells: pl.Series) -> tuple[Ints, list[str]]:
    """A column with few distinct values as codes into those values. Blanks get the code after the last."""
    # A sample mostly holds every value, and looking values up is quicker than collecting them.
    sample = cells.head(2000).append(cells.gather_every(len(cells) // 3000)) if len(cells) > 20_000 else cells
    values = sample.drop_nulls().unique()
    codes = evaluated(cells.to_frame(), pl.first().cast(pl.Enum(values), strict=False))
    if codes.null_count() > cells.null_count():
        values = values.append(cells.filter(codes.is_null()).drop_nulls().unique())
        codes = cells.cast(pl.Enum(values))
    return codes.to_physical().cast(pl.Int32).fill_null(len(values)).to_numpy(), values.to_list()


def used_parts(grids: Sequence[Grid], mapping: Mapping, notices: list[Notice]) -> list[Part]:
    parts = []
    for number, (grid, table_mapping) in enumerate(zip(grids, mapping.tables, strict=True)):
        if len(table_mapping.columns) != grid.cells.width:
            raise ReviewError(
                _("The mapping was made for other columns than those of {table}.").format(table=grid.name)
            )
        if table_mapping.used:
            table = _without_non_ratings(Table.of(grid, table_mapping.shape), table_mapping, notices)
            table = _without_dividers(table, table_mapping, notices)
            if table.body.height:
                parts.append(Part(number, table, table_mapping))
            _note_cut_rows(grid, table_mapping, notices)
        elif grid.cells.height:
            message = _("{table} was not used: it is hidden, or holds nothing that matches the ratings.")
            notices.append(Notice("unused_table", 1, message.format(table=grid.name)))
    return parts


def _without_non_ratings(table: Table, mapping: TableMapping, notices: list[Notice]) -> Table:
    platform = platform_named(mapping.platform)
    dropped = np.zeros(table.body.height, dtype=bool)
    for n, header in enumerate(table.headers):
        if platform and (pattern := platform.not_ratings.get(own_name(header))):
            cells = table.column(n).str.strip_chars()
            dropped |= cells.str.contains(f"(?is)^({pattern})$").fill_null(False).to_numpy()
    if count := int(dropped.sum()):
        message = ngettext(
            "{n:,} row of {table} is a skip, a draft or rejected work, and does not count.",
            "{n:,} rows of {table} are skips, drafts or rejected work, and do not count.",
            count,
        )
        notices.append(
            Notice("not_a_rating", count, message.format(n=count, table=table.grid.name), table.places(dropped))
        )
    return table.where(~dropped)


def _without_dividers(table: Table, mapping: TableMapping, notices: list[Notice]) -> Table:
    """Subtotals, headings such as `Part B` alone in the column of ids, and a `majority` row among raters' rows."""
    filled = [n for n in range(table.body.width) if table.column(n).count()]
    if len(filled) < 3:
        return table
    first, *rest = map(pl.nth, filled)
    divides = first.is_in(_SUBTOTALS)
    if mapping.columns[filled[0]].role is Role.ITEM and any(
        table.column(n).has_nulls() for n in mapping.having(Role.TEXT)
    ):
        divides |= pl.all_horizontal(column.is_null() for column in rest) & first.str.contains(r"[^\x00-\x7f]| ")
    for n in mapping.having(Role.RATER) if mapping.layout == "transposed" else ():
        divides |= pl.nth(n).is_in([name for name in table.column(n).drop_nulls() if names_an_outcome(name)])
    if not (dividers := evaluated(table.body, divides.fill_null(False)).to_numpy()).any():
        return table
    notices.append(_outside_table(table.grid, table.rows[dividers].tolist()))
    return table.where(~dividers)


def _note_cut_rows(grid: Grid, mapping: TableMapping, notices: list[Notice]) -> None:
    shape = mapping.shape
    under_header = range(shape.header_start + shape.header_rows, shape.data_start)
    below = range(shape.data_end or grid.cells.height, grid.cells.height)
    outside = [*range(shape.header_start), *under_header[:100], *below[:100]]
    if rows := [row + 1 for row in outside if row < grid.cells.height and any(grid.cells.row(row))]:
        notices.append(_outside_table(grid, rows))


def _outside_table(grid: Grid, rows: list[int]) -> Notice:
    message = ngettext(
        "{n:,} row of {table} was read as a title, instruction or total, not as data.",
        "{n:,} rows of {table} were read as titles, instructions or totals, not as data.",
        len(rows),
    )
    places = tuple((grid.name, row) for row in rows[:100])
    return Notice("outside_table", len(rows), message.format(n=len(rows), table=grid.name), places)

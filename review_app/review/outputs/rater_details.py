"""Columns of the sources that say who a rater is: an e-mail address beside an id, or a sheet that lists the team."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import polars as pl

from review_app.importing.platforms import platform_named
from review_app.importing.table import Table
from review_app.model.grid import Grid
from review_app.model.mapping import Role, TableMapping
from review_app.model.spelling import folded, folded_name, number
from review_app.model.version import Version

ROLES = (
    *("rater", "annotator", "coder", "worker", "labeller", "labeler", "judge", "reviewer"),
    *("标注员", "标注者", "评分员"),
)
_ROLE = "|".join(ROLES)
_CONTACT = re.compile(r"(?i)e-?mail|phone|mobile|wechat|(?<![a-z])ip(?![a-z])|ip_?addr|邮箱|电话|手机|微信|工号")
_WHOSE = f"{_ROLE}|user|login|account|full|first|last|sur|given|family|real|display|nick|your"
_NAME = re.compile(rf"(?i)^(?:(?:{_WHOSE})[\s_.-]?)*(?:{_WHOSE}|name|(?<=.)id)$|姓名|名字|昵称|账号|用户名")
_OF_PEOPLE = re.compile(rf"(?i)(?:{_ROLE})s?(?:[\s_.-]?(?:id|name))?$")
_MOST_ROWS_ACROSS = 30


@dataclass(frozen=True)
class Detail:
    grid: Grid
    index: int
    """Of the column, from 0; of the row if `across`."""
    header: str
    owners: dict[str, str]
    """For each of its cells, the rater whom it points to. Empty for someone who is not among the raters."""
    are_names: bool
    """Whether notes might call the rater so."""
    is_id: bool = False
    across: bool = False


def heads_people(header: str) -> bool:
    return bool(_OF_PEOPLE.search(header))


class _Search:
    def __init__(self, version: Version, people: Collection[str]) -> None:
        typos = {folded_name(typo): name for typo, name in version.mapping.rater_corrections.items()}
        self._known = typos | {folded_name(name): name for name in people}
        self._people = set(people)
        self._models = {folded_name(name) for name in version.dataset.raters} - self._known.keys()
        self._labels = {folded(label) for question in version.dataset.questions for label in question.labels}
        self._items = version.dataset.items

    def _who(self, cell: str) -> str:
        return cell if cell in self._people else self._known.get(folded_name(cell), "")

    def _ids(self, cells: pl.Series) -> dict[str, str]:
        return {cell: self._who(cell) for cell in cells.drop_nulls().unique() if folded_name(cell) not in self._models}

    def _one_to_one(self, ids: pl.Series, cells: pl.Series) -> dict[str, str]:
        """The cells' owners, if each rater has one value and nobody else has it."""
        both = pl.DataFrame({"id": ids, "cell": cells}).drop_nulls()
        for rows in (both.head(2000), both):
            pairs = {(self._who(id_) or id_, cell) for id_, cell in rows.unique().iter_rows()}
            if not len(pairs) == len({id_ for id_, _cell in pairs}) == len({cell for _id, cell in pairs}):
                return {}
        return {cell: self._who(id_) for id_, cell in pairs if folded(cell) not in self._labels}

    def in_ratings(self, grid: Grid, mapping: TableMapping) -> Iterator[Detail]:
        table, platform = Table.of(grid, mapping.shape), platform_named(mapping.platform)
        ids = mapping.having(Role.RATER)
        for n in ids:
            yield Detail(grid, n, table.headers[n], self._ids(table.column(n)), are_names=True, is_id=True)
        for n in mapping.having(Role.INFO, Role.IGNORE, Role.REASON):
            cells, name = table.column(n), mapping.columns[n].name
            header, owners = platform.field_name(name) if platform else name, dict[str, str]()
            # With a row or so for each rater, every column would seem to be about the rater.
            if cells.count() >= 2 * cells.drop_nulls().n_unique() or _NAME.search(header):
                for found in (self._one_to_one(table.column(own), cells) for own in ids):
                    owners |= found if len(found) > 1 or _NAME.search(header) else {}
            rater = mapping.table_rater or mapping.columns[n].rater
            if rater and _NAME.search(header) and cells.drop_nulls().n_unique() == 1:
                owners = dict.fromkeys(cells.drop_nulls().head(1), self._who(rater))
            are_names = bool(owners) and bool(_NAME.search(header) or all("@" in cell for cell in owners))
            if not owners and _CONTACT.search(header) and (ids or rater) and not self._of_items(table, mapping, n):
                owners = dict.fromkeys(cells.drop_nulls().unique(), "")
            if owners:
                yield Detail(grid, n, header, owners, are_names)

    @staticmethod
    def _of_items(table: Table, mapping: TableMapping, column: int) -> bool:
        """Whether the column has one value for each item, whoever rated it."""
        keys = table.body[:, mapping.having(Role.ITEM)]
        if not keys.width or not mapping.having(Role.RATER):
            return table.column(column).n_unique() > table.body.height / 2
        return keys.n_unique() == keys.with_columns(value=table.column(column)).n_unique()

    def in_list(self, grid: Grid, across: bool) -> Iterator[Detail]:
        """A table that is not used for ratings, and has a column of raters."""
        cells = grid.cells.transpose() if across else grid.cells
        for own, ids in enumerate(cells):
            found = self._ids(ids.head(5000))
            known = [cell for cell, rater in found.items() if rater and folded(cell) not in self._labels]
            if len(known) < max(2, len(found) / 3):
                continue
            top = ids.is_in(known).arg_true()[0]
            headers = [cell or "" for cell in cells.row(top - 1)] if top else [""] * cells.width
            if all(number(cell) is not None and len(cell) < 6 for cell in known) and not heads_people(headers[own]):
                continue
            yield Detail(
                grid, own, headers[own], self._ids(ids[top:].filter(ids[top:].is_in(known))), False, True, across
            )
            for n, header in enumerate(headers):
                owners = self._one_to_one(ids[top:], cells[top:, n]) if n != own else {}
                if not owners and _CONTACT.search(header):
                    owners = dict.fromkeys(cells[top:, n].drop_nulls(), "")
                if not _CONTACT.search(header):
                    owners = {cell: rater for cell, rater in owners.items() if not _is_figure(cell)}
                if (any(owners.values()) or _CONTACT.search(header)) and not self._items.keys.is_in(list(owners)).any():
                    are_names = bool(_NAME.search(header)) or all("@" in cell for cell in owners)
                    yield Detail(grid, n, header, owners, are_names, across=across)
            return


def _is_figure(cell: str) -> bool:
    value = number(cell)
    return value is not None and (abs(value) < 100_000 or bool(value % 1))


def rater_details(version: Version, people: Collection[str]) -> list[Detail]:
    search, found = _Search(version, people), list[Detail]()
    for grid, mapping in zip(version.grids(), version.mapping.tables, strict=True):
        if mapping.used and mapping.holds_ratings:
            found += search.in_ratings(grid, mapping)
        elif grid.cells.height and not mapping.used:
            found += search.in_list(grid, across=False)
            found += search.in_list(grid, across=True) if grid.cells.height <= _MOST_ROWS_ACROSS else ()
    # What several raters' own tables have alike, such as a project's name, is about none of them.
    claimed: dict[str, set[str]] = {}
    for cell, rater in (pair for detail in found for pair in detail.owners.items() if pair[1] and not detail.is_id):
        claimed.setdefault(cell, set()).add(rater)
    return [d for d in found if d.is_id or any(len(claimed.get(cell, ())) < 2 for cell in d.owners)]

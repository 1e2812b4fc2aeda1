"""Labels that were typed into a spreadsheet, matched with the project's items."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
import polars as pl

from review_app.importing.formats.files import read_sources
from review_app.importing.missing import is_missing
from review_app.model import progress
from review_app.model.dataset import Items
from review_app.model.errors import ReviewError
from review_app.model.formula_guard import unguarded
from review_app.model.grid import Grid
from review_app.model.i18n import _, listed
from review_app.model.spelling import folded
from review_app.review.items.typed_answers import check_fits, chosen_label
from review_app.review.sources.matching import found_as_numbers
from review_app.review.standing import Standing

_OTHER_COLUMNS = (
    "question",
    "note",
    "comment",
    "reason",
    "rater",
    "status",
    "method",
    "votes",
    "decided_by",
    "decided_at",
)
_HEADER_ROWS = 20


@dataclass(frozen=True, eq=False)
class Answer:
    standing: Standing
    item: int
    label: str | None
    """None where the row has only a comment, or says that the item is excluded."""
    cells: dict[str, str]

    @property
    def note(self) -> str:
        return self.cells["note"] or self.cells["comment"] or self.cells["reason"]


@dataclass(frozen=True, eq=False)
class AnswerSheet:
    column: str
    """The one that holds the labels, which tells what kind of sheet it is."""
    answers: list[Answer]
    problems: list[str]


def _letters(cells: pl.Expr) -> pl.Expr:
    return cells.str.replace_all(r"_x[0-9A-F]{4}_|[^\p{L}\p{N}]", "").str.to_lowercase()


def _rows(grid: Grid, label_columns: Sequence[str], items: Items) -> tuple[str, pl.DataFrame] | None:
    for header, cells in enumerate(grid.cells.head(_HEADER_ROWS).rows()):
        names = [folded(cell or "") for cell in cells]
        if "item" in names and (column := next((name for name in label_columns if name in names), None)):
            return column, _located(grid.cells.with_row_index("row", 1)[header + 1 :], names, column, items)
    return None


def _located(cells: pl.DataFrame, names: list[str], column: str, items: Items) -> pl.DataFrame:
    """With each row's item, and whether the sheet shows another text than that item has now."""

    def under(name: str) -> pl.Expr:
        return pl.nth(names.index(name) + 1) if name in names else pl.lit(None, pl.String)

    exact, plain = (
        cells.select(key).to_series() for key in (under("item"), unguarded(under("item")).str.strip_chars())
    )
    position = items.find(exact)
    for find in items.find, partial(found_as_numbers, items):
        if (position < 0).any():
            position = np.where(position >= 0, position, find(plain))
    others = [name for name in items.text_columns if folded(name) not in ("item", *_OTHER_COLUMNS)]
    differs = [
        _letters(under(folded(name))) != _letters(pl.lit(items.columns[name].gather(position))) for name in others
    ]
    rows = cells.select(
        "row",
        item=under("item"),
        label=under(column),
        plain=unguarded(under(column)),
        position=pl.Series(position),
        other_text=pl.any_horizontal(False, *differs),
        **{name: unguarded(under(name)).str.strip_chars().fill_null("") for name in _OTHER_COLUMNS},
    )
    commented = (pl.col("comment") != "") | (pl.col("reason") != "")
    return rows.filter(pl.col("label").is_not_null() | commented | (pl.col("status") == "excluded"))


def read_answers(
    path: Path, standings: Sequence[Standing], label_columns: Sequence[str], allow_new: bool = False
) -> list[AnswerSheet]:
    found = [
        (grid, *rows)
        for grid in read_sources([path])[0]
        if (rows := _rows(grid, label_columns, standings[0].dataset.items))
    ]
    if not found:
        raise ReviewError(
            _("{path} needs the column “item”, and one of: {names}.").format(path=path, names=", ".join(label_columns))
        )
    return [_matched(grid.name, column, rows, standings, allow_new) for grid, column, rows in found]


def _matched(
    table: str, column: str, rows: pl.DataFrame, standings: Sequence[Standing], allow_new: bool
) -> AnswerSheet:
    by_name = {standing.question.name: standing for standing in standings}
    label_of = cache(lambda standing, typed: chosen_label(standing, typed, allow_new))
    answers: dict[tuple[Standing, int, str], Answer] = {}
    problems = []
    for _n, row in zip(
        progress.counting(_("Matching the rows"), range(rows.height)), rows.iter_rows(named=True), strict=True
    ):
        try:
            standing = _standing_for(row["question"], by_name)
            typed = row["label"] if standing.counted.known(row["label"] or "") else row["plain"] or ""
            is_empty_answer = standing.question.scale.notation is not None and typed.strip() == "[]"
            is_gap = not (is_empty_answer or standing.counted.known(typed)) and (is_missing(typed) or typed == "NA")
            if is_gap and not (row["comment"] or row["reason"] or row["status"] == "excluded"):
                continue
            if row["position"] < 0:
                message = _("There is no item “{key}”. A spreadsheet may have changed it, as it does with dates.")
                raise ReviewError(message.format(key=row["item"] or ""))
            if row["other_text"]:
                message = _(
                    "The item “{key}” has another text in the project. The sheet is of other items, or older "
                    "than an update."
                )
                raise ReviewError(message.format(key=row["item"]))
            label = None if is_gap else label_of(standing, typed)
            if label:
                check_fits(standing, row["position"], label)
            answer = Answer(standing, row["position"], label, {name: row[name] for name in _OTHER_COLUMNS})
            if answers.setdefault((standing, answer.item, row["rater"]), answer).label != label:
                raise ReviewError(_("The item “{key}” has another label further up.").format(key=row["item"]))
        except ReviewError as error:
            problems.append(_("{table}, row {row}: {problem}").format(table=table, row=row["row"], problem=error))
    return AnswerSheet(column, list(answers.values()), problems)


def _standing_for(name: str, by_name: dict[str, Standing]) -> Standing:
    if not name and len(by_name) == 1:
        return next(iter(by_name.values()))
    if name not in by_name:
        raise ReviewError(_("Its “question” must be one of: {names}.").format(names=listed(list(by_name))))
    return by_name[name]

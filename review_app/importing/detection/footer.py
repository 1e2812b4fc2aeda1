"""The totals, tallies and footnotes under a table."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median

from review_app.importing.missing import comparable
from review_app.model.spelling import folded, number

_TOTALS = re.compile(
    r"((grand |sub ?)?totals?|sum|mean|average|avg|median|count|std|sd|agreement|(\w+'?s?'? )?kappa|summe|gesamt)"
    r"\b.{0,20}"
    r"|(合计|合計|总计|總計|小计|总数|平均|均值|一致率|统计).{0,6}"
)

Row = tuple[str | None, ...]


@dataclass(frozen=True)
class _Body:
    """What the upper rows of the table hold."""

    columns: list[Counter[str]]
    numeric: set[int]
    coded: set[int]
    """Columns with a few recurring values, which together are `codes`."""
    codes: set[str]
    key: int | None
    """The first column, if it is always filled and names the row."""
    usual_fill: float

    @classmethod
    def of(cls, rows: list[Row]) -> _Body:
        columns = [Counter(filter(None, map(comparable, cells))) for cells in zip(*rows, strict=True)]
        filled = [n for n, counts in enumerate(columns) if counts]
        numeric = {n for n in filled if all(number(value) is not None for value in columns[n])}
        coded = {n for n in filled if len(columns[n]) <= min(30, columns[n].total() * 0.6)}
        key = next((n for n in filled[:1] if n not in coded and columns[n].total() == len(rows)), None)
        codes = {value for n in coded for value in columns[n]}
        return cls(columns, numeric, coded, codes, key, median(len(_filled(row)) for row in rows))

    def is_foreign_figure(self, column: int, cell: str) -> bool:
        """A percentage, or a number that cannot be one more of the column's codes."""
        value = number(cell.strip("% "))
        if value is None or column not in self.coded or folded(cell) in self.codes:
            return False
        if column not in self.numeric or "%" in cell:
            return True
        known = [number(code) or 0 for code in self.columns[column]]
        return value > max(known) + 2 or (value % 1 > 0 and not any(code % 1 for code in known))

    def lacks_key(self, row: Row) -> bool:
        if self.key is None:
            return False
        cell = row[self.key]
        numbered = all(re.search(r"\d", value) for value in self.columns[self.key])
        return cell is None or (numbered and not re.search(r"\d", cell))

    def is_summary(self, row: Row) -> bool:
        (column, first), *others = cells = _filled(row)
        if not all(number(cell.strip("% ")) is not None for _n, cell in others):
            return False
        foreign = [self.is_foreign_figure(n, cell) for n, cell in cells if n in self.coded]
        if _TOTALS.fullmatch(folded(first)) and self.columns[column][folded(first)] <= 1:
            # `mean` or `Average food` may be an item, and then its ratings are like the other rows'.
            usual = bool(others) and all(any(folded(cell) in own for own in self.columns[1:]) for _n, cell in others)
            return self.key is None or self.lacks_key(row) or not usual
        if self.key is None:
            return len(foreign) > 1 and all(foreign)
        return self.lacks_key(row) and 2 * sum(foreign) > len(foreign)

    def is_footnote(self, row: Row, set_apart: bool) -> bool:
        (column, cell), *others = _filled(row)
        if others or self.usual_fill <= 1 or comparable(cell) in self.codes:
            return False
        return number(cell) is None if column in self.numeric else set_apart or not re.search(r"\w", cell)


def _filled(row: Row) -> list[tuple[int, str]]:
    return [(n, cell) for n, cell in enumerate(row) if cell]


def footer_start(top: list[Row], bottom: dict[int, Row]) -> int | None:
    """`top` are the table's first rows, and `bottom` its last that are not empty, by their place in the grid."""
    if not bottom:
        return None
    body, start = _Body.of(top[: max(len(top) * 2 // 3, 1)]), None
    for n in reversed(bottom):
        set_apart = any(above not in bottom for above in range(max(n - 3, min(bottom)), n))
        if not (body.is_summary(bottom[n]) or body.is_footnote(bottom[n], set_apart)):
            break
        start = n
    # A tally under an empty row may have headers and small counts of its own, which look like ratings.
    for gap in (n for n in bottom if n - 1 not in bottom and n > min(bottom)):
        block = [row for n, row in bottom.items() if n >= gap]
        if all(body.lacks_key(row) or body.is_summary(row) for row in block) and any(map(body.is_summary, block)):
            return min(gap, start or gap)
    return start

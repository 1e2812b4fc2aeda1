"""Finding the table in a grid: past titles and instructions, under its header, above any totals."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import dropwhile
from statistics import median

import polars as pl

from review_app.importing.detection.footer import footer_start
from review_app.importing.detection.hints import Hint, hint_of
from review_app.importing.marks.label_lists import literal
from review_app.importing.missing import comparable
from review_app.model.grid import Grid
from review_app.model.mapping import Shape
from review_app.model.spelling import folded, number

_TOP = 40
_BOTTOM = 40
_LONGEST_HEADER = 60
Row = tuple[str | None, ...]


@dataclass
class _Evidence:
    """What the columns usually hold, by which a row can be told to be data or not."""

    counts: list[Counter[str]]
    repeated: Counter[str]
    """In how many rows each label-like value occurs, in any column."""
    numeric: set[int]
    typed: set[int]
    """Columns of numbers or of a few recurring values."""
    usual_fill: float

    @classmethod
    def of(cls, rows: list[Row]) -> _Evidence:
        lower = rows[len(rows) // 4 + (len(rows) > 1) :][: len(rows) - 1] or rows
        keys = [[comparable(cell) for cell in row] for row in rows]
        counts = [Counter(filter(None, column)) for column in zip(*keys, strict=True)]
        repeated = Counter(key for row in keys for key in set(row) if key)
        numeric, typed = set(), set()
        for n, column in enumerate(zip(*keys[-len(lower) :], strict=True)):
            values = list(filter(None, column))
            if values and sum(number(value) is not None for value in values) >= 0.8 * len(values):
                numeric.add(n)
            if values and (n in numeric or sum(repeated[value] > 1 for value in values) >= 0.6 * len(values)):
                typed.add(n)
        return cls(counts, repeated, numeric, typed, median(_fill(row) for row in lower))

    def fits(self, column: int, cell: str) -> bool:
        key = comparable(cell)
        if key is None:
            return True
        return number(key) is not None if column in self.numeric else self.repeated[key] > 1

    def holds_marks(self, cell: str) -> bool:
        """A list, or labels with signs between them, of which one is also given alone."""
        pieces = [comparable(piece) for piece in re.split(r"[|\n;；#、,，]", cell) if piece.strip()]
        are_labels = not any(_is_wordy(piece or "") for piece in pieces)
        return bool(literal(cell)) or (are_labels and any(self.repeated[piece or ""] for piece in pieces))

    def fit(self, row: Row) -> float:
        verdicts = [self.fits(n, cell) for n, cell in enumerate(row) if cell and n in self.typed]
        return sum(verdicts) / len(verdicts) if verdicts else 0

    def header_words(self, row: Row) -> int:
        """Cells such as `id` or `rater 2` that are unlike what stands below them."""
        return sum(
            len(cell) <= 30 and hint_of(cell) is not Hint.NONE and (n in self.typed or len(cell.split()) == 1)
            for n, cell in enumerate(row)
            if cell and (n not in self.typed or not self.fits(n, cell)) and not self._one_of_a_series(n, cell)
        )

    def _one_of_a_series(self, column: int, cell: str) -> bool:
        stem = re.sub(r"\d+", "#", folded(cell))
        return "#" in stem and sum(re.sub(r"\d+", "#", key) == stem for key in self.counts[column]) > 1

    def is_rule(self, row: Row) -> bool:
        """A line of dashes under the header, or of units and ranges in brackets."""
        cells = [cell for cell in row if cell]
        if set(cells) == {"-"}:
            return len(cells) < self.usual_fill and not self.repeated["+"]
        return all(re.fullmatch(r"[-=:_ ]{3,}|[(（].*[)）]", cell) for cell in cells)

    def is_data(self, row: Row) -> bool:
        if _fill(row) < self.usual_fill / 2 or self.fit(row) <= 0.5 or self.is_rule(row):
            return False
        # Raters, items or labels may be numbered, which makes a header look like data.
        numbers = [number(cell) for cell in row[1:] if cell]
        counting = len(numbers) > 1 and None not in numbers and numbers == sorted(set(numbers))  # type: ignore[type-var]
        if counting and (row[0] is None or (0 in self.numeric and number(row[0]) is None)):
            return False
        return not self.header_words(row)

    def header_score(self, row: Row) -> int:
        short = sum(bool(cell and len(cell) <= _LONGEST_HEADER) for n, cell in enumerate(row) if n in self.typed)
        return sum(bool(row[n]) for n in self.typed) + short + 2 * self.header_words(row)


def _fill(row: Row) -> int:
    return sum(cell is not None for cell in row)


def find_shape(grid: Grid) -> Shape:
    cells = grid.cells
    if grid.named or not cells.height:
        return Shape()
    filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series().arg_true()
    if len(filled) < 2:
        return Shape()
    sampled = filled.head(max(_TOP, min(300, 30_000 // cells.width))).to_list()
    rows = dict(zip(sampled, cells[sampled].rows(), strict=True))
    # A header that is repeated further down must not pass for a recurring value.
    first_worded = next((r for r in rows.values() if sum(hint_of(c) is not Hint.NONE for c in r[:50] if c) > 1), None)
    echoes = [n for n, row in rows.items() if row == first_worded][1:]
    evidence = _Evidence.of([row for n, row in rows.items() if n not in echoes or len(echoes) > len(rows) / 10])
    shape = _header(dict(list(rows.items())[:_TOP]), evidence)
    body = [row for n, row in rows.items() if n >= shape.data_start]
    last = [n for n in filled.tail(_BOTTOM).to_list() if n > shape.data_start]
    return replace(shape, data_end=footer_start(body, dict(zip(last, cells[last].rows(), strict=True))))


def _header(rows: dict[int, Row], evidence: _Evidence) -> Shape:
    first_data = next((n for n, row in rows.items() if evidence.is_data(row)), None)
    if first_data is None:
        start = max(rows, key=lambda n: _fill(rows[n]))
        return Shape(start, 1, start + 1)
    above = [n for n in rows if n < first_data]
    wide_enough = [n for n in above if 2 * sum(bool(rows[n][c]) for c in evidence.typed) >= len(evidence.typed)]
    if not wide_enough:
        return Shape(first_data, 0, first_data)
    start = end = max(wide_enough, key=lambda n: evidence.header_score(rows[n]))
    if start - 1 in above and _one_header(rows[start - 1], rows[start]):
        start -= 1
    elif end + 1 in above and _one_header(rows[end], rows[end + 1]):
        end += 1
    data_start = next((n for n in above if n > end and not _is_instruction(rows[n], evidence)), first_data)
    return Shape(start, end - start + 1, data_start)


def _one_header(upper: Row, lower: Row) -> bool:
    """Whether the upper row groups the lower one's columns, as merged cells do."""
    if any(cell and len(cell) > _LONGEST_HEADER for cell in (*upper, *lower)) or _fill(lower) < 2:
        return False
    names = [cell for cell in lower if cell]
    columns = [(up, low) for up, low in zip(upper, lower, strict=True) if up or low]
    from_first = dropwhile(lambda pair: not pair[0], columns)
    spans = any(not up for up, _low in from_first) or len(set(filter(None, upper))) < _fill(upper)
    needs_upper = len(set(names)) < len(names) or any(up and low in (None, up) for up, low in columns)
    return spans and needs_upper and any(up for up, _low in columns[1:])


def _is_wordy(cell: str) -> bool:
    return len(cell.encode()) > 25 or len(cell.split()) > 3


def _is_instruction(row: Row, evidence: _Evidence) -> bool:
    """Sentences or rules where labels belong. A row of rare labels is data."""
    if evidence.is_rule(row):
        return True
    cells = [cell for n, cell in enumerate(row) if cell and n in evidence.typed]
    wordy = [_is_wordy(cell) and not evidence.holds_marks(cell) for cell in cells]
    return bool(cells) and evidence.fit(row) == 0 and sum(wordy) > len(cells) / 2

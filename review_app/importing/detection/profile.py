"""What a column looks like, from a sample of its cells."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np
import polars as pl

from review_app.importing.detection.contents import are_chats, are_pictures
from review_app.importing.detection.hints import Hint
from review_app.importing.marks.label_lists import Splitter
from review_app.importing.marks.regions import region_kind, region_labels
from review_app.importing.marks.ticks import are_ticks
from review_app.importing.missing import comparable
from review_app.model.arrays import Floats
from review_app.model.spelling import folded_name, number

_SAMPLE = 1000
_MAY_BE_SEVERAL = re.compile(r"[\[|\n;；#、,，]")


def _spread(cells: pl.Series) -> pl.Series:
    """Rows from all over the table, at no fixed step, which could fall in with the raters' turns."""
    if len(cells) <= 2 * _SAMPLE:
        return cells
    return cells.gather(np.sort((np.arange(_SAMPLE) * 0.6180339887498949 % 1 * len(cells)).astype(int)))


@dataclass(eq=False)
class Profile:
    index: int
    name: str
    header: str
    hint: Hint
    cells: pl.Series
    _sampled_rows: dict[int, pl.Series] = field(default_factory=dict)

    @cached_property
    def _cell_counts(self) -> Counter[str]:
        return Counter(_spread(self.cells if self.coverage > 0.5 else self.cells.drop_nulls()).drop_nulls().to_list())

    @cached_property
    def regions(self) -> str | None:
        bracketed = any(cell.lstrip().startswith(("[", "{")) for cell in islice(self._cell_counts, 30))
        return region_kind(self.cells) if bracketed else None

    @cached_property
    def _splitter(self) -> Splitter | None:
        """If the cells are sets: they differ as wholes, and it is their labels that recur."""
        cells = self._cell_counts
        if self.hint is Hint.ID or not _MAY_BE_SEVERAL.search("".join(cells)) or self.regions:
            return None
        words = _MAY_BE_SEVERAL.split("|".join(islice(cells, 60)))
        if len(words) > 60 and len({word.strip() for word in words}) > 0.9 * len(words):
            return None
        splitter = Splitter(cells, is_set=any("|" in cell for cell in cells))
        labels = Counter(label for cell in cells for label in set(splitter.labels(cell)))
        recur = len(labels) <= max(0.7 * labels.total(), 12 * bool(splitter.lists)) and len(labels) <= max(
            len(cells), 12
        )
        return splitter if recur and any(len(splitter.labels(cell)) > 1 for cell in cells) else None

    @property
    def holds_marks(self) -> bool:
        return bool(self.regions or self._splitter)

    def _keys(self, cell: str | None) -> list[str]:
        if cell is None:
            return []
        labels = region_labels(cell) if self.regions else self._splitter.labels(cell) if self._splitter else [cell]
        return sorted(set(filter(None, map(comparable, labels))))

    @cached_property
    def counts(self) -> Counter[str]:
        """Of the values, or of the labels within sets, spans and boxes."""
        found: Counter[str] = Counter()
        for cell, count in islice(self._cell_counts.items(), 100 if self.regions else None):
            for key in self._keys(cell):
                found[key] += count
        return found

    @cached_property
    def sample(self) -> list[str | None]:
        """The same rows in every column."""
        cells = _spread(self.cells).to_list()
        if self.regions:
            return cells
        keys = {cell: "|".join(self._keys(cell)) or None for cell in set(cells)}
        return [keys[cell] for cell in cells]

    @cached_property
    def numbers(self) -> Floats:
        values = {key: number(key) if key else None for key in set(self.sample)}
        return np.array([values[key] for key in self.sample], dtype=float)

    @cached_property
    def filled(self) -> int:
        return self.counts.total()

    @cached_property
    def length(self) -> float:
        """In bytes, so that a Chinese sentence is as long as an English one."""
        return sum(len(key.encode()) * count for key, count in self.counts.items()) / max(self.filled, 1)

    @cached_property
    def numeric(self) -> bool:
        return not self.holds_marks and self.share_of(key for key in self.counts if number(key) is not None) >= 0.9

    @cached_property
    def whole_numbers(self) -> bool:
        """But for a few slips."""
        return self.numeric and self.share_of(key for key in self.counts if re.fullmatch(r"[0-9]{1,18}", key)) > 0.9

    @property
    def varied(self) -> bool:
        """Few values recur, as with ids and texts."""
        return not self.holds_marks and self.filled >= 8 and len(self.counts) > 0.8 * self.filled

    @property
    def may_hold_labels(self) -> bool:
        return self.filled > 0 and (not self.varied or self.numeric) and (self.length <= 60 or len(self.counts) <= 12)

    @property
    def few_values(self) -> bool:
        """A handful of short values that recur, as labels do."""
        return 0 < len(self.counts) <= min(12, self.filled / 2) and (self.length <= 20 or len(self.counts) <= 7)

    @property
    def prose(self) -> bool:
        return (
            not (self.numeric or self.holds_marks) and self.length > 20 and len(self.counts) > min(12, self.filled / 8)
        )

    @property
    def is_free_text(self) -> bool:
        return self.prose and self.varied and self.length > 40

    @property
    def is_exhibit(self) -> bool:
        """Pictures or conversations. A few pictures that recur may be what raters chose among."""
        some = list(islice(self._cell_counts, 5))
        if not any("." in cell[-6:] or "?" in cell or cell.lstrip().startswith(("[", "data:")) for cell in some):
            return False
        chosen = self.hint in (Hint.LABEL, Hint.RATER, Hint.GOLD, Hint.DERIVED)
        return (are_pictures(self.cells) and not chosen) or (not self.regions and are_chats(self.cells))

    @property
    def holds_ticks(self) -> bool:
        return bool(self.header) and len(self.counts) < 4 and are_ticks(self.counts, folded_name(self.header))

    @property
    def is_address(self) -> bool:
        return (
            self.share_of(key for key in self.counts if key.startswith(("http://", "https://", "s3://", "gs://"))) > 0.5
        )

    @property
    def holds_lists(self) -> bool:
        return self.holds_marks or self.share_of(key for key in self.counts if key.startswith("[")) > 0.5

    @cached_property
    def uniqueness(self) -> float:
        """Distinct values per filled cell, over the whole column."""
        present = self.cells.drop_nulls()
        if len(self.counts) < self.filled / 2:
            return len(self.counts) / self.filled
        return distinct_count(present.hash()) / max(len(present), 1)

    @property
    def coverage(self) -> float:
        return self.cells.count() / max(len(self.cells), 1)

    @property
    def row_numbers(self) -> bool:
        start = self.cells.head(15).cast(pl.Int64, strict=False)
        return len(start) > 2 and start.null_count() == 0 and start[0] in (0, 1) and (start.diff()[1:] == 1).all()

    @property
    def stem(self) -> str | None:
        """What numbered headers such as `r1`, `r2` or `judge A`, `judge B` have in common."""
        stem, changes = re.subn(r"\d+|(?<![a-z'])[a-z]$", "#", folded_name(self.header))
        return stem if changes else None

    def rows_of_some_values(self, about: int) -> pl.Series:
        """Every row of some of the values, so that what recurs in the column recurs in the sample."""
        if about not in self._sampled_rows:
            step = len(self.cells) // about + 1
            chosen = self.cells.is_not_null()
            if step > 1 and len(self.counts) > min(4 * step, 300):
                chosen &= self.cells.hash() < 2**64 // step
            elif step > 1:
                chosen = chosen.head(about)
            self._sampled_rows[about] = chosen.arg_true()
        return self._sampled_rows[about]

    def share_of(self, values: Iterable[str]) -> float:
        return sum(self.counts[value] for value in values) / max(self.filled, 1)

    def share_within(self, vocabulary: Counter[str]) -> float:
        return self.share_of(value for value in self.counts if value in vocabulary)


def distinct_count(hashes: pl.Series) -> int:
    ascending = np.sort(hashes.to_numpy())
    return int(np.count_nonzero(ascending[1:] != ascending[:-1])) + bool(len(ascending))

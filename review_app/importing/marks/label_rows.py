"""Tables that spell out a set with a row for each of its labels."""

from dataclasses import dataclass, replace
from functools import cached_property

import msgspec
import numpy as np
import polars as pl

from review_app.importing.marks.label_lists import Splitter
from review_app.importing.parts import Part
from review_app.importing.roster import turn_keys
from review_app.importing.times import read_times
from review_app.model.arrays import Flags, Floats, Ints
from review_app.model.doubt import Answer, Doubt
from review_app.model.i18n import _
from review_app.model.mapping import Mapping, Role
from review_app.model.marks import NOTHING

_A_FEW, _MANY = 0.02, 0.2
_ONE_SITTING = 120
"""Seconds. Rows that lie further apart are second thoughts."""


@dataclass(frozen=True, eq=False)
class LabelRows:
    """A label column, with its rows grouped into turns: one rater's rows on one item and question."""

    part: Part
    column: int
    items: Ints
    mapping: Mapping

    @cached_property
    def _rows(self) -> pl.DataFrame:
        keys = turn_keys(self.part, self.column, self.items, self.mapping)
        rows = keys.with_columns(label=self.part.table.column(self.column).str.strip_chars()).with_row_index("row")
        is_known = pl.all_horizontal(pl.col(keys.columns).is_not_null())
        return rows.select(
            "row", "label", turn=pl.when(is_known).then(pl.first("row").over(keys.columns)).otherwise("row")
        )

    @cached_property
    def further(self) -> Flags:
        """The labelled rows of each turn after its first."""
        return self._rows.select(_is_further()).to_series().to_numpy()

    def may_be_sets(self) -> bool:
        """A platform's row is a whole answer, and so is a row where some cells hold several labels."""
        mapping = self.mapping
        table, own = self.part.mapping, self.part.mapping.columns[self.column]
        if mapping.keep_repeats or table.platform or own.option or own.item or own.role is not Role.LABEL:
            return False
        if table.having(Role.PLACE) or not (table.having(Role.RATER) or table.table_rater):
            return False
        counts = dict(self.part.table.column(self.column).drop_nulls().value_counts(name=" ").iter_rows())
        splitter = Splitter(counts, mapping.of(own.question).categories)
        is_plain = not any(splitter.lists.values()) and all(len(splitter.labels(cell)) < 2 for cell in counts)
        return is_plain and bool(self.further.any())

    def look_like_sets(self) -> bool:
        """Whoever rates again often gives the same label, and does so later. A set has each label once."""
        scale = self.mapping.of(self.part.mapping.columns[self.column].question).scale
        if scale not in (None, "set") or not self.may_be_sets():
            return False
        rows, further = self._rows.drop_nulls("label"), int(self.further.sum())
        if rows.height - rows.n_unique(["turn", "label"]) > further / 10:
            return False
        others = [n for n in self.part.linked(Role.LABEL, self.column) if n != self.column]
        if any(self._share_apart(self._codes(n), 0) > 0.1 for n in others):
            return False
        if scale or further < max(2, _A_FEW * rows.height):
            return bool(scale)
        for n in self.part.linked(Role.TIME, self.column):
            if (times := read_times(self.part.table.column(n), bool(self.mapping.day_first))) is not None:
                return self._share_apart(times, _ONE_SITTING) < 0.5
        follows = self._rows.select(pl.col("turn") == pl.col("turn").shift()).to_series().fill_null(False).to_numpy()
        return further > _MANY * rows.height or bool(follows[self.further].mean() > 0.5)

    def _codes(self, column: int) -> Ints:
        return self.part.table.column(column).fill_null(strategy="forward").rank("dense").fill_null(0).to_numpy()

    def _share_apart(self, values: Floats, limit: float) -> float:
        gaps = np.abs(values.astype(float) - values[self._rows["turn"].to_numpy()])
        return float((gaps[self.further] > limit).mean())

    def doubt(self, question: str) -> Doubt:
        mapping = self.mapping
        table, row = self.part.table.places(self.further)[0]
        message = _(
            "{table}, row {row}: the same rater gives the same item another label ({n:,} such rows). "
            "Do all of those labels apply?"
        )
        as_sets = mapping.questions | {question: replace(mapping.of(question), scale="set")}
        answers = [
            Answer(_("They are one set of labels"), "--scale set", replace(mapping, questions=as_sets)),
            Answer(_("Only the latest counts"), "--same-id same-item", replace(mapping, same_id="same-item")),
            Answer(_("They are different items"), "--same-id separate", replace(mapping, same_id="separate")),
        ]
        may_restart = self.further.mean() > _MANY and not self.part.mapping.having(Role.TEXT, Role.TIME)
        return Doubt(message.format(table=table, row=row, n=int(self.further.sum())), *answers[: 2 + int(may_restart)])

    def united(self, gaps: set[str], blank: str | None) -> tuple[Part, pl.Series]:
        """Each turn's labels as a list in the first row that has one, and the table with its reasons there too."""
        label = pl.col("label")
        rows = self._rows.with_columns(
            label=pl.when(label.count().over("turn") == 0)
            .then(pl.lit(blank, pl.String))
            .when(~label.is_in([gap.strip() for gap in gaps]))
            .then(label)
        )
        sets = (
            rows.drop_nulls("label")
            .group_by("turn")
            .agg(pl.first("row"), label.filter(label != NOTHING).unique().sort())
        )
        distinct = sets["label"].unique()
        cells = pl.Series([msgspec.json.encode(own).decode() for own in distinct.to_list()], dtype=pl.String)
        sets = sets.join(pl.DataFrame({"label": distinct, "cell": cells}), "label")
        body, turns = self.part.table.body, pl.lit(rows["turn"])
        reasons = [
            pl.nth(n).drop_nulls().unique(maintain_order=True).str.join("; ").replace("", None).over(turns)
            for n in self.part.linked(Role.REASON, self.column)
        ]
        part = replace(self.part, table=replace(self.part.table, body=body.with_columns(reasons)))
        return part, rows.join(sets, "row", "left", maintain_order="left")["cell"]


def _is_further() -> pl.Expr:
    return pl.col("label").is_not_null() & ~pl.struct("turn", pl.col("label").is_null()).is_first_distinct()

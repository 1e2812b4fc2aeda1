"""What a table's rows have in common when they are grouped by a candidate key."""

from collections.abc import Sequence

import polars as pl

from review_app.importing.detection.profile import Profile, distinct_count

_SAMPLE_ROWS = 20_000


class GroupedRows:
    """A sample of whole groups, wherever in the table their rows lie."""

    def __init__(self, key: Sequence[Profile]) -> None:
        self.key = list(key)
        self._rows = key[0].rows_of_some_values(_SAMPLE_ROWS)
        self._cells: dict[Profile, pl.Series] = {}

    def _frame(self, profiles: Sequence[Profile]) -> pl.DataFrame:
        for profile in profiles:
            if profile not in self._cells:
                self._cells[profile] = profile.cells.gather(self._rows).str.strip_chars()
        return pl.DataFrame({str(p.index): self._cells[p] for p in profiles})

    def _per_group(self, profile: Profile, *, keep_blanks: bool = False, **figures: pl.Expr) -> pl.DataFrame:
        rows = self._frame(self.key).with_columns(cell=self._frame([profile]).to_series())
        return (
            (rows if keep_blanks else rows.drop_nulls("cell")).group_by(str(p.index) for p in self.key).agg(**figures)
        )

    def uniqueness(self, *others: Profile) -> float:
        """Distinct combinations of the key and other columns, per row."""
        return distinct_count(self._frame([*self.key, *others]).hash_rows()) / max(len(self._rows), 1)

    def variation(self, profile: Profile, keep_blanks: bool = False) -> float:
        """The share of groups whose rows differ in a column."""
        differing = self._per_group(profile, keep_blanks=keep_blanks, differs=pl.col("cell").n_unique() > 1)["differs"]
        return int(differing.sum()) / max(len(differing), 1)

    def agreement(self, profile: Profile) -> float:
        """How much more often than by chance two rows of a group hold the same value: 0 to 1."""
        uses = pl.col("cell").unique_counts().cast(pl.Float64)
        pairs = self._per_group(profile, same=(uses * (uses - 1)).sum(), all=uses.sum() * (uses.sum() - 1))
        luck = sum(profile.share_of([value]) ** 2 for value in profile.counts)
        same, every = pairs.sum().select("same", "all").row(0)
        return (same / every - luck) / (1 - luck) if every and luck < 1 else 0.0

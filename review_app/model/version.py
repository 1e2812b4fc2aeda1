"""One import, kept whole so that its mapping can be changed, or an update undone, without the source files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import polars as pl

from review_app.model.dataset import Dataset
from review_app.model.grid import Grid, Source
from review_app.model.mapping import Mapping

LINEAGE = pl.Schema({"mark": pl.UInt64, "id": pl.UInt64, "key": pl.String, "content": pl.String})
HELD = pl.Schema({"question": pl.String, "id": pl.UInt64, "rater": pl.String, "label": pl.String})


@dataclass(frozen=True)
class Batch:
    """Files that were opened together."""

    paths: tuple[str, ...]
    """As they were given: a folder stands for its files."""
    sources: tuple[Source, ...]
    grid_count: int
    origin: tuple[str, ...] = ()
    """What `paths` were on the computer that the project came from, if it came from another. Never opened."""


@dataclass(frozen=True, eq=False)
class Heritage:
    """What updates leave behind that the grids do not hold."""

    salt: int = 0
    """Added to an item's mark, the hash of its source rows, to give a new item an id that no earlier one had."""
    lineage: pl.DataFrame = field(default_factory=LINEAGE.to_frame)
    """The ids of items that came from an earlier version. Those with no mark were removed, and may
    return under their key; their content tells whether they return unchanged."""
    held: pl.DataFrame = field(default_factory=HELD.to_frame)
    """First-round votes, which still count although the source has changed them since a discussion."""


@dataclass(frozen=True, eq=False)
class Version:
    batches: tuple[Batch, ...]
    grids: Callable[[], Sequence[Grid]]
    """A call, because a reopened project unpacks them only when they are needed."""
    mapping: Mapping
    dataset: Dataset
    heritage: Heritage = field(default_factory=Heritage)

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(source for batch in self.batches for source in batch.sources)

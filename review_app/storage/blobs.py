"""A version as named byte strings: Arrow files for columns, JSON for the rest. Nothing in them can run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

import msgspec
import polars as pl

from review_app.model import mapping, progress
from review_app.model.dataset import Dataset, Items, Notice, Question, Ratings
from review_app.model.grid import Grid
from review_app.model.i18n import _
from review_app.model.scales import SCALES
from review_app.model.version import Batch, Heritage, Version
from review_app.storage import arrow_files

_OPTIONAL_ARRAYS = ("rater", "time", "seconds")


@dataclass
class _GridEntry:
    file: str
    sheet: str
    hidden: bool
    named: bool


@dataclass
class _QuestionEntry:
    id: str
    name: str
    scale: str
    labels: tuple[str, ...]
    subject: str = ""
    categories: tuple[str, ...] = ()


@dataclass
class _Manifest:
    batches: tuple[Batch, ...]
    salt: int
    mapping: mapping.Mapping
    grids: list[_GridEntry]
    item_columns: list[str]
    text_columns: tuple[str, ...]
    version_column: str | None
    raters: tuple[str, ...]
    questions: list[_QuestionEntry]
    notices: tuple[Notice, ...]
    models: tuple[str, ...]


def _frames(version: Version) -> Iterator[tuple[str, pl.DataFrame]]:
    items = version.dataset.items
    columns = {f"column {n}": cells for n, cells in enumerate(items.columns.values())}
    originals = {} if items.originals is None else {"original": items.originals}
    yield "items", pl.DataFrame({"id": items.ids, "key": items.keys, **originals, **columns})
    for n, question in enumerate(version.dataset.questions):
        arrays = {name: getattr(question.ratings, name) for name in ("item", "value", "reason", *_OPTIONAL_ARRAYS)}
        yield (f"ratings {n}", pl.DataFrame({name: array for name, array in arrays.items() if array is not None}))
        if question.gold is not None:
            yield f"gold {n}", question.gold.to_frame("gold")
    yield "lineage", version.heritage.lineage
    yield "held", version.heritage.held
    for n, grid in enumerate(version.grids()):
        yield f"grid {n}", grid.cells


def pack(version: Version) -> dict[str, bytes]:
    dataset = version.dataset
    manifest = _Manifest(
        version.batches,
        version.heritage.salt,
        version.mapping,
        [_GridEntry(grid.file, grid.sheet, grid.hidden, grid.named) for grid in version.grids()],
        list(dataset.items.columns),
        dataset.items.text_columns,
        dataset.items.version_column,
        dataset.raters,
        [_QuestionEntry(q.id, q.name, q.scale.name, q.labels, q.subject, q.categories) for q in dataset.questions],
        dataset.notices,
        dataset.models,
    )
    blobs = {"manifest": msgspec.json.encode(manifest)}
    for name, frame in _frames(version):
        progress.report(_("Preparing the project"))
        blobs[name] = arrow_files.written(frame)
    return blobs


def unpack(blobs: Mapping[str, bytes]) -> Version:
    manifest = msgspec.json.decode(blobs["manifest"], type=_Manifest)
    if (
        sum(arrow_files.unpacked_size(data) for name, data in blobs.items() if name != "manifest")
        > arrow_files.MOST_BYTES
    ):
        raise ValueError(_("it unpacks to more than {n:,} bytes").format(n=arrow_files.MOST_BYTES))

    def frame(name: str) -> pl.DataFrame:
        progress.report(_("Opening the project"))
        return arrow_files.read_table(blobs[name])

    def grids() -> list[Grid]:
        return [
            Grid(entry.file, entry.sheet, frame(f"grid {n}"), entry.hidden, entry.named)
            for n, entry in enumerate(manifest.grids)
        ]

    table = frame("items")
    columns = {name: table[f"column {n}"] for n, name in enumerate(manifest.item_columns)}
    originals = table["original"].to_numpy() if "original" in table else None
    ids = table["id"].to_numpy()
    items = Items(ids, table["key"], columns, manifest.text_columns, manifest.version_column, originals)
    questions = tuple(
        Question(
            entry.id,
            entry.name,
            SCALES[entry.scale],
            entry.labels,
            _ratings(frame(f"ratings {n}")),
            len(items),
            frame(f"gold {n}")["gold"] if f"gold {n}" in blobs else None,
            entry.subject,
            entry.categories,
        )
        for n, entry in enumerate(manifest.questions)
    )
    dataset = Dataset(items, manifest.raters, questions, manifest.notices, manifest.models)
    _check(dataset)
    heritage = Heritage(manifest.salt, frame("lineage"), frame("held"))
    return Version(manifest.batches, cache(grids), manifest.mapping, dataset, heritage)


def _check(dataset: Dataset) -> None:
    """Arrays are sized by these codes."""
    for question in dataset.questions:
        ratings = question.ratings
        for codes, named in (
            (ratings.item, dataset.items),
            (ratings.rater, dataset.raters),
            (ratings.value, question.labels),
        ):
            if codes is not None and len(codes) and not 0 <= codes.min() <= codes.max() < len(named):
                raise ValueError(_("a rating is of an item, a rater or a label that it does not have"))


def _ratings(table: pl.DataFrame) -> Ratings:
    rater, time, seconds = (table[name].to_numpy() if name in table else None for name in _OPTIONAL_ARRAYS)
    reason = table.get_column("reason", default=None)
    return Ratings(table["item"].to_numpy(), rater, table["value"].to_numpy(), time, seconds, reason)

"""JSON, JSON Lines, Parquet and data frames to a grid: nested fields become columns, lists of ratings rows."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import Any

import numpy as np
import polars as pl
from polars.datatypes import unpack_dtypes

from review_app.importing.detection.hints import Hint, hint_of
from review_app.importing.formats import limits
from review_app.importing.formats.cells import as_text, text_frame
from review_app.importing.formats.coco import coco_records, is_coco
from review_app.importing.formats.nesting import cell_of, columns_of, flattened, names_rater, one_per_rating
from review_app.importing.formats.platform_records import Record, record_preparer
from review_app.importing.marks.label_lists import whole_characters
from review_app.model import progress
from review_app.model.errors import ReviewError
from review_app.model.grid import Grid
from review_app.model.i18n import _
from review_app.model.marks import NOTHING

_LOOK_AHEAD = 500


def read_json(name: str, text: str) -> Grid:
    try:
        values = list(_json_values(whole_characters(text)))
        document = values[0] if len(values) == 1 else values
        if is_coco(document):
            return _grid(name, coco_records(name, document))
        if rows := _rows(document):
            return Grid(name, "", text_frame([[cell_of(v) for v in column] for column in zip_longest(*rows)]))
        return _grid(name, _records(name, document))
    except json.JSONDecodeError as error:
        message = _("{file}, line {line}: this is not valid JSON ({cause}). It may be cut short; export it again.")
        raise ReviewError(message.format(file=name, line=error.lineno, cause=error.msg)) from error
    except (RecursionError, ValueError) as error:
        message = _("{file} is nested too deeply, or holds a value that cannot be read. Export it again.")
        raise ReviewError(message.format(file=name)) from error


def _json_values(text: str) -> Iterator[object]:
    """One document, or any number in a row as in JSON Lines."""
    # With a hook the decoder returns to Python at every object, so a large file does not stop the window's thread.
    decoder, position = json.JSONDecoder(strict=False, object_hook=lambda record: record), 0
    while (position := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
        value, position = decoder.raw_decode(text, position)
        yield value


def _rows(document: Any) -> list[list[Any]] | None:
    """A table that is written as a list of rows, with its header among them or beside them."""
    if isinstance(document, dict) and isinstance(document.get("data"), list) and "columns" in document:
        document = [document["columns"], *document["data"]]
    return document if isinstance(document, list) and all(isinstance(row, list) for row in document) else None


def _records(name: str, document: Any) -> list[Record]:
    if isinstance(document, list) and all(isinstance(record, dict) for record in document):
        return document
    if not isinstance(document, dict):
        raise ReviewError(_("{file} must hold a list of objects, one for each item or rating.").format(file=name))
    values = list(document.values())
    if values and all(isinstance(value, dict) for value in values):
        # Few keys, each over many fields, are raters or columns rather than items.
        key = "name" if len(values) < max(map(len, values)) else "id"
        return [{key: own, **value} for own, value in document.items()]
    tables = {k: v for k, v in document.items() if isinstance(v, list) and v and all(isinstance(e, dict) for e in v)}
    if len(tables) > 1 and len({frozenset(table[0]) for table in tables.values()}) == 1:
        fields = next(iter(tables.values()))[0]
        key = "group" if any(map(names_rater, fields)) else "rater"
        key = key if any(hint_of(field) in (Hint.ID, Hint.TEXT) for field in fields) else "id"
        return [{key: own, **record} for own, table in tables.items() for record in table]
    if tables:
        return max(tables.values(), key=len)
    if values and all(isinstance(value, list) for value in values):
        names_columns = any(hint_of(key) in (Hint.ID, Hint.TEXT, Hint.RATER) and key.isalpha() for key in document)
        if names_columns or len(values) < len(values[0]):
            return [dict(zip(document, row, strict=True)) for row in zip_longest(*values)]
        return [{"id": key, "labels": votes} for key, votes in document.items()]
    return [document]


def read_parquet(name: str, data: bytes) -> Grid:
    try:
        # Polars would take such a column's bytes for addresses in memory.
        if any(pl.Object in unpack_dtypes(kind) for kind in pl.read_parquet_schema(data).values()):
            message = _("{file} holds Python objects, which are not read. Export it with text and numbers.")
            raise ReviewError(message.format(file=name))
        return read_frame(name, pl.read_parquet(data))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        message = _("{file} cannot be read as Parquet ({cause}). It may be cut short; export it again.")
        raise ReviewError(message.format(file=name, cause=error)) from error


def read_frame(name: str, frame: pl.DataFrame) -> Grid:
    limits.check(frame.height * frame.width, limits.CELLS, name, _("cells"))
    if any(dtype.is_nested() for dtype in frame.dtypes):
        return _grid(name, frame.to_dicts())
    return _named_grid(name, [(column.name, _strings(column)) for column in frame])


def read_pandas(name: str, frame: Any) -> Grid:
    # An index of names or a named one holds the items' keys; a bare range is only pandas' own numbering.
    keyed = any(frame.index.names) or frame.index.dtype.kind not in "iu"
    frame = frame.reset_index(allow_duplicates=True) if keyed else frame
    columns = []
    for header, column in frame.items():
        title = " / ".join(str(part) for part in header if part != "") if isinstance(header, tuple) else str(header)
        if column.dtype == object:
            values = (v.tolist() if isinstance(v, np.ndarray) else v for v in column.where(column.notna(), None))
            cells = pl.Series(
                [NOTHING if isinstance(v, list) and not v else cell_of(v) for v in values], dtype=pl.String
            )
        else:
            cells = _strings(pl.from_pandas(column.rename("")))
        columns.append((title, cells))
    return _named_grid(name, columns)


def _strings(column: pl.Series) -> pl.Series:
    if column.dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if column.dtype in (pl.Binary, pl.Duration, pl.Object):
        return pl.Series([as_text(value) for value in column], dtype=pl.String)
    return column.cast(pl.String)


def _named_grid(name: str, columns: Iterable[tuple[str, pl.Series]]) -> Grid:
    return Grid(name, "", text_frame([pl.Series([title]).append(cells) for title, cells in columns]), named=True)


def _grid(name: str, records: list[Record]) -> Grid:
    prepare = record_preparer(records[:_LOOK_AHEAD])
    rows: list[Record] = []
    for n, record in enumerate(records):
        if n % 5000 == 0:
            progress.report(_("Reading {file}").format(file=name), n / len(records))
        try:
            prepared = prepare(record)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            message = _("{file}, record {n}: this is not shaped like the rest of the export ({cause}).")
            raise ReviewError(message.format(file=name, n=n + 1, cause=error)) from error
        rows.extend(one_per_rating(flattened(prepared)))
    fields = list(dict.fromkeys(chain.from_iterable(rows)))
    limits.check(len(fields) * len(rows), limits.CELLS, name, _("cells"))
    # Beside a list of tokens, a list of labels tags them. Beside a rater's name, it is that rater's set.
    one_rater = any(
        row.get("tokens") or any(names_rater(k) and isinstance(v, str | int) for k, v in row.items())
        for row in rows[:1]
    )
    columns = (columns_of(field, [row.get(field) for row in rows], one_rater) for field in fields)
    return _named_grid(name, chain.from_iterable(columns))

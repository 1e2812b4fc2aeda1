"""Nested records as rows and columns of text."""

import re
from itertools import groupby
from typing import Any

import msgspec
import polars as pl

from review_app.importing.detection.hints import Hint, hint_of
from review_app.importing.formats.cells import as_text
from review_app.importing.formats.platform_records import Record
from review_app.importing.marks.regions import is_region
from review_app.model.marks import NOTHING

_RESPONSES = re.compile(r"(?i)(^|[._])(responses|completions|outputs|candidates|generations|replies|回答|回复)$")


def flattened(record: Record, prefix: str = "") -> Record:
    flat: Record = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= flattened(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = value
    return flat


def one_per_rating(record: Record) -> list[Record]:
    """Lists that name raters become rows: `[{rater, label}, ...]`, or `raters: [...]` beside `labels: [...]`."""
    lists = {key: value for key, value in record.items() if isinstance(value, list) and value}
    for key, entries in lists.items():
        if all(isinstance(entry, dict) for entry in entries) and _is_a_rating(key, entries[0]):
            shared = {field: value for field, value in record.items() if field != key}
            rows = map(flattened, _by_rater(entries) if is_region(entries[0]) else entries)
            return [shared | {f"{key}.{f}" if f in shared else f: v for f, v in row.items()} for row in rows]
    for key, entries in lists.items():
        parallel = [field for field, values in lists.items() if len(values) == len(entries)]
        if names_rater(key) and len(parallel) > 1:
            return [record | {field: lists[field][n] for field in parallel} for n in range(len(entries))]
    return [record]


def _by_rater(regions: list[Record]) -> list[Record]:
    """Spans or boxes that each name their rater, as one rating for each rater."""
    field = next(filter(names_rater, regions[0]))
    raters = dict.fromkeys(cell_of(region.get(field)) for region in regions)
    return [{field: own, "regions": [r for r in regions if cell_of(r.get(field)) == own]} for own in raters]


def _is_a_rating(field: str, entry: Record) -> bool:
    """Not a turn of a conversation, which has a `user` too, nor a span or box with a name."""
    if "content" in entry and "role" in entry:
        return False
    if entry.keys() & {"assistant", "bot", "gpt", "ai"}:
        return False
    named = (
        not is_region(entry)
        and hint_of(field) in (Hint.RATER, Hint.LABEL)
        and {Hint.NAME, Hint.LABEL} <= set(map(hint_of, entry))
    )
    return named or any(map(names_rater, entry))


def names_rater(field: str) -> bool:
    return hint_of(field) is Hint.RATER and "label" not in field.lower().rsplit(".", 1)[-1]


def columns_of(field: str, values: list[Any], one_rater: bool) -> list[tuple[str, pl.Series]]:
    lists = [v for v in values if isinstance(v, list) and not any(isinstance(e, dict | list) for e in v)]
    answers = hint_of(field) in (Hint.RATER, Hint.LABEL) or field in ("responses", "coco.boxes")
    votes = answers and not one_rater and any(len(set(entry)) < len(entry) for entry in lists)
    if texts := _alternatives(field, values):
        values = lists = texts
    elif not votes:
        # An empty list may be the answer that nothing applies, but is no remark.
        empty = NOTHING if hint_of(field) is not Hint.REASON and (answers or any(values)) else None
        cells = [v if type(v) is str else empty if v == [] else cell_of(v) for v in values]
        return [(field, pl.Series(cells, dtype=pl.String))]
    # A list that repeats a label is not a set of labels but the votes of unnamed raters. Responses go side by side.
    return [
        (f"{field} {n + 1}", pl.Series([_nth(value, n) for value in values], dtype=pl.String))
        for n in range(max(map(len, lists)))
    ]


def _alternatives(field: str, values: list[Any]) -> list[Any]:
    """The texts in lists of responses to one prompt, if that is what the values are."""
    if not _RESPONSES.search(field) or not all(value is None or isinstance(value, list) for value in values):
        return []

    def text(entry: object) -> object:
        fields = ("text", "content", "response", "output", "completion")
        return next((entry[key] for key in fields if key in entry), None) if isinstance(entry, dict) else entry

    texts = [[text(entry) for entry in value or []] for value in values]
    some = [entry for own, _again in groupby(texts[:2000]) for entry in own]
    wordy = all(isinstance(entry, str) for entry in some) and len(set(some)) > 0.2 * len(some) and _are_long(some)
    return texts if wordy and 1 < max(map(len, texts)) <= 12 else []


def _are_long(texts: list[Any]) -> bool:
    return sum(len(text.encode()) for text in texts) > 25 * len(texts)


def _nth(value: object, n: int) -> str | None:
    return cell_of(value[n]) if isinstance(value, list) and n < len(value) else None


def cell_of(value: object) -> str | None:
    if value is None or type(value) is int:
        return value if value is None else str(value)
    if (
        isinstance(value, list)
        and len(value) < 2
        and not any(isinstance(e, dict | list) or "|" in str(e) for e in value)
    ):
        return _nth(value, 0)
    if isinstance(value, list | dict):
        return msgspec.json.encode(value, enc_hook=str).decode()
    return as_text(value)

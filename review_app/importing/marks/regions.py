"""Spans and boxes, as people and platforms write them in a cell."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from sys import intern
from typing import Annotated, Any

import msgspec
import polars as pl

from review_app.importing.formats.cells import as_text
from review_app.importing.marks.label_lists import literal
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, shortened
from review_app.model.marks import Mark
from review_app.model.masks import bounding_box
from review_app.model.spelling import folded_name

_FARTHEST = 10**9
_Offset = Annotated[int, msgspec.Meta(ge=0, le=_FARTHEST)]
_Pixels = Annotated[float, msgspec.Meta(ge=0, le=_FARTHEST)]


class Span(msgspec.Struct, array_like=True, gc=False):
    """As written, in its tool's way of counting."""

    start: _Offset
    end: _Offset
    label: str
    words: str | None = None
    """What its export says that it covers."""


class _PlainBox(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    bbox: tuple[_Pixels, _Pixels, _Pixels, _Pixels]
    label: Annotated[str, msgspec.Meta(min_length=1)]


_REGION = (
    r"""^\s*(\[\s*[\[(]\s*[\[(]?\s*-?\d+(\.\d+)?\s*,|\[\s*[\[(]\s*["'][^"']*["']\s*,\s*\d+(\.\d+)?\s*,\s*\d|"""
    r"""[\[{].*["'](start|begin|start_?([oO]ffset|char|idx|index)|x|x1|x_?min|left|points|bbox|box|segmentation|rle"""
    r"""|entities|spans)["']\s*:|[\[(]\s*([\d.]+\s*,\s*){2}(([\d.]+\s*,\s*){2})?["'][^"']*["']\s*[\])]\s*$)"""
)
_LABEL_KEYS = (
    *("label", "labels", "rectanglelabels", "polygonlabels", "category", "category_name", "class", "class_name"),
    *("tag", "entity", "entity_type", "entity_group", "type", "name", "choices", "category_id", "标签", "类别"),
)
_SPAN_KEYS = (
    *(("start", "end"), ("start_offset", "end_offset"), ("begin", "end"), ("start_char", "end_char")),
    *(("start_idx", "end_idx"), ("start_index", "end_index"), ("startOffset", "endOffset")),
)
_SIZE_KEYS = (("x", "y", "width", "height"), ("x", "y", "w", "h"), ("left", "top", "width", "height"))
_CORNER_KEYS = (
    *(("xmin", "ymin", "xmax", "ymax"), ("x_min", "y_min", "x_max", "y_max")),
    *(("x1", "y1", "x2", "y2"), ("left", "top", "right", "bottom")),
)
_CHINESE_FIELDS = {"起始位置": "start", "开始位置": "start", "结束位置": "end", "终止位置": "end", "宽": "w", "高": "h"}
_PLAIN_SPANS = msgspec.json.Decoder(list[Span])
_PLAIN_BOXES = msgspec.json.Decoder(list[_PlainBox])
_MISSHAPEN = (msgspec.MsgspecError, TypeError, ValueError, LookupError, ArithmeticError)


def region_kind(cells: pl.Series) -> str | None:
    """`span` or `box` if a column holds those, and `other` for regions such as key points or stretches of sound."""
    filled = cells.head(20_000).drop_nulls()
    filled = filled.filter(filled.str.len_bytes() > 4).head(30)
    if len(filled) and filled.str.contains(r"^\s*[\[(](\s*[\d.]+\s*,){3}\s*[\d.]+\s*[\])]\s*$").all():
        # Four numbers are a box, unless they are a few codes that recur.
        return "box" if filled.str.extract_all(r"[\d.]+").explode().n_unique() > min(20, 2 * len(filled)) else None
    if 2 * len(regions := filled.filter(filled.str.contains("(?s)" + _REGION))) <= len(filled):
        return None
    return Counter(_whatever_it_holds(cell)[0] for cell in regions).most_common(1)[0][0]


def position_fields(headers: Sequence[str]) -> dict[str, int]:
    """Which of a table's columns hold the position of a span or a box, by the field that each is."""
    names = [_CHINESE_FIELDS.get(name := folded_name(header), name).replace(" ", "_") for header in headers]
    keys = next((keys for keys in _CORNER_KEYS + _SIZE_KEYS + _SPAN_KEYS if set(keys) <= set(names)), ())
    return {key: names.index(key) for key in keys}


def is_region(entry: dict[str, Any]) -> bool:
    return "bbox" in entry or _fields(entry, _SPAN_KEYS + _SIZE_KEYS + _CORNER_KEYS) is not None


def region_labels(cell: str) -> list[str]:
    return _whatever_it_holds(cell)[1]


def _whatever_it_holds(cell: str) -> tuple[str, list[str]]:
    with suppress(*_MISSHAPEN):
        return "span", [span.label for entry in _entries(cell) for span in _span(entry)]
    with suppress(*_MISSHAPEN):
        return "box", [mark.label for entry in _entries(cell) for mark in _box(entry)]
    return "other", ["region"]


def read_spans(cell: str) -> list[Span]:
    try:
        found = _PLAIN_SPANS.decode(cell)
    except msgspec.DecodeError, RecursionError:
        try:
            found = [span for entry in _entries(cell) for span in _span(entry)]
        except _MISSHAPEN as error:
            message = _("“{cell}” is not a list of spans such as {example}.")
            raise ReviewError(message.format(cell=shortened(cell), example='[[0, 5, "person"]]')) from error
    for span in found:
        if not 0 <= span.start <= span.end:
            message = _("A span cannot run from {start} to {end}. Give its start, counted from 0, and then its end.")
            raise ReviewError(message.format(start=span.start, end=span.end))
    return found


def span_marks(spans: list[Span]) -> list[Mark]:
    """Without those of no length."""
    return [Mark((span.start, span.end), intern(span.label or "span")) for span in spans if span.start < span.end]


def read_boxes(cell: str) -> list[Mark]:
    with suppress(msgspec.DecodeError, RecursionError):
        return [Mark(box.bbox, intern(box.label)) for box in _PLAIN_BOXES.decode(cell)]
    try:
        found = [box for entry in _entries(cell) for box in _box(entry)]
    except _MISSHAPEN as error:
        message = _("“{cell}” is not a list of boxes such as {example}, or has a misshapen mask.")
        example = '[{"bbox": [10, 20, 30, 40], "label": "cat"}]'
        raise ReviewError(message.format(cell=shortened(cell), example=example)) from error
    return found


def _entries(cell: str) -> list[Any]:
    value = literal(cell)
    value = literal(_as_typed(cell)) if value is None else value
    if isinstance(value, dict):
        lists = [own for own in value.values() if isinstance(own, list)]
        wraps = len(value) == len(lists) == 1 and all(isinstance(entry, list | tuple | dict) for entry in lists[0])
        return lists[0] if wraps else [value]
    if not isinstance(value, list):
        raise TypeError(cell)
    return [value] if any(isinstance(entry, int | float | str) for entry in value) else value


def _as_typed(cell: str) -> str:
    """With plain punctuation for a word processor's or a Chinese keyboard's, and quotes around bare labels."""
    plain = cell.translate(str.maketrans("“”‘’，：［］【】（）", "\"\"'',:[][]()"))
    return re.sub(r"""(?<=\d),\s*([^\W\d][^,"'\[\]()]*)(?=[\])])""", r',"\1"', plain)


def _labels(entry: dict[str, Any], default: str) -> list[str]:
    """A region with two labels is two marks."""
    found = next((entry[key] for key in _LABEL_KEYS if entry.get(key) not in (None, "", [])), default)
    return [as_text(label) or default for label in (found if isinstance(found, list) else [found])]


def _fields(entry: dict[str, Any], choices: Sequence[Sequence[str]]) -> list[Any] | None:
    return next(([entry[key] for key in keys] for keys in choices if all(key in entry for key in keys)), None)


def _as_object(entry: Any, size: int) -> dict[str, Any]:
    """`[0, 5, "person"]`, `["person", 0, 5]` or `[[0, 5], "person"]`, with its numbers under `place`."""
    if isinstance(entry, dict):
        # Label Studio's results keep the region under `value`, and the picture's size beside it.
        return entry | entry["value"] if isinstance(entry.get("value"), dict) else entry
    flat = [part for own in entry for part in (own if isinstance(own, list | tuple) else [own])]
    if isinstance(flat[0], str) and not flat[0].isdecimal():
        flat = [*flat[1 : size + 1], flat[0], *flat[size + 1 :]]
    place, rest = flat[:size], flat[size:]
    if len(place) < size or (size == 2 and len(rest) > 1 and not isinstance(rest[0], str)):
        raise ValueError(entry)
    return {"place": place, "label": rest[:1]}


def _span(written: Any) -> Iterator[Span]:
    entry = _as_object(written, 2)
    start, end = map(float, entry.get("place") or _fields(entry, _SPAN_KEYS) or ())
    # Offsets into one paragraph of a dialogue or a web page say nothing without that paragraph.
    if (
        start % 1
        or end % 1
        or max(start, end) > _FARTHEST
        or ("start" in entry and "startOffset" in entry)
        or "channel" in entry
    ):
        raise ValueError(written)
    words = entry.get("text")
    for label in _labels(entry, "span"):
        yield Span(int(start), int(end), label, words if isinstance(words, str) else None)


def _box(written: Any) -> Iterator[Mark]:
    entry = _as_object(written, 4)
    # Label Studio measures in percent of the picture.
    across, down = (entry.get(side, 100) / 100 for side in ("original_width", "original_height"))
    place = entry.get("place") or entry.get("bbox") or entry.get("box") or _fields(entry, _SIZE_KEYS)
    if not place and (corners := _fields(entry, _CORNER_KEYS)):
        left, top, right, bottom = map(float, corners)
        place = [left, top, right - left, bottom - top]
    mask = entry.get("segmentation")
    if place:
        x, y, w, h = (float(number) * unit for number, unit in zip(place, (across, down) * 2, strict=True))
        place = (min(x, x + w), min(y, y + h), abs(w), abs(h))
        if "original_width" in entry and entry.get("rotation", 0) % 360:
            place, mask = None, [_turned(x, y, w, h, entry["rotation"])]
    elif not mask:
        mask = [[round(float(n), 6) for x, y in entry["points"] for n in (x * across, y * down)]]
    if isinstance(mask, list) and mask and not isinstance(mask[0], list):
        mask = [mask]
    if isinstance(mask, list):
        # Tools leave slivers of one or two points, which enclose nothing.
        mask = [ring for ring in mask if len(ring) > 4]
    outline = msgspec.json.encode(mask).decode() if mask else ""
    place = bounding_box(outline) if outline else tuple(place or ())
    if not place or not all(abs(number) < _FARTHEST for number in place):
        raise ValueError(written)
    for label in _labels(entry, "box"):
        yield Mark(place, label, outline)


def _turned(x: float, y: float, w: float, h: float, degrees: float) -> list[float]:
    """The outline of a box that is turned clockwise about its top left corner."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    corners = ((0, 0), (w, 0), (w, h), (0, h))
    return [round(n, 6) for dx, dy in corners for n in (x + dx * cos - dy * sin, y + dx * sin + dy * cos)]

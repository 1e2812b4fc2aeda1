"""COCO masks: polygons, or run lengths as a list or compressed."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np
from pycocotools import mask as coco

from review_app.model.arrays import Flags
from review_app.model.masks import run_lengths

Size = tuple[int, int]


@lru_cache(maxsize=256)
def _decoded(mask: str) -> Any:
    return msgspec.json.decode(mask)


def _canvas(masks: Iterable[str]) -> Size:
    """Run lengths state their picture's size. Polygons need only fit."""
    shapes = list(map(_decoded, masks))
    if stated := next((shape["size"] for shape in shapes if isinstance(shape, dict)), None):
        return stated[0], stated[1]
    height, width = (max(max(polygon[axis::2]) for shape in shapes for polygon in shape) for axis in (1, 0))
    return max(int(height), 0) + 2, max(int(width), 0) + 2


@lru_cache(maxsize=256)
def _run_lengths(mask: str, canvas: Size) -> Any:
    shape = _decoded(mask)
    if isinstance(shape, list):
        return coco.merge(coco.frPyObjects(shape, *canvas))
    return coco.frPyObjects(shape, *shape["size"]) if isinstance(shape["counts"], list) else shape


def mask_iou(first: str, second: str) -> float:
    """0 for masks of pictures that differ in size."""
    canvas = _canvas((first, second))
    return max(float(coco.iou([_run_lengths(first, canvas)], [_run_lengths(second, canvas)], [False])[0, 0]), 0)


def mask_pixels(mask: str) -> tuple[int, int, Flags]:
    """The left and top of the mask's bounding box, and the rows of pixels inside that."""
    runs = _run_lengths(mask, _canvas([mask]))
    left, top, width, height = map(int, coco.toBbox(runs))
    # Only the columns that the mask touches are unpacked, however large the picture is.
    rows, counts = runs["size"][0], runs["counts"]
    ends = np.cumsum(run_lengths(counts.decode() if isinstance(counts, bytes) else counts))
    lengths = np.diff(ends.clip(left * rows, (left + width) * rows), prepend=left * rows)
    columns = np.repeat(np.arange(len(ends)) % 2 == 1, lengths).reshape(width, rows)
    return left, top, np.ascontiguousarray(columns.T[top : top + height])

"""COCO segmentations: polygons, or the lengths of runs down the picture's columns."""

from itertools import accumulate
from typing import Any

import msgspec


def run_lengths(counts: str | list[int]) -> list[int]:
    """Alternately outside and inside the mask, starting outside."""
    if not isinstance(counts, str):
        return list(map(int, counts))
    # Five bits a character, lowest first. From the fourth on, a run is stored as its difference from the last but one.
    runs: list[int] = []
    value = shift = 0
    for character in counts:
        bits = ord(character) - 48
        if not 0 <= bits < 64:
            raise ValueError(character)
        value, shift = value | (bits & 31) << shift, shift + 5
        if not bits & 32:
            runs.append(value - (1 << shift if bits & 16 else 0) + (runs[-2] if len(runs) > 2 else 0))
            value = shift = 0
    return runs


def bounding_box(mask: str) -> tuple[float, float, float, float]:
    """Left, top, width and height. A misshapen mask raises ValueError, TypeError or LookupError."""
    shape: Any = msgspec.json.decode(mask)
    if isinstance(shape, list):
        points = [(float(x), float(y)) for ring in shape for x, y in zip(ring[::2], ring[1::2], strict=True)]
    else:
        (height, width), runs = shape["size"], run_lengths(shape["counts"])
        ends = list(accumulate(runs))
        if min(runs) < 0 or ends[-1] > height * width:
            raise ValueError(mask)
        points = []
        for start, end in zip(ends[::2], ends[1::2], strict=False):
            if end > start:
                (left, top), (right, bottom) = divmod(start, height), divmod(end - 1, height)
                points += [(left, top), (left + 1, bottom + 1)] if left == right else [(left, 0), (right + 1, height)]
    xs, ys = zip(*points or [(0, 0)], strict=True)
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)

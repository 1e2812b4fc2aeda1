"""COCO segmentations: polygons, or the lengths of runs down the picture's columns.

pycocotools trusts its input and runs past its buffers on a misshapen mask, so every mask is taken apart here first.
This is the only decoder; pycocotools turns polygons into runs and measures overlaps.
"""

from itertools import accumulate
from typing import Any

import msgspec

_LONGEST_SIDE = 40_000


def run_lengths(counts: str | list[int]) -> list[int]:
    """Alternately outside and inside the mask, starting outside."""
    if not isinstance(counts, str):
        return msgspec.convert(counts, list[int])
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
    if shift:
        raise ValueError(counts)
    return runs


def bounding_box(mask: str) -> tuple[float, float, float, float]:
    """Left, top, width and height. A misshapen mask raises ValueError, TypeError or LookupError."""
    shape: Any = msgspec.json.decode(mask)
    if isinstance(shape, list):
        points = [(float(x), float(y)) for ring in shape for x, y in zip(ring[::2], ring[1::2], strict=True)]
        if min(map(len, shape)) < 6 or not all(abs(n) <= _LONGEST_SIDE for ring in shape for n in ring):
            raise ValueError(mask)
    else:
        (height, width), runs = msgspec.convert(shape["size"], tuple[int, int]), run_lengths(shape["counts"])
        ends = list(accumulate(runs))
        if (
            min(runs) < 0
            or ends[-1] != height * width
            or not 0 < min(height, width) <= max(height, width) <= _LONGEST_SIDE
        ):
            raise ValueError(mask)
        points = []
        for start, end in zip(ends[::2], ends[1::2], strict=False):
            if end > start:
                (left, top), (right, bottom) = divmod(start, height), divmod(end - 1, height)
                points += [(left, top), (left + 1, bottom + 1)] if left == right else [(left, 0), (right + 1, height)]
    xs, ys = zip(*points or [(0, 0)], strict=True)
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)

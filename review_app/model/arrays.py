"""Grouping on integer codes, which every layer needs and NumPy spells at length."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[Any]
Floats = NDArray[Any]
Flags = NDArray[Any]
_BLOCK = 1 << 15

# Once glibc has freed a block this large, it reuses smaller ones instead of asking the system for fresh pages
# for every temporary array, which can take longer than the arithmetic.
np.empty(30 << 20, dtype=np.uint8)


def factorize(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct non-negative keys in ascending order, and each key's position among them."""
    if len(keys) and keys.max() < 4 * len(keys):
        present = np.zeros(int(keys.max()) + 1, dtype=bool)
        present[keys] = True
        return np.flatnonzero(present), (np.cumsum(present, dtype=np.int32) - 1)[keys]
    ascending = np.sort(keys)
    distinct = ascending[np.append(True, ascending[1:] != ascending[:-1])[: len(keys)]]
    if 4 * len(distinct) >= len(keys):
        return distinct, np.unique(keys, return_inverse=True)[1].astype(np.int32)
    # Keys that recur are looked up in a hash table, and searched for only where two share a slot.
    slots = np.zeros(max(16 * len(distinct), 1 << 16) + 1, dtype=np.int32)
    size = np.uint32(len(slots))
    slots[distinct % size] = np.arange(len(distinct))
    codes = slots.take((keys % size).astype(np.intp, copy=False))
    missed = np.flatnonzero(distinct.take(codes) != keys)
    codes[missed] = np.searchsorted(distinct, keys[missed])
    return distinct, codes


def paired(major: Ints, minor: Ints, minor_size: int) -> Ints:
    """One key for two codes; `divmod(key, minor_size)` gives them back."""
    return major.astype(np.int64) * minor_size + minor


def stable_order(keys: Ints) -> Ints:
    """A stable argsort of non-negative keys. Sorting key and index as one word is several times faster."""
    bits = len(keys).bit_length()
    if not len(keys) or int(keys.max()).bit_length() + bits > 63:
        return np.argsort(keys, kind="stable")
    packed = keys.astype(np.int64)
    packed <<= bits
    packed |= np.arange(len(keys), dtype=np.uint32)
    packed.sort()
    packed &= (1 << bits) - 1
    return packed


def first_members(groups: Ints, size: int) -> Ints:
    """The first index of each group, or `len(groups)` for a group without members."""
    first = np.full(size, len(groups), dtype=np.int64)
    np.minimum.at(first, groups, np.arange(len(groups)))
    return first


def group_sum(groups: Ints, values: Floats, size: int) -> Floats:
    """Sums along the last axis; a leading axis holds bootstrap replicates."""
    if values.ndim == 1:
        return np.bincount(groups, values, size).astype(float, copy=False)
    offsets = np.arange(len(values))[:, None] * size
    return np.bincount((offsets + groups).ravel(), values.ravel(), len(values) * size).reshape(-1, size)


def group_bounds(groups: Ints, size: int) -> Ints:
    """Once sorted, group g occupies `bounds[g]:bounds[g + 1]`."""
    bounds = np.zeros(size + 1, dtype=np.int64)
    if len(groups) > 2 * size > 0 and (groups[1:] >= groups[:-1]).all():
        ends = np.append(np.flatnonzero(groups[1:] != groups[:-1]), [len(groups) - 1])
        bounds[1:][groups[ends]] = ends + 1
        return np.maximum.accumulate(bounds, out=bounds)
    np.cumsum(np.bincount(groups, minlength=size), out=bounds[1:])
    return bounds


def group_hashes(bounds: Ints, tokens: Ints | Callable[[slice], Ints]) -> Ints:
    """Equal for groups that hold the same tokens, in whatever order."""
    hashes = np.zeros(len(bounds) - 1, dtype=np.uint64)
    # In blocks, because hashing all tokens at once would take several times their memory.
    starts = np.searchsorted(bounds, np.arange(0, bounds[-1], _BLOCK)).tolist()
    for start, end in pairwise(dict.fromkeys([*starts, len(hashes)])):
        edges = bounds[start : end + 1]
        block = slice(edges[0], edges[-1])
        own = tokens(block) if callable(tokens) else tokens[block]
        running = np.zeros(len(own) + 1, dtype=np.uint64)
        np.cumsum(_SCRAMBLED.take(own) if own.max(initial=0) < len(_SCRAMBLED) else scrambled(own), out=running[1:])
        hashes[start:end] = np.diff(running.take(edges - edges[0]))
    return hashes


def largest(values: Floats, most: int) -> Ints:
    """The positions of the largest values, in their own order."""
    return np.sort(np.argsort(-values, kind="stable")[:most])


def members(bounds: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """For every member of the given groups: its group's position in `groups`, and its own index."""
    sizes = bounds[groups + 1] - bounds[groups]
    owner = np.repeat(np.arange(len(groups), dtype=np.int32), sizes)
    return owner, np.arange(len(owner)) + (bounds[groups] - np.cumsum(sizes) + sizes)[owner]


def pairs_within(sorted_groups: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Every pair i < j of one group, in batches that are never larger than the input."""
    left = np.arange(len(sorted_groups))
    for gap in range(1, len(sorted_groups)):
        left = left[left + gap < len(sorted_groups)]
        left = left[sorted_groups[left] == sorted_groups[left + gap]]
        if not len(left):
            return
        yield left, left + gap


def scrambled(numbers: Ints) -> Ints:
    """SplitMix64. Sums of these tell sets apart; two of a million sets collide once in 30 million runs."""
    mixed = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    mixed ^= mixed >> np.uint64(31)
    return mixed


_SCRAMBLED = scrambled(np.arange(1 << 14))


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    """Division that gives NaN, quietly, where there is nothing to divide by."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(denominator != 0, np.true_divide(numerator, denominator), np.nan)

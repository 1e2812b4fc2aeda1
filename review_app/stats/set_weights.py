"""The similarity of sets of labels: Jaccard's (1912), and Passonneau's (2006) MASI."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from review_app.model.arrays import Floats, Ints, factorize, group_sum, members, ratio, scrambled
from review_app.stats.mark_table import MarkTable
from review_app.stats.weights import Weights

_BLOCK_CELLS = 1_000_000
_LARGEST_SMALL_SET = 10


class _Subsets(NamedTuple):
    """The sets of one size, and for each a row of codes for its subsets."""

    size: int
    sets: Ints
    codes: Ints
    sizes: Ints
    """Of the subset in each column."""


class SetWeights(Weights):
    def __init__(self, table: MarkTable, name: str) -> None:
        self._table, self._masi = table, name == "masi"

    def _similarity(self, common: Ints, size: Ints | int, other: Ints | int) -> Floats:
        union = size + other - common
        jaccard = np.nan_to_num(ratio(common, union), nan=1)
        if not self._masi:
            return jaccard
        return np.asarray(jaccard * (1 + (common == np.minimum(size, other)) + (common == union)) / 3)

    @cached_property
    def _words(self) -> Ints:
        """Each set as bits, in as many rows of 64 as it takes."""
        table = self._table
        words = np.zeros((len(table) // 64 + 1, len(table.sizes)), dtype=np.uint64)
        np.bitwise_or.at(words, (table.mark // 64, table.answer), np.uint64(1) << (table.mark % 64).astype(np.uint64))
        return words

    def common(self, first: Ints, second: Ints) -> Ints:
        return np.asarray(sum(np.bitwise_count(word[first] & word[second]).astype(np.int32) for word in self._words))

    def between(self, first: Ints, second: Ints) -> Floats:
        return self._similarity(self.common(first, second), self._table.sizes[first], self._table.sizes[second])

    @cached_property
    def _small(self) -> tuple[list[_Subsets], int]:
        """The sets with fewer subsets than there are sets, and the number of distinct subsets."""
        table, groups, hashes = self._table, [], [np.zeros(0, dtype=np.uint64)]
        for size in range(min(_LARGEST_SMALL_SET, len(table.sizes).bit_length() - 2) + 1):
            if len(sets := np.flatnonzero(table.sizes == size)):
                labels = scrambled(table.mark[members(table.bounds, sets)[1]]).reshape(len(sets), size)
                chosen = (np.arange(2**size) >> np.arange(size)[:, None] & 1).astype(np.uint64)
                groups.append((size, sets, chosen.sum(axis=0).astype(np.int64)))
                hashes.append((labels @ chosen).ravel())
        distinct, codes = factorize(np.concatenate(hashes))
        parts = np.split(codes, np.cumsum([len(part) for part in hashes]))[1:]
        found = [
            _Subsets(n, sets, part.reshape(len(sets), -1), of)
            for (n, sets, of), part in zip(groups, parts, strict=False)
        ]
        return found, len(distinct)

    def times(self, shares: Floats) -> Floats:
        """Without a table of all pairs. Between sets of given sizes, the similarity is a function of how many labels
        they share, so by Newton's forward differences it is a sum over the subsets that they share."""
        (small, subsets), summed = self._small, np.zeros(shares.shape)
        is_large = np.ones(shares.shape[-1], dtype=bool)
        for other in small:
            is_large[other.sets] = False
            above = group_sum(other.codes.ravel(), np.repeat(shares[..., other.sets], 2**other.size, axis=-1), subsets)
            for own in small:
                by_common = self._similarity(np.arange(min(own.size, other.size) + 1), own.size, other.size)
                terms = np.array([np.diff(by_common, order)[:1].sum() for order in range(own.size + 1)])
                summed[..., own.sets] += above[..., own.codes] @ terms[own.sizes]
        every, large = np.arange(len(is_large)), np.flatnonzero(is_large)
        for block in np.array_split(large, len(large) * len(every) // _BLOCK_CELLS + 1):
            weights = self.between(every[:, None], block[None, :])
            summed[..., block] += shares @ weights
            summed += (shares[..., block] @ weights.T) * ~is_large
        return summed

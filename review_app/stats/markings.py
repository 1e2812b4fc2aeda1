"""What sets, spans and boxes each mean by overlapping, by agreeing and by merging. The rest is shared."""

import math
from abc import abstractmethod
from collections.abc import Callable, Collection, Sequence
from functools import cached_property, lru_cache
from typing import ClassVar, NamedTuple

import numpy as np

from review_app.model.arrays import Flags, Floats, Ints, factorize, group_bounds, ratio
from review_app.model.marks import Mark, Notation
from review_app.model.once import shared_property
from review_app.model.scales import Scale
from review_app.stats.mark_table import MarkTable
from review_app.stats.matching import Matches, matched
from review_app.stats.set_weights import SetWeights
from review_app.stats.weights import Weights


class Luck(NamedTuple):
    """What answers to different items score by chance: `base` of each, and `gain` for each feature in common."""

    base: Floats
    bounds: Ints
    feature: Ints
    feature_count: int
    gain: float


class Marking(Weights):
    """The distinct answers of one question. As weights, it gives the similarity that P_i averages."""

    exact: ClassVar[bool] = True
    """Whether two raters' marks must be identical to be the same."""
    rater_weights: ClassVar[str] = "f1"

    def __init__(self, notation: Notation, answers: Sequence[str], declared: Sequence[str], least_iou: float) -> None:
        self.notation, self.answers, self.least_iou = notation, answers, least_iou
        self._declared = declared

    @shared_property
    def table(self) -> MarkTable:
        return MarkTable.of(self.notation, self.answers, self._declared)

    @cached_property
    def reach(self) -> Ints:
        start, end = self._extent()
        return np.maximum(np.searchsorted(start, end) - 1, np.arange(len(start)))

    @abstractmethod
    def _extent(self) -> tuple[Floats, Floats]:
        """Where each mark begins and ends along the axis that they are sorted by."""

    @abstractmethod
    def overlap(self, first: Ints, second: Ints) -> Floats:
        """From 0, for marks that have nothing to do with each other, to 1."""

    def matched(self, first: Ints, second: Ints, same_label: bool = False) -> Matches:
        """The overlapping marks of pairs of answers, one to one."""
        label = self.table.label

        def overlap(a: Ints, b: Ints) -> Floats:
            return self.overlap(a, b) * (label[a] == label[b]) if same_label else self.overlap(a, b)

        return matched(self.table, self.reach, overlap, first, second)

    def agreeing(self, first: Ints, second: Ints) -> Matches:
        """The marks on which pairs of answers agree."""
        return matched(self.table, np.arange(len(self.table)), np.equal, first, second)

    def between(self, first: Ints, second: Ints) -> Floats:
        """F1, and 1 for two empty answers."""
        agreed = np.bincount(self.agreeing(first, second).pair, minlength=len(first))
        return np.nan_to_num(ratio(2 * agreed, self.table.sizes[first] + self.table.sizes[second]), nan=1)

    def credit(self, first: Ints, second: Ints) -> Floats:
        """The weights of a rater's kappa."""
        return self.between(first, second)

    @cached_property
    def luck(self) -> Luck:
        """Marks on different items never coincide, so only two empty answers agree by chance."""
        empty, count = np.flatnonzero(self.table.sizes == 0), len(self.answers)
        return Luck(np.zeros(count), group_bounds(empty, count), np.zeros(len(empty), dtype=np.int32), 1, 1)

    def blend(self, marks: Sequence[Mark]) -> Mark | None:
        """One mark for several that agree; None for a tie."""
        return marks[0]

    def containing(self, labels: Collection[str]) -> Ints:
        """The answers that have a mark with any of the labels."""
        table = self.table
        wanted = np.array([category in labels for category in table.categories], dtype=bool)
        return factorize(table.answer[wanted[table.label[table.mark]]])[0]

    def among(self, answers: Sequence[str], first: Ints, second: Ints) -> tuple[Marking, Ints, Ints]:
        """A marking of just those of some other answers that the codes refer to, and the codes in it."""
        used, codes = factorize(np.concatenate([first, second]))
        part = type(self)(self.notation, [answers[code] for code in used], self.table.categories, self.least_iou)
        return part, codes[: len(first)], codes[len(first) :]

    def same(self, answers: Sequence[str], first: Ints, second: Ints) -> Flags:
        if self.exact:
            return np.asarray(first == second)
        part, *codes = self.among(answers, first, second)
        return np.asarray(part.between(*codes) == 1)


class SetMarking(Marking):
    rater_weights = "by_label"

    def _extent(self) -> tuple[Floats, Floats]:
        return np.zeros(len(self.table)), np.zeros(len(self.table))

    def overlap(self, first: Ints, second: Ints) -> Floats:
        return np.asarray(first == second, dtype=float)

    @cached_property
    def weights(self) -> SetWeights:
        return SetWeights(self.table, "masi")

    def between(self, first: Ints, second: Ints) -> Floats:
        return self.weights.between(first, second)

    def credit(self, first: Ints, second: Ints) -> Floats:
        """The share of all labels on which two sets agree, by having or by lacking them."""
        apart = self.table.sizes[first] + self.table.sizes[second] - 2 * self.weights.common(first, second)
        return np.asarray(1 - apart / max(len(self.table.categories), 1))

    @cached_property
    def luck(self) -> Luck:
        table, count = self.table, max(len(self.table.categories), 1)
        return Luck(0.5 - table.sizes / count, table.bounds, table.label[table.mark], count, 2 / count)


class SpanMarking(Marking):
    def _extent(self) -> tuple[Floats, Floats]:
        return self.table.places[0], self.table.places[1]

    def overlap(self, first: Ints, second: Ints) -> Floats:
        start, end = self.table.places
        common = _common(start[first], end[first], start[second], end[second])
        return _iou(common, end[first] - start[first], end[second] - start[second], first == second)


class BoxMarking(Marking):
    exact = False

    @cached_property
    def _corners(self) -> tuple[Floats, Floats]:
        places = np.ascontiguousarray(self.table.places)
        return places[:2], places[:2] + places[2:]

    @cached_property
    def _areas(self) -> Floats:
        low, high = self._corners
        return np.asarray((high - low).prod(axis=0))

    @cached_property
    def _masked(self) -> Flags:
        return (self.table.masks != "").to_numpy()

    @cached_property
    def _mask_ious(self) -> dict[tuple[int, int], float]:
        return {}

    def _extent(self) -> tuple[Floats, Floats]:
        return self._corners[0][0], self._corners[1][0]

    def overlap(self, first: Ints, second: Ints) -> Floats:
        low, high = self._corners
        across, down = (_common(a[first], b[first], a[second], b[second]) for a, b in zip(low, high, strict=True))
        iou = _iou(across * down, self._areas[first], self._areas[second], first == second)
        for n in np.flatnonzero(self._masked[first] & self._masked[second] & (iou > 0) & (first != second)).tolist():
            pair = int(min(first[n], second[n])), int(max(first[n], second[n]))
            if pair not in self._mask_ious:
                self._mask_ious[pair] = _mask_iou(*(self.table.marks[mark] for mark in pair))
            iou[n] = self._mask_ious[pair]
        return np.where(iou >= self.least_iou - 1e-12, iou, 0)

    def matched(self, first: Ints, second: Ints, same_label: bool = False) -> Matches:
        return self._recent(first.astype(np.int32).tobytes(), second.astype(np.int32).tobytes(), same_label)

    @cached_property
    def _recent(self) -> Callable[[bytes, bytes, bool], Matches]:
        """Every figure on boxes begins by matching the same pairs of answers."""
        match = super().matched
        return lru_cache(4)(lambda a, b, same: match(np.frombuffer(a, np.int32), np.frombuffer(b, np.int32), same))

    def agreeing(self, first: Ints, second: Ints) -> Matches:
        found = self.matched(first, second)
        return found.where(self.table.label[found.first] == self.table.label[found.second])

    def blend(self, marks: Sequence[Mark]) -> Mark | None:
        """Masks cannot be averaged, so of those it is the one that overlaps the others most."""
        masked = [mark for mark in marks if mark.mask]
        if not masked:
            return averaged(marks)
        scores = {mark: round(math.fsum(_mask_iou(mark, other) for other in masked), 9) for mark in masked}
        best = [mark for mark, score in scores.items() if score == max(scores.values())]
        return best[0] if len(best) == 1 else None


def _mask_iou(first: Mark, second: Mark) -> float:
    from review_app.stats.masks import mask_iou

    return 1.0 if first.mask == second.mask else mask_iou(first.mask, second.mask)


def _common(start: Floats, end: Floats, other_start: Floats, other_end: Floats) -> Floats:
    return np.asarray(np.maximum(np.minimum(end, other_end) - np.maximum(start, other_start), 0))


def _iou(common: Floats, size: Floats, other_size: Floats, identical: Flags) -> Floats:
    return np.where(identical, 1.0, np.nan_to_num(ratio(common, size + other_size - common)))


def averaged(marks: Sequence[Mark]) -> Mark:
    """The mean box, with the commonest label."""
    labels = [mark.label for mark in marks]
    place = tuple(math.fsum(values) / len(marks) for values in zip(*(mark.place for mark in marks), strict=True))
    return Mark(place, max(labels, key=labels.count))


_MARKINGS: dict[str, type[Marking]] = {"set": SetMarking, "span": SpanMarking, "box": BoxMarking}


def marking_of(scale: Scale, answers: Sequence[str], declared: Sequence[str], least_iou: float) -> Marking | None:
    return _MARKINGS[scale.name](scale.notation, answers, declared, least_iou) if scale.notation else None

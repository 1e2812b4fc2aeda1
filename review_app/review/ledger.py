"""The ruling in force on each item of one question."""

import copy
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from review_app.model.arrays import Ints, stable_order
from review_app.model.dataset import Items
from review_app.model.scales import Scale
from review_app.model.steps import ITEM_ID, REMARKS, Kind, Ruling, Step

KINDS = tuple(Kind)
CODES = {kind.value: code for code, kind in enumerate(KINDS)}
"""An item that nobody has ruled on has code 0, as if it had been reopened."""

Entry = tuple[Step, Ruling]


class _Applied(NamedTuple):
    """What it takes to find the ruling that was in force before another."""

    kinds: Ints
    names: Ints
    """These two for each entry, and the next two for each item that an entry ruled on."""
    items: Ints
    entries: Ints


class Ledger:
    def __init__(self, items: Items, scale: Scale) -> None:
        self._items, self._scale = items, scale
        self.entries: list[Entry] = []
        self.names: dict[str, int] = {}
        """The answers that rulings name, as they were called at the time."""
        self.labels: dict[str, int] = {}
        """The labels in those, each with the first name that has it. It is replaced and never changed."""
        self.kind = np.zeros(len(items), dtype=np.uint8)
        self.name = np.full(len(items), -1, dtype=np.int32)
        self.entry = np.full(len(items), -1, dtype=np.int32)
        self._remarks: dict[int, tuple[int, ...]] = {}
        self._applied: list[_Applied] = []
        self._snapshots: list[Ledger] = []

    def apply(self, entries: Sequence[Entry]) -> None:
        """Any number of rulings in one pass, which is why reopening a long history takes no time."""
        if not entries:
            return
        rulings = [ruling for _step, ruling in entries]
        kinds = np.array([CODES[ruling.kind] for ruling in rulings], dtype=np.uint8)
        is_remark = np.isin(kinds, [CODES[kind] for kind in REMARKS])
        labels = [None if remark else ruling.label for ruling, remark in zip(rulings, is_remark.tolist(), strict=True)]
        names = self._named(labels)
        owner = np.repeat(np.arange(len(rulings), dtype=np.int32), [ruling.size for ruling in rulings])
        items = self._items.positions(np.frombuffer(b"".join(r.items for r in rulings), dtype=ITEM_ID))
        first = len(self.entries)
        self.entries += entries
        parks = np.array([bool(ruling.note) and ruling.kind == Kind.PARK for ruling in rulings])
        spoken = (is_remark | parks)[owner] & (items >= 0)
        for item, entry in zip(items[spoken].tolist(), owner[spoken].tolist(), strict=True):
            self._remarks[item] = (*self._remarks.get(item, ()), first + entry)
        ruled = (items >= 0) & ~is_remark[owner]
        self._applied.append(_Applied(kinds, names, items[ruled], owner[ruled] + first))
        self._put_in_force(self._applied[-1], first)
        self._snapshots = []

    def _named(self, answers: Sequence[str | None]) -> Ints:
        new = [name for name in dict.fromkeys(answers) if name is not None and name not in self.names]
        labels: dict[str, int] = {}
        for code, name in enumerate(new, len(self.names)):
            self.names[name] = code
            for label in self._scale.labels_in(name):
                labels.setdefault(label, code)
        if added := {label: code for label, code in labels.items() if label not in self.labels}:
            self.labels = self.labels | added
        return np.array([-1 if name is None else self.names[name] for name in answers])

    def _put_in_force(self, applied: _Applied, first: int) -> None:
        np.maximum.at(self.entry, applied.items, applied.entries)
        latest = self.entry[applied.items] - first
        self.name[applied.items], self.kind[applied.items] = applied.names[latest], applied.kinds[latest]

    def without_last(self, count: int) -> Ledger:
        """A ledger of its own, as this one was some entries ago. The history is not gone through again."""
        other, end = self._copy(), len(self.entries) - count
        other.entries, other._remarks, other._applied = self.entries[:end], dict(self._remarks), self._applied.copy()
        if not count:
            return other
        kinds, names, items, entries = map(np.concatenate, zip(*self._applied, strict=True))
        earlier, undone = entries < end, self.entry >= end
        other._applied = [_Applied(kinds[:end], names[:end], items[earlier], entries[earlier])]
        other.names = dict(list(self.names.items())[: names[:end].max(initial=-1) + 1])
        other.labels = {label: first for label, first in self.labels.items() if first < len(other.names)}
        other.kind[undone], other.name[undone], other.entry[undone] = 0, -1, -1
        again = earlier & undone[items]
        other._put_in_force(_Applied(kinds, names, items[again], entries[again]), 0)
        for item, spoken in self._remarks.items():
            if spoken[-1] >= end and (left := tuple(n for n in other._remarks.pop(item) if n < end)):
                other._remarks[item] = left
        return other

    def remarks(self, item: int, *kinds: Kind) -> list[Entry]:
        return [entry for n in self._remarks.get(item, ()) if (entry := self.entries[n])[1].kind in kinds]

    def thread(self, item: int) -> list[Entry]:
        return self.remarks(item, Kind.NOTE, Kind.PARK)

    def second_round(self, item: int) -> dict[str, Ruling]:
        """Each rater's latest vote. One with no label withdraws it."""
        latest = {ruling.by: ruling for _step, ruling in self.remarks(item, Kind.BALLOT)}
        return {rater: ruling for rater, ruling in latest.items() if ruling.label is not None}

    def remarked(self, *kinds: Kind) -> Ints:
        return np.array(sorted(item for item in list(self._remarks) if self.remarks(item, *kinds)), dtype=np.int64)

    def in_force(self, item: int) -> Entry | None:
        return self.entries[self.entry[item]] if self.kind[item] else None

    def rebuilt(self, items: Items, more: Sequence[Entry] = ()) -> Ledger:
        """As it would be on other items, or after further rulings."""
        other = Ledger(items, self._scale)
        other.apply([*self.entries, *more])
        return other

    def frozen(self) -> Ledger:
        """For background work, and not to be applied to. All that are taken between two steps share their arrays."""
        # A long step may be applied meanwhile. It starts a new list when done, and so drops a copy of its half.
        taken = self._snapshots
        if not taken:
            taken.append(self._copy())
        return copy.copy(taken[0])

    def _copy(self) -> Ledger:
        """Entries are only ever appended, so that list can be shared."""
        other = copy.copy(self)
        other.kind, other.name, other.entry = self.kind.copy(), self.name.copy(), self.entry.copy()
        other.names, other._snapshots = dict(self.names), []
        return other


def item_bytes(items: Items, positions: Ints) -> bytes:
    return items.ids[positions].astype(ITEM_ID).tobytes()


def who(entry: Entry) -> str:
    return entry[1].by or entry[0].author


def when(entry: Entry) -> str:
    return entry[1].at or entry[0].at


def rulings_for(items: Items, wanted: Iterable[tuple[int, Ruling]]) -> list[Ruling]:
    """Rulings that are alike but for their item become one."""
    groups: dict[Ruling, list[int]] = {}
    for item, ruling in wanted:
        groups.setdefault(ruling, []).append(item)
    return [ruling._replace(items=item_bytes(items, np.array(positions))) for ruling, positions in groups.items()]


def rulings_by_label(
    items: Items, template: Ruling, positions: Ints, labels: Ints, names: Sequence[str]
) -> list[Ruling]:
    """The first item's comes first, because that is where undo jumps to."""
    order = stable_order(labels)
    groups = np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(order) else []
    return [
        template._replace(label=names[labels[group[0]]], items=item_bytes(items, positions[group]))
        for group in sorted(groups, key=lambda group: group[0])
    ]

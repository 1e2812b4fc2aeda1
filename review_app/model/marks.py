"""Answers that are made of several marks: the labels of a set, the spans of a text, the boxes on a picture.

Such an answer is kept as text in one standard spelling, so equal answers are equal strings. Votes, decisions,
undo and the project file then treat it as they treat any label.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from review_app.model.i18n import _
from review_app.model.spelling import natural_key

NOTHING = "[]"
"""The answer that no mark applies, which is not the same as no answer."""


class Mark(NamedTuple):
    place: tuple[float, ...]
    """Empty in a set. A span's start and end, in code points; a box's left, top, width and height, in pixels."""
    label: str
    mask: str = ""
    """A COCO segmentation, as JSON."""


class Notation(ABC):
    coordinates: int
    """How many numbers a mark's place has."""

    @abstractmethod
    def read(self, answer: str) -> list[Mark]:
        """The marks of an answer in the standard spelling. Anything else may raise ValueError."""

    @abstractmethod
    def write(self, marks: Iterable[Mark]) -> str: ...

    def name(self, mark: Mark) -> str:
        return mark.label

    def shown(self, answer: str) -> str:
        """For people rather than programs."""
        return ", ".join(map(self.name, self.read(answer))) or _("(nothing)")

    def renamed(self, answer: str, names: Mapping[str, str]) -> str:
        marks = self.read(answer)
        if not any(mark.label in names for mark in marks):
            return answer
        return self.write(mark._replace(label=names.get(mark.label, mark.label)) for mark in marks)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Sets(Notation):
    """`a|b`, or a JSON list where that would be misread."""

    coordinates = 0

    def read(self, answer: str) -> list[Mark]:
        labels = answer.split("|")
        # A decision from before the question became a set may be any text.
        if answer.startswith("["):
            with suppress(msgspec.DecodeError):
                labels = msgspec.json.decode(answer, type=list[str])
        return [Mark((), label) for label in labels]

    def write(self, marks: Iterable[Mark]) -> str:
        labels = sorted({mark.label for mark in marks}, key=natural_key)
        plain = labels and not labels[0].startswith("[") and not any("|" in label for label in labels)
        return "|".join(labels) if plain else _json(labels)


class Spans(Notation):
    """`[[0,5,"person"]]`"""

    coordinates = 2
    _decoder = msgspec.json.Decoder(list[tuple[int, int, str]])

    def read(self, answer: str) -> list[Mark]:
        return [Mark((start, end), label) for start, end, label in self._decoder.decode(answer)]

    def write(self, marks: Iterable[Mark]) -> str:
        return _json([(*map(int, mark.place), mark.label) for mark in sorted(set(marks))])

    def name(self, mark: Mark) -> str:
        return f"{mark.label} {mark.place[0]}–{mark.place[1]}".strip()


class _Box(msgspec.Struct, omit_defaults=True):
    bbox: tuple[float, float, float, float]
    label: str
    segmentation: Any = None


class Boxes(Notation):
    """`[{"bbox":[10,20,30,40],"label":"cat"}]`, with COCO's `segmentation` where there is a mask."""

    coordinates = 4
    _decoder = msgspec.json.Decoder(list[_Box])

    def read(self, answer: str) -> list[Mark]:
        return [
            Mark(box.bbox, box.label, "" if box.segmentation is None else _json(box.segmentation))
            for box in self._decoder.decode(answer)
        ]

    def write(self, marks: Iterable[Mark]) -> str:
        rounded = {(tuple(map(_short, place)), label, mask) for place, label, mask in marks}
        return _json(
            [
                _Box((x, y, w, h), label, msgspec.Raw(mask) if mask else None)
                for (x, y, w, h), label, mask in sorted(rounded)
            ]
        )

    def name(self, mark: Mark) -> str:
        return _("{label} at {x:g}, {y:g}").format(label=mark.label, x=mark.place[0], y=mark.place[1]).strip()


def _short(number: float) -> float:
    """Six decimals keep coordinates that run from 0 to 1, and drop the noise of converting from percent."""
    rounded = round(float(number), 6)
    return int(rounded) if rounded.is_integer() else rounded

"""What a question's values mean: whether they have an order, and how far apart they lie."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from review_app.model.arrays import Floats
from review_app.model.marks import Boxes, Notation, Sets, Spans
from review_app.model.spelling import number


@dataclass(frozen=True)
class Scale:
    name: str
    ordered: bool
    numeric: bool
    weightings: tuple[str, ...]
    alpha_levels: tuple[str, ...]
    notation: Notation | None = None
    """How an answer is written, where it is made of marks rather than being one label."""

    @property
    def graded(self) -> bool:
        """Whether answers that differ can agree in part."""
        return self.ordered or self.notation is not None

    @property
    def placed(self) -> bool:
        """Whether the marks lie somewhere in a text or picture."""
        return self.notation is not None and self.notation.coordinates > 0

    def labels_in(self, answer: str) -> list[str]:
        return [mark.label for mark in self.notation.read(answer)] if self.notation else [answer]

    def renamed(self, answer: str, names: Mapping[str, str]) -> str:
        return self.notation.renamed(answer, names) if self.notation and names else names.get(answer, answer)

    def shown(self, answer: str) -> str:
        return self.notation.shown(answer) if self.notation else answer

    def places(self, labels: Sequence[str]) -> Floats:
        """Where each label lies for the queue: by value on a numeric scale, otherwise by position."""
        return numeric_values(labels) if self.numeric else np.arange(len(labels), dtype=float)


def numeric_values(labels: Sequence[str]) -> Floats:
    """The labels' values, or their positions from 1 where any is text."""
    values = [number(label) for label in labels]
    return np.arange(1.0, len(labels) + 1) if None in values else np.array(values, dtype=float)


_WEIGHTED = ("unweighted", "linear", "quadratic")
SCALES = {
    scale.name: scale
    for scale in (
        Scale("nominal", False, False, ("unweighted",), ("nominal",)),
        Scale("ordinal", True, False, _WEIGHTED, ("nominal", "ordinal", "interval")),
        Scale("interval", True, True, _WEIGHTED, ("nominal", "ordinal", "interval")),
        Scale("ratio", True, True, _WEIGHTED, ("nominal", "ordinal", "interval", "ratio")),
        Scale("set", False, False, (), (), Sets()),
        Scale("span", False, False, (), (), Spans()),
        Scale("box", False, False, (), (), Boxes()),
    )
}

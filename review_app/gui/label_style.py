"""A label has one colour and one key, on every page and whatever is merged or filtered."""

from collections.abc import Mapping

from PySide6.QtGui import QColor

from review_app.gui import theme
from review_app.model.arrays import largest
from review_app.model.marks import NOTHING
from review_app.model.spelling import number
from review_app.review.standing import Standing

_KEYS = "123456789"


class LabelStyle:
    def __init__(self, standing: Standing) -> None:
        given, merges = standing.first_round.categories, standing.settings.merges
        originals = list(dict.fromkeys([*given, *standing.ledger.labels]))
        # A renamed label takes over the place of its old name; a merged one gives its place up.
        places = [new if (new := merges.get(old, old)) not in originals else old for old in originals]
        self._position = {label: n for n, label in reversed(list(enumerate(places)))}
        self.labels = [label for label in dict.fromkeys(places) if label not in merges]
        """What the lead can choose from."""
        digits = {label for label in places if len(label) == 1 and label in "0" + _KEYS}
        self.typed = len(given) > len(_KEYS) and not set(given) <= digits
        """Whether there are so many labels that typing looks for one."""
        self.keys: dict[str, str] = {}
        if self.typed and any(number(label) is not None for label in places):
            return
        if self.typed:
            uses = standing.first_round.category_uses
            places = [places[k] for k in largest(uses, len(_KEYS))]
        # The label 1 is on the key 1, never on another.
        free = [key for key in _KEYS if key not in digits]
        others = dict(zip([label for label in dict.fromkeys(places) if label not in digits], free, strict=False))
        self.keys = {label: key for label, key in ({d: d for d in digits} | others).items() if label not in merges}

    def colour(self, label: str) -> QColor:
        if label == NOTHING and label not in self._position:
            return QColor(theme.EDGE)
        return theme.label_colour(self._position.get(label, len(self._position)))

    def in_order(self, counts: Mapping[str, int]) -> list[tuple[str, int]]:
        return sorted(counts.items(), key=lambda pair: self._position.get(pair[0], len(self._position)))

    def label_for(self, key: str) -> str | None:
        return next((label for label, own in self.keys.items() if own == key), None)

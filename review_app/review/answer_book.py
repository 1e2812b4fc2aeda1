"""Codes for a question's answers: the raters' first, and then any that decisions and votes have added."""

from collections.abc import Iterable
from itertools import islice
from threading import RLock

import numpy as np

from review_app.model.arrays import Ints
from review_app.review.counted import Counted
from review_app.review.ledger import Ledger


class AnswerBook:
    """It only grows, because with spans nearly every item has answers of its own and a key press cannot list them."""

    def __init__(self, counted: Counted, ledger: Ledger) -> None:
        self._counted, self._ledger, self._lock = counted, ledger, RLock()
        self._added: dict[str, int] = {}
        self._ruled = np.array([-1], dtype=np.int32)
        self.answers = list(counted.votes.labels)
        self.added_categories: dict[str, None] = {}

    def codes(self, answers: Iterable[str]) -> Ints:
        """With -1 after the last, so that code -1 looks up -1."""
        with self._lock:
            return np.array([*map(self._code, answers), -1], dtype=np.int32)

    def _code(self, answer: str) -> int:
        if (code := self._counted.codes.get(answer, self._added.get(answer))) is None:
            code = self._added[answer] = len(self.answers)
            self.answers.append(answer)
            self.added_categories |= dict.fromkeys(self._counted.votes.scale.labels_in(answer))
        return code

    def _current(self, name: str) -> str:
        answer, notation = self._counted.current_answer(name), self._counted.votes.scale.notation
        # A set may have been decided, and spelt, while its question was read as nominal.
        return notation.write(notation.read(answer)) if notation and not notation.coordinates else answer

    def ruled(self) -> Ints:
        """The code for each of the ledger's names."""
        with self._lock:
            if (known := len(self._ruled) - 1) < len(self._ledger.names):
                names = map(self._current, list(islice(self._ledger.names, known, None)))
                self._ruled = np.concatenate([self._ruled[:-1], self.codes(names)])
            return self._ruled

"""Codes for a question's answers: the raters' first, and then any that decisions and votes have added."""

from collections.abc import Iterable, Mapping
from itertools import islice
from threading import Lock, RLock

import numpy as np

from review_app.model.arrays import Ints
from review_app.model.scales import Scale
from review_app.review.ledger import Ledger


class AnswerCodes:
    """It only grows, because with spans nearly every item has answers of its own and a key press cannot list them."""

    def __init__(self, scale: Scale, given: dict[str, int], merges: Mapping[str, str]) -> None:
        self._scale, self._given, self._merges, self._lock = scale, given, merges, Lock()
        self._added: dict[str, int] = {}
        self._named: dict[str, int] = {}
        self.answers = list(given)

    def of(self, answer: str) -> int:
        if (code := self._given.get(answer)) is None:
            with self._lock:
                if (code := self._added.setdefault(answer, len(self.answers))) == len(self.answers):
                    self.answers.append(answer)
        return code

    def of_name(self, name: str) -> int:
        """Of what a ruling once called its answer."""
        if (code := self._named.get(name)) is None:
            answer, notation = self._scale.renamed(name, self._merges), self._scale.notation
            # A set may have been decided, and spelt, while its question was read as nominal.
            spelt = notation.write(notation.read(answer)) if notation and not notation.coordinates else answer
            code = self._named[name] = self.of(spelt)
        return code


class AnswerBook:
    """One standing's copy, which does not grow under its reader when another standing adds to the codes."""

    def __init__(self, codes: AnswerCodes, ledger: Ledger) -> None:
        self._codes, self._ledger, self._lock = codes, ledger, RLock()
        self._ruled = np.array([-1], dtype=np.int32)
        self.answers = codes.answers.copy()

    def knowing(self, codes: Ints) -> Ints:
        with self._lock:
            if codes.max(initial=-1) >= len(self.answers):
                self.answers += self._codes.answers[len(self.answers) :]
        return codes

    def code(self, answer: str) -> int:
        return int(self.knowing(lookup([self._codes.of(answer)]))[0])

    def ruled(self) -> Ints:
        """The code for each of the ledger's names."""
        with self._lock:
            if (known := len(self._ruled) - 1) < len(self._ledger.names):
                more = lookup(map(self._codes.of_name, list(islice(self._ledger.names, known, None))))
                self._ruled = np.concatenate([self._ruled[:-1], self.knowing(more)])
            return self._ruled


def lookup(codes: Iterable[int]) -> Ints:
    """With -1 after the last, so that code -1 looks up -1."""
    return np.array([*codes, -1], dtype=np.int32)

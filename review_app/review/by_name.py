"""From the names of questions and the keys of items, as people give them, to what the steps work on."""

import getpass
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from review_app.model.arrays import Ints
from review_app.model.dataset import Question
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.view import ALL_RATINGS, View
from review_app.review.operations import Operations
from review_app.review.project import Project
from review_app.review.standing import Standing

PathLike = str | os.PathLike[str]
Keys = str | int | Iterable[str | int]


def login_name() -> str:
    try:
        return getpass.getuser()
    except OSError, KeyError:
        return "lead"


class ByName(Operations):
    def __init__(self, project: Project, author: str | None = None, only_question: str | None = None) -> None:
        super().__init__(project, author or login_name())
        self._only_question = only_question

    @property
    def path(self) -> Path | None:
        """The project file that each step is written to."""
        return self.project.file.path if self.project.file else None

    def _questions(self, name: str | None) -> Sequence[Question]:
        name = name or self._only_question
        return [self.dataset.question(name)] if name else self.dataset.questions

    def standings(self, question: str | None = None, view: View = ALL_RATINGS) -> list[Standing]:
        return [self.project.standing(found, view) for found in self._questions(question)]

    def standing(self, question: str | None = None, view: View = ALL_RATINGS) -> Standing:
        first, *others = self.standings(question, view)
        if others:
            names = ", ".join(found.name for found in self.dataset.questions)
            raise ReviewError(_("There are several questions. Say which: {names}.").format(names=names))
        return first

    def _positions(self, keys: Keys) -> Ints:
        wanted = [str(key) for key in keys] if isinstance(keys, Iterable) and not isinstance(keys, str) else [str(keys)]
        found = self.dataset.items.find(wanted)
        if not wanted or (found < 0).any():
            raise ReviewError(_("There is no item “{key}”.").format(key=wanted[int(found.argmin())] if wanted else ""))
        return found

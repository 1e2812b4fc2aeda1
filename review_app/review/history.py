"""The steps that were taken, and which of them are in force."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import msgspec

from review_app.model.i18n import _
from review_app.model.steps import Setup, Step


@dataclass(frozen=True)
class Change:
    """What a step touched, so that a front can refresh no more than that."""

    step: Step
    """The step that was taken, undone or redone."""
    question: str | None
    """The id of the first question with items in it."""
    item: int | None
    ratings_changed: bool


class History:
    def __init__(self, steps: Iterable[Step]) -> None:
        self.steps: list[Step] = []
        self.done: list[Step] = []
        self.undone: list[Step] = []
        for step in steps:
            self.add(step)

    def add(self, step: Step) -> None:
        self.steps.append(step)
        if step.action == "undo":
            self.undone.append(self.done.pop())
        elif step.action == "redo":
            self.done.append(self.undone.pop())
        else:
            self.done.append(step)
            self.undone.clear()

    @property
    def to_undo(self) -> Step | None:
        """The first step is the import itself, and stays."""
        return self.done[-1] if len(self.done) > 1 else None

    @property
    def to_redo(self) -> Step | None:
        return self.undone[-1] if self.undone else None

    def setup(self) -> Setup:
        return setup_after(self.done)

    def done_after(self, step: Step) -> list[Step]:
        return self.done[:-1] if step.action == "undo" else [*self.done, self.subject_of(step)]

    def subject_of(self, step: Step) -> Step:
        """The step that a coming one would take, undo or redo."""
        return {"undo": self.to_undo, "redo": self.to_redo}.get(step.action) or step


def described(step: Step) -> str:
    prefix = {"undo": _("Undo"), "redo": _("Redo")}.get(step.action)
    return _("{name}: {text}").format(name=prefix, text=step.summary) if prefix else step.summary


def setup_after(done: Sequence[Step]) -> Setup:
    return msgspec.json.decode(next(step.setup for step in reversed(done) if step.setup), type=Setup)


def version_after(done: Sequence[Step]) -> int:
    return next(step.target for step in reversed(done) if step.action == "import" and step.target)

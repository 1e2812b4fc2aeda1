"""What the pages share: the review, the question and the view, and the one way in which they take a step."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Concatenate

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from review_app.gui.interpreter import while_painting
from review_app.gui.label_style import LabelStyle
from review_app.gui.messages import Choices, complain
from review_app.gui.preferences import Preferences
from review_app.gui.save_as import ask_project_path
from review_app.gui.tasks import Runner, Waiting, unattended
from review_app.model import progress
from review_app.model.errors import ChangedElsewhere, NotSaved, ReviewError
from review_app.model.formats import PROJECT_SUFFIX
from review_app.model.i18n import _
from review_app.model.steps import Step
from review_app.model.version import Version
from review_app.model.view import ALL_RATINGS, View, VotedFor
from review_app.review.figures.analysis import Analysis
from review_app.review.history import Change
from review_app.review.items.queue import Focus
from review_app.review.project import Project
from review_app.review.review import Review
from review_app.review.setup_changes import Changed
from review_app.review.standing import Standing
from review_app.storage.locations import unused_path

_SMALL = 20_000
"""With no more ratings than this, a step or a queue takes less than a frame or two."""


def _is_long(step: Step) -> bool:
    return step.action != "rule" or sum(ruling.size for ruling in step.rulings) > 1


class Session(QObject):
    votes_changed = Signal()
    """The question, the view, or what counts."""
    stepped = Signal()
    went_back = Signal(object)
    """An undo or redo, with its `Change`."""
    items_wanted = Signal(object)
    audit_wanted = Signal()
    audit_finished = Signal()
    trouble_changed = Signal()
    reopen_wanted = Signal(object)
    """With the project's path."""

    def __init__(self, owner: QWidget, project: Project, preferences: Preferences) -> None:
        super().__init__(owner)
        project.autosave, project.backing_up.run = True, unattended
        self.review = Review(project, preferences.name)
        self.preferences = preferences
        self.waiting = Waiting(owner)
        self.view = ALL_RATINGS
        self.last_step_failed = self.auditing = self.closing = False
        self.trouble: NotSaved | None = None
        """Why the project file no longer holds the work."""
        self._owner = owner
        self.resumed = project.last_ruling()
        self._question = self.resumed.question if self.resumed else None
        self._seen = self.review.dataset
        self._styles: dict[object, LabelStyle] = {}
        self._remember()
        self.packer = Runner(owner)
        self.packer.start(project.prepare, lambda _packed: None)

    @property
    def title(self) -> str:
        paths = self.review.project.sources
        if self.review.path:
            return self.review.path.name
        return paths[0].name if paths else self.review.project.version.mapping.tables[0].grid

    @property
    def is_small(self) -> bool:
        return sum(len(question.ratings) for question in self.review.dataset.questions) <= _SMALL

    def standing(self, view: View | None = None) -> Standing:
        questions = self.review.dataset.questions
        question = next((found for found in questions if found.id == self._question), questions[0])
        return self.review.project.standing(question, self.view if view is None else view)

    def analysis(self, by: str | None = None, trend_by: str | None = None, bootstrap: bool = False) -> Analysis:
        """Of this moment, to be worked out in the background."""
        standing = self.standing().frozen()
        return Analysis(standing, standing.question.name, by, trend_by, bootstrap)

    def style(self) -> LabelStyle:
        standing = self.standing()
        key = (standing.question, tuple(standing.settings.merges.items()), tuple(standing.ledger.labels))
        if key not in self._styles:
            self._styles = {key: LabelStyle(standing)}
        return self._styles[key]

    def show_question(self, question_id: str) -> None:
        if question_id != self.standing().question.id:
            self._question = question_id
            # Another question has other labels.
            kept = tuple(condition for condition in self.view.conditions if not isinstance(condition, VotedFor))
            self.view = replace(self.view, conditions=kept, merges=())
            self.votes_changed.emit()

    def show_view(self, view: View) -> None:
        if view != self.view:
            self.view = view
            self.votes_changed.emit()

    def try_merge(self, label: str, into: str) -> None:
        self.show_view(replace(self.view, merges=(*self.view.merges, (label, into))))

    def try_without(self, *raters: str) -> None:
        self.show_view(replace(self.view, without=tuple(dict.fromkeys(self.view.without + raters))))

    def show_audit(self) -> None:
        self.show_view(ALL_RATINGS)
        self.audit_wanted.emit()

    def show_items(self, focus: Focus | None) -> None:
        self.items_wanted.emit(focus)

    def take(
        self, step: Callable[[], Change | None], then: Callable[[], object] | None = None, long: bool = False
    ) -> None:
        """`then` follows only once the step is on the disk."""

        def taken(change: Change | None) -> None:
            self.last_step_failed = False
            self.note_trouble(None)
            self._remember()
            if change and change.ratings_changed:
                self._forget_what_is_gone()
                self.votes_changed.emit()
            self.stepped.emit()
            if then:
                then()

        def in_background() -> Change | None:
            change = step()
            # The step is saved, so it is too late to cancel or to fail. The pages report what they cannot work out.
            with progress.unheard(), suppress(BaseException):
                self.review.project.warm_up()
            return change

        runner = self.waiting.runner
        if runner.busy:
            return
        if long and not self.is_small:
            runner.start(in_background, taken, self._refused)
        else:
            # The first step writes all the data into the new file. A dialog would swallow the next keys.
            is_slow = self.review.path is None and not self.is_small
            runner.start(partial(while_painting, step) if is_slow else step, taken, self._refused, inline=True)

    def configure[**P](
        self, change: Callable[Concatenate[Standing, P], Changed], *args: P.args, **kwargs: P.kwargs
    ) -> None:
        self.take(lambda: self.review.configure(self.standing(), change, *args, **kwargs))

    def recount(self, change: Callable[[Standing], Changed], then: Callable[[], object] | None = None) -> None:
        """A change to which ratings count, or how."""
        self.take(lambda: self.review.configure(self.standing(), change), then, long=True)

    def remap(self, version: Version) -> None:
        if version.mapping != self.review.project.version.mapping:
            self.take(lambda: self.review.remap(version), long=True)

    def undo(self) -> None:
        self._go(self.review.undo, self.review.project.history.to_undo)

    def redo(self) -> None:
        self._go(self.review.redo, self.review.project.history.to_redo)

    def _go(self, move: Callable[[], Change], subject: Step | None) -> None:
        changes: list[Change] = []

        def step() -> Change:
            changes.append(move())
            return changes[0]

        def arrive() -> None:
            if changes[0].question:
                self.show_question(changes[0].question)
            self.went_back.emit(changes[0])

        self.take(step, arrive, long=subject is not None and _is_long(subject))

    def _forget_what_is_gone(self) -> None:
        """A view may name columns, labels and raters that a step has just removed."""
        if self.review.dataset is not self._seen:
            self._seen, self.view = self.review.dataset, ALL_RATINGS
        kept = self.standing(ALL_RATINGS)
        merges = tuple(pair for pair in self.view.merges if set(pair) <= set(kept.votes.categories))
        without = tuple(rater for rater in self.view.without if rater not in kept.uncounted_raters)
        self.view = replace(self.view, merges=merges, without=without)

    def _refused(self, error: Exception) -> None:
        choices: Choices = {}
        if isinstance(error, NotSaved):
            self.last_step_failed = True
            self.stepped.emit()
            choices = {_("Save As…"): self.save_as}
        if isinstance(error, ChangedElsewhere):
            choices = {_("Open it again"): self.reopen, **choices}
        complain(self._owner, error, None if self.closing else choices)

    def note_trouble(self, trouble: NotSaved | None) -> None:
        if str(trouble) != str(self.trouble):
            self.trouble = trouble
            self.trouble_changed.emit()

    def reopen(self) -> None:
        self.reopen_wanted.emit(self.review.path)

    def back_up(self) -> None:
        """At the end. Work that its file has lost is backed up even if no step was taken."""
        if path := self.review.path:
            backing_up = self.review.project.backing_up
            is_lost = self.trouble and not isinstance(self.trouble, ChangedElsewhere)
            if is_lost:
                backing_up.now(path)
            else:
                backing_up.catch_up(path)

    def _remember(self) -> None:
        if self.review.path:
            self.preferences.add_recent(str(self.review.path))

    def save_as(self) -> None:
        start = self.review.path or Path(self.preferences.folder) / f"{self.title}{PROJECT_SUFFIX}"
        if self.review.path and (self.trouble or self.last_step_failed):
            start = unused_path(start)

        def save(path: Path) -> None:
            self.take(lambda: self.review.save(path, overwrite=True), long=True)

        ask_project_path(self._owner, start, save)

    def refuse_trial(self) -> bool:
        """A vote on tried-out ratings would turn looking into changing."""
        if self.view.is_trial:
            complain(
                self._owner,
                ReviewError(_("You are trying a merge or an exclusion. Keep it or clear it before a vote.")),
            )
        return self.view.is_trial

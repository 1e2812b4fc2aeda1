"""A project's state, and the one path by which it changes: onto the disk first, then into memory."""

import struct
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import msgspec
import numpy as np
import polars as pl

from review_app.model.dataset import Question
from review_app.model.errors import ChangedElsewhere, NotSaved, ReviewError
from review_app.model.formats import PROJECT_SUFFIX
from review_app.model.i18n import _
from review_app.model.steps import ITEM_ID, Ruling, Setup, Step
from review_app.model.version import Version
from review_app.model.view import View
from review_app.review.backing_up import BackingUp
from review_app.review.counted import Counter
from review_app.review.history import Change, History, setup_after, version_after
from review_app.review.project_state import State, enter
from review_app.review.standing import Standing
from review_app.storage import blobs, locations
from review_app.storage.backups import Shelf
from review_app.storage.database import damaged
from review_app.storage.foreign_paths import at_home
from review_app.storage.project_file import ProjectFile
from review_app.storage.rows import Blobs

_NONSENSE = (
    LookupError,
    StopIteration,
    TypeError,
    ValueError,
    OSError,
    struct.error,
    msgspec.MsgspecError,
    pl.exceptions.PolarsError,
    pl.exceptions.PanicException,
)
"""What sound rows raise when they do not make a project."""


def new_step(
    number: int,
    action: str,
    summary: str,
    author: str,
    target: int | None = None,
    setup: Setup | None = None,
    rulings: Sequence[Ruling] = (),
) -> Step:
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    settings = None if setup is None else msgspec.json.encode(setup).decode()
    return Step(number, action, summary, author, now, target, settings, tuple(rulings))


class Project:
    def __init__(
        self,
        steps: Sequence[Step],
        counters: dict[int, tuple[Version, Counter]],
        packed: dict[int, Blobs],
        home: Path | None = None,
    ) -> None:
        """`home` is the folder that the packed versions were read in."""
        self.history = History(steps)
        self.file: ProjectFile | None = None
        self.autosave = False
        """Whether the first step makes the project file."""
        self.backing_up = BackingUp(self.prepare, self.history.steps)
        self._versions, self._packed, self._packing = counters, packed, threading.Lock()
        self._home, self._linked = home, False
        self._now = State.of(*self._version(version_after(self.history.done)), self.history.done)

    @classmethod
    def read(cls, path: Path, home: Path | None = None) -> Project:
        file, packed, steps = ProjectFile.read(path)
        try:
            project = cls(steps, {}, packed, home or file.path.parent)
        except _NONSENSE as error:
            raise damaged(path, error) from error
        project.file = file
        return project

    def _version(self, number: int) -> tuple[Version, Counter]:
        if number not in self._versions:
            assert self._home
            version = blobs.unpack(self._packed[number])
            version = replace(version, batches=tuple(at_home(batch, self._home) for batch in version.batches))
            self._versions[number] = version, Counter(version.dataset)
        return self._versions[number]

    def _state_after(self, step: Step, imported: tuple[Version, Counter] | None) -> State:
        done, subject = self.history.done_after(step), self.history.subject_of(step)
        if subject.action != "import":
            return self._now.changed(subject, step.action == "undo", setup_after(done))
        state = State.of(*(imported or self._version(version_after(done))), done)
        state.warm_up()
        return state

    @property
    def version(self) -> Version:
        return self._now.version

    @property
    def counter(self) -> Counter:
        return self._now.counter

    @property
    def setup(self) -> Setup:
        return self._now.setup

    def standing(self, question: Question, view: View) -> Standing:
        return self._now.standing(question, view)

    @property
    def next_id(self) -> int:
        return self.history.steps[-1].id + 1

    @property
    def sources(self) -> list[Path]:
        return [Path(path) for path in self.version.batches[0].paths]

    def prepare(self) -> dict[int, Blobs]:
        """Packs what a save will write. Done ahead and in the background, it makes the first step instant."""
        with self._packing:
            for number, (version, _counter) in list(self._versions.items()):
                if number not in self._packed:
                    self._packed[number] = blobs.pack(version)
            return dict(self._packed)

    def save(self, path: Path) -> None:
        """A file that is there is replaced, and kept among the backups."""
        if path.suffix.lower() != PROJECT_SUFFIX:
            raise ReviewError(_("A project's name must end in .review, and {path} does not.").format(path=path))
        if self.file and self.file.path == path.resolve() and isinstance(self.file.trouble(), ChangedElsewhere):
            message = _("{path} holds steps from another window or program, which would be lost. Choose another name.")
            raise NotSaved(message.format(path=path))
        with suppress(OSError, NotSaved):
            if path.is_file():
                Shelf(path).add_file()
        self.file = ProjectFile.create(path, self.prepare(), self.history.steps, replace=True)
        self._link()

    def _link(self) -> None:
        # Where another computer's source is only guessed to be, the user may have a file and a project of their own.
        given = [[Path(path) for path in batch.paths] for batch in self.version.batches if not batch.origin]
        for paths in [*given, [path for batch in given for path in batch]]:
            if self.file and paths:
                locations.remember_project(paths, self.file.path)
        self._linked = self.file is not None

    def commit(self, step: Step, version: Version | None = None, counter: Counter | None = None) -> Change:
        """What can fail or be cancelled comes before the write, so that the disk and the memory never differ."""
        subject = self.history.subject_of(step)
        imported = (version, counter or Counter(version.dataset)) if version else None
        only_adds = subject.action == "rule" and step.action != "undo"
        after = None if only_adds else self._state_after(step, imported)
        packed = {step.id: blobs.pack(version)} if version and (self.file or self.autosave) else {}
        self._write(step, packed)
        self._packed |= packed
        if imported:
            self._versions[step.id] = imported
        self.history.add(step)
        if after:
            # All at once, because a long step runs in the background while the window reads.
            self._now = after
        else:
            enter(self._now.ledgers, [subject])
        if not self._linked or subject.action == "import":
            self._link()
        if self.file:
            self.backing_up.after_step(self.file.path)
        return self.change_of(subject)

    def _write(self, step: Step, packed: dict[int, Blobs]) -> None:
        if self.file:
            self.file.append(step, packed)
        elif self.autosave:
            path = locations.new_project_path(self.sources, self.version.mapping.tables[0].grid)
            self.file = ProjectFile.create(path, self.prepare() | packed, [*self.history.steps, step], replace=False)

    def last_ruling(self) -> Change | None:
        """Where the lead stopped."""
        return next((self.change_of(step) for step in reversed(self.history.done) if step.action == "rule"), None)

    def warm_up(self) -> None:
        """Does the first pass over the ratings, which the window's thread should not wait for."""
        self._now.warm_up()

    def change_of(self, step: Step) -> Change:
        for ruling in step.rulings[:1] if step.action == "rule" else ():
            item = int(self.version.dataset.items.positions(np.frombuffer(ruling.items[:8], dtype=ITEM_ID))[0])
            if item >= 0 and ruling.question in self._now.ledgers:
                return Change(step, ruling.question, item, ratings_changed=False)
        return Change(step, None, None, ratings_changed=step.action != "rule")

"""Noticing that a source has changed on disk, and taking in new ratings after a look at the difference."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QWidget

from review_app.gui.dialogs.encoding import EncodingDialog
from review_app.gui.dialogs.update import UpdateDialog
from review_app.gui.messages import complain, tell
from review_app.gui.session import Session
from review_app.gui.tasks import Runner, repeat
from review_app.gui.widgets import ElidedLabel, button, holding, row
from review_app.importing.options import Options
from review_app.model.doubt import Doubt
from review_app.model.errors import ReviewError, UnclearEncoding
from review_app.model.i18n import _, listed
from review_app.model.mapping import Mapping
from review_app.model.version import Version
from review_app.review.sources.opening import has_changed
from review_app.review.sources.reading import Reading
from review_app.review.sources.rereading import reread
from review_app.review.sources.update import plan_update, update_summary

_EVERY = 3000


def _stamps(version: Version) -> list[tuple[int, int] | None]:
    found: list[tuple[int, int] | None] = []
    for batch in version.batches:
        for path in dict.fromkeys([*batch.paths, *(source.path for source in batch.sources)]):
            found.append(None)
            with suppress(OSError):
                stat = Path(path).stat()
                found[-1] = stat.st_mtime_ns, stat.st_size
    return found


def _changed_batch(version: Version) -> list[Path]:
    for batch in version.batches:
        # One that is missing, locked or half-written is looked at again when it next changes.
        with suppress(ReviewError):
            if batch.paths and has_changed(version, paths := [Path(path) for path in batch.paths]):
                return paths
    return []


class Updates(QObject):
    def __init__(self, owner: QWidget, session: Session) -> None:
        super().__init__(owner)
        self._owner, self._session, self._runner = owner, session, Runner(owner)
        self._changed: list[Path] = []
        self._seen: object = None
        self._text = ElidedLabel()
        self.look = button(_("See what is different…"), lambda: self.start(self._changed, add=False))
        line = row(self._text, self.look, button(_("Not now"), lambda: self.banner.hide()), margin=5)
        line.setStretch(0, 1)
        self.banner = holding(line, "banner")
        self.banner.hide()
        repeat(self, _EVERY, self.check)
        session.votes_changed.connect(self.check)
        self.check()

    def check(self) -> None:
        """In the background, since a source may lie on a slow network drive."""
        version, seen = self._session.review.project.version, self._seen

        def work() -> tuple[object, list[Path] | None]:
            now = (version, _stamps(version))
            return now, None if now == seen else _changed_batch(version)

        if not self._runner.busy:
            self._runner.start(work, self._show)

    def _show(self, found: tuple[object, list[Path] | None]) -> None:
        self._seen, changed = found
        if changed is not None:
            self._changed = changed
            self._text.say(
                _("{files} has changed on disk. This project still holds the earlier ratings.").format(
                    files=listed([p.name for p in changed], 3)
                )
            )
            self.banner.setVisible(bool(changed))

    def choose(self, add: bool) -> None:
        title = _("Add a batch") if add else _("The newer version of the source")
        if names := QFileDialog.getOpenFileNames(self._owner, title, self._session.preferences.folder)[0]:
            self.start([Path(name) for name in names], add)

    def start(self, paths: list[Path], add: bool, same_items: bool = False, encoding: str | None = None) -> None:
        options = Options(same_id="same-item" if same_items else None, encoding=encoding)
        version, joined = self._session.review.project.version, partial(self.start, paths, add, True, encoding)

        def ask(error: Exception) -> None:
            if isinstance(error, UnclearEncoding) and error.readings:
                EncodingDialog(self._owner, error, partial(self.start, paths, add, same_items)).open()
            else:
                complain(self._owner, error)

        self._session.waiting.runner.start(
            lambda: reread(version, paths, add, options), lambda found: self._plan(paths, add, joined, *found), ask
        )

    def _plan(
        self, paths: list[Path], add: bool, joined: Callable[[], None], reading: Reading, mapping: Mapping
    ) -> None:
        session = self._session
        plan = partial(plan_update, session.review.project, reading, mapping, add)

        def ask(error: Exception) -> None:
            if isinstance(error, Doubt):
                outcomes = "".join(f"\n\n{answer.text}: {answer.outcome}" for answer in error.answers if answer.outcome)
                tell(
                    self._owner,
                    error.question + outcomes,
                    aside={a.text: partial(self._plan, paths, add, joined, reading, a.mapping) for a in error.answers},
                )
            else:
                complain(self._owner, error)

        session.waiting.runner.start(
            plan,
            lambda found: UpdateDialog(self._owner, session, update_summary(paths, add), found, plan, joined).open(),
            ask,
        )

"""From a file, a folder or the clipboard to either a preview or a resumed review.

The numerical libraries are imported inside the work, so that the welcome page does not wait for them.
"""

import importlib
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QStandardPaths, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from review_app.gui.messages import Choices, complain, tell
from review_app.gui.preferences import Preferences
from review_app.gui.tasks import Waiting
from review_app.model.errors import DamagedProject, SourceChanged, UnclearEncoding, UnusableProject
from review_app.model.formats import PROJECT_SUFFIX, SOURCE_SUFFIXES
from review_app.model.i18n import _, language
from review_app.model.resources import data_folder, resource

if TYPE_CHECKING:
    from review_app.review.project import Project
    from review_app.review.sources.draft import Draft
    from review_app.storage.backups import Backup

SAMPLES = {"en": "synthetic-reviews.csv", "zh_CN": "synthetic-reviews-zh.csv"}


class Opener(QObject):
    previewed = Signal(object)
    opened = Signal(object)

    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._preferences = window, preferences
        self.waiting = Waiting(window, abandons=True, delay=250)

    @property
    def _folder(self) -> str:
        """At first the lead's documents, since a launcher starts in the program's own folder."""
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        return self._preferences.folder or (documents if Path(documents).is_dir() else str(Path.home()))

    def choose_files(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (*SOURCE_SUFFIXES, PROJECT_SUFFIX))
        kinds = f"{_('Ratings and projects')} ({patterns});;{_('All files')} (*)"
        if names := QFileDialog.getOpenFileNames(self._window, _("Open a file"), self._folder, kinds)[0]:
            self.open([Path(name) for name in names])

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._window, _("Open a folder"), self._folder):
            self.open([Path(name)])

    def open(self, paths: list[Path], fresh: bool = False, encoding: str | None = None) -> None:
        def work() -> Project | Draft:
            from review_app.review.sources.draft import Draft
            from review_app.review.sources.opening import earlier_project
            from review_app.review.sources.reading import Reading

            return (None if fresh else earlier_project(paths)) or Draft.detected(Reading.of_files(paths, encoding))

        self._preferences.folder = str(paths[0].absolute().parent)
        self._run(work, lambda error: self._explain(error, paths))

    def open_as_told(self, paths: list[Path], keywords: dict[str, Any]) -> None:
        """With options from the command line, which leave nothing to preview."""

        def work() -> Project:
            from review_app.review.review import Review

            return Review.open(paths, name=self._preferences.name, **keywords).project

        self._run(work, lambda error: self._explain(error, paths))

    def open_sample(self) -> None:
        def work() -> Project | Draft:
            from review_app.review.sources.draft import Draft
            from review_app.review.sources.opening import earlier_project
            from review_app.review.sources.reading import Reading

            # A copy, so that its project does not land inside the installed program.
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(resource(path.name), path)
            return earlier_project([path]) or Draft.detected(Reading.of_files([path])).project(self._preferences.name)

        path = data_folder() / "sample" / SAMPLES[language()]
        self._run(work, lambda error: self._explain(error, [path]))

    def paste(self) -> None:
        def work() -> Draft:
            from review_app.review.sources.draft import Draft
            from review_app.review.sources.reading import Reading

            return Draft.detected(Reading.of_text(text))

        text = QApplication.clipboard().text()
        self._run(work)

    def accept(self, draft: Draft) -> None:
        self._run(lambda: draft.project(self._preferences.name))

    def choose_backup(self, project: Path | None = None) -> None:
        """Of one project or, if that has none or none is named, of all."""

        def work() -> list[Backup]:
            from review_app.storage.backups import listed

            backups = listed()
            return [backup for backup in backups if project and backup.project == project.resolve()] or backups

        def offer(backups: list[Backup]) -> None:
            from review_app.gui.dialogs.restore import RestoreDialog

            if backups:
                RestoreDialog(self._window, backups, self._restore).open()
            else:
                tell(self._window, _("There is no backup on this computer yet. They are made as you work."))

        self.waiting.runner.start(work, offer)

    def _restore(self, backup: Backup) -> None:
        def work() -> Project:
            from review_app.review.restoring import restore

            return restore(backup)

        self._run(work)

    def _run(self, work: Callable[[], Project | Draft], failed: Callable[[Exception], None] | None = None) -> None:
        def prepared() -> tuple[bool, object]:
            from review_app.review.project import Project

            result = work()
            if isinstance(result, Project):
                result.warm_up()
            importlib.import_module(
                f"review_app.gui.{'workspace' if isinstance(result, Project) else 'importing.preview'}"
            )
            return isinstance(result, Project), result

        self.waiting.runner.start(
            prepared, lambda found: (self.opened if found[0] else self.previewed).emit(found[1]), failed
        )

    def _explain(self, error: Exception, paths: list[Path]) -> None:
        anew: Choices = {_("Start a new project"): lambda: self.open(paths, fresh=True)}
        if isinstance(error, SourceChanged):
            text = _(
                "{source} has changed since you began to review it.\n\nYour project, {project}, is safe. Open "
                "it to see what has changed and take that in with your decisions kept, or start a new project "
                "and leave that one as it is."
            ).format(source=error.source.name, project=error.project.name)
            tell(self._window, text, {_("Open my project"): lambda: self.open([error.project]), **anew}, warning=True)
        elif isinstance(error, UnclearEncoding) and error.readings:
            from review_app.gui.dialogs.encoding import EncodingDialog

            EncodingDialog(self._window, error, lambda encoding: self.open(paths, True, encoding)).open()
        else:
            from_source = isinstance(error, UnusableProject) and paths[0].suffix.lower() != PROJECT_SUFFIX
            choices = anew if from_source else {}
            if isinstance(error, DamagedProject):
                choices = {_("Restore from a backup…"): lambda: self.choose_backup(error.path), **choices}
            complain(self._window, error, choices)

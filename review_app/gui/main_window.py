"""The window: the welcome page, the import preview or a review, one at a time."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from review_app.gui import appearance
from review_app.gui.copying import offer_copying
from review_app.gui.interpreter import keep_painting
from review_app.gui.menus import SWITCHES, Menus
from review_app.gui.opener import Opener
from review_app.gui.overflow import overflowing
from review_app.gui.preferences import Place, Preferences
from review_app.gui.remembered import remember_layout
from review_app.gui.welcome import Welcome
from review_app.model.i18n import _

if TYPE_CHECKING:
    from review_app.gui.importing.preview import Preview
    from review_app.gui.place import Detour
    from review_app.gui.workspace import Workspace
    from review_app.review.project import Project
    from review_app.review.sources.draft import Draft


_COMFORTABLE = QSize(1366, 860)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setMinimumSize(_COMFORTABLE / 2)
        self.preferences = Preferences.load()
        self.preview: Preview | None = None
        self.workspace: Workspace | None = None
        self._warned = self._previews_project = False
        self._stack = QStackedWidget()
        self.setCentralWidget(overflowing(self._stack))
        self._build()
        if not self.restoreGeometry(self.preferences.geometry):
            room = self.screen().availableSize()
            self.resize(_COMFORTABLE.boundedTo(room * 0.9))
            if room.height() < _COMFORTABLE.height():
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self._show_current()

    def _build(self) -> None:
        self.opener = Opener(self, self.preferences)
        self.welcome = Welcome(self.opener, partial(self.choose, "language"))
        self._stack.addWidget(self.welcome)
        self.menus = Menus(self)
        self.opener.previewed.connect(self._show_preview)
        self.opener.opened.connect(self._show_project)

    def choose(self, setting: str, value: object) -> None:
        """A theme, a text size or a language, at once and for the next time."""
        rebuilds = setting != "theme"
        if rebuilds and self._asks_about_edits(partial(self.choose, setting, value)):
            return
        if rebuilds and self.workspace and not self.workspace.review_page.keep_draft():
            return
        setattr(self.preferences, setting, value)
        self.preferences.save()
        if setting == "language":
            appearance.apply_language(self.preferences.language)
        appearance.apply_look(self.preferences)
        if rebuilds:
            self._rebuild()
        if setting == "language" and self.preview:
            # The import check's words are those of its last reading.
            self.preview.change(self.preview.draft.mapping)

    def _rebuild(self) -> None:
        """Widgets take their words and sizes when they are made, so they are made again around the same work."""
        draft = self.preview.draft if self.preview else None
        self.menus.remove()
        self.opener.waiting.runner.abandon()
        self.opener.waiting.deleteLater()
        self.opener.deleteLater()
        self._drop(self.welcome)
        self._build()
        if old := self.workspace:
            from review_app.gui.place import detour_in, place_in

            self._show_project(old.session.review.project, place_in(old), detour_in(old))
        if draft:
            self._show_preview(draft, self._previews_project)
        self._show_current()

    @property
    def working(self) -> Workspace | None:
        """The review, unless a preview lies over it."""
        return None if self.preview else self.workspace

    def _show_preview(self, draft: Draft, of_project: bool = False) -> None:
        from review_app.gui.importing.preview import Preview

        preview = Preview(self._stack, draft, of_project)
        self._drop(self.preview)
        self.preview, self._previews_project = preview, of_project
        offer_copying(self.preview)
        self.preview.accepted.connect(self._remap if of_project else self.opener.accept)
        self.preview.cancelled.connect(self._close_preview)
        self.preview.reread.connect(lambda paths, encoding: self.opener.open(paths, True, encoding))
        self._stack.addWidget(self.preview)
        self._show_current()

    def edit_mapping(self) -> None:
        from review_app.review.sources.draft import Draft

        if self.workspace:
            version = self.workspace.session.review.project.version
            self.opener.waiting.runner.start(
                lambda: Draft.of_version(version), lambda draft: self._show_preview(draft, True)
            )

    def _remap(self, draft: Draft) -> None:
        self._close_preview()
        if self.workspace:
            self.workspace.session.remap(draft.accepted())

    def _close_preview(self) -> None:
        self._drop(self.preview)
        self.preview = None
        self._show_current()

    def _show_project(self, project: Project, place: Place | None = None, detour: Detour | None = None) -> None:
        from review_app.gui.place import go_to
        from review_app.gui.workspace import REVIEW, Workspace

        if self._asks_about_edits(partial(self._show_project, project, place, detour)):
            return
        self._leave_project()
        old, self.workspace = self.workspace, Workspace(self._stack, project, self.preferences)
        self._drop(old)
        self.workspace.session.stepped.connect(self._show_name)
        self.workspace.session.votes_changed.connect(self._show_name)
        self.workspace.session.reopen_wanted.connect(lambda path: self.opener.open([path]))
        self._warned = False
        self._stack.addWidget(self.workspace)
        keep_painting()
        offer_copying(self.workspace)
        for page in self.workspace.overview_page, self.workspace.review_page, self.workspace.raters_page:
            remember_layout(page, self.preferences)
        for setting in SWITCHES.values():
            if setting in self.preferences.switches:
                self.workspace.review_page.toggle(setting)
        if place := place or self.preferences.places.get(str(self.workspace.session.review.path)):
            go_to(self.workspace, place, detour)
        if self.preview and self.preview.to_review:
            self.workspace.show_page(REVIEW)
        self._close_preview()

    def _leave_project(self) -> None:
        if self.workspace:
            from review_app.gui.place import place_in

            self.workspace.finish()
            if path := self.workspace.session.review.path:
                self.preferences.keep_place(str(path), place_in(self.workspace))
        self.preferences.save()

    def _asks_about_edits(self, retry: Callable[[], object]) -> bool:
        # Building a page lets events run, which must not delete the message box in the middle of its own click.
        soon = partial(QTimer.singleShot, 0, self, retry)
        return self.workspace is not None and self.workspace.review_page.asks_about_edits(soon)

    def _may_leave(self) -> bool:
        """Not at once if a typed note cannot be saved. The message offers Save As; a second try gives the note up."""
        if self.workspace and not self.workspace.review_page.keep_draft() and not self._warned:
            self._warned = True
            return False
        return True

    def leave(self) -> None:
        if not self._asks_about_edits(self.leave) and self._may_leave():
            self.close_project()

    def close_project(self) -> None:
        self._leave_project()
        self._drop(self.workspace)
        self.workspace = None
        self._show_current()

    def _drop(self, page: QWidget | None) -> None:
        if page:
            self._stack.removeWidget(page)
            page.deleteLater()

    def _show_current(self) -> None:
        page = self.preview or self.workspace or self.welcome
        if page is self.welcome:
            self.welcome.show_recent(self.preferences.recent)
        self._stack.setCurrentWidget(page)
        page.setFocus()
        self._show_name()

    def _show_name(self) -> None:
        name = self.working.session.title if self.working else ""
        self.setWindowTitle(" – ".join(filter(None, [name.replace("[*]", "[*][*]"), _("Annotation Review")])))
        self.menus.refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.open([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._asks_about_edits(self.close) or not self._may_leave():
            event.ignore()
            return
        self.preferences.geometry = bytes(self.saveGeometry().data())
        self._leave_project()
        self.opener.waiting.runner.abandon()
        super().closeEvent(event)

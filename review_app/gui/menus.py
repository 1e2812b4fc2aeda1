"""The menu bar, from one table. What an entry needs is imported when it is chosen, for a quick launch."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from review_app.gui.look_menu import add_look_menus, step_text_size
from review_app.gui.messages import tell
from review_app.gui.widgets import entry, literal
from review_app.model.i18n import _
from review_app.model.resources import data_folder

if TYPE_CHECKING:
    from review_app.gui.main_window import MainWindow
    from review_app.gui.workspace import Workspace

Entry = tuple[str, str, str, Callable[[], object]] | Callable[[QMenu], None] | None
"""A name, a text, keys and what they do; or what adds submenus; or a line."""
# On a Mac, Cmd+H hides the program.
_HISTORY_KEYS = "Ctrl+Shift+H" if sys.platform == "darwin" else "Ctrl+H"
SWITCHES = {"suggestions": "shows_suggestions", "names": "hides_names"}
_WITHOUT_A_PROJECT = (
    "open",
    "folder",
    "paste",
    "restore",
    "quit",
    "name",
    "larger",
    "smaller",
    "usual",
    "keys",
    "about",
)


def _accept_suggestions(workspace: Workspace) -> None:
    from review_app.model.steps import Kind

    workspace.review_page.vote_dialog(Kind.SUGGESTED)


class Menus:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        self._menus: list[QMenu] = []
        for title, entries in self._table().items():
            self._menus.append(menu := window.menuBar().addMenu(title))
            for found in entries:
                if found is None:
                    menu.addSeparator()
                elif callable(found):
                    found(menu)
                else:
                    name, text, keys, act = found
                    action = self.actions[name] = entry(menu, text, act)
                    action.setData(text)
                    action.setShortcuts([QKeySequence(key) for key in keys.split()])
                    action.setAutoRepeat(False)

    def remove(self) -> None:
        self._window.menuBar().clear()
        for menu in self._menus:
            menu.deleteLater()

    def _table(self) -> dict[str, list[Entry]]:
        window, opener = self._window, self._window.opener

        def on(act: Callable[[Workspace], object]) -> Callable[[], object]:
            return lambda: window.working and act(window.working)

        def page(index: int) -> Callable[[], object]:
            return on(partial(lambda n, w: w.show_page(n), index))

        return {
            _("&File"): [
                ("open", _("Open…"), "Ctrl+O", opener.choose_files),
                ("folder", _("Open a folder…"), "", opener.choose_folder),
                ("paste", _("Open the table on the clipboard"), "Ctrl+Shift+V", opener.paste),
                None,
                ("save_as", _("Save As…"), "Ctrl+Shift+S", on(lambda w: w.session.save_as())),
                ("restore", _("Restore from a backup…"), "", opener.choose_backup),
                ("export", _("Export…"), "Ctrl+E", on(lambda w: w.export())),
                None,
                ("close", _("Close project"), "Ctrl+W", window.leave),
                ("quit", _("Quit"), "Ctrl+Q", window.close),
            ],
            _("&Edit"): [
                ("undo", _("Undo"), "Ctrl+Z", on(lambda w: w.session.undo())),
                ("redo", _("Redo"), "Ctrl+Shift+Z Ctrl+Y", on(lambda w: w.session.redo())),
                None,
                ("find", _("Find an item"), "Ctrl+F", on(lambda w: w.find_item())),
                ("vote", _("Majority vote…"), "Ctrl+Shift+M", on(lambda w: w.review_page.vote_dialog())),
                ("accept", _("Accept suggestions…"), "", on(_accept_suggestions)),
                None,
                ("history", _("History…"), _HISTORY_KEYS, on(lambda w: w.show_history())),
                ("name", _("Your name…"), "", self._ask_name),
            ],
            _("&View"): [
                ("overview", _("Overview"), "Ctrl+1", page(0)),
                ("review", _("Review"), "Ctrl+2", page(1)),
                ("raters", _("Raters"), "Ctrl+3", page(2)),
                None,
                ("filter", _("Filter or try a change…"), "Ctrl+L", on(lambda w: w.view_button.showMenu())),
                None,
                ("suggestions", _("Always show suggestions"), "", partial(self._switch, "suggestions")),
                ("names", _("Hide raters' names while reviewing"), "", partial(self._switch, "names")),
                None,
                lambda menu: add_look_menus(menu, window),
                ("larger", _("Larger text"), "Ctrl++ Ctrl+=", partial(step_text_size, window, 1)),
                ("smaller", _("Smaller text"), "Ctrl+-", partial(step_text_size, window, -1)),
                ("usual", _("Text of the usual size"), "Ctrl+0", partial(window.choose, "text_size", 100)),
            ],
            _("&Project"): [
                ("labels", _("Labels: merge, rename, always review…"), "", on(lambda w: w.edit_labels())),
                (
                    "guideline",
                    _("Guideline: definitions, causes and rules…"),
                    "Ctrl+G",
                    on(lambda w: w.show_guideline()),
                ),
                ("settings", _("Headline, gate and weights…"), "", on(lambda w: w.edit_settings())),
                ("mapping", _("Columns, scales and import check…"), "", window.edit_mapping),
                None,
                ("update", _("Take in a newer version of the source…"), "", on(lambda w: w.updates.choose(add=False))),
                ("add", _("Add a batch…"), "", on(lambda w: w.updates.choose(add=True))),
                None,
                ("send", _("Send out for a re-vote or discussion…"), "", on(lambda w: w.send_out())),
                ("back", _("Bring back sheets or another lead's decisions…"), "", on(lambda w: w.bring_back())),
                ("audit", _("Audit…"), "", on(lambda w: w.audit())),
            ],
            _("&Help"): [
                ("keys", _("Keyboard shortcuts"), "F1", self._show_shortcuts),
                ("about", _("About Annotation Review"), "", self._show_about),
            ],
        }

    def refresh(self) -> None:
        working = self._window.working
        for name, action in self.actions.items():
            action.setEnabled(working is not None or name in _WITHOUT_A_PROJECT)
        for name, setting in SWITCHES.items():
            self.actions[name].setCheckable(True)
            self.actions[name].setChecked(bool(working and getattr(working.review_page, setting)))
        if working:
            scale = working.session.standing().question.scale
            self.actions["send"].setEnabled(not scale.placed)
            self.actions["audit"].setEnabled(scale.name != "box")
        history = working.session.review.project.history if working else None
        for name, verb, step in (
            ("undo", _("Undo"), history and history.to_undo),
            ("redo", _("Redo"), history and history.to_redo),
        ):
            self.actions[name].setEnabled(bool(step))
            self.actions[name].setText(
                literal(_("{name}: {text}").format(name=verb, text=step.summary) if step else verb)
            )

    def _switch(self, name: str) -> None:
        if working := self._window.working:
            working.review_page.toggle(SWITCHES[name])
            self._window.preferences.switches = [s for s in SWITCHES.values() if getattr(working.review_page, s)]

    def _show_shortcuts(self) -> None:
        from review_app.gui.shortcuts import ShortcutsDialog

        ShortcutsDialog(self._window, self.actions.values()).open()

    def _show_about(self) -> None:
        from importlib.metadata import version

        text = _("Annotation Review {version}\n\nIts settings, backups and log are in {folder}.")
        tell(self._window, text.format(version=version("review-app"), folder=data_folder()))

    def _ask_name(self) -> None:
        from review_app.gui.dialogs.prompts import ask_text

        window = self._window
        known = window.workspace.session.review.author if window.workspace else window.preferences.name

        def keep(name: str) -> None:
            window.preferences.name = name
            window.preferences.save()
            if window.workspace:
                window.workspace.session.review.author = name

        ask_text(
            window, _("Your name"), _("It is recorded with your decisions and notes."), keep, required=True, text=known
        )

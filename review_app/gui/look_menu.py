"""The View menu's choices of theme, text size and language."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QMenu

from review_app.gui.appearance import TEXT_SIZES
from review_app.gui.widgets import entry
from review_app.model.i18n import LANGUAGES, _

if TYPE_CHECKING:
    from review_app.gui.main_window import MainWindow


def add_look_menus(view: QMenu, window: MainWindow) -> None:
    system = _("As the system")
    for setting, title, choices in (
        # Whoever cannot read the present language must still find this.
        ("language", "Language / 语言", {"": system, **LANGUAGES}),
        ("theme", _("Theme"), {"system": system, "light": _("Light"), "dark": _("Dark")}),
        ("text_size", _("Text size"), {size: f"{size}%" for size in TEXT_SIZES}),
    ):
        menu = view.addMenu(title)
        menu.aboutToShow.connect(partial(_fill, menu, window, setting, choices))


def _fill(menu: QMenu, window: MainWindow, setting: str, choices: dict[Any, str]) -> None:
    menu.clear()
    for value, text in choices.items():
        entry(menu, text, partial(window.choose, setting, value), getattr(window.preferences, setting) == value)


def step_text_size(window: MainWindow, direction: int) -> None:
    now = window.preferences.text_size
    if further := [size for size in TEXT_SIZES[::direction] if (size - now) * direction > 0]:
        window.choose("text_size", further[0])

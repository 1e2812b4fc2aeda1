"""The first page."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from review_app.gui import theme
from review_app.gui.opener import Opener
from review_app.gui.widgets import STRETCH, ElidedLabel, button, clear, column, holding, label, row
from review_app.model.i18n import LANGUAGES, _, language
from review_app.model.resources import resource


class Welcome(QWidget):
    def __init__(self, opener: Opener, choose_language: Callable[[str], object]) -> None:
        super().__init__()
        self._open: Callable[[list[Path]], None] = opener.open
        self._recent = column(spacing=2)
        self.open_button = button(_("Open a file…"), opener.choose_files, "primary")
        self.sample_button = button(
            _("Try the sample"),
            opener.open_sample,
            hint=_("Synthetic product reviews, five simulated raters, two batches"),
        )
        icon = label()
        icon.setPixmap(QIcon(str(resource("icon.svg"))).pixmap(56, 56))
        titles = column(
            label(_("Annotation Review"), "title"),
            label(
                _("See how well your raters agree, settle their conflicts, and export the final labels."),
                "muted",
                wrap=True,
            ),
            spacing=2,
        )
        lines = [
            label(_("Drop your raters' spreadsheets here"), "heading"),
            label(_("Excel, CSV or a platform's export; one file, several, or a folder"), "muted"),
        ]
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(
            STRETCH, self.open_button, button(_("Open a folder…"), opener.choose_folder), self.sample_button, STRETCH
        )
        buttons.setContentsMargins(0, 14, 0, 0)
        heading = row(icon, titles, spacing=14)
        heading.setStretch(1, 1)
        privacy = label(_("Your files are never changed, and nothing leaves this computer."), "muted")
        others = [
            button(name, partial(choose_language, code), "link")
            for code, name in LANGUAGES.items()
            if code != language()
        ]
        footer = row(privacy, STRETCH, *others)
        content = holding(
            column(heading, holding(column(*lines, buttons, margin=40), "card"), footer, self._recent, spacing=16)
        )
        content.setFixedWidth(theme.scaled(640))
        self.setLayout(column(STRETCH, row(STRETCH, content, STRETCH), STRETCH, STRETCH))
        self.setFocusProxy(self.open_button)

    def show_recent(self, projects: list[str]) -> None:
        clear(self._recent)
        present = [Path(project) for project in projects if os.path.isfile(project)]  # noqa: PTH113 - never raises
        if present:
            self._recent.addWidget(label(_("Recent projects"), "heading"))
        for path in present:
            folder = ElidedLabel("muted")
            folder.say(str(path.parent))
            line = row(button(path.stem, partial(self._open, [path]), "link"), folder, spacing=12)
            line.setStretch(1, 1)
            self._recent.addLayout(line)

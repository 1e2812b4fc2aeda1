"""An item's pictures, side by side, each with what there is to say about it."""

import os
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from review_app.gui.review.pictures.canvas import ZOOM_STEP, Canvas
from review_app.gui.review.pictures.loading import Loader, Picture, Wanted
from review_app.gui.session import Session
from review_app.gui.widgets import ElidedLabel, button, column, holding, label, named, row, tip
from review_app.model.i18n import _


class _Frame(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.canvas, self.caption = Canvas(), ElidedLabel("heading")
        self.problem, self.choose = label(wrap=True), button(_("Choose the folder…"))
        notice = row(self.problem, self.choose, margin=6)
        notice.setStretch(0, 1)
        self._notice = holding(notice, "banner")
        layout = column(self.caption, self._notice, self.canvas, spacing=3)
        layout.setStretchFactor(self.canvas, 1)
        self.setLayout(layout)

    def show_picture(self, name: str, picture: Picture, blank: QRectF) -> None:
        self.canvas.show_picture(picture, blank)
        self.caption.say(name)
        self.caption.setVisible(bool(name))
        self.problem.setText(picture.problem)
        self.choose.setVisible(picture.is_missing)
        self._notice.setVisible(bool(picture.problem))


class Gallery(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._loader = session, Loader(self)
        self._cells: dict[str, str] = {}
        self._ahead: dict[str, str] = {}
        self._blank, self._blind = QRectF(), False
        self.frames: list[_Frame] = []
        self._row, self._origin = row(), ElidedLabel("muted")
        tools = [
            named(button(text, act, "link", hint), hint)
            for text, act, hint in (
                (_("Zoom in (+)"), lambda: self.zoom(1), _("Zoom in. The wheel zooms too, and dragging moves")),
                (_("Zoom out (−)"), lambda: self.zoom(-1), _("Zoom out")),
                (_("Folder…"), self.choose_folder, _("Choose the folder that holds the pictures")),
            )
        ]
        for tool in tools:
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._zooms = tools[:2]
        footer = row(self._origin, *tools, spacing=12)
        footer.setStretch(0, 1)
        layout = column(self._row, footer, spacing=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._add_frame()
        self._loader.loaded.connect(self._show)

    @property
    def canvases(self) -> list[Canvas]:
        return [frame.canvas for frame in self.frames[: len(self._cells)]]

    def show_cells(self, cells: dict[str, str], ahead: dict[str, str], blank: QRectF, blind: bool) -> None:
        """By column. `ahead` are those of the next item, which are read in the meantime."""
        while len(self.frames) < len(cells):
            self._add_frame()
        for n, frame in enumerate(self.frames):
            frame.setVisible(n < len(cells))
            frame.canvas.is_fitted |= cells != self._cells
        self._cells, self._ahead, self._blank, self._blind = cells, ahead, blank, blind
        self.setVisible(bool(cells))
        self._ask()
        self._show()

    def zoom(self, steps: int) -> None:
        for canvas in self.canvases:
            canvas.zoom(ZOOM_STEP**steps)

    def choose_folder(self) -> None:
        start = str(next(filter(os.path.isdir, self._folders()), ""))
        if folder := QFileDialog.getExistingDirectory(self, _("The folder that holds the pictures"), start):
            self._session.preferences.picture_folders[self._source] = folder
            self._session.preferences.save()
            self._loader.pictures.clear()
            self._ask()
            self._show()

    def _add_frame(self) -> None:
        self.frames.append(frame := _Frame())
        self._row.addWidget(frame, 1)
        frame.choose.clicked.connect(self.choose_folder)
        frame.canvas.zoomed.connect(self._ask)

    @property
    def _source(self) -> str:
        sources = self._session.review.project.sources
        return str(sources[0]) if sources else self._session.title

    def _folders(self) -> tuple[Path, ...]:
        """The lead's choice, then sources that are folders, then where the sources and the project lie."""
        review, chosen = self._session.review, self._session.preferences.picture_folders.get(self._source)
        given = [Path(path) for batch in review.project.version.batches for path in batch.paths]
        beside = [*given, *(path.parent for path in (*given, review.path) if path)]
        return tuple(dict.fromkeys([Path(chosen), *beside] if chosen else beside))

    def _wanted(self, cells: dict[str, str]) -> list[Wanted]:
        items, folders = self._session.review.dataset.items, self._folders() if cells else ()
        return [Wanted(cell, folders, items.columns.get(name, items.keys)) for name, cell in cells.items()]

    def _ask(self) -> None:
        now = self._wanted(self._cells)
        closer = [
            full
            for wanted, canvas in zip(now, self.canvases, strict=True)
            if (full := replace(wanted, in_full=True)) in self._loader.pictures
            or (canvas.lacks_detail and not canvas.is_fitted)
        ]
        self._loader.want(now + closer + self._wanted(self._ahead))

    def _show(self) -> None:
        known, origins = self._loader.pictures, []
        for frame, name, wanted in zip(self.frames, self._cells, self._wanted(self._cells), strict=False):
            picture = known.get(replace(wanted, in_full=True)) or known.get(wanted) or Picture()
            frame.show_picture(name if len(self._cells) > 1 else "", picture, self._blank)
            # A folder's name is often the label.
            if picture.origin and not self._blind:
                origins.append((picture.origin, picture.size))
        names = "; ".join(f"{Path(path).name}, {size.width()} × {size.height()}" for path, size in origins)
        is_reading = any(wanted not in known for wanted in self._wanted(self._cells))
        self._origin.say(_("Reading the picture…") if is_reading else names)
        self._origin.setToolTip(tip("\n".join(path for path, _size in origins)))
        for tool in self._zooms:
            tool.setEnabled(any(not canvas.sceneRect().isEmpty() for canvas in self.canvases))

"""One line of the export dialog: whether to write an output, where, and in which format."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFileDialog, QGridLayout, QLineEdit

from review_app.gui.widgets import button, combo, named, offer, tip
from review_app.model.i18n import _


class OutputRow:
    def __init__(
        self, title: str, hint: str, stem: Path, suffixes: Sequence[str], is_folder: bool, changed: Callable[[], object]
    ) -> None:
        names = {
            ".xlsx": "Excel",
            ".xlsm": _("With macros"),
            ".csv": "CSV",
            ".jsonl": "JSON Lines",
            ".parquet": "Parquet",
            ".html": _("Web page"),
        }
        self._folder, self._suffixes, self._is_folder, self._changed = stem.parent, suffixes, is_folder, changed
        self.wanted = QCheckBox(title)
        self.wanted.setToolTip(tip(hint))
        self.path = named(
            QLineEdit(stem.name + ("" if is_folder else suffixes[0])), _("File for: {output}").format(output=title)
        )
        self.format = combo(_("Format of: {output}").format(output=title), self._follow_format)
        self._choose = button(_("Choose…"), self._ask)
        offer(self.format, {suffix: names[suffix] for suffix in suffixes})
        self._follow_path()
        self.wanted.toggled.connect(self._follow)
        self.path.textChanged.connect(self._follow)

    @property
    def target(self) -> Path | None:
        return self._folder / Path(self.path.text().strip()).expanduser() if self.wanted.isChecked() else None

    def place(self, grid: QGridLayout) -> None:
        line = grid.rowCount()
        for n, widget in enumerate((self.wanted, self.path, self.format, self._choose)):
            grid.addWidget(widget, line, n)

    def set_format(self, suffix: str) -> None:
        if suffix in self._suffixes:
            self.format.setCurrentIndex(self.format.findData(suffix))
            self._follow_format()

    def rule_out(self, reason: str) -> None:
        self.wanted.setChecked(False)
        self.wanted.setEnabled(False)
        self.wanted.setToolTip(tip(reason))
        self.path.clear()
        self.path.setPlaceholderText(reason)

    def _follow(self) -> None:
        self._follow_path()
        self._changed()

    def _follow_format(self) -> None:
        if not self._is_folder and (name := self.path.text().strip()):
            suffix = Path(name).suffix
            self.path.setText(
                (name.removesuffix(suffix) if suffix.lower() in self._suffixes else name) + self.format.currentData()
            )

    def _follow_path(self) -> None:
        if not self._is_folder and (found := self.format.findData(Path(self.path.text().strip()).suffix.lower())) >= 0:
            self.format.setCurrentIndex(found)
        for widget in (self.path, self.format, self._choose):
            widget.setEnabled(self.wanted.isChecked())

    def _ask(self) -> None:
        if self._is_folder:
            name = QFileDialog.getExistingDirectory(self.path, _("Export"), str(self._folder))
        else:
            # Whether to replace a file is asked once, on Export.
            quiet, patterns = QFileDialog.Option.DontConfirmOverwrite, " ".join(f"*{s}" for s in self._suffixes)
            name = QFileDialog.getSaveFileName(
                self.path, _("Export"), str(self.target), f"({patterns})", options=quiet
            )[0]
        if name:
            self.path.setText(name if self._is_folder or Path(name).suffix else name + self.format.currentData())

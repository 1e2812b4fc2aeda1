"""The switches for each cleaning step. They stay folded until they are wanted."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QFrame, QLineEdit

from review_app.gui.widgets import button, column, combo, holding, offer
from review_app.model.formats import ENCODINGS
from review_app.model.i18n import _
from review_app.model.mapping import Mapping
from review_app.model.spelling import comma_separated


class Cleaning(QFrame):
    mapping_wanted = Signal(object)
    encoding_wanted = Signal(str)

    def __init__(self, can_reread: bool, save_mapping: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self._mapping = Mapping(())
        self.switches = {
            "seats": QCheckBox(_("Rater columns are seats, not people")),
            "keep_spellings": QCheckBox(_("Keep different spellings apart")),
            "keep_key_spaces": QCheckBox(_("Keep spaces around ids")),
            "keep_repeats": QCheckBox(_("Count repeated ratings, not only the latest")),
        }
        self.tokens = {
            "missing": QLineEdit(placeholderText=_("such as skip, 99")),
            "not_missing": QLineEdit(placeholderText=_("such as NA, null")),
        }
        self.blank = QLineEdit(placeholderText=_("not rated"))
        self.dates = combo(
            _("Dates"), lambda: self._change(day_first={"day": True, "month": False}.get(self.dates.currentData()))
        )
        self.encoding = combo(_("Encoding"), lambda: self.encoding_wanted.emit(self.encoding.currentData()))
        self.offsets = combo(_("An emoji in spans"), lambda: self._change(offsets=self.offsets.currentData() or None))
        counts = {"": _("Tell from the file"), "code-points": _("Counts as one"), "utf-16": _("Counts as two")}
        offer(self.offsets, counts)
        offer(self.dates, {"": _("Tell from the cells"), "day": _("Day first"), "month": _("Month first")})
        offer(self.encoding, {"": _("Tell from the file")} | {name: name for name in ENCODINGS})
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        for name, box in self.switches.items():
            form.addRow(box)
            box.clicked.connect(partial(self._switch, name))
        for title, field in (
            (_("A blank cell means"), self.blank),
            (_("These are gaps"), self.tokens["missing"]),
            (_("These are labels"), self.tokens["not_missing"]),
        ):
            form.addRow(title, field)
            field.editingFinished.connect(self._read_fields)
        form.addRow(_("Dates"), self.dates)
        form.addRow(_("An emoji in spans"), self.offsets)
        form.addRow(_("Encoding"), self.encoding)
        form.setRowVisible(self.encoding, can_reread)
        form.addRow(button(_("Save the mapping…"), save_mapping, "link", _("For the command line's --mapping")))
        self.body = holding(form)
        self.body.hide()
        self.setLayout(
            column(
                button(_("Reading options"), lambda: self.body.setVisible(self.body.isHidden()), "link"),
                self.body,
                margin=10,
            )
        )

    def show_mapping(self, mapping: Mapping) -> None:
        self._mapping = mapping
        for name, box in self.switches.items():
            box.setChecked(getattr(mapping, name))
        for name, field in self.tokens.items():
            field.setText(", ".join(getattr(mapping, name)))
        self.blank.setText(mapping.blank_label or "")
        self.offsets.setCurrentIndex(self.offsets.findData(mapping.offsets or ""))
        self.dates.setCurrentIndex({None: 0, True: 1, False: 2}[mapping.day_first])

    def _switch(self, name: str) -> None:
        self._change(**{name: self.switches[name].isChecked()})

    def _read_fields(self) -> None:
        tokens = {name: comma_separated(field.text()) for name, field in self.tokens.items()}
        self._change(blank_label=self.blank.text().strip() or None, **tokens)

    def _change(self, **values: object) -> None:
        if (mapping := replace(self._mapping, **values)) != self._mapping:  # type: ignore[arg-type]
            self.mapping_wanted.emit(mapping)

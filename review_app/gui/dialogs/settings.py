"""The headline, the gate, the tolerance and the lead's own weights."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QFileDialog,
    QFormLayout,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from review_app.gui.dialogs.dialog import Dialog
from review_app.gui.messages import complain
from review_app.gui.session import Session
from review_app.gui.widgets import STRETCH, button, combo, label, named, offer, row
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, clauses, shortened
from review_app.model.spelling import number
from review_app.model.view import ALL_RATINGS
from review_app.review import setup_changes
from review_app.review.standing import Standing
from review_app.review.weight_file import WeightTable, checked_weights, read_weights
from review_app.stats.agreement import applicable, title_of

_MOST_EDITED = 30


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, _("Headline, gate and weights"), _("Apply"), 580)
        self._session, self._standing = session, session.standing(ALL_RATINGS)
        setup, settings = self._standing.setup, self._standing.settings
        self._weights: WeightTable = self._standing.weights
        self.headline = combo(_("Headline"), lambda: None)
        self.gate = [
            QDoubleSpinBox(minimum=-1, maximum=1, singleStep=0.05, decimals=3, value=value) for value in setup.gate
        ]
        self.tolerance = QDoubleSpinBox(minimum=0, maximum=1e9, decimals=3, value=settings.tolerance)
        self.iou = QDoubleSpinBox(minimum=0.01, maximum=1, singleStep=0.05, value=settings.least_iou)
        self._shown_iou = self.iou.value()
        self.target = QSpinBox(minimum=1, maximum=100_000, value=setup.target_ratings)
        self._weights_note = label(kind="muted")
        form = QFormLayout(verticalSpacing=8)
        form.addRow(_("Headline"), self.headline)
        form.addRow(
            label(
                _("Choose it before you see the results, not for its value. The choice is recorded."),
                "muted",
                wrap=True,
            )
        )
        names = (_("pass from"), _("borderline from"), _("investigate from"))
        form.addRow(
            _("Gate"),
            row(
                *(part for name, box in zip(names, self.gate, strict=True) for part in (label(name), named(box, name))),
                STRETCH,
            ),
        )
        form.addRow(_("Target"), row(named(self.target, _("Target")), label(_("ratings for each item")), STRETCH))
        if self._standing.question.scale.ordered:
            form.addRow(
                _("Tolerance"),
                row(named(self.tolerance, _("Tolerance")), label(_("ratings this far apart are no conflict")), STRETCH),
            )
        if self._standing.question.scale.name == "box":
            form.addRow(
                _("IoU"),
                row(named(self.iou, _("IoU")), label(_("boxes that overlap this much are the same object")), STRETCH),
            )
        edit = button(_("Edit…"), lambda: WeightsDialog(self, self._standing, self._weights).open())
        self._no_weights = button(_("Remove"), lambda: self.use({}))
        edit.setEnabled(len(self._standing.votes.labels) <= _MOST_EDITED)
        form.addRow(
            _("Own weights"),
            row(edit, button(_("From a file…"), self._load), self._no_weights, self._weights_note, STRETCH),
        )
        form.setRowVisible(form.rowCount() - 1, self._standing.question.scale.notation is None)
        self.fill(form)
        self.use(self._weights)

    def use(self, weights: WeightTable) -> None:
        self._weights = checked_weights(self._standing, weights)
        pairs = sum(map(len, self._weights.values()))
        credited = _("Pairs with partial credit: {n}").format(n=pairs)
        self._weights_note.setText(credited if pairs else _("Partial credit for similar labels"))
        self._no_weights.setVisible(bool(pairs))
        keys = applicable(self._standing.votes, bool(pairs))
        offer(
            self.headline,
            {key: title_of(self._standing.votes, key) for key in keys},
            self.headline.currentData() or self._standing.settings.headline,
        )
        self._offered = (
            self.headline.currentData()
            if self._standing.settings.headline not in keys
            else self._standing.settings.headline
        )

    def _load(self) -> None:
        if name := QFileDialog.getOpenFileName(self, _("Weights"), self._session.preferences.folder)[0]:
            self.use(read_weights(Path(name)))

    def confirm(self) -> None:
        standing, summaries = self._standing, []
        changes: list[tuple[bool, object, tuple[object, ...]]] = [
            (self._weights != standing.weights, setup_changes.weights, (self._weights,)),
            (self.headline.currentData() != self._offered, setup_changes.headline, (self.headline.currentData(),)),
            ((gate := tuple(box.value() for box in self.gate)) != standing.setup.gate, setup_changes.gate, gate),
            (
                self.target.value() != standing.setup.target_ratings,
                setup_changes.target_ratings,
                (self.target.value(),),
            ),
            (self.tolerance.value() != standing.settings.tolerance, setup_changes.tolerance, (self.tolerance.value(),)),
            (self.iou.value() != self._shown_iou, setup_changes.least_iou, (self.iou.value(),)),
        ]
        try:
            for changed, how, values in changes:
                if changed:
                    summary, setup = how(standing, *values)  # type: ignore[operator]
                    standing = replace(standing, setup=setup)
                    summaries.append(summary)
        except ReviewError as error:
            complain(self, error)
            return
        self.accept()
        if summaries:
            self._session.take(lambda: self._session.review.set_up(clauses(summaries), standing.setup), long=True)


class WeightsDialog(Dialog):
    def __init__(self, parent: SettingsDialog, standing: Standing, weights: WeightTable) -> None:
        super().__init__(parent, _("Own weights"), _("OK"), 640)
        self._settings, self._labels = parent, standing.votes.labels
        self.table = named(QTableWidget(len(self._labels), len(self._labels)), _("Weights"))
        self.table.setHorizontalHeaderLabels([shortened(name, 16) for name in self._labels])
        self.table.setVerticalHeaderLabels([shortened(name, 24) for name in self._labels])
        for r, first in enumerate(self._labels):
            for c, second in enumerate(self._labels):
                weight = weights.get(first, {}).get(second) or weights.get(second, {}).get(first) or 0
                cell = QTableWidgetItem(f"{weight:g}" if c > r else "1" * (c == r))
                cell.setFlags(cell.flags() if c > r else cell.flags() & ~cell.flags())
                self.table.setItem(r, c, cell)
        self.fill(
            label(
                _("How much credit two different labels get as agreement, from 0 (none) to 1 (the same)."), wrap=True
            ),
            self.table,
        )

    def confirm(self) -> None:
        def weight(r: int, c: int) -> float:
            cell = self.table.item(r, c)
            value = number(cell.text().strip() or "0") if cell else 0
            return -1 if value is None else value

        labels = list(enumerate(self._labels))
        try:
            self._settings.use({first: {second: weight(r, c) for c, second in labels[r + 1 :]} for r, first in labels})
        except ReviewError as error:
            complain(self, error)
        else:
            self.accept()

"""The export dialog's choices. The rare ones are folded away."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFormLayout, QGridLayout, QLayout, QLineEdit, QTabWidget

from review_app.gui.dialogs.export_rows import OutputRow
from review_app.gui.preferences import ExportChoices
from review_app.gui.widgets import STRETCH, column, combo, holding, offer, tip
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.version import Version
from review_app.review.figures.grouping import groupable_columns
from review_app.review.outputs.plan import FEEDBACK_FORMATS, FOLDER, OUTPUTS, ExportPlan
from review_app.review.outputs.source_copy import copy_suffixes

_COMMON = ("labels", "training_data", "rater_report", "report", "feedback")


def _outputs() -> dict[str, tuple[str, str, str]]:
    """Each one's title, its hint, and what its file's name ends in."""
    return {
        "labels": (_("Final labels"), _("Every item with its label and how that came about."), "labels"),
        "training_data": (
            _("Training data"),
            _("The settled items with the source's fields, exactly as they are."),
            "training",
        ),
        "rater_report": (_("Rater-deviation report"), _("How each rater differs from the others."), "raters"),
        "report": (
            _("Quality report"),
            _("For a manager or client. It opens in a browser and prints on A4."),
            "quality",
        ),
        "feedback": (
            _("Feedback for each rater"),
            _("A folder with a sheet for each rater, which names nobody else."),
            "feedback",
        ),
        "workbook_copy": (
            _("My workbook, with labels"),
            _("A copy with the final labels beside your rows."),
            "with-labels",
        ),
        "ratings": (_("Every single rating"), _("A row for each item, question and rater."), "ratings"),
        "log": (_("Decision log"), _("Every step that was taken, by whom and when."), "log"),
        "pseudonym_key": (
            _("Who is which pseudonym"),
            _("For yourself. Do not send it with the other files."),
            "pseudonyms",
        ),
    }


def _page(layout: QLayout) -> QLayout:
    return column(layout, STRETCH, margin=10)


class ExportForm:
    def __init__(self, version: Version, stem: Path, changed: Callable[[], object]) -> None:
        self._changed, self._stem = changed, stem
        try:
            copies = copy_suffixes(version, pseudonyms=False)
        except ReviewError:
            copies = ()
        suffixes = OUTPUTS | {
            "feedback": tuple(f".{name}" for name in FEEDBACK_FORMATS),
            "workbook_copy": copies or (".xlsx",),
        }
        self.rows = {
            name: OutputRow(
                title,
                hint,
                stem.with_name(f"{stem.name}-{ending}"),
                suffixes[name],
                OUTPUTS[name] == FOLDER,
                self._follow,
            )
            for name, (title, hint, ending) in _outputs().items()
        }
        self.switches = {
            "column_per_question": QCheckBox(_("One row for each item, with a column for each question")),
            "rater_votes": QCheckBox(_("Add each rater's vote")),
            "soft_labels": QCheckBox(_("Add soft labels: each label's share of the votes and its probability")),
            "exact_csv": QCheckBox(
                _("Exact CSV, for programs: no apostrophe before text that a spreadsheet would run")
            ),
            "pseudonyms": QCheckBox(_("Replace raters' names with pseudonyms")),
        }
        self.switches["pseudonyms"].setToolTip(
            tip(_("Also in notes and file names. The items' own text stays as it is."))
        )
        self.words = {
            "title": QLineEdit(placeholderText=_("Annotation quality report")),
            "guideline": QLineEdit(placeholderText=_("For example: version 2.1")),
            "sampling": QLineEdit(placeholderText=_("For example: A random 20% was rated twice.")),
        }
        self.open_items, self.by = combo(_("Open items"), lambda: None), combo(_("Compare groups by"), lambda: None)
        offer(self.by, {"": _("Automatic"), **{name: name for name in groupable_columns(version.dataset.items)}})
        ways = {
            "": _("Open items: leave their label empty"),
            "omit": _("Only items that have a final label"),
            "majority": _("Open items: the majority's label, in this export"),
            "suggested": _("Open items: the suggested label, in this export"),
        }
        offer(self.open_items, ways)
        self.common, self.more = self._laid_out()
        if not copies:
            self.rows["workbook_copy"].rule_out(_("Needs one .xlsx source with items in rows"))
        if all(question.ratings.rater is None for question in version.dataset.questions):
            for name in ("rater_report", "feedback", "pseudonym_key"):
                self.rows[name].rule_out(_("The source does not say who rated"))
            for name in ("rater_votes", "pseudonyms"):
                self.switches[name].setEnabled(False)
        self.switches["pseudonyms"].toggled.connect(self._follow_pseudonyms)

    def _laid_out(self) -> tuple[QGridLayout, QTabWidget]:
        common, rare, words, tabs = QGridLayout(), QGridLayout(), QFormLayout(), QTabWidget()
        for name, row in self.rows.items():
            row.place(common if name in _COMMON else rare)
        titles = (
            _("Title"),
            _("Guideline version"),
            _("How items were chosen for a second rating"),
            _("Compare groups by"),
        )
        for title, field in zip(titles, (*self.words.values(), self.by), strict=True):
            words.addRow(title, field)
        tabs.addTab(holding(_page(rare)), _("More files"))
        tabs.addTab(
            holding(_page(column(*(box for name, box in self.switches.items() if name != "pseudonyms")))),
            _("Label columns"),
        )
        tabs.addTab(holding(_page(words)), _("Quality report"))
        return common, tabs

    def _follow_pseudonyms(self, masked: bool) -> None:
        if masked:
            self.rows["workbook_copy"].set_format(".xlsx")
        self._follow()

    def _follow(self) -> None:
        key, masked = self.rows["pseudonym_key"].wanted, self.switches["pseudonyms"].isChecked()
        key.setEnabled(masked)
        key.setChecked(masked and key.isChecked())
        self._changed()

    @property
    def folded_choices(self) -> int:
        """How many of those that are out of sight are in force."""
        boxes = [row.wanted for name, row in self.rows.items() if name not in _COMMON]
        return sum(
            box.isChecked() for box in boxes + [box for name, box in self.switches.items() if name != "pseudonyms"]
        )

    def restore(self, choices: ExportChoices) -> None:
        for name, box in self.switches.items():
            box.setChecked(name in choices.switches and box.isEnabled())
        for name, row in self.rows.items():
            row.set_format(choices.formats.get(name, ""))
            row.wanted.setChecked(name in choices.outputs and row.wanted.isEnabled())
        own = choices.words.get(str(self._stem), {})
        for name, field in self.words.items():
            field.setText(own.get(name, ""))
        for menu, value in ((self.open_items, choices.open_items), (self.by, own.get("by", ""))):
            menu.setCurrentIndex(max(menu.findData(value), 0))
        self._follow()

    def remember(self, choices: ExportChoices) -> None:
        """What this source rules out stays as it was chosen for others."""
        choices.outputs = [
            n
            for n, row in self.rows.items()
            if (row.wanted.isChecked() if row.wanted.isEnabled() else n in choices.outputs)
        ]
        choices.switches = [
            n for n, box in self.switches.items() if (box.isChecked() if box.isEnabled() else n in choices.switches)
        ]
        choices.formats = {name: row.format.currentData() for name, row in self.rows.items()}
        choices.open_items = self.open_items.currentData()
        choices.words.pop(str(self._stem), None)
        if any(self._words().values()):
            choices.words[str(self._stem)] = self._words()

    def _words(self) -> dict[str, str]:
        return {name: field.text().strip() for name, field in self.words.items()} | {"by": self.by.currentData()}

    def plan(self) -> ExportPlan:
        choice = self.open_items.currentData()
        return ExportPlan.of(
            **{name: row.target for name, row in self.rows.items()},
            **{name: box.isChecked() for name, box in self.switches.items()},
            **self._words(),
            resolve=None if choice in ("", "omit") else choice,
            settled_only=choice == "omit",
            feedback_format=self.rows["feedback"].format.currentData()[1:],
            # The dialog asks about them itself.
            accept_losses=True,
        )

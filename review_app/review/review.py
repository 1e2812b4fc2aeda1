"""The class that the window, the command line and Python programs all go through."""

import os
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from review_app.importing.formats.cells import as_text
from review_app.model.dataset import Notice
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.steps import Kind
from review_app.model.view import ALL_RATINGS, View
from review_app.review import setup_changes
from review_app.review.by_name import Keys, PathLike, login_name
from review_app.review.figures.agreement import Agreement
from review_app.review.figures.analysis import Analysis
from review_app.review.items.queue_table import Wanted, queue_table
from review_app.review.items.typed_answers import check_fits, chosen_label, looks_mistyped
from review_app.review.outputs.label_table import label_table
from review_app.review.round_trips import RoundTrips
from review_app.review.rounds.returned_sheets import own_decisions
from review_app.review.sources import opening
from review_app.review.sources.choices import from_keywords
from review_app.review.suggestions import wrong_labels_left
from review_app.review.voting import BULK_KINDS, LIKELY, VotePlan, plan_vote

if TYPE_CHECKING:
    import pandas as pd

    from review_app.review.outputs.exports import Exported


class Review(RoundTrips):
    """Ratings, and the decisions on top of them. Anything wrong with the input raises `ReviewError`."""

    remarks: Sequence[Notice] = ()
    """What opening has to say, beyond the dataset's own notices."""

    @classmethod
    def open(
        cls,
        source: "PathLike | Sequence[PathLike] | pd.DataFrame",
        *,
        name: str | None = None,
        fresh: bool = False,
        **keywords: Any,
    ) -> Review:
        """Opens files, a folder, a zip, a project or a DataFrame. Keywords are the command line's options.

        A source that has a project resumes it, unless `fresh` is set. `name` is recorded with each step.
        """
        options, choices = from_keywords(keywords)
        author = name or login_name()
        project, remarks = opening.opened(source, options, choices, author, fresh)
        review = cls(project, author, choices.question)
        review.remarks = remarks
        return review

    @property
    def notices(self) -> list[Notice]:
        only = self._only_question
        return [*self.remarks, *(n for n in self.dataset.notices if not only or n.question in ("", only))]

    def agreement(
        self,
        by: str | None = None,
        *,
        question: str | None = None,
        trend_by: str | None = None,
        bootstrap: bool = False,
        view: View = ALL_RATINGS,
    ) -> Agreement:
        by, trend_by = (column and opening.item_column(self.project, str(column)) for column in (by, trend_by))
        found = [Analysis(s.frozen(), s.question.name, by, trend_by, bootstrap) for s in self.standings(question, view)]
        return Agreement(found, self.notices)

    def queue(
        self,
        order: str = "agreement",
        *,
        max_agreement: str | float | Fraction | None = None,
        differs: str | None = None,
        everything: bool = False,
        question: str | None = None,
    ) -> "pd.DataFrame":
        """The open conflicts, lowest agreement first; or the undecided items on which a rater or model `differs`;
        or `everything` that is undecided."""
        return queue_table(self.standings(question), Wanted(order, max_agreement, differs, everything)).to_pandas()

    def labels(
        self, resolve: str | None = None, *, settled_only: bool = False, question: str | None = None
    ) -> "pd.DataFrame":
        """A row for each item and question. `resolve` fills in open items here only, not in the project."""
        return label_table(self.standings(question), resolve, settled_only).to_pandas()

    def export(
        self,
        labels: PathLike | None = None,
        rater_report: PathLike | None = None,
        *,
        question: str | None = None,
        view: View = ALL_RATINGS,
        **options: Any,
    ) -> "Exported":
        """Writes results. The keywords are the options of `review-app export`."""
        from review_app.review.outputs import exports

        plan = exports.ExportPlan.of(labels=labels, rater_report=rater_report, **options)
        return exports.export(self.project, self.standings(question, view), plan)

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Writes the project. From here on every step is written to it at once."""
        target = Path(path).expanduser()
        if self.project.file and self.project.file.is_current(target):
            return
        if os.path.lexists(target) and not overwrite:
            raise ReviewError(
                _("{path} exists and may hold decisions. Choose another name, or remove it first.").format(path=target)
            )
        self.project.save(target)

    def decide(
        self,
        item: Keys,
        label: str | int | Collection[Any],
        note: str = "",
        *,
        question: str | None = None,
        agreed: bool = False,
        new_label: bool = False,
        cause: str = "",
        rule: str = "",
    ) -> None:
        """An expert's choice or, with `agreed`, the outcome of a discussion.

        Any label may be given, but a new one that looks like a typo needs `new_label`. A set, spans or boxes may be
        given as a list.
        """
        standing, items = self.standing(question), self._positions(item)
        is_list = isinstance(label, list | tuple | set | frozenset)
        typed = msgspec.json.encode(label).decode() if is_list else as_text(label) or ""
        chosen = chosen_label(standing, typed, new_label or not looks_mistyped(standing, typed))
        for position in items.tolist():
            check_fits(standing, position, chosen)
        self.rule(standing, items, Kind.DISCUSSION if agreed else Kind.EXPERT, chosen, note, cause, rule)

    def decide_from(self, path: PathLike, *, new_labels: bool = False) -> int:
        """Takes a table with `item`, `final_label` and optionally `question` and `note`, as one step."""
        rulings = own_decisions(Path(path), self.standings(), new_labels)
        if rulings:
            self._take("rule", _("Decisions from {file}").format(file=Path(path).name), rulings=rulings)
        return sum(ruling.size for ruling in rulings)

    def majority(
        self, items: Keys | None = None, *, kind: str = "majority", above: float = LIKELY, question: str | None = None
    ) -> list[VotePlan]:
        """Settles open items as one step: by `majority`, `plurality`, `median`, `revote`, or as `suggested` with a
        probability `above` a limit."""
        if kind not in BULK_KINDS:
            raise ReviewError(_("The kind of vote is one of: {kinds}.").format(kinds=", ".join(BULK_KINDS)))
        if not 0 <= above <= 1:
            raise ReviewError(_("A probability lies from 0 to 1, such as 0.9."))
        positions = None if items is None else self._positions(items)
        plans = [(s, plan_vote(s, Kind(kind), positions, least_probability=above)) for s in self.standings(question)]
        self.vote(plans)
        return [plan for _standing, plan in plans]

    def note(self, item: Keys, text: str, *, question: str | None = None) -> None:
        self.rule(self.standing(question), self._positions(item), Kind.NOTE, note=text)

    def discuss(self, item: Keys, note: str = "", *, question: str | None = None) -> None:
        """Parks items as under discussion. `decide(..., agreed=True)` closes them."""
        self.rule(self.standing(question), self._positions(item), Kind.PARK, note=note)

    def exclude(self, item: Keys, note: str = "", *, question: str | None = None) -> None:
        self.rule(self.standing(question), self._positions(item), Kind.EXCLUDE, note=note)

    def reopen(self, item: Keys, *, question: str | None = None) -> None:
        self.rule(self.standing(question), self._positions(item), Kind.REOPEN)

    def merge_labels(self, label: str, into: str, *, question: str | None = None) -> None:
        """Merges two labels, or renames one. Decisions follow."""
        self.configure(self.standing(question), setup_changes.merged, [(label, into)])

    def always_review(self, *labels: str, question: str | None = None) -> None:
        """Votes skip the items on which anybody chose one of these labels."""
        self.configure(self.standing(question), setup_changes.always_review, labels)

    def leave_out(self, raters: str | Sequence[str], reason: str) -> None:
        self.configure(
            self.standings()[0], setup_changes.left_out, [raters] if isinstance(raters, str) else raters, reason
        )

    def mark_model(self, rater: str, is_model: bool = True) -> None:
        self.configure(self.standings()[0], setup_changes.marked_as_model, [rater], is_model)

    def choose_headline(self, name: str, *, question: str | None = None) -> None:
        self.configure(self.standing(question), setup_changes.headline, name)

    def match_boxes(self, least_iou: float, *, question: str | None = None) -> None:
        """Sets how much two boxes must overlap to be the same object."""
        self.configure(self.standing(question), setup_changes.least_iou, least_iou)

    def define(self, definitions: Mapping[str, str], *, question: str | None = None) -> None:
        self.configure(self.standing(question), setup_changes.definitions, definitions)

    def wrong_labels_left(self, question: str | None = None) -> tuple[int, int]:
        """A range for how many labels are wrong, if the open items took their suggestions."""
        return wrong_labels_left(self.standing(question))

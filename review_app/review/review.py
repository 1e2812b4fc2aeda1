"""The class that the window, the command line and Python programs all go through."""

import getpass
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from review_app.importing.cells import as_text
from review_app.model.arrays import Ints
from review_app.model.dataset import Notice, Question
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, listed
from review_app.model.steps import Audit, Kind
from review_app.model.view import ALL_RATINGS, View
from review_app.review import opening, setup_changes
from review_app.review.agreement import Agreement
from review_app.review.analysis import Analysis
from review_app.review.audit import AuditPlan, AuditResult, audit_result, audited_items, draw_audit
from review_app.review.bringing_back import incoming
from review_app.review.choices import from_keywords
from review_app.review.forms import Forms
from review_app.review.incoming import Incoming
from review_app.review.label_table import label_table
from review_app.review.operations import Operations
from review_app.review.project import Project
from review_app.review.queue import Query, queued
from review_app.review.queue_table import Wanted, queue_table
from review_app.review.rereading import reread
from review_app.review.returned_sheets import own_decisions
from review_app.review.standing import Standing
from review_app.review.suggestions import wrong_labels_left
from review_app.review.typed_answers import check_fits, chosen_label, looks_mistyped
from review_app.review.update import Update, plan_update, update_summary
from review_app.review.voting import BULK_KINDS, LIKELY, VotePlan, plan_vote

if TYPE_CHECKING:
    import pandas as pd

    from review_app.review.exports import Exported

PathLike = str | os.PathLike[str]
Keys = str | int | Iterable[str | int]


def login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "lead"


class Review(Operations):
    """Ratings, and the decisions on top of them. Anything wrong with the input raises `ReviewError`."""

    def __init__(self, project: Project, author: str | None = None, only_question: str | None = None) -> None:
        super().__init__(project, author or login_name())
        self.remarks: list[Notice] = []
        """What opening has to say, beyond the dataset's own notices."""
        self._only_question = only_question

    @classmethod
    def open(
        cls,
        source: "PathLike | Sequence[PathLike] | pd.DataFrame",
        *,
        name: str | None = None,
        fresh: bool = False,
        **keywords: Any,
    ) -> "Review":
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
    def path(self) -> Path | None:
        """The project file that each step is written to."""
        return self.project.file.path if self.project.file else None

    @property
    def notices(self) -> list[Notice]:
        return self.remarks + [
            n for n in self.dataset.notices if not self._only_question or n.question in ("", self._only_question)
        ]

    def _questions(self, name: str | None) -> Sequence[Question]:
        name = name or self._only_question
        return [self.dataset.question(name)] if name else self.dataset.questions

    def standings(self, question: str | None = None, view: View = ALL_RATINGS) -> list[Standing]:
        return [self.project.standing(found, view) for found in self._questions(question)]

    def standing(self, question: str | None = None, view: View = ALL_RATINGS) -> Standing:
        first, *others = self.standings(question, view)
        if others:
            names = ", ".join(found.name for found in self.dataset.questions)
            raise ReviewError(_("There are several questions. Say which: {names}.").format(names=names))
        return first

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
        from review_app.review import exports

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

    def forms(self, question: str | None = None, overwrite: bool = False) -> Forms:
        return Forms(self.standing(question), self.project.version.sources, self.path, overwrite)

    def send_revote(
        self, folder: PathLike, items: Keys | None = None, *, to: Sequence[str] = (), question: str | None = None
    ) -> list[Path]:
        """Blind workbooks for a second round on some items, by default the open ones. Those are parked."""
        chosen = self._chosen(items, question)
        written = self.forms(question).revotes(chosen, Path(folder), [to] if isinstance(to, str) else to)
        self.park_sent(self.standing(question), chosen)
        return written

    def send_discussion(self, path: PathLike, items: Keys | None = None, *, question: str | None = None) -> None:
        chosen = self._chosen(items, question)
        self.forms(question).discussion(chosen, Path(path))
        self.park_sent(self.standing(question), chosen)

    def bring_back(self, paths: PathLike | Sequence[PathLike], *, dry_run: bool = False) -> Incoming:
        """Takes in filled-in sheets or another lead's labels or project, as one step. No decision is overwritten."""
        files = opening.as_paths(paths)
        found = incoming(self.project, self.standings(), files)
        if not dry_run:
            self.take_incoming(found, listed([path.name for path in files], 3))
        return found

    def update(
        self,
        source: PathLike | Sequence[PathLike],
        *,
        add: bool = False,
        by_position: bool = False,
        corrections: bool = False,
        dry_run: bool = False,
        **keywords: Any,
    ) -> Update:
        """Takes in a newer version of the source or, with `add`, another batch, as one step.

        Votes that changed on discussed or decided items are a second round, unless they are `corrections`.
        """
        paths = opening.as_paths(source)
        reading, mapping = reread(self.project.version, paths, add, from_keywords(keywords)[0])
        found = plan_update(self.project, reading, mapping, add, second_round=not corrections)
        if found.by_position and not (by_position or dry_run):
            message = _(
                "{n:,} items have no id and can be matched only by their position. If the rows are in the same "
                "order, say so (--by-position)."
            )
            raise ReviewError(message.format(n=found.by_position))
        if not dry_run:
            self.take_update(found, update_summary(paths, add))
        return found

    def sample(
        self, path: PathLike | None = None, *, question: str | None = None, replace: bool = False, **plan: Any
    ) -> Audit:
        """Draws an audit and, with a path, writes its blind sheet. Keywords: `margin`, `confidence`, `size`, `by`,
        `limit` and `seed`."""
        standing = self.standing(question)
        if (earlier := audit_result(standing)) and earlier.overall.sampled and not replace:
            raise ReviewError(_("An audit has been begun. Say so if a new one is to replace it (--replace)."))
        drawn = draw_audit(standing, AuditPlan(**plan), self.project.next_id)
        if path:
            self.forms(question).audit(audited_items(standing, drawn), Path(path))
        self.configure(standing, setup_changes.audit, drawn)
        return drawn

    def audit(self, question: str | None = None) -> AuditResult:
        if (result := audit_result(self.standing(question))) is None:
            raise ReviewError(_("No audit has been drawn. Draw one with `sample`."))
        return result

    def _chosen(self, keys: Keys | None, question: str | None) -> Ints:
        return queued(self.standing(question), Query()) if keys is None else self._positions(keys)

    def _positions(self, keys: Keys) -> Ints:
        wanted = [str(key) for key in keys] if isinstance(keys, Iterable) and not isinstance(keys, str) else [str(keys)]
        found = self.dataset.items.find(wanted)
        if not wanted or (found < 0).any():
            raise ReviewError(_("There is no item “{key}”.").format(key=wanted[int(found.argmin())] if wanted else ""))
        return found

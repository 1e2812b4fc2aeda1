"""What the headline would have been without each kind of cleaning that import did."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from review_app.importing.answers import gather, spellings_of
from review_app.importing.build import build
from review_app.importing.keys import identify
from review_app.importing.marks.mark_cells import read_marks
from review_app.importing.missing import is_doubtful, is_missing
from review_app.importing.parts import used_parts
from review_app.model.dataset import Question
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.mapping import Mapping
from review_app.model.spelling import folded, natural_key, number
from review_app.model.version import Version
from review_app.review.counted import Counter
from review_app.review.outputs.material import Material
from review_app.review.standing import Standing
from review_app.stats.agreement import applicable, coefficient
from review_app.stats.coefficient import Coefficient


@dataclass(frozen=True)
class Effect:
    question: str
    title: str
    coefficient: str
    before: Coefficient | str
    """Or why there is none."""
    after: Coefficient | str


@dataclass(frozen=True)
class _Step:
    title: str
    questions: set[str]
    """Those that it touched. The empty name stands for all."""
    undone: Mapping
    frees: Callable[[Question, str], bool] = lambda _question, _cell: False
    """Whether a cell becomes a label of its own once the step is undone."""


def _labels(question: Question) -> tuple[str, ...]:
    return question.categories or question.labels


def _typed_labels(question: Question, cell: str) -> list[str]:
    """Of a cell's marks. Any other cell, such as `NA` among spans, is one label."""
    if question.scale.notation:
        with suppress(ReviewError):
            return [mark.label for mark in read_marks(question.scale, cell, question.categories)]
    return [cell]


class _Reading:
    def __init__(self, version: Version) -> None:
        self._version, self._mapping = version, version.mapping
        self._labels = {question.name: set(map(folded, _labels(question))) for question in version.dataset.questions}

    @cached_property
    def _cells(self) -> dict[str, list[str]]:
        """The different labels in each question's cells, as they were written."""
        mapping = self._mapping
        rated = [part for part in used_parts(self._version.grids(), mapping, []) if part.mapping.holds_ratings]
        found = gather(identify(rated, mapping, []), mapping)
        cells = {name: [c for c in spellings_of(name, own).counts if c.strip()] for name, own in found.items()}
        return {
            question.name: list(dict.fromkeys(own for c in cells[question.name] for own in _typed_labels(question, c)))
            for question in self._version.dataset.questions
            if question.name in cells
        }

    def _is_label(self, question: Question, cell: str) -> bool:
        return folded(cell) in self._labels[question.name]

    def _is_gap(self, question: Question, cell: str) -> bool:
        said = folded(cell) in map(folded, self._mapping.missing)
        return (said or is_missing(cell) or is_doubtful(cell)) and not self._is_label(question, cell)

    def _is_typo(self, question: Question, cell: str) -> bool:
        return folded(cell) in map(folded, self._mapping.of(question.name).corrections)

    def _is_stray(self, question: Question, cell: str) -> bool:
        return not (self._is_label(question, cell) or self._is_gap(question, cell) or self._is_typo(question, cell))

    def steps(self) -> list[_Step]:
        mapping, notices = self._mapping, self._version.dataset.notices

        def noted(*codes: str) -> set[str]:
            return {notice.question for notice in notices if notice.code in codes}

        def chosen(is_on: object) -> set[str]:
            return {""} if is_on else set()

        gaps = noted("missing_token")
        found = ((q, cell) for q in self._version.dataset.questions if q.name in gaps for cell in self._cells[q.name])
        tokens = (*mapping.not_missing, *(cell for question, cell in found if self._is_gap(question, cell)))
        uncorrected = {name: replace(own, corrections={}) for name, own in mapping.questions.items()}
        steps = [
            _Step(
                _("Spellings of one label or name were merged"),
                noted("merged_spelling", "merged_rater"),
                replace(mapping, keep_spellings=True),
                lambda question, cell: not question.scale.numeric and self._is_label(question, cell),
            ),
            _Step(
                _("Cells such as “NA” were read as gaps, not as labels"),
                gaps,
                replace(mapping, missing=(), not_missing=tokens),
                self._is_gap,
            ),
            _Step(
                _("Mistyped labels were corrected"),
                noted("corrected_label"),
                replace(mapping, questions=uncorrected),
                self._is_typo,
            ),
            _Step(
                _("Answers that are not among the labels were left out"), noted("off_scale"), mapping, self._is_stray
            ),
            _Step(
                _("Blank cells were read as a label"), chosen(mapping.blank_label), replace(mapping, blank_label=None)
            ),
            _Step(
                _("Mistyped names of raters were corrected"),
                chosen(mapping.rater_corrections),
                replace(mapping, rater_corrections={}),
            ),
            _Step(
                _("Only the latest of repeated ratings counts"),
                noted("repeated_rating"),
                replace(mapping, keep_repeats=True),
            ),
            _Step(_("Spaces around ids were removed"), noted("trimmed_key"), replace(mapping, keep_key_spaces=True)),
            _Step(
                _("Ratings with no id were given to the item above"),
                chosen(mapping.blank_keys == "above"),
                replace(mapping, blank_keys="skip"),
            ),
            _Step(
                _("Different items with one id were told apart"),
                noted("reused_id") if mapping.same_id == "separate" else set(),
                replace(mapping, same_id="same-item"),
            ),
            _Step(
                _("Skips, drafts and rejected work were left out"),
                noted("not_a_rating"),
                replace(mapping, tables=tuple(replace(table, platform="") for table in mapping.tables)),
            ),
        ]
        return [step for step in steps if step.questions]

    def before(self, step: _Step) -> tuple[Counter | None, set[str]]:
        """The ratings without the step, and the questions on whose scale they would have no place."""
        questions, unplaced = dict(step.undone.questions), set()
        for question in self._version.dataset.questions:
            own = step.undone.of(question.name)
            if not (own.categories or question.scale.ordered):
                continue
            others = sorted(set(self._cells[question.name]) - set(_labels(question)))
            freed = [cell for cell in others if step.frees(question, cell)]
            distinct = freed if step.undone.keep_spellings else {folded(cell): cell for cell in freed}.values()
            labels = (*_labels(question), *distinct)
            values = {number(label) for label in labels}
            if freed and question.scale.ordered and (None in values or len(values) < len(labels)):
                unplaced.add(question.name)
                questions[question.name] = replace(own, categories=question.labels)
            elif freed:
                in_order = tuple(sorted(labels, key=natural_key)) if question.scale.ordered else labels
                questions[question.name] = replace(own, categories=in_order)
        try:
            return Counter(build(self._version.grids(), replace(step.undone, questions=questions))), unplaced
        except ReviewError:
            return None, unplaced


def _headline(counter: Counter, standing: Standing) -> Coefficient | None:
    for question in counter.dataset.questions:
        if question.name == standing.question.name:
            counted = counter.counted(question, without=standing.models, least_iou=standing.settings.least_iou)
            votes = standing.weighted(counted.votes)
            if standing.settings.headline in applicable(votes, votes.own_weights is not None):
                return coefficient(votes, standing.settings.headline)
    return None


def cleaning_effects(material: Material) -> Iterator[Effect]:
    """Over all ratings, one step at a time."""
    reading = _Reading(material.version)
    # First-round votes that were held over an update are not in the grids.
    is_held = bool(material.version.heritage.held.height)
    for step in reading.steps():
        counter, unplaced = (None, set[str]()) if is_held else reading.before(step)
        for analysis in material.analyses:
            standing = analysis.standing
            if not step.questions & {"", analysis.name} or not (after := _headline(standing.counter, standing)):
                continue
            if analysis.headline is None:
                before: Coefficient | str = _("by version")
            elif is_held:
                before = _("None: the source has changed since the first round")
            elif analysis.name in unplaced:
                before = _("None: those cells have no place on the scale")
            elif counter is None:
                before = _("None: the source cannot be read without it")
            else:
                before = _headline(counter, standing) or _("None: this coefficient would not apply")
            yield Effect(analysis.name, step.title, after.title, before, after if analysis.headline else before)


def leaves_cells_unread(material: Material) -> bool:
    skips_rows = material.version.mapping.blank_keys == "skip"
    return skips_rows or any(notice.code in ("outside_table", "unused_table") for notice in material.notices)

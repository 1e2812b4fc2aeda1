"""Questions whose answers are sets, spans or boxes: from their cells to answers in the standard spelling."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from review_app.importing.answers import Answers, spellings_of
from review_app.importing.detection.contents import are_pictures
from review_app.importing.labels import Spellings, Vocabulary, gaps_in
from review_app.importing.marks.label_lists import Splitter
from review_app.importing.marks.label_rows import LabelRows
from review_app.importing.marks.mark_vocabulary import read_answers
from review_app.importing.marks.offsets import Aligner, text_of_spans
from review_app.importing.marks.regions import read_boxes, read_spans, span_marks
from review_app.importing.missing import comparable
from review_app.importing.parts import coded
from review_app.importing.platforms import platform_named
from review_app.model import progress
from review_app.model.dataset import Items, Notice
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.mapping import Mapping, Role
from review_app.model.marks import NOTHING, Mark
from review_app.model.scales import Scale

_LONGEST_GAP = 10


@dataclass(frozen=True)
class Marked:
    columns: list[Answers]
    vocabulary: Vocabulary
    categories: tuple[str, ...]
    subject: str
    gold: list[Answers]


def read_marked(
    found: Spellings,
    scale: Scale,
    columns: list[Answers],
    gold: list[Answers],
    items: Items,
    mapping: Mapping,
    notices: list[Notice],
) -> Marked:
    name, settings = found.question, mapping.of(found.question)
    if (filled := list(map(_with_empty_submissions, columns))) != columns:
        columns, found = filled, spellings_of(name, filled)
    if any(answers.part.mapping.having(Role.PLACE) for answers in columns[:20]):
        # Those are a rater's further rows.
        found = replace(found, blanks=0)
    longest = max(map(len, mapping.missing), default=0) + _LONGEST_GAP
    short = Counter({cell: n for cell, n in found.counts.items() if len(cell.strip()) <= longest})
    gaps = gaps_in(replace(found, counts=short), mapping, notices, NOTHING)
    if scale.name == "set" and (united := _with_rows_united(columns, gaps, mapping)) != columns:
        message = _("Each row is one label. A rater's rows for an item are read as one set.")
        notices.append(Notice("row_per_mark", found.counts.total(), message, question=name))
        columns, found = united, replace(spellings_of(name, united), blanks=0)
    true = spellings_of(name, gold) if gold else replace(found, counts=Counter())
    cells = [cell for cell in found.counts if cell not in gaps]
    true_cells = [cell for cell in true.counts if cell not in gaps and (cell.strip() == NOTHING or comparable(cell))]
    blank = [mapping.blank_label] if mapping.blank_label and found.blanks else []

    def each[T](read: Callable[[str], T]) -> dict[str, T]:
        return _parsed(found, cells, read) | _parsed(true, true_cells, read) | {cell: read(cell) for cell in blank}

    subject = settings.subject if settings.subject in items.columns else ""
    if scale.name == "span":
        spans = each(read_spans)
        if subject := subject or text_of_spans(items, columns, spans):
            aligner = Aligner(name, items, subject, spans, mapping)
            gold = aligner.aligned(gold)
            if (aligned := aligner.aligned(columns)) != columns:
                columns, found = aligned, replace(spellings_of(name, aligned), blanks=found.blanks)
            notices += aligner.notices()
        else:
            message = _("No column holds the text that the spans lie in, so they cannot be checked or shown in it.")
            notices.append(Notice("spans_without_text", 1, message, question=name))
        marks, slips = {}, set()
        for cell in progress.counting(_("Reading the ratings"), list(spans)):
            # Each goes as its marks come, or both would be in memory at once.
            marks[cell] = span_marks(own := spans.pop(cell))
            if len(marks[cell]) < len(own) and cell in found.counts:
                slips.add(cell)
        if slips:
            notices.append(found.notice("empty_span", slips, _("Spans of no length were left out of answers: {n}.")))
    elif scale.name == "box":
        marks = each(read_boxes)
        subject = subject or next((own for own, column in items.columns.items() if are_pictures(column)), "")
    else:
        counts = dict.fromkeys([*true_cells, *blank], 1) | {cell: found.counts[cell] for cell in cells}
        splitter, mark_of = Splitter(counts, settings.categories, is_set=True), cache(partial(Mark, ()))
        marks, subject = each(lambda cell: list(map(mark_of, splitter.labels(cell)))), ""
    vocabulary, categories = read_answers(found, scale, marks, mapping, notices)
    notices += _notices(found, columns, marks, mapping)
    return Marked(columns, vocabulary, categories, subject, gold)


def _parsed[T](found: Spellings, cells: list[str], read: Callable[[str], T]) -> dict[str, T]:
    parsed = {}
    for cell in progress.counting(_("Reading the ratings"), cells):
        try:
            parsed[cell] = read(cell)
        except ReviewError as error:
            raise found.error(cell, str(error)) from error
    return parsed


def _with_rows_united(columns: list[Answers], gaps: set[str], mapping: Mapping) -> list[Answers]:
    def united(answers: Answers) -> Answers:
        rows = LabelRows(answers.part, answers.column, answers.items, mapping)
        if not rows.may_be_sets():
            return answers
        part, cells = rows.united(gaps, mapping.blank_label)
        codes, spellings = coded(cells)
        return replace(answers, part=part, codes=codes[answers.rows], spellings=spellings)

    return list(map(united, columns))


def _with_empty_submissions(answers: Answers) -> Answers:
    """Some platforms leave the cell blank where a rater submitted the task with nothing marked."""
    part, blank = answers.part, len(answers.spellings)
    platform, raters = platform_named(part.mapping.platform), part.mapping.columns
    if not (platform and platform.submitted and answers.uses[-1]) or raters[answers.column].role is not Role.LABEL:
        return answers
    signs = [n for n, header in enumerate(part.table.headers) if header == platform.submitted]
    submitted = part.table.column(signs[0]).is_not_null().to_numpy()[answers.rows] if signs else np.False_
    spellings = list(dict.fromkeys([*answers.spellings, NOTHING]))
    filled = np.where(submitted, spellings.index(NOTHING), len(spellings))
    return replace(answers, codes=np.where(answers.codes == blank, filled, answers.codes), spellings=spellings)


def _notices(
    found: Spellings, columns: list[Answers], marks: dict[str, list[Mark]], mapping: Mapping
) -> Iterator[Notice]:
    empty = {cell for cell, own in marks.items() if not own and cell in found.counts}
    if empty and NOTHING not in mapping.missing:
        message = _("Empty answers ({n}) count as “nothing applies”. They can be read as not rated (--missing '[]').")
        yield found.notice("nothing_applies", empty, message)
    if found.blanks and not mapping.blank_label and any(a.part.mapping.columns[a.column].option for a in columns):
        message = _(
            "Answers with no tick and no 0 ({n:,}) count as not rated. "
            "They can mean that nothing applies (--blank-means '[]')."
        )
        yield Notice("unticked_row", found.blanks, message.format(n=found.blanks), (), found.question)
    if any(answers.part.mapping.having(Role.PLACE) for answers in columns[:20]):
        message = _(
            "Each row is one span or box. A rater with no row for an item did not rate it; "
            "a row with no position says that nothing applies."
        )
        yield Notice("row_per_mark", found.counts.total(), message, question=found.question)

"""Questions whose answers are sets, spans or boxes: from their cells to answers in the standard spelling."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from review_app.importing.answers import Answers, spellings_of
from review_app.importing.contents import are_pictures
from review_app.importing.label_lists import Splitter
from review_app.importing.labels import Spellings, Vocabulary, gaps_in, read_labels
from review_app.importing.missing import comparable
from review_app.importing.offsets import Aligner, text_of_spans
from review_app.importing.platforms import platform_named
from review_app.importing.regions import read_boxes, read_spans
from review_app.model.dataset import Items, Notice
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.mapping import Mapping, Role
from review_app.model.marks import NOTHING, Mark
from review_app.model.scales import Scale
from review_app.model.spelling import folded, natural_key

T = TypeVar("T")
_LONGEST_GAP = 10


@dataclass(frozen=True)
class Marked:
    columns: list[Answers]
    vocabulary: Vocabulary
    categories: tuple[str, ...]
    subject: str
    gold: list[Answers]


def read_marked(
    name: str,
    scale: Scale,
    columns: list[Answers],
    gold: list[Answers],
    items: Items,
    mapping: Mapping,
    notices: list[Notice],
) -> Marked:
    """The vocabulary's codes also cover the gold cells, whose answers follow its labels where no rater gave them."""
    settings = mapping.of(name)
    columns = [_with_empty_submissions(answers) for answers in columns]
    found = spellings_of(name, columns)
    if any(answers.part.mapping.having(Role.PLACE) for answers in columns[:20]):
        found = replace(found, blanks=0)
        message = _(
            "Each row is one span or box. A rater with no row for an item did not rate it; "
            "a row with no position says that nothing applies."
        )
        notices.append(Notice("row_per_mark", found.counts.total(), message, question=name))
    longest = max(map(len, mapping.missing), default=0) + _LONGEST_GAP
    short = Counter({cell: n for cell, n in found.counts.items() if len(cell.strip()) <= longest})
    gaps = gaps_in(replace(found, counts=short), mapping, notices, NOTHING)
    true = spellings_of(name, gold) if gold else replace(found, counts=Counter())
    cells = [cell for cell in found.counts if cell not in gaps]
    true_cells = [cell for cell in true.counts if cell not in gaps and (cell.strip() == NOTHING or comparable(cell))]
    blank = [mapping.blank_label] if mapping.blank_label and found.blanks else []

    def each(read: Callable[[str], T]) -> dict[str, T]:
        return _parsed(found, cells, read) | _parsed(true, true_cells, read) | {cell: read(cell) for cell in blank}

    subject = settings.subject if settings.subject in items.columns else ""
    if scale.name == "span":
        spans = each(read_spans)
        if subject := subject or text_of_spans(items, columns, spans):
            aligner = Aligner(name, items, subject, spans, mapping)
            columns, gold = aligner.aligned(columns), aligner.aligned(gold)
            found = spellings_of(name, columns)
            notices += aligner.notices()
        else:
            message = _("No column holds the text that the spans lie in, so they cannot be checked or shown in it.")
            notices.append(Notice("spans_without_text", 1, message, question=name))
        marks = {cell: [m for m, _words in own if m.place[0] < m.place[1]] for cell, own in spans.items()}
        if slips := {cell for cell in found.counts if len(marks.get(cell, ())) < len(spans.get(cell, ()))}:
            notices.append(found.notice("empty_span", slips, _("Spans of no length were left out of answers: {n}.")))
    elif scale.name == "box":
        marks = each(read_boxes)
        subject = subject or next((own for own, column in items.columns.items() if are_pictures(column)), "")
    else:
        splitter = Splitter(
            Counter([*true_cells, *blank]) + Counter({c: found.counts[c] for c in cells}), settings.categories, True
        )
        marks, subject = each(lambda cell: [Mark((), label) for label in splitter.labels(cell)]), ""
    vocabulary, categories = _vocabulary(found, scale, marks, blank, mapping, notices)
    return Marked(columns, vocabulary, categories, subject, gold)


def _parsed(found: Spellings, cells: Iterable[str], read: Callable[[str], T]) -> dict[str, T]:
    parsed = {}
    for cell in cells:
        try:
            parsed[cell] = read(cell)
        except ReviewError as error:
            raise found.error(cell, str(error)) from error
    return parsed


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


def _vocabulary(
    found: Spellings,
    scale: Scale,
    marks: dict[str, list[Mark]],
    blank: list[str],
    mapping: Mapping,
    notices: list[Notice],
) -> tuple[Vocabulary, tuple[str, ...]]:
    assert scale.notation
    uses: Counter[str] = Counter()
    for cell, count in (found.counts + Counter(dict.fromkeys(blank, found.blanks))).items():
        for mark in marks.get(cell, ()):
            uses[mark.label] += count

    def locate(labels: set[str]) -> tuple[tuple[str, int], ...]:
        return found.locate({cell for cell, own in marks.items() if any(mark.label in labels for mark in own)})

    known = read_labels(Spellings(found.question, uses, 0, locate), {label: label for label in uses}, mapping, notices)
    names = {label: known.labels[code] for label, code in known.codes.items()}
    alike = {folded(label): label for label in known.labels}
    written = {}
    for cell, own in marks.items():
        if cell not in found.counts and cell not in blank:
            kept = [m._replace(label=names.get(m.label) or alike.get(folded(m.label), m.label.strip())) for m in own]
        else:
            kept = [
                m if names[m.label] == m.label else m._replace(label=names[m.label]) for m in own if m.label in names
            ]
        # A set of nothing but unlisted labels is no answer, as such a label alone is none.
        if kept or not own or scale.name != "set":
            written[cell] = scale.notation.write(kept)
    given = {answer for cell, answer in written.items() if cell in found.counts or cell in blank}
    answers = tuple(sorted(given, key=natural_key if scale.name == "set" and len(given) < 5000 else None))
    position = {answer: n for n, answer in enumerate(answers)}
    if empty := {cell for cell in found.counts if marks.get(cell) == [] and NOTHING not in mapping.missing}:
        message = _("Empty answers ({n}) count as “nothing applies”. They can be read as not rated (--missing '[]').")
        notices.append(found.notice("nothing_applies", empty, message))
    if (
        found.blanks
        and not blank
        and any(c.option for t in mapping.rated_tables for c in t.columns if c.question == found.question)
    ):
        message = _(
            "Answers with no tick and no 0 ({n:,}) count as not rated. "
            "They can mean that nothing applies (--blank-means '[]')."
        )
        notices.append(Notice("unticked_row", found.blanks, message.format(n=found.blanks), (), found.question))
    codes = {cell: position[answer] for cell, answer in written.items() if answer in position}
    return Vocabulary(answers, scale, codes, codes.get(blank[0], -1) if blank else -1, written), known.labels

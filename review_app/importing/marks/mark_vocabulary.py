"""From each cell's marks to a question's categories and its answers in the standard spelling."""

from collections import Counter

import polars as pl

from review_app.importing.labels import Places, Spellings, Vocabulary, read_labels
from review_app.model import progress
from review_app.model.dataset import Notice
from review_app.model.i18n import _
from review_app.model.mapping import Mapping
from review_app.model.marks import Mark
from review_app.model.scales import Scale
from review_app.model.spelling import folded, natural_key

_MOST_BROWSED = 5000


def read_answers(
    found: Spellings, scale: Scale, marks: dict[str, list[Mark]], mapping: Mapping, notices: list[Notice]
) -> tuple[Vocabulary, tuple[str, ...]]:
    """Cells of `marks` that no rater wrote are gold. They are spelled like the rest, and add no category."""
    assert scale.notation
    blank = mapping.blank_label if found.blanks else None
    given = found.counts + Counter({blank: found.blanks}) if blank else found.counts
    uses: dict[str, int] = {}
    for cell, count in given.items():
        for mark in marks.get(cell, ()):
            uses[mark.label] = uses.get(mark.label, 0) + count

    def locate(labels: set[str]) -> Places:
        return found.locate({cell for cell, own in marks.items() for mark in own if mark.label in labels})

    spellings = Spellings(found.question, Counter(uses), 0, locate)
    known = read_labels(spellings, {label: label for label in uses}, mapping, notices)
    names = {label: known.labels[code] for label, code in known.codes.items()}
    alike = {folded(label): label for label in known.labels}
    is_clean = all(names.get(label) == label for label in uses)
    written = {}
    for cell, own in progress.counting(_("Reading the ratings"), marks.items()):
        if cell not in given:
            kept = [m._replace(label=names.get(m.label) or alike.get(folded(m.label), m.label.strip())) for m in own]
        else:
            kept = own if is_clean else [Mark(m.place, names[m.label], m.mask) for m in own if m.label in names]
        # A set of nothing but unlisted labels is no answer, as such a label alone is none.
        if kept or not own or scale.name != "set":
            written[cell] = scale.notation.write(kept)
    distinct = list({answer: None for cell, answer in written.items() if cell in given})
    if scale.name == "set" and len(distinct) < _MOST_BROWSED:
        answers = tuple(sorted(distinct, key=natural_key))
    else:
        # Python's own sort would keep the interpreter from the window.
        answers = tuple(distinct[n] for n in pl.Series(distinct, dtype=pl.String).arg_sort().to_numpy())
    position = {answer: n for n, answer in enumerate(answers)}
    codes = {cell: position[answer] for cell, answer in written.items() if answer in position}
    return Vocabulary(answers, scale, codes, codes.get(blank, -1) if blank else -1, written), known.labels

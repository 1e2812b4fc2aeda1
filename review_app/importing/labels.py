"""From the spellings found in a question's cells to its labels and scale."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from review_app.importing.formats import limits
from review_app.importing.formats.cells import without_exponent
from review_app.importing.marks.label_lists import Splitter
from review_app.importing.missing import is_doubtful, is_missing
from review_app.importing.typos import likely_typos
from review_app.model.dataset import Notice
from review_app.model.doubt import Answer, Doubt
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, listed, shortened
from review_app.model.mapping import Mapping
from review_app.model.marks import NOTHING
from review_app.model.scales import SCALES, Scale
from review_app.model.spelling import folded, natural_key, number

Places = tuple[tuple[str, int], ...]
_FEW_VALUES = 12


@dataclass(frozen=True)
class Spellings:
    """What a question's cells hold."""

    question: str
    counts: Counter[str]
    blanks: int
    locate: Callable[[set[str]], Places]

    def notice(self, code: str, cells: set[str], message: str, correction: tuple[str, str] | None = None) -> Notice:
        count = sum(self.counts[cell] for cell in cells)
        text = message.replace("{n}", f"{count:,}", 1)
        return Notice(code, count, text, self.locate(cells), self.question, correction)

    def error(self, cell: str, problem: str) -> ReviewError:
        table, row = self.locate({cell})[0]
        return ReviewError(_("{table}, row {row}: {problem}").format(table=table, row=row, problem=problem))


@dataclass(frozen=True)
class Vocabulary:
    labels: tuple[str, ...]
    scale: Scale
    codes: dict[str, int]
    """The label of each spelling that is a rating."""
    blank: int
    """The label of a blank cell, or -1."""
    written: dict[str, str] = field(default_factory=dict)
    """Where answers are made of marks, the standard spelling of every cell, including gold ones."""


def gaps_in(found: Spellings, mapping: Mapping, notices: list[Notice], *answers: str) -> set[str]:
    missing, kept = set(map(folded, mapping.missing)), {*map(folded, mapping.not_missing), *answers}
    kept |= set(map(folded, mapping.of(found.question).categories))
    present = {folded(cell) for cell in found.counts}
    if "+" in present:
        kept |= {"-", "--"}
    gaps = set()
    for cell in sorted(found.counts):
        key = folded(cell)
        # R writes NA for every gap, so it is one unless there are blank cells too.
        if key in missing or (key not in kept and (is_missing(cell) or (cell.strip() == "NA" and not found.blanks))):
            gaps.add(cell)
        elif key not in kept and is_doubtful(cell):
            token, (table, row) = cell.strip(), found.locate({cell})[0]
            question = _("{table}, row {row}: is “{token}” a gap or a label? It occurs {n:,} times in “{question}”.")
            raise Doubt(
                question.format(table=table, row=row, token=token, n=found.counts[cell], question=found.question),
                Answer(_("It is a gap"), f"--missing='{token}'", replace(mapping, missing=(*mapping.missing, token))),
                Answer(
                    _("It is a label"),
                    f"--not-missing='{token}'",
                    replace(mapping, not_missing=(*mapping.not_missing, token)),
                ),
            )
    if gaps:
        message = _("Read as gaps, {n} in all: ") + listed(sorted(cell.strip() for cell in gaps))
        notices.append(found.notice("missing_token", gaps, message))
    return gaps


def _scale(found: Spellings, stated: str | None, cells: list[str]) -> Scale:
    if stated and stated not in SCALES:
        raise ReviewError(_("“{scale}” is not a scale that this version knows.").format(scale=stated))
    values = [number(cell) for cell in cells]
    measured = None not in values and len(set(values)) > _FEW_VALUES and any(v and v % 1 for v in values)
    scale = SCALES[stated or ("interval" if measured else "nominal")]
    for cell, value in zip(cells, values, strict=True) if scale.numeric else ():
        if value is None:
            problem = _(
                "“{cell}” is not a plain number. Correct it, declare it missing (--missing), or choose the "
                "ordinal scale."
            )
            raise found.error(cell, problem.format(cell=shortened(cell)))
        if value < 0 and scale.name == "ratio":
            raise found.error(cell, _("a ratio scale has no negative values. Choose the interval scale."))
    return scale


def read_vocabulary(found: Spellings, mapping: Mapping, notices: list[Notice]) -> Vocabulary:
    """For a question whose answer is one label."""
    settings = mapping.of(found.question)
    gaps = gaps_in(found, mapping, notices)
    cells = {cell: count for cell, count in found.counts.items() if cell not in gaps}
    splitter, declared = Splitter(cells, settings.categories), set(map(folded, settings.categories))
    apart = () if splitter.are_sequences(cells) else cells
    parts = {cell: sorted(set(splitter.labels(cell))) for cell in apart if folded(cell) not in declared}
    packed = {cell: own for cell, own in parts.items() if own and own != [cell.strip()]}
    meant = {cell: "|".join(packed.get(cell, [without_exponent(cell)])) for cell in cells}
    blank = mapping.blank_label if found.blanks and mapping.blank_label != NOTHING else None
    scale = _scale(found, settings.scale, [] if settings.categories else list(meant))
    vocabulary = read_labels(found, meant, mapping, notices, scale, blank)
    if sets := {cell for cell in vocabulary.codes if len(packed.get(cell, ())) > 1}:
        message = _(
            "Answers with several labels ({n}) agree only where all their labels are the same. "
            "To compare them label by label, choose the set scale."
        )
        notices.append(found.notice("label_set", sets, message))
    if len(vocabulary.labels) == 1 and found.blanks:
        message = _("Every rating is “{label}”. If a blank cell is an answer too, say which (--blank-means).")
        text = message.format(label=vocabulary.labels[0])
        notices.append(Notice("only_one_label", found.blanks, text, question=found.question))
    return vocabulary


def read_labels(
    found: Spellings,
    meant: dict[str, str],
    mapping: Mapping,
    notices: list[Notice],
    scale: Scale = SCALES["nominal"],
    blank_label: str | None = None,
) -> Vocabulary:
    """Corrects, merges and orders the labels that the spellings are meant as."""
    settings = mapping.of(found.question)
    corrections = {folded(typo): label for typo, label in settings.corrections.items()}
    meant = {cell: corrections.get(folded(label), label) for cell, label in meant.items()}
    blank = [blank_label] if blank_label else []

    def key(cell: str) -> object:
        return number(cell) if scale.numeric else cell if mapping.keep_spellings else folded(cell)

    forms: dict[object, Counter[str]] = {key(label): Counter({label: 0}) for label in blank}
    for cell, label in meant.items():
        spelling = label if mapping.keep_spellings else label.strip()
        forms.setdefault(key(label), Counter())[spelling] += found.counts[cell]
    shown = {k: min(spellings, key=lambda s: (-spellings[s], len(s), s.swapcase())) for k, spellings in forms.items()}
    labels = _in_order(found, list(shown.values()), settings.categories, scale)
    position = {key(label): n for n, label in enumerate(labels)}
    if len(position) < len(labels):
        raise ReviewError(_("The list of labels names one label twice: {labels}.").format(labels=listed(labels, 30)))
    codes = {cell: position[key(label)] for cell, label in meant.items() if key(label) in position}
    if off_scale := set(meant) - set(codes):
        message = _("Left out because they are not among the listed labels, {n} in all: ") + listed(sorted(off_scale))
        notices.append(found.notice("off_scale", off_scale, message))
    if respelled := {cell for cell, code in codes.items() if cell != labels[code] and cell == meant[cell]}:
        examples = sorted({f"“{cell}” → “{labels[codes[cell]]}”" for cell in sorted(respelled)[:50]})
        notices.append(
            found.notice("merged_spelling", respelled, _("Spellings merged, {n} in all: ") + listed(examples, 4))
        )
    if corrected := {cell for cell in codes if folded(cell) in corrections}:
        notices.append(
            found.notice("corrected_label", corrected, _("Corrected, {n} in all: ") + listed(sorted(corrected)))
        )
    if not scale.numeric and not settings.categories:
        notices += _likely_typos(found, labels, codes)
    return Vocabulary(labels, scale, codes, position.get(key(blank[0]), -1) if blank else -1)


def _in_order(found: Spellings, seen: list[str], declared: tuple[str, ...], scale: Scale) -> tuple[str, ...]:
    labels = declared or tuple(sorted(seen, key=natural_key))
    textual = [label for label in labels if number(label) is None]
    if scale.numeric and textual:
        raise ReviewError(
            _("A numeric scale needs numbers, and these are not: {labels}.").format(labels=listed(textual))
        )
    if scale.ordered and textual and not declared:
        message = _("Put the labels of “{question}” in order (--categories): {labels}. The alphabet is no guide to it.")
        raise ReviewError(message.format(question=found.question, labels=listed(labels, 30)))
    if not scale.numeric and len(labels) > limits.NOMINAL_LABELS:
        message = _("“{question}” has {n:,} different labels and the limit is {limit:,}. Is it a column of free text?")
        raise ReviewError(message.format(question=found.question, n=len(labels), limit=limits.NOMINAL_LABELS))
    return tuple(sorted(labels, key=natural_key)) if scale.numeric else labels


def _likely_typos(found: Spellings, labels: tuple[str, ...], codes: dict[str, int]) -> list[Notice]:
    uses: Counter[str] = Counter()
    for cell, code in codes.items():
        uses[labels[code]] += found.counts[cell]
    single = {label: count for label, count in uses.items() if "|" not in label}
    return [
        found.notice(
            "likely_typo",
            {cell for cell, code in codes.items() if labels[code] == typo},
            _("Used rarely ({n}): ") + _("“{typo}” may be a typo for “{label}”.").format(typo=typo, label=label),
            (typo, label),
        )
        for typo, label in likely_typos(single).items()
    ]

"""Signs that a file was not read as its author meant, or that it holds less than they think."""

import numpy as np

from review_app.importing.formats import limits
from review_app.importing.keys import Identity
from review_app.importing.marks.regions import region_kind
from review_app.importing.missing import comparable
from review_app.importing.parts import Part
from review_app.model.dataset import Notice, Question
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.mapping import Mapping, Role
from review_app.model.spelling import number


def refuse_shifted_rows(part: Part) -> None:
    """A separator inside an unquoted text pushes the row's labels one column along and off the header's end."""
    table = part.table
    named = [n for n, header in enumerate(table.headers) if header]
    beyond = [n for n in part.mapping.having(Role.INFO, Role.REASON) if named and n == named[-1] + 1]
    if table.grid.sheet or not beyond:
        return
    spilled = table.column(beyond[0]).is_not_null()
    labels = part.mapping.having(Role.LABEL, Role.COUNT)
    usual = {comparable(cell) for n in labels for cell in table.column(n).filter(~spilled).unique()} | {None}
    for row in spilled.arg_true().head(1000) if len(usual) > 1 else ():
        cells = [comparable(cell) for cell in table.body.row(row)]
        if cells[beyond[0]] in usual or any(cells[n] not in usual for n in labels):
            raise ReviewError(
                _(
                    "{table}, row {row} has more cells than the header, so its labels are in the wrong columns. "
                    "If a text in it holds the separator, put that text in quotation marks."
                ).format(table=part.name, row=table.rows[row])
            )


def refuse_free_text(part: Part, mapping: Mapping) -> None:
    """From the first rows, because spelling out millions of texts as labels takes minutes and gigabytes."""
    most = 2 * limits.NOMINAL_LABELS
    for n in part.mapping.having(Role.LABEL) if part.height > most else ():
        cells = part.table.column(n).drop_nulls().head(2 * most)
        question = part.mapping.columns[n].question or part.name_of(n)
        if part.mapping.having(Role.QUESTION) or cells.n_unique() <= most or region_kind(cells):
            continue
        # A cell may list several labels, and numbers may be measurements.
        words = cells.str.extract_all(r"[^|,;，；、\[\]\n]+").explode().str.strip_chars().unique()
        settings = mapping.of(question)
        is_open = not settings.categories and settings.scale in (None, "nominal", "ordinal")
        if is_open and words.str.contains(r"[^-+.\deE]").sum() > most:
            message = _("“{question}” has more than {limit:,} different labels. Is it a column of free text?")
            raise ReviewError(message.format(question=part.name_of(n), limit=limits.NOMINAL_LABELS))


def unmatched_rows(identity: Identity) -> list[Notice]:
    """Where most items are in several tables, those in only one probably have a mistyped key."""
    parts = [p for p in identity.of_part if p.mapping.holds_ratings and p.mapping.layout != "transposed"]
    if len(parts) < 2:
        return []
    tables = np.zeros(len(identity.ids) + 1, dtype=np.int32)
    for part in parts:
        tables[identity.of_part[part]] += 1
    tables[-1] = 0
    notices = []
    for part in parts if np.mean(tables[:-1] > 1) > 0.3 else ():
        alone = tables[identity.of_part[part]] == 1
        if count := int(alone.sum()):
            message = _("{n:,} of the {rows:,} rows of {table} match no row of the other tables.")
            text = message.format(n=count, rows=part.height, table=part.name)
            notices.append(Notice("unmatched_row", count, text, part.table.places(alone)))
    return notices


def about_question(question: Question, identity: Identity, scale_stated: bool) -> list[Notice]:
    notices = []
    thin = np.append(np.diff(question.bounds) < 2, False)
    if count := int(thin.sum()):
        parts = [p for p in identity.of_part if p.mapping.holds_ratings and p.mapping.layout != "transposed"]
        places = tuple(place for p in parts for place in p.table.places(thin[identity.of_part[p]]))[:100]
        message = _("Items with fewer than two ratings, which agreement leaves out: {n:,}.").format(n=count)
        notices.append(Notice("too_few_ratings", count, message, places, question.name))
    numbered = len(question.labels) > 2 and all(number(label) is not None for label in question.labels[:100])
    if numbered and not scale_stated and not question.scale.ordered:
        message = _(
            "The labels are numbers and are read as codes with no order. If they have one, set the scale (--scale)."
        )
        notices.append(Notice("numbers_as_codes", len(question.labels), message, question=question.name))
    return notices

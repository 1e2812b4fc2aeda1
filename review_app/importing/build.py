"""Grids and a mapping to a dataset."""

from collections.abc import Sequence

from review_app.importing import checks
from review_app.importing.answers import Answers, gather, spellings_of
from review_app.importing.column_checks import column_notices, tick_notices
from review_app.importing.gold import gold_cells, gold_of_items, spelled_like
from review_app.importing.items import build_items, joined_to
from review_app.importing.keys import identify
from review_app.importing.labels import read_vocabulary
from review_app.importing.marks.answer_kinds import kind_of, with_regions_apart
from review_app.importing.marks.label_rows import LabelRows
from review_app.importing.marks.marked import read_marked
from review_app.importing.marks.regions import region_kind
from review_app.importing.parts import used_parts
from review_app.importing.platforms import FINAL_LABELS
from review_app.importing.ratings import RatingsReader
from review_app.importing.table import Table
from review_app.model import progress
from review_app.model.dataset import Dataset, Notice, Question
from review_app.model.errors import ReviewError
from review_app.model.grid import Grid
from review_app.model.i18n import _, listed
from review_app.model.mapping import Mapping, Role
from review_app.model.scales import SCALES


def build(grids: Sequence[Grid], mapping: Mapping) -> Dataset:
    notices: list[Notice] = []
    parts = used_parts(grids, mapping, notices)
    rated = [part for part in parts if part.mapping.holds_ratings]
    if not rated:
        raise _no_ratings(grids, mapping)
    for part in rated:
        checks.refuse_shifted_rows(part)
        checks.refuse_free_text(part, mapping)
    progress.report(_("Matching items"))
    identity = joined_to(identify(rated, mapping, notices), [p for p in parts if p not in rated], mapping, notices)
    notices += checks.unmatched_rows(identity) + column_notices(parts)
    reader, questions = RatingsReader(mapping, notices), list[Question]()
    gathered, items = gather(identity, mapping), build_items(identity)
    mapping = with_regions_apart(mapping, gathered)
    for name, columns in gathered.items():
        progress.report(_("Reading the ratings"), len(questions) / len(gathered))
        found, true = spellings_of(name, columns), gold_cells(identity, name, list(gathered))
        kind = kind_of(columns, found, mapping.of(name))
        if kind == "other":
            message = _("“{question}” was left out: its regions are neither spans of a text nor boxes on a picture.")
            notices.append(Notice("regions", 1, message.format(question=name)))
            continue
        if kind in SCALES and SCALES[kind].notation:
            marked = read_marked(found, SCALES[kind], columns, true, items, mapping, notices)
            columns, vocabulary = marked.columns, marked.vocabulary
            subject, categories = marked.subject, marked.categories
            gold = gold_of_items(marked.gold, vocabulary.written.get, len(items))
        else:
            vocabulary = read_vocabulary(found, mapping, notices)
            subject, categories = "", ()
            gold = gold_of_items(true, spelled_like(vocabulary.labels), len(items)) if true else None
        if len(ratings := reader.read(name, columns, vocabulary)):
            if kind is None and any((n.code, n.question) == ("repeated_rating", name) for n in notices):
                _ask_if_sets(name, columns, mapping)
            scale, labels = vocabulary.scale, vocabulary.labels
            questions.append(Question(name, name, scale, labels, ratings, len(items), gold, subject, categories))
            notices += checks.about_question(questions[-1], identity, mapping.of(name).scale is not None)
    if not questions or _is_one_opinion(questions, mapping):
        raise _no_ratings(grids, mapping)
    raters = () if mapping.seats else reader.roster.names
    models = [part.mapping.columns[n].name for part in parts for n in part.mapping.having(Role.MODEL)]
    notices += reader.roster.notices() + tick_notices(mapping, questions)
    return Dataset(items, raters, tuple(questions), tuple(notices), tuple(m for m in raters if m in models))


def _ask_if_sets(question: str, columns: list[Answers], mapping: Mapping) -> None:
    for answers in columns if mapping.same_id is None else ():
        rows = LabelRows(answers.part, answers.column, answers.items, mapping)
        if rows.look_like_sets() and rows.further[answers.rows].any():
            raise rows.doubt(question)


def _is_one_opinion(questions: list[Question], mapping: Mapping) -> bool:
    """A lone column of labels by nobody in particular: more likely a misreading than something to review."""
    tables = mapping.rated_tables
    nameless = all(q.ratings.rater is None and (q.bounds[1:] - q.bounds[:-1]).max() < 2 for q in questions)
    return nameless and all(table.layout == "long" and table.platform != FINAL_LABELS for table in tables)


def _no_ratings(grids: Sequence[Grid], mapping: Mapping) -> ReviewError:
    table = max(mapping.tables, key=lambda table: (table.used, len(table.columns)))
    if max(grid.cells.height for grid in grids) < 2:
        return ReviewError(_("{table} has no rows of ratings under its header.").format(table=table.grid))
    cells = Table.of(grids[mapping.tables.index(table)], table.shape).body
    if regions := [c.name for c, own in zip(table.columns[:200], cells, strict=False) if region_kind(own) == "other"]:
        message = _("{table}: the regions under “{column}” are neither spans of a text nor boxes on a picture.")
        return ReviewError(message.format(table=table.grid, column=regions[0]))
    return ReviewError(
        _(
            "{table}: no ratings by two or more raters were found among its columns ({columns}). "
            "Say which columns hold the item, the raters and the labels (--item, --rater, --label), "
            "or open all the raters' files together."
        ).format(table=table.grid, columns=listed([column.name for column in table.columns], 12))
    )

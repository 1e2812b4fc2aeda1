"""From grids to a first mapping: which tables hold what, and the role of each column."""

import re
from collections.abc import Sequence
from dataclasses import replace

from review_app.importing.detection.detect_counts import detect_counts
from review_app.importing.detection.detect_long import detect_long, rater_column
from review_app.importing.detection.detect_pairs import detect_pairs
from review_app.importing.detection.detect_rater_tables import one_per_rater
from review_app.importing.detection.detect_ticks import with_sets
from review_app.importing.detection.detect_transposed import detect_transposed
from review_app.importing.detection.detect_wide import detect_raters
from review_app.importing.detection.found_tables import keys_in
from review_app.importing.detection.guess import DEFAULT_QUESTION, Guess
from review_app.importing.detection.hints import Hint, hint_of
from review_app.importing.detection.joining import combine
from review_app.importing.detection.shape import find_shape
from review_app.importing.detection.stacking import Stack, nearly_alike, same_columns, signed
from review_app.importing.options import Options, find_column
from review_app.importing.platforms import FINAL_LABELS, platform_of
from review_app.importing.table import Table
from review_app.model import progress
from review_app.model.errors import ReviewError
from review_app.model.grid import Grid
from review_app.model.i18n import _, listed
from review_app.model.mapping import Column, Mapping, Role, Shape, TableMapping
from review_app.model.marks import NOTHING


def detect(grids: Sequence[Grid], options: Options) -> Mapping:
    progress.report(_("Working out the layout"))
    chosen = _chosen(grids, options)
    shapes = {grid: _shape(grid, options) for grid in grids}
    tables = [Table.of(grid, shapes[grid]) for grid in grids]
    usable = [table for table in tables if table.grid in chosen and table.body.height]
    _check_columns(usable, options)
    found: dict[Table, TableMapping] = {}
    # A column's number means nothing across tables whose columns differ.
    alike = len(usable) > 1 and options.layout in (None, "long") and not any(map(str.isdecimal, options.columns))
    for stack in signed(usable) + nearly_alike(usable) if alike else ():
        guess = None if found.keys() & stack.tables else one_per_rater(_start(stack, options), stack.tables)
        if guess and stack.holds_every_answer(guess):
            found |= stack.mappings(guess, shapes)
    for stack in same_columns([table for table in usable if table not in found]):
        found |= stack.mappings(_detect_stack(stack, options), shapes)
    found = {table: found[table] for table in usable}
    if len(usable) == 1 and not options.shapes_tables and (raters := _disagreeing_raters(usable[0], found[usable[0]])):
        found[usable[0]] = detect_table(usable[0].grid, shapes[usable[0].grid], replace(options, rater=raters))
    found = combine(found)
    for table in tables:
        if table not in found:
            found[table] = replace(detect_table(table.grid, shapes[table.grid], Options()), used=False)
    mapping = Mapping(tuple(found[table] for table in tables))
    # Whoever names the label columns, their values or what a blank stands for has questions in mind.
    as_questions = options.scale or options.label or options.categories or options.blank_means not in (None, NOTHING)
    is_set = options.scale == "set"
    return with_sets(mapping, tables, is_set) if is_set or not as_questions else mapping


def detect_table(grid: Grid, shape: Shape, options: Options) -> TableMapping:
    """One table by itself, as when the lead corrects its header row or layout."""
    table = Table.of(grid, shape)
    if not table.body.width or not table.body.height:
        return TableMapping(grid.name, shape, tuple(Column(name, Role.IGNORE) for name in table.names), used=False)
    stack = same_columns([table])[0]
    return stack.mappings(_detect_stack(stack, options), {grid: shape})[table]


def _disagreeing_raters(table: Table, found: TableMapping) -> tuple[str, ...]:
    """In a few rows raters may share no label. Then the alternative is a file with nothing to compare."""
    if table.body.height > 12 or found.layout not in ("long", "side") or found.having(Role.RATER):
        return ()
    if found.having(Role.ITEM) and keys_in(table, found.having(Role.ITEM)).is_duplicated().any():
        return ()
    guess = Guess.of(table, None, Options())
    others = [p for p in guess.free() if p.hint not in (Hint.ID, Hint.TEXT) and p.index not in found.having(Role.ITEM)]
    plain = all(p.hint in (Hint.NONE, Hint.RATER) and p.header and p.length <= 20 for p in others)
    alike = len({p.numeric for p in others}) == 1
    return tuple(p.name for p in others) if plain and alike and len(others) == 2 else ()


def stated_shape(grid: Grid, header_row: int | None, header_rows: int = 1) -> Shape:
    """With the header at a row counted from 1, or with none."""
    found = find_shape(grid)
    if header_row is None:
        return replace(found, header_rows=0, data_start=found.header_start)
    if not 1 <= header_row < grid.cells.height:
        message = _("{table} has {n:,} rows, so its header cannot be in row {row}.")
        raise ReviewError(message.format(table=grid.name, n=grid.cells.height, row=header_row))
    return Shape(header_row - 1, header_rows, header_row - 1 + header_rows, found.data_end)


def _shape(grid: Grid, options: Options) -> Shape:
    if options.header_row is None or grid.named or grid.cells.height < 2:
        return _qualtrics_shape(grid) or find_shape(grid)
    if options.header_row.lower() != "none" and not options.header_row.isdecimal():
        raise ReviewError(
            _("The header row is a number from 1, or “none”, not “{value}”.").format(value=options.header_row)
        )
    return stated_shape(grid, int(options.header_row) if options.header_row.isdecimal() else None)


def _qualtrics_shape(grid: Grid) -> Shape | None:
    """Its header has the field's id, its wording and, in CSV, a third row for re-importing."""
    top = grid.cells.head(3).rows()
    if len(top) < 3 or top[0][0] != "StartDate" or re.search(r"\d", top[1][0] or "0"):
        return None
    return Shape(0, 2, 3 if "ImportId" in (top[2][0] or "") else 2)


def _chosen(grids: Sequence[Grid], options: Options) -> list[Grid]:
    if not options.sheet:
        return [grid for grid in grids if not grid.hidden] or list(grids)
    sheets = list(dict.fromkeys(grid.sheet for grid in grids if grid.sheet))
    wanted = []
    for reference in options.sheet:
        if (index := find_column(reference, sheets)) is None:
            message = _("{file} has no sheet “{name}”. Its sheets are: {sheets}.")
            raise ReviewError(message.format(file=grids[0].file, name=reference, sheets=listed(sheets) or _("none")))
        wanted.append(sheets[index])
    return [grid for grid in grids if not grid.sheet or grid.sheet in wanted]


def _check_columns(tables: list[Table], options: Options) -> None:
    for reference in options.columns if tables else ():
        if all(find_column(reference, table.names) is None for table in tables):
            widest = max(tables, key=lambda table: len(table.headers))
            message = _("{table} has no column “{name}”. Its columns are: {columns}.")
            raise ReviewError(message.format(table=widest.grid.name, name=reference, columns=listed(widest.names, 30)))


def _start(stack: Stack, options: Options) -> Guess:
    return Guess.of(stack.table, platform_of(stack.table.headers), options)


def _detect_stack(stack: Stack, options: Options) -> Guess:
    """Tables with the same columns are one for each rater, or batches of one table."""
    start = _start(stack, options)
    one_each = one_per_rater(start, stack.tables) if options.layout in (None, "long") else None
    return one_each or _detect_layout(start, options.layout)


def _detect_layout(start: Guess, layout: str | None) -> Guess:
    stated = layout is not None
    if start.platform and start.platform.name == FINAL_LABELS and not stated and Role.RATER not in start.given:
        return _lone_table(start)
    named_rater, has_fixed_columns = rater_column(start), bool(start.platform and start.platform.columns)

    def wide(guess: Guess) -> bool:
        return (has_fixed_columns and detect_pairs(guess)) or detect_raters(guess)

    attempts = (
        ("transposed", lambda guess: detect_transposed(guess, stated)),
        ("wide", lambda guess: not has_fixed_columns and detect_pairs(guess)),
        ("long", lambda guess: named_rater is not None and detect_long(guess, named_rater, stated)),
        ("counts", lambda guess: detect_counts(guess, stated)),
        ("long", lambda guess: Role.RATER not in guess.given and detect_long(guess, None, stated, anonymous=stated)),
        ("wide", wide),
        ("long", lambda guess: detect_long(guess, None, stated, anonymous=True)),
    )
    for name, attempt in attempts:
        guess = start.copy()
        if layout in (None, name) and attempt(guess):
            if name in ("wide", "counts"):
                guess.choose_row_key()
            return guess
    return _lone_table(start)


def _lone_table(guess: Guess) -> Guess:
    """A row per item and one answer: a rater's own sheet, gold labels, or only the items' text."""
    named = [p for p in guess.free(Hint.LABEL) if p.may_hold_labels]
    plain = [p for p in guess.free(Hint.NONE, Hint.RATER) if p.may_hold_labels and not p.row_numbers][-1:]
    labels = guess.given.get(Role.LABEL) or guess.given.get(Role.RATER) or named or plain
    for profile in labels:
        question = profile.name if len(labels) > 1 or hint_of(profile.name) is Hint.LABEL else DEFAULT_QUESTION
        guess.assign([profile], Role.LABEL, question)
    guess.choose_row_key()
    return guess

"""A project's sources with one batch replaced or added, under the mapping that the lead has settled on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from review_app.importing import saved_mappings
from review_app.importing.options import Options
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, listed
from review_app.model.mapping import Mapping, Role, TableMapping
from review_app.model.spelling import unused_name
from review_app.model.version import Version
from review_app.review.sources.matching import comparable_texts
from review_app.review.sources.reading import Reading
from review_app.review.sources.versions import by_batch


def _batch_for(version: Version, paths: Sequence[Path]) -> tuple[int, list[Path]]:
    """Which batch the files replace, and all the paths that it then has. They may be only some of its files."""
    given, named = {path.name: path for path in paths}, []
    for number, batch in reversed(list(enumerate(version.batches))):
        own, files = [Path(path) for path in batch.paths], [Path(source.path) for source in batch.sources]
        if {path.resolve() for path in paths} <= {*own, *files}:
            return number, own
        for known in (own, files):
            names = [path.name for path in known]
            if len(given) == len(paths) and all(names.count(name) == 1 for name in given):
                named.append((number, [given.get(path.name, path) for path in known]))
                break
    only = version.batches[0]
    whole = len(paths) >= len(only.sources) or any(path.is_dir() or path.suffix.lower() == ".zip" for path in paths)
    if len(named) == 1 or (len(version.batches) == 1 and whole):
        return named[0] if named else (0, list(paths))
    message = _(
        "The project has several files ({names}), and it is not clear which one this replaces. "
        "Save it over that file, or add it as a batch (--add)."
    )
    raise ReviewError(message.format(names=listed([Path(source.path).name for source in version.sources])))


def _questions(tables: Sequence[TableMapping]) -> set[str]:
    return {t.columns[n].question for t in tables if t.used for n in t.having(Role.LABEL, Role.COUNT)}


def _tables(reading: Reading, known: Mapping, options: Options) -> list[TableMapping]:
    detected = reading.mapping(options)
    try:
        return list(
            (detected if options.shapes_tables else saved_mappings.fitted(known, reading.grids, detected)).tables
        )
    except ReviewError:
        # The columns have changed, as when a rater has joined.
        pass
    before, found = _questions(known.tables), _questions(detected.tables)
    renamed = dict(zip(found, before, strict=True)) if len(before) == len(found) == 1 else {}
    # What the lead said of a column that is still there holds.
    roles = {column.name: column for table in known.tables if table.used for column in table.columns}
    layouts = {table.layout for table in known.tables if table.used and not table.table_rater}

    def adjusted(table: TableMapping) -> TableMapping:
        kept = roles if table.layout in layouts and not table.table_rater else {}
        return replace(
            table,
            columns=tuple(
                kept.get(c.name) or replace(c, question=renamed.get(c.question, c.question)) for c in table.columns
            ),
        )

    return list(map(adjusted, detected.tables))


def _restarts_ids(old: Version, new: Reading, mapping: Mapping) -> bool:
    """Whether a batch reuses ids for other items. Only texts that mostly agree show that it does not."""
    before, after = old.dataset.items, new.version(mapping).dataset.items
    found = before.find(after.keys)
    shared = np.flatnonzero(found >= 0)
    old_text, new_text, has_text = comparable_texts(before, after)
    if not len(shared) or not has_text:
        return bool(len(shared))
    return 2 * int((old_text.gather(found[shared]) == new_text.gather(shared)).sum()) <= len(shared)


def reread(old: Version, paths: Sequence[Path], add: bool, options: Options) -> tuple[Reading, Mapping]:
    grids, tables, batches = by_batch(old, old.grids()), by_batch(old, old.mapping.tables), list(old.batches)
    number, paths = (len(batches), paths) if add else _batch_for(old, paths)
    new = Reading.of_files(paths, options.encoding)
    known = {source.sha256 for source in old.sources}
    if add and all(source.sha256 in known for source in new.batches[0].sources):
        raise ReviewError(_("{path} is in the project already.").format(path=paths[0]))
    own = _tables(new, old.mapping if add else replace(old.mapping, tables=tuple(tables[number])), options)
    prefix = "" if add else tables[number][0].batch
    own = [replace(table, batch="") for table in own]
    rated = any(table.used and table.holds_ratings for table in own)
    if (
        add
        and rated
        and options.same_id != "same-item"
        and _restarts_ids(old, new, options.applied(replace(old.mapping, tables=tuple(own)), None))
    ):
        prefix = unused_name(paths[0].stem, {table.batch for table in old.mapping.tables})
    # Notices lead to rows by their grid's name, so no two may share one.
    taken = {grid.file for n, batch in enumerate(grids) if n != number for grid in batch}
    folder = paths[0].resolve().parent.name
    files = {
        file: unused_name(f"{folder}/{file}" if file in taken else file, taken)
        for file in dict.fromkeys(grid.file for grid in new.grids)
    }
    fresh = [replace(grid, file=files[grid.file]) for grid in new.grids]
    grids[number : number + 1], batches[number : number + 1] = [fresh], new.batches
    tables[number : number + 1] = [
        [replace(table, grid=grid.name, batch=prefix) for table, grid in zip(own, fresh, strict=True)]
    ]
    mapping = replace(old.mapping, tables=tuple(table for batch in tables for table in batch))
    return Reading([grid for batch in grids for grid in batch], tuple(batches)), options.applied(mapping, None)

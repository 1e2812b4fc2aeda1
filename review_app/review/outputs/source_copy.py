"""Where the final labels go in a copy of the lead's workbook."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from review_app.exporting.workbook_copy import SUFFIXES, Addition, losses, write_copy
from review_app.importing.keys import identify
from review_app.importing.parts import used_parts
from review_app.model.errors import ReviewError
from review_app.model.grid import Source
from review_app.model.i18n import _, clauses, listed
from review_app.model.spelling import unused_name
from review_app.model.version import Version
from review_app.review.outputs.copy_disguise import CopyDisguise
from review_app.review.outputs.material import Material
from review_app.review.outputs.pseudonyms import Masker, name_finder
from review_app.review.project import Project
from review_app.review.standing import Standing


def source_workbook(version: Version) -> Source:
    """The one workbook that holds the ratings, if its rows can take labels."""
    tables = version.mapping.rated_tables
    books = [s for s in version.sources if Path(s.path).suffix.lower() in SUFFIXES]
    books = [s for s in books if any(f"{Path(s.path).name} [" in table.grid for table in tables)]
    if len(books) != 1:
        raise ReviewError(
            _("A copy with the labels needs ratings from one .xlsx or .xlsm workbook. Export the labels instead.")
        )
    if any(table.layout == "transposed" for table in tables):
        raise ReviewError(
            _("In this workbook the items are columns, so labels cannot go beside its rows. Export the labels instead.")
        )
    return books[0]


def _content(project: Project) -> bytes:
    source = source_workbook(project.version)
    places = [Path(source.path), *([project.file.path.with_name(Path(source.path).name)] if project.file else [])]
    for place in places:
        try:
            content = place.read_bytes()
        except OSError:
            continue
        if hashlib.sha256(content).hexdigest() == source.sha256:
            return content
    message = _(
        "{path} has changed or moved since it was read, so labels might land in the wrong rows. Update the "
        "project from it, or export the labels instead."
    )
    raise ReviewError(message.format(path=source.path))


def copy_suffixes(version: Version, pseudonyms: bool) -> tuple[str, ...]:
    """Macros cannot be searched for names, so a copy with pseudonyms has none."""
    own = Path(source_workbook(version).path).suffix.lower()
    return (".xlsx",) if pseudonyms or own == ".xlsx" else (own, ".xlsx")


def _has_macros(target: Path) -> bool:
    return target.suffix.lower() == ".xlsm"


def copy_losses(project: Project, target: Path, material: Material | None) -> str:
    """What a copy would lose, as a sentence; empty if nothing. `material` is given for one with pseudonyms."""
    found = losses(_content(project), _has_macros(target), material is not None)
    if material and (details := [d for d in name_finder(material).details if not d.is_id]):
        headers = list(dict.fromkeys(detail.header or detail.grid.sheet for detail in details))
        found.append(_("what it says about each rater ({columns})").format(columns=listed(headers)))
    text = _("The copy of the workbook would lose: {losses}. The workbook itself stays as it is.")
    return text.format(losses=clauses(found)) if found else ""


def write_source_copy(
    project: Project,
    standings: Sequence[Standing],
    parts: Sequence[pl.DataFrame],
    draft: Path,
    target: Path,
    masker: Masker | None,
) -> None:
    version, source = project.version, Path(source_workbook(project.version).path)
    meanings = {
        "final_label": _("Empty while the item is open or excluded."),
        "status": _("Whether the raters were unanimous, or the item is decided, open or excluded."),
        "method": _("How a decided item was settled."),
        "note": _("The reason given for the decision."),
    }
    tables = [part for part in used_parts(version.grids(), version.mapping, []) if part.mapping.holds_ratings]
    identity, additions, legend = identify(tables, version.mapping, []), [], {}
    for table in (table for table in tables if Path(table.table.grid.file).name == source.name):
        positions = pl.DataFrame({"_position": identity.of_part[table].astype(np.int64)})
        columns, taken = [], set(table.table.headers)
        for standing, part in zip(standings, parts, strict=True):
            found = positions.join(part.cast({"_position": pl.Int64}), "_position", "left", maintain_order="left")
            for name, meaning in meanings.items():
                header = unused_name(name if len(standings) == 1 else f"{standing.question.name}_{name}", taken)
                columns.append(found[name].alias(header))
                legend[header] = meaning
        shape = table.mapping.shape
        header_row = shape.header_start + shape.header_rows if shape.header_rows else 0
        additions.append(Addition(table.table.grid.sheet, header_row, table.table.rows.tolist(), pl.DataFrame(columns)))
    disguise = CopyDisguise(version, source, masker) if masker else None
    write_copy(_content(project), additions, legend, draft, _has_macros(target), disguise)

"""From what the user names to a project: their earlier one if the source has it, otherwise a new one."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from review_app.importing.formats.files import checksums
from review_app.importing.options import Options, find_column
from review_app.model.dataset import Notice
from review_app.model.errors import ReviewError, SourceChanged, UnclearEncoding
from review_app.model.formats import PROJECT_SUFFIX
from review_app.model.i18n import _
from review_app.model.steps import Setup, Step
from review_app.model.version import Version
from review_app.model.view import ALL_RATINGS
from review_app.review.counted import Counter
from review_app.review.project import Project, new_step
from review_app.review.sources.choices import Choices
from review_app.review.sources.heritage import inheriting
from review_app.review.sources.reading import Reading
from review_app.review.sources.versions import by_batch, succeeding, with_headlines
from review_app.storage import locations


def as_paths(source: Any) -> list[Path]:
    if hasattr(source, "iloc"):
        raise ReviewError(_("This takes files. Save the DataFrame as CSV or Parquet first."))
    paths = [Path(path).expanduser() for path in ([source] if isinstance(source, str | os.PathLike) else source)]
    if not paths:
        raise ReviewError(_("Name at least one file to open."))
    return paths


def new_project(version: Version, author: str) -> Project:
    counter = Counter(version.dataset)
    first = new_step(1, "import", _("Import"), author, target=1, setup=with_headlines(Setup(), counter))
    return Project([first], {1: (version, counter)}, {})


def earlier_project(paths: Sequence[Path], encoding: str | None = None) -> Project | None:
    """The project that the paths name or have. Raises `SourceChanged` if it was made from other content."""
    if any(path.suffix.lower() == PROJECT_SUFFIX for path in paths):
        if len(paths) > 1:
            raise ReviewError(_("A project is opened by itself, not together with other files."))
        if not paths[0].is_file():
            raise ReviewError(_("{path} does not exist. Check its name and folder.").format(path=paths[0]))
        return Project.read(paths[0])
    if (found := locations.existing_project(paths)) is None:
        return None
    project = Project.read(found)
    if has_changed(project.version, paths, encoding):
        raise SourceChanged(paths[0], found)
    return project


def has_changed(version: Version, paths: Sequence[Path], encoding: str | None = None) -> bool:
    """Whether the files differ from each of the version's batches, and from all of them together."""
    now = sorted(checksums(paths))
    known = [*(batch.sources for batch in version.batches), version.sources]
    if any(now == sorted(source.sha256 for source in sources) for sources in known):
        return False
    # Saving again in Excel changes the bytes and not the cells.
    try:
        grids, then = Reading.of_files(paths, encoding).grids, list(version.grids())
    except UnclearEncoding:
        return True
    return not any(
        len(grids) == len(old) and all(a.cells.equals(b.cells) for a, b in zip(grids, old, strict=True))
        for old in (*by_batch(version, then), then)
    )


def remapping(project: Project, version: Version, author: str) -> tuple[Step, Version, Counter]:
    version = inheriting(succeeding(project.version, version), project.version.heritage)
    counter = Counter(version.dataset)
    setup = with_headlines(project.setup, counter)
    step = new_step(project.next_id, "import", _("Change the mapping"), author, project.next_id, setup)
    return step, version, counter


def opened(source: Any, options: Options, choices: Choices, author: str, fresh: bool) -> tuple[Project, list[Notice]]:
    """Options that differ from an earlier project's apply to a copy in memory, so that they cannot alter it."""
    reading: Reading | None
    if hasattr(source, "iloc"):
        project, reading = None, Reading.of_frame(source)
    else:
        paths = as_paths(source)
        project = (
            None if fresh and paths[0].suffix.lower() != PROJECT_SUFFIX else earlier_project(paths, options.encoding)
        )
        reading = None if project else Reading.of_files(paths, options.encoding)
    remarks, path = [], project and project.file and project.file.path
    if project is None:
        assert reading is not None
        project = new_project(reading.version(reading.mapping(options, choices.question)), author)
    elif options != Options():
        reading, own = Reading.of_version(project.version), project.version.mapping
        mapping = reading.mapping(options, choices.question, own)
        if mapping != own:
            project.file = None
            project.commit(*remapping(project, reading.version(mapping), author))
    dataset = project.version.dataset
    questions = [dataset.question(choices.question)] if choices.question else dataset.questions
    setup = choices.applied([project.standing(question, ALL_RATINGS) for question in questions])
    if setup != project.setup:
        project.file = None
        project.commit(new_step(project.next_id, "setup", _("Options given when opening"), author, setup=setup))
    if path and project.file is None:
        message = _(
            "Using the decisions in {path}. The options apply to this run only, and no new step is saved there."
        )
        remarks.append(Notice("project_copy", 1, message.format(path=path)))
    elif path and path != paths[0].resolve():
        remarks.append(Notice("project_used", 1, _("Using the project {path}.").format(path=path)))
    return project, remarks


def item_column(project: Project, reference: str) -> str:
    """An item column by its name, or by its number in the source."""
    names = [column.name for column in project.version.mapping.rated_tables[0].columns]
    index = None if reference in project.version.dataset.items.columns else find_column(reference, names)
    return project.counter.column_named(reference if index is None else names[index])

"""Files from other people: filled-in sheets, or a second lead's project."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from review_app.model import progress
from review_app.model.arrays import Ints
from review_app.model.errors import ReviewError
from review_app.model.formats import PROJECT_SUFFIX
from review_app.model.i18n import _
from review_app.model.steps import Kind, Ruling, Status
from review_app.model.view import ALL_RATINGS
from review_app.review.items.typed_answers import chosen_label
from review_app.review.ledger import Entry, when, who
from review_app.review.project import Project
from review_app.review.rounds.incoming import Incoming
from review_app.review.rounds.returned_sheets import take_sheet
from review_app.review.sources.comparison import span_texts
from review_app.review.sources.matching import comparable_texts, match_items
from review_app.review.standing import Standing


def _positions_here(ours: Project, theirs: Project, path: Path) -> Ints:
    """Our item for each of theirs, or -1 where we have none or it has another text."""
    matching = match_items(ours.version, theirs.version, same_rows=False)
    same_source = {s.sha256 for s in ours.version.sources} == {s.sha256 for s in theirs.version.sources}
    if matching.by_position and not same_source:
        raise ReviewError(
            _("{path} was made from other files, and its items have no id to match them by.").format(path=path)
        )
    our_text, their_text, _has_text = comparable_texts(ours.version.dataset.items, theirs.version.dataset.items)
    same = our_text.gather(matching.earlier) == their_text
    own, other = ours.version.dataset, theirs.version.dataset
    same &= span_texts(own, other).gather(matching.earlier) == span_texts(other, own)
    return np.where(same.to_numpy(), matching.earlier, -1)


def _take_item(found: Incoming, standing: Standing, item: int, source: Standing, position: int, is_ruled: bool) -> None:
    def ours(entry: Entry) -> Ruling:
        label = entry[1].label and chosen_label(standing, source.counted.current_answer(entry[1].label), allow_new=True)
        return entry[1]._replace(question=standing.question.id, label=label, items=b"", by=who(entry), at=when(entry))

    for entry in source.ledger.thread(position):
        found.note(standing, item, ours(entry))
    for entry in source.ledger.remarks(position, Kind.BALLOT):
        if entry[1] in source.ledger.second_round(position).values():
            found.ballot(standing, item, ours(entry))
    if is_ruled and (ruling := source.ledger.in_force(position)):
        found.decision(standing, item, ours(ruling))


def _take_project(found: Incoming, ours: Project, path: Path) -> None:
    theirs = Project.read(path)
    here, dataset = _positions_here(ours, theirs, path), theirs.version.dataset
    by_name = {standing.question.name: standing for standing in found.standings}
    for question in dataset.questions:
        standing = found.standings[0] if len(by_name) == len(dataset.questions) == 1 else by_name.get(question.name)
        source = theirs.standing(question, ALL_RATINGS)
        ruled = source.status() >= Status.DECIDED
        touched = np.union1d(np.flatnonzero(ruled), source.ledger.remarked(Kind.NOTE, Kind.PARK, Kind.BALLOT))
        for position in progress.counting(_("Comparing"), touched.tolist()):
            if standing is not None and here[position] >= 0:
                _take_item(found, standing, int(here[position]), source, position, bool(ruled[position]))
            else:
                message = _("{path}: “{key}” in “{question}” is not in this project, or has another text here.")
                found.problems.append(
                    message.format(path=path.name, key=dataset.items.keys[position], question=question.name)
                )


def incoming(project: Project, standings: Sequence[Standing], paths: Sequence[Path]) -> Incoming:
    found = Incoming(standings)
    # Oldest first, so that a rater's latest sheet counts.
    for path in sorted(paths, key=lambda path: path.stat().st_mtime if path.is_file() else 0):
        if path.suffix.lower() == PROJECT_SUFFIX:
            _take_project(found, project, path)
        else:
            take_sheet(found, path)
    found.finish()
    return found

"""Sources on their way in: read once, then built again for each correction of the mapping."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from review_app.importing import saved_mappings
from review_app.importing.build import build
from review_app.importing.detection.detect import detect
from review_app.importing.formats.delimited import read_delimited
from review_app.importing.formats.files import read_sources
from review_app.importing.formats.records import read_pandas
from review_app.importing.options import Options
from review_app.model.doubt import Answer, Doubt
from review_app.model.errors import ReviewError
from review_app.model.grid import Grid
from review_app.model.i18n import _
from review_app.model.mapping import Mapping, Role
from review_app.model.resources import data_folder
from review_app.model.version import Batch, Version
from review_app.review.counted import Counter
from review_app.review.figures.wording import of_question
from review_app.stats.agreement import coefficient, headline_for
from review_app.storage.atomic import replacing

_NO_FILE = (Batch((), (), 1),)


@dataclass(frozen=True, eq=False)
class Reading:
    grids: Sequence[Grid]
    batches: tuple[Batch, ...]

    @classmethod
    def of_files(cls, paths: Sequence[Path], encoding: str | None = None) -> Reading:
        grids, sources = read_sources(paths, encoding)
        return cls(grids, (Batch(tuple(str(path.resolve()) for path in paths), tuple(sources), len(grids)),))

    @classmethod
    def of_frame(cls, frame: Any) -> Reading:
        return cls([read_pandas("DataFrame", frame)], _NO_FILE)

    @classmethod
    def of_text(cls, text: str) -> Reading:
        if not text.strip():
            raise ReviewError(_("The clipboard holds no table. Copy the cells in your spreadsheet first."))
        return cls([read_delimited(_("Pasted table"), text)], _NO_FILE)

    @classmethod
    def of_version(cls, version: Version) -> Reading:
        return cls(version.grids(), version.batches)

    @property
    def paths(self) -> list[Path]:
        return [Path(path) for batch in self.batches for path in batch.paths]

    def mapping(self, options: Options, question: str | None = None, earlier: Mapping | None = None) -> Mapping:
        """What the options do not speak of stays as in the earlier mapping, or is detected."""
        reshaped = earlier is None or options.shapes_tables or options.model
        mapping = detect(self.grids, options) if reshaped or earlier is None else earlier
        if earlier and (options.shapes_tables or any(table.having(Role.MODEL) for table in mapping.tables)):
            mapping = replace(earlier, tables=mapping.tables)
        elif earlier:
            mapping = earlier
        if options.mapping:
            mapping = saved_mappings.fitted(saved_mappings.read_mapping(Path(options.mapping)), self.grids, mapping)
        return options.applied(mapping, question)

    def version(self, mapping: Mapping) -> Version:
        """Raises `Doubt`, with the result of each answer, where the files can be read in several ways."""
        try:
            dataset = build(self.grids, mapping)
        except Doubt as doubt:
            raise Doubt(doubt.question, *map(self._with_outcome, doubt.answers)) from None
        return Version(self.batches, lambda: self.grids, mapping, dataset)

    def _with_outcome(self, answer: Answer) -> Answer:
        try:
            dataset = build(self.grids, answer.mapping)
        except ReviewError:
            return answer
        counter = Counter(dataset)
        figures = []
        for question in dataset.questions[:4]:
            votes = counter.counted(question).votes
            headline = coefficient(votes, headline_for(votes).key)
            figure = f"{headline.title} {headline.shown(headline.value)}"
            figures.append(of_question(question.name, figure, len(dataset.questions) > 1))
        outcome = _("{items:,} items, {ratings:,} ratings; {figures}").format(
            items=len(dataset.items), ratings=sum(len(q.ratings) for q in dataset.questions), figures="; ".join(figures)
        )
        return replace(answer, outcome=outcome)

    def remembered(self, detected: Mapping) -> Mapping | None:
        """The lead's corrections to earlier files with the same columns."""
        with suppress(ReviewError):
            return saved_mappings.fitted(saved_mappings.read_mapping(_memory(detected)), self.grids, detected)
        return None


def _memory(detected: Mapping) -> Path:
    headers = sorted({repr([column.name for column in table.columns]) for table in detected.tables})
    return data_folder() / "mappings" / f"{hashlib.sha256(repr(headers).encode()).hexdigest()[:16]}.json"


def remember(detected: Mapping, corrected: Mapping) -> None:
    """Answers about one file's ids and rows say nothing about the next file's, and are asked again."""
    with suppress(OSError, ReviewError):
        path = _memory(detected)
        if corrected == detected:
            path.unlink(missing_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            tables = tuple(replace(table, batch="") for table in corrected.tables)
            save_mapping(replace(corrected, tables=tables, same_id=None, join_by_position=None, blank_keys=None), path)


def save_mapping(mapping: Mapping, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_bytes(saved_mappings.encoded(mapping))

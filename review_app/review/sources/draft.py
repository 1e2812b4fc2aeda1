"""An import that the lead is still looking at: a mapping, and what it gives or why it gives nothing."""

from dataclasses import dataclass, replace

from review_app.importing.options import Options
from review_app.model.errors import ReviewError
from review_app.model.mapping import Mapping
from review_app.model.version import Version
from review_app.review.by_name import login_name
from review_app.review.project import Project
from review_app.review.sources.opening import new_project
from review_app.review.sources.reading import Reading, remember


@dataclass(frozen=True, eq=False)
class Draft:
    reading: Reading
    guess: Mapping
    mapping: Mapping
    result: Version | ReviewError
    remembered: bool = False
    """Whether the mapping is the one that the lead gave to earlier files with these columns."""

    @classmethod
    def detected(cls, reading: Reading) -> Draft:
        guess = reading.mapping(Options())
        earlier = reading.remembered(guess)
        mapping = earlier or guess
        return cls(reading, guess, mapping, _outcome(reading, mapping), remembered=mapping != guess)

    @classmethod
    def of_version(cls, version: Version) -> Draft:
        reading = Reading.of_version(version)
        return cls(reading, reading.mapping(Options()), version.mapping, version)

    @property
    def cells(self) -> int:
        return sum(grid.cells.height * grid.cells.width for grid in self.reading.grids)

    def changed(self, mapping: Mapping) -> Draft:
        return replace(
            self,
            mapping=mapping,
            result=_outcome(self.reading, mapping),
            remembered=self.remembered and mapping != self.guess,
        )

    def accepted(self) -> Version:
        if isinstance(self.result, ReviewError):
            raise self.result
        remember(self.guess, self.mapping)
        return self.result

    def project(self, author: str) -> Project:
        return new_project(self.accepted(), author or login_name())


def _outcome(reading: Reading, mapping: Mapping) -> Version | ReviewError:
    try:
        return reading.version(mapping)
    except ReviewError as error:
        return error

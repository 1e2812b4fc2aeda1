"""All that the exports are made from. With pseudonyms it is swapped whole, so no export has to think of names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path

import msgspec

from review_app.model.dataset import Notice
from review_app.model.errors import ReviewError
from review_app.model.grid import Source
from review_app.model.i18n import _, listed
from review_app.model.steps import Kind, Setup, Step
from review_app.model.version import Version
from review_app.review.figures.analysis import Analysis
from review_app.review.history import History
from review_app.review.project import Project
from review_app.review.standing import Standing


@dataclass(frozen=True, eq=False)
class Material:
    version: Version
    """As imported, with the real names."""
    standings: Sequence[Standing]
    steps: Sequence[Step]
    sources: Sequence[Source]
    """By name only: a folder's path may give a person away."""
    notices: Sequence[Notice]
    name: str
    pseudonyms: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, project: Project, standings: Sequence[Standing]) -> Material:
        version, questions = project.version, {"", *(standing.question.name for standing in standings)}
        return cls(
            version,
            standings,
            tuple(project.history.steps),
            [Source(Path(source.path).name, source.sha256) for source in version.sources],
            [notice for notice in version.dataset.notices if notice.question in questions],
            listed([path.name for path in project.sources], 3) or version.mapping.tables[0].grid,
        )

    @cached_property
    def analyses(self) -> list[Analysis]:
        return [Analysis(standing, standing.question.name) for standing in self.standings]

    @property
    def rater_analyses(self) -> list[Analysis]:
        if found := [analysis for analysis in self.analyses if analysis.rater_deviation]:
            return found
        if any(standing.question.ratings.rater is not None for standing in self.standings):
            raise ReviewError(_("No rating counts under this filter, so there can be no rater report or feedback."))
        raise ReviewError(_("These ratings do not say who gave them, so there can be no rater report or feedback."))

    @property
    def people(self) -> list[str]:
        """Everyone who rated or voted again, also in an earlier version."""
        first = self.standings[0]
        voters = (r.by for step in self.steps for r in step.rulings if r.kind == Kind.BALLOT and r.by)
        names = dict.fromkeys([*first.dataset.raters, *first.setup.left_out, *voters])
        return [name for name in names if name not in first.models]

    def subtitle(self, kind: str = "") -> str:
        masked = _("Raters' names are replaced by pseudonyms") if self.pseudonyms else ""
        return " · ".join(filter(None, [kind, self.name, date.today().isoformat(), masked]))


def with_setups(steps: Sequence[Step]) -> Iterator[tuple[Step, Setup | None, Setup | None]]:
    """Each step, and the setup before and after it if it made one."""
    history = History(())
    for step in steps:
        after = msgspec.json.decode(step.setup, type=Setup) if step.setup else None
        yield step, history.setup() if after and history.done else None, after
        history.add(step)

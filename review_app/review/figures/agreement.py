"""What `Review.agreement` returns."""

import html
import math
from dataclasses import dataclass

from review_app.model.dataset import Notice
from review_app.model.i18n import _, printable
from review_app.review.figures.agreement_json import Json, notice_json, question_json, summary_json
from review_app.review.figures.agreement_text import overview_table, question_text
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.findings import Finding, findings
from review_app.stats.conventions import reaches


def worst_first(analyses: list[Analysis]) -> list[Analysis]:
    return sorted(analyses, key=lambda a: math.inf if a.pooled.value is None else round(a.pooled.value, 9))


@dataclass(frozen=True, repr=False)
class Agreement:
    questions: list[Analysis]
    notices: list[Notice]

    def __getitem__(self, question: str) -> Analysis:
        return {analysis.name: analysis for analysis in self.questions}[question]

    @property
    def findings(self) -> dict[str, list[Finding]]:
        return {analysis.name: findings(analysis) for analysis in self.questions}

    def below(self, required: float) -> list[str]:
        """The questions whose headline misses a threshold or is undefined. Every guideline version must reach it."""
        missed = []
        for analysis in self.questions:
            for part in analysis.parts:
                found = part.pooled
                if found.value is None or not reaches(found.value, required):
                    name = analysis.name if part is analysis else f"{analysis.name}, {part.name}"
                    # With fewer digits, 0.699 would be said to miss 0.7 as "0.70".
                    missed.append(f"{name}: {found.title} {found.shown(found.value, 4)}")
        return missed

    def to_dict(self) -> Json:
        return {
            "questions": list(map(question_json, self.questions)),
            "summary": list(map(summary_json, worst_first(self.questions))),
            "notices": list(map(notice_json, self.notices)),
        }

    def __repr__(self) -> str:
        blocks = [list(question_text(analysis)) for analysis in self.questions]
        if len(self.questions) > 1:
            blocks.insert(0, list(overview_table(_("Question"), worst_first(self.questions)))[1:])
        return printable("\n\n".join("\n".join(lines) for lines in blocks))

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"

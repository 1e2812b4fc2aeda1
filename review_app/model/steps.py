"""The history's entries. Steps are only ever appended: an undo is a step too."""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import NamedTuple

ITEM_ID = "<u8"


class Kind(StrEnum):
    """What a ruling does to its items."""

    REOPEN = "reopen"
    EXPERT = "expert"
    DISCUSSION = "discussion"
    MAJORITY = "majority"
    PLURALITY = "plurality"
    MEDIAN = "median"
    REVOTE = "revote"
    SUGGESTED = "suggested"
    PARK = "park"
    EXCLUDE = "exclude"
    STALE = "stale"
    NOTE = "note"
    BALLOT = "ballot"
    """One rater's vote in the second round."""
    VERDICT = "verdict"
    """The auditor's label."""


class Status(IntEnum):
    UNRATED = 0
    SINGLE = 1
    UNANIMOUS = 2
    OPEN = 3
    DISCUSSING = 4
    STALE = 5
    DECIDED = 6
    EXCLUDED = 7


UNSETTLED = (Status.OPEN, Status.DISCUSSING, Status.STALE)
METHODS = {
    Kind.EXPERT: "expert",
    Kind.DISCUSSION: "discussion",
    Kind.MAJORITY: "majority",
    Kind.PLURALITY: "majority",
    Kind.MEDIAN: "median",
    Kind.REVOTE: "revote",
    Kind.SUGGESTED: "suggested",
}
REMARKS = (Kind.NOTE, Kind.BALLOT, Kind.VERDICT)
"""These are kept with an item and leave its status alone."""
CAUSES = ("guideline", "slip", "ambiguous")
VOTES = (Kind.MAJORITY, Kind.PLURALITY, Kind.MEDIAN)
"""Decisions that follow from the ratings, and turn stale when those no longer lead to them."""
JUDGEMENTS = (Kind.EXPERT, Kind.DISCUSSION)
"""The lead's own decisions, the only ones that count against a rater."""


class Ruling(NamedTuple):
    """One outcome for any number of items of one question."""

    question: str
    kind: str
    label: str | None
    note: str
    items: bytes
    """Item ids, as `ITEM_ID`."""
    cause: str = ""
    rule: str = ""
    """A rule proposed for the guideline."""
    by: str = ""
    """Who made it, and below when, if it came in a file from somebody other than the step's author."""
    at: str = ""
    bulk: int = 0
    """Whether the items were ruled on together rather than looked at one by one."""
    saw_suggestion: int = 0

    @property
    def size(self) -> int:
        return len(self.items) // 8


class Step(NamedTuple):
    id: int
    action: str
    """`rule`, `setup`, `import`, `undo` or `redo`."""
    summary: str
    author: str
    at: str
    target: int | None = None
    """The step that is undone or redone, or the version that is imported."""
    setup: str | None = None
    """The whole `Setup` from this step on, as JSON."""
    rulings: tuple[Ruling, ...] = ()


@dataclass(frozen=True)
class Audit:
    """A sample of final labels, as they were when it was drawn. Corrections cannot improve its result."""

    since: int
    """Verdicts count from this step on."""
    by: str
    strata: tuple[str, ...]
    sizes: tuple[int, ...]
    confidence: float
    limit: float
    """The highest error rate that is acceptable."""
    seed: int
    items: tuple[int, ...]
    stratum: tuple[int, ...]
    labels: tuple[str, ...]


@dataclass(frozen=True)
class QuestionSetup:
    merges: dict[str, str] = field(default_factory=dict)
    """Labels that were merged or renamed, and what each is called now."""
    always_review: tuple[str, ...] = ()
    headline: str = ""
    """The key of the coefficient to lead with."""
    headline_chosen: bool = False
    """By the lead, rather than from the design."""
    tolerance: float = 0
    """On an ordered scale, how far apart ratings may lie without being a conflict."""
    weights: dict[str, dict[str, float]] = field(default_factory=dict)
    """The lead's own credit, from 0 to 1, for pairs of different labels."""
    definitions: dict[str, str] = field(default_factory=dict)
    audit: Audit | None = None
    least_iou: float = 0.5
    """How much two boxes must overlap to be the same object."""


@dataclass(frozen=True)
class Setup:
    """The lead's standing choices."""

    questions: dict[str, QuestionSetup] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    """Raters who do not count, and why."""
    models: tuple[str, ...] = ()
    """Raters that are compared with the people but are not counted among them."""
    gate: tuple[float, float, float] = (0.70, 0.60, 0.40)
    """Pass, borderline and investigate begin here."""
    target_ratings: int = 2
    pool_versions: bool = False
    """Whether one headline may span several versions of the guideline."""

    def of(self, question_id: str) -> QuestionSetup:
        return self.questions.get(question_id, QuestionSetup())


def with_merge(merges: dict[str, str], label: str, into: str) -> dict[str, str]:
    """Kept flat, so that one look-up finds what any earlier name is called now."""
    merged = {old: into if new == label else new for old, new in merges.items()} | {label: into}
    merged.pop(into, None)
    return merged

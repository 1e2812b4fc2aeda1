"""Annotation platforms' exports, each as a description for the general reader."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from review_app.importing.detection.hints import Hint
from review_app.model.mapping import Role


@dataclass(frozen=True)
class Platform:
    """Patterns match whole headers, and the first that matches a column decides."""

    name: str
    marks: tuple[str, ...]
    """Headers that must all be there."""
    columns: dict[str, Role | Hint]
    """A role where the platform fixes it, a hint where it depends on the cells."""
    not_ratings: dict[str, str] = field(default_factory=dict)
    """Rows whose cell under a header matches the pattern are skips, drafts or rejected work."""
    decoration: str = "^$"
    """What the platform adds around a field's own name."""
    raters_in_rows: bool = False
    submitted: str = ""
    """Where this column is filled, a blank set, span or box answer says that nothing applies."""

    def meaning(self, header: str) -> Role | Hint | None:
        return next((m for pattern, m in self.columns.items() if re.fullmatch(pattern, header)), None)

    def field_name(self, header: str) -> str:
        return re.sub(self.decoration, "", header) or header


SINGLE_RATINGS, FINAL_LABELS = "Annotation Review ratings", "Annotation Review labels"
_OUTCOME = "status|method|(weighted_)?agreement|votes|decided_(by|at)|note|(share|probability)_.*"
PLATFORMS = (
    Platform(
        "Label Studio",
        ("annotation_id", "annotator", "id"),
        {
            "id": Role.ITEM,
            "annotator": Role.RATER,
            "updated_at": Role.TIME,
            "lead_time": Role.SECONDS,
            "annotation_id|created_at|was_cancelled|agreement": Role.IGNORE,
            r"prediction\..*": Hint.DERIVED,
            r"result\..*": Hint.LABEL,
            r"note\..*": Role.REASON,
        },
        {"was_cancelled": "true"},
        r"^(result|note)\.",
        submitted="annotation_id",
    ),
    Platform(
        "MTurk",
        ("HITId", "WorkerId"),
        {
            "HITId": Role.ITEM,
            "WorkerId": Role.RATER,
            "SubmitTime": Role.TIME,
            "WorkTimeInSeconds": Role.SECONDS,
            r"Answer\..*(?i:comment|feedback).*": Hint.REASON,
            r"Answer\..*": Hint.LABEL,
            r"Input\..*(?i:gold).*": Hint.GOLD,
            r"Input\..*": Hint.META,
            ".*": Role.IGNORE,
        },
        {"AssignmentStatus": "rejected", "Reject": ".+"},
        r"^(Answer|Input)\.|\.label$",
    ),
    Platform(
        "Toloka",
        ("ASSIGNMENT:worker_id",),
        {
            "INPUT:.*": Role.ITEM,
            "ASSIGNMENT:worker_id": Role.RATER,
            "ASSIGNMENT:started": Role.TIME,
            "OUTPUT:.*(?i:comment|feedback).*": Hint.REASON,
            "GOLDEN:.*": Hint.GOLD,
            "OUTPUT:.*": Hint.LABEL,
            ".*": Role.IGNORE,
        },
        {"ASSIGNMENT:status": "rejected|skipped|expired|active"},
        "^(INPUT|OUTPUT):",
    ),
    Platform(
        "Appen",
        ("_unit_id", "_worker_id"),
        {
            "_unit_id": Role.ITEM,
            "_worker_id": Role.RATER,
            "_created_at": Role.TIME,
            "_.*|.*_gold_reason": Role.IGNORE,
            "orig_.*": Hint.META,
        },
        {"_tainted": "true"},
    ),
    Platform(
        "Prodigy",
        ("_task_hash", "answer", "annotator"),
        {
            "_task_hash": Role.ITEM,
            "annotator": Role.RATER,
            "_timestamp": Role.TIME,
            "choice|spans": Role.LABEL,
            "user_input": Hint.REASON,
            r"_.*|answer|accept|options|tokens|config\..*": Role.IGNORE,
            "text": Hint.TEXT,
            ".*": Hint.META,
        },
        {"answer": "ignore"},
    ),
    Platform("COCO", ("file_name", "coco.boxes"), {"file_name": Role.ITEM, "coco.boxes": Role.LABEL}, {}, r"^coco\."),
    Platform(
        SINGLE_RATINGS,
        ("item", "question", "rater", "label", "original_label", "counted"),
        {
            "item": Role.ITEM,
            "question": Role.QUESTION,
            "rater": Role.RATER,
            "label": Role.LABEL,
            "rated_at": Role.TIME,
            "seconds": Role.SECONDS,
            "reason": Role.REASON,
            "original_label|counted|final_label|status|method": Role.IGNORE,
        },
    ),
    Platform(
        FINAL_LABELS,
        ("item", "question", "final_label", "status", "method"),
        {"item": Role.ITEM, "question": Role.QUESTION, "final_label": Role.LABEL, _OUTCOME: Role.IGNORE},
    ),
    Platform(FINAL_LABELS, ("item", "open_questions"), {"item": Role.ITEM, "open_questions": Role.IGNORE}),
    Platform("doccano", ("id", "text", "entities", "relations"), {"relations": Role.IGNORE}),
    Platform("doccano", ("id", "text", "Comments"), {}),
    Platform(
        "Argilla",
        ("responses.user", "responses.status"),
        {
            "id": Role.ITEM,
            "responses.user": Role.RATER,
            r"responses\.status|_server_id|status|vectors\..*|.*\.suggestion\.(score|agent)|.*ed_at": Role.IGNORE,
            r".*\.suggestion": Hint.DERIVED,
            r"responses\..*": Hint.LABEL,
        },
        {"responses.status": "draft|discarded"},
        r"^(responses|fields|metadata)\.",
    ),
    Platform(
        "Qualtrics",
        ("StartDate", "EndDate", "ResponseId"),
        {
            "ResponseId": Role.RATER,
            "EndDate": Role.TIME,
            "StartDate|Status|IPAddress|Progress|Duration.*|Finished|RecordedDate|Recipient.*|External.*|Location.*"
            "|DistributionChannel|UserLanguage|Q_.*|.*_(DO(_.*)?|TEXT|First Click|Last Click|Page Submit|Click "
            "Count)": (Role.IGNORE),
        },
        {"Status": "survey preview|survey test|spam|1|2|8|9"},
        raters_in_rows=True,
    ),
)
FORM_TIMESTAMPS = ("timestamp", "时间戳记", "時間戳記", "zeitstempel", "horodateur", "marca temporal")
"""Google Forms puts this first and marks its exports in no other way."""


def own_name(header: str) -> str:
    """Qualtrics has the question's wording in a second header row."""
    return header.split(" / ")[0]


def platform_of(headers: Sequence[str]) -> Platform | None:
    present = set(map(own_name, headers))
    found = next((platform for platform in PLATFORMS if present.issuperset(platform.marks)), None)
    return _own_export(found, headers) if found and found.name == FINAL_LABELS else found


def _own_export(found: Platform, headers: Sequence[str]) -> Platform:
    """Its columns depend on the options: a column for each question, or for each rater's votes."""
    if "open_questions" in found.marks:
        questions = "|".join(re.escape(own_name(name)) for name in headers if f"{name}_status" in headers)
        own: dict[str, Role | Hint] = {f"({questions})_({_OUTCOME}|vote_.*)": Role.IGNORE, questions: Role.LABEL}
        return replace(found, columns=found.columns | own)
    if sum(name.startswith("vote_") for name in headers) > 1:
        return replace(found, columns=found.columns | {"final_label": Role.IGNORE, "vote_.*": Role.RATER})
    return found


def platform_named(name: str) -> Platform | None:
    return next((platform for platform in PLATFORMS if platform.name == name), None)

"""Platforms' nested JSON records, rearranged into the columns that their descriptions name."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

Record = dict[str, Any]


_PICTURE_SIZE = ("original_width", "original_height")


def _label_studio_answers(results: list[Record], prefix: str) -> Record:
    answers: Record = {}
    regions: dict[object, Record] = {}
    for n, result in enumerate(results):
        value, kind, field = result.get("value", {}), result.get("type"), f"{prefix}.{result.get('from_name')}"
        # A choice with a position describes a span or a box, not the item.
        if any(key in value for key in ("start", "x", "points", "rle", "sequence", "ranges")):
            region = value | {key: result[key] for key in _PICTURE_SIZE if key in result}
            # The results about one region share its id: its shape, its labels, and choices or notes on it.
            if (known := regions.setdefault(result.get("id", n), region)) is region:
                answers.setdefault(field, []).append(region)
            elif kind == "labels":
                known["labels"] = [*known.get("labels", []), *value["labels"]]
        elif kind in ("choices", "rating", "number", "pairwise", "taxonomy"):
            answer = value.get(kind, value.get("selected"))
            answers[field] = [" > ".join(path) for path in answer] if kind == "taxonomy" else answer
        elif kind == "textarea" and prefix == "result":
            text = value.get("text") or []
            answers[f"note.{result.get('from_name')}"] = text if isinstance(text, str) else "\n".join(text)
    return answers


def _label_studio(task: Record) -> Record:
    """In the columns of Label Studio's own CSV export."""
    annotations = []
    for annotation in task.get("annotations") or []:
        who = annotation.get("completed_by")
        annotations.append(
            {
                "annotation_id": annotation.get("id"),
                "annotator": who.get("email") or who.get("id") if isinstance(who, dict) else who,
                "updated_at": annotation.get("updated_at") or annotation.get("created_at"),
                "lead_time": annotation.get("lead_time"),
                "was_cancelled": annotation.get("was_cancelled"),
                **_label_studio_answers(annotation.get("result") or [], "result"),
            }
        )
    latest = [p for p in task.get("predictions") or [] if isinstance(p, dict)][-1:]
    predicted = _label_studio_answers([r for p in latest for r in p.get("result") or []], "prediction")
    data = {"data.id" if key == "id" else key: value for key, value in task["data"].items()}
    return {"id": task.get("id"), **data, **predicted, "annotations": annotations or None}


def _label_studio_min(row: Record) -> Record:
    """JSON-MIN writes one choice as it is, and several as `{"choices": [...]}`."""
    return {key: value.get("choices", value) if isinstance(value, dict) else value for key, value in row.items()}


def _prodigy(hashes: dict[str, object], task: Record) -> Record:
    """The answer is what was ticked or marked. With nothing to tick or mark, it is whether the task was accepted."""
    view = task.get("_view_id") or ""
    marks = view.endswith("manual") or (view in ("blocks", "relations") and ("tokens" in task or "spans" in task))
    if "options" in task or marks:
        choice, answer = task.get("accept"), "accept" if task["answer"] == "accept" else "ignore"
    else:
        choice, answer = {"accept": "yes", "reject": "no"}.get(task["answer"]), task["answer"]
    who = task.get("_annotator_id") or task.get("_session_id")
    spans = [_prodigy_region(span) for span in task.get("spans") or []] if marks else None
    # Where raters only judge a span, it is part of the item.
    shown = {} if marks or not task.get("spans") else {"shown_spans": task["spans"]}
    own = {"annotator": who, "choice": choice, "spans": spans, "answer": answer, "options": None, "tokens": None}
    if ("options" in task or marks) and "_input_hash" in task:
        # A task's hash changes with the order of its options and with suggested spans, and it is still the same task.
        options = sorted(str(o.get(key)) for o in task.get("options") or [] for key in ("id", "text", "image", "html"))
        asked = repr((task["_input_hash"], task.get("label"), options, shown))
        own["_task_hash"] = hashes.setdefault(asked, task["_task_hash"])
    return task | shown | own


def _prodigy_region(span: Record) -> Record:
    """A polygon has the fields of a box too, and a box the points of a polygon."""
    if "points" not in span or (span.get("type") == "rect" and "x" in span):
        return span
    return {"points": span["points"], "label": span.get("label")}


def _from_argilla_1(record: Record) -> Record:
    questions = [key for key in record if f"{key}-suggestion" in record]
    if not questions:
        return record
    rest = {key: value for key, value in record.items() if key not in questions and "-suggestion" not in key}
    suggestions = {question: {"value": record[f"{question}-suggestion"]} for question in questions}
    return rest | {
        "responses": {question: record[question] or [] for question in questions},
        "suggestions": suggestions,
    }


def _argilla(record: Record) -> Record:
    """Its forms `responses: {q: [...]}`, `q.responses: [...]` and `q: [...]`, as a list with an entry per user."""
    record = _from_argilla_1(record)
    answers = [
        (question, entry.get("user_id"), entry.get("status"), entry.get("value"))
        for question, entries in (record.get("responses") or {}).items()
        for entry in entries
    ]
    for key in [key for key in record if key.endswith(".responses") and record[key]]:
        statuses = record.get(f"{key}.status") or [None] * len(record[key])
        entries = zip(record[f"{key}.users"], statuses, record[key], strict=True)
        answers += [(key.removesuffix(".responses"), *entry) for entry in entries]
    users: dict[str, Record] = {}
    for question, user, status, value in answers:
        users.setdefault(user, {"responses.user": user, "responses.status": status})[f"responses.{question}"] = value
    suggested = {f"{q}.suggestion": s.get("value") for q, s in (record.get("suggestions") or {}).items()}
    rest = {key: value for key, value in record.items() if "responses" not in key and key != "suggestions"}
    return rest | suggested | {"responses": list(users.values()) or None}


def record_preparer(records: Sequence[Record]) -> Callable[[Record], Record]:
    for record in records:
        if isinstance(record.get("data"), dict) and isinstance(record.get("annotations"), list):
            return _label_studio
        if "annotation_id" in record and "annotator" in record:
            return _label_studio_min
        if "_task_hash" in record and "answer" in record:
            return partial(_prodigy, {})
        nested = isinstance(record.get("responses"), dict) and "fields" in record
        if nested or any(key.endswith((".responses.users", "-suggestion-metadata")) for key in record):
            return _argilla
    return lambda record: record

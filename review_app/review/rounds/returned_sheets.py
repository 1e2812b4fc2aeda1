"""What the rows of a filled-in sheet, or of an export, amount to."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import numpy as np

from review_app.model import progress
from review_app.model.errors import ReviewError
from review_app.model.formats import AGREED, AUDITED, FINAL, REVOTE
from review_app.model.i18n import _
from review_app.model.spelling import folded
from review_app.model.steps import JUDGEMENTS, METHODS, Kind, Ruling, Status
from review_app.review.items.typed_answers import chosen_label
from review_app.review.ledger import rulings_for
from review_app.review.rounds.answer_file import Answer, read_answers
from review_app.review.rounds.audit import is_ruled_since, verdict, verdict_rulings
from review_app.review.rounds.incoming import Incoming
from review_app.review.standing import Standing
from review_app.review.voting import BULK_KINDS, outcome

_KIND_OF_METHOD = {method: kind for kind, method in reversed(METHODS.items())}


def _moment(text: str) -> str:
    try:
        return datetime.fromisoformat(text).astimezone().isoformat(timespec="seconds")
    except ValueError, OverflowError, OSError:
        return ""


def _known(standing: Standing, typed: str) -> str | None:
    try:
        return chosen_label(standing, typed, allow_new=False)
    except ReviewError:
        return None


def _is_outcome(answer: Answer, kind: Kind) -> bool:
    code = int(outcome(answer.standing, kind, np.array([answer.item]))[0][0])
    return code >= 0 and answer.label == answer.standing.labels[code]


def _is_untouched(answer: Answer) -> bool:
    """An exported row that was left as it stood is nobody's new decision, however old the export is."""
    standing, cells, one = answer.standing, answer.cells, np.array([answer.item])
    if cells["status"] in ("unanimous", "single"):
        exported = _known(standing, cells["votes"].rpartition(":")[0])
        return not answer.note and answer.label == (exported or standing.final_label_of(answer.item))
    kind = _KIND_OF_METHOD.get(cells["method"])
    if kind in BULK_KINDS and not cells["decided_by"]:
        # The export filled it in, as --resolve does.
        return _is_outcome(answer, kind)
    entry, ruled = standing.ledger.in_force(answer.item), standing.ruled_label(one)[0]
    if entry is None or ruled < 0 or standing.labels[ruled] != answer.label:
        return False
    is_stale = standing.status_of(answer.item) is Status.STALE
    return bool(cells["decided_at"]) if is_stale else answer.note in ("", entry[1].note)


def own_decisions(path: Path, standings: Sequence[Standing], allow_new: bool) -> list[Ruling]:
    """The lead's own table, which may overrule their earlier decisions: all of it or, if a row is wrong, none."""
    sheets = read_answers(path, standings, [FINAL], allow_new)
    if problems := [problem for sheet in sheets for problem in sheet.problems]:
        advice = _("Nothing was decided. Correct the file; a label that is really new needs --new-labels.")
        raise ReviewError("\n".join([*problems[:10], advice]))
    given = [answer for sheet in sheets for answer in sheet.answers if answer.label]
    answers = [answer for answer in progress.counting(_("Comparing"), given) if not _is_untouched(answer)]
    return rulings_for(standings[0].dataset.items, ((answer.item, _ruling(answer, Kind.EXPERT)) for answer in answers))


def _ruling(answer: Answer, kind: Kind) -> Ruling:
    return Ruling(answer.standing.question.id, kind.value, answer.label, answer.note, b"")


def _take_export(found: Incoming, answer: Answer) -> None:
    cells = answer.cells
    if answer.label is None and cells["status"] != "excluded":
        return
    if answer.label is None or not _is_untouched(answer):
        # Nobody signed a row that was typed over by hand, or that the export had filled in.
        kind = _KIND_OF_METHOD.get(cells["method"], Kind.EXPERT) if cells["decided_by"] else Kind.EXPERT
        # Exports call a plurality a majority too.
        if kind is Kind.MAJORITY and _is_outcome(answer, Kind.PLURALITY) and not _is_outcome(answer, kind):
            kind = Kind.PLURALITY
        ruling = _ruling(answer, kind if answer.label else Kind.EXCLUDE)
        signed = ruling._replace(by=cells["decided_by"], at=_moment(cells["decided_at"]), bulk=kind not in JUDGEMENTS)
        found.decision(answer.standing, answer.item, signed)


def _take_verdict(found: Incoming, answer: Answer, label: str) -> None:
    standing, item, audit = answer.standing, answer.item, answer.standing.settings.audit
    if audit is None or int(standing.dataset.items.ids[item]) not in audit.items:
        found.problems.append(_("“{key}” is not in the audit's sample.").format(key=standing.dataset.items.keys[item]))
    elif verdict(standing, audit, item) != label:
        for ruling in verdict_rulings(standing, item, label, answer.note):
            found.add(item, ruling)
        if is_ruled_since(standing, audit, item) and standing.status_of(item) >= Status.DECIDED:
            found.decision(standing, item, _ruling(answer, Kind.EXPERT)._replace(by="audit"))


def take_sheet(found: Incoming, path: Path) -> None:
    spelt = {folded(rater): rater for rater in found.standings[0].dataset.raters}
    for sheet in read_answers(path, found.standings, [REVOTE, AGREED, AUDITED, FINAL]):
        found.problems += sheet.problems
        for answer in progress.counting(_("Comparing"), sheet.answers):
            standing, item, rater = answer.standing, answer.item, answer.cells["rater"] or path.stem
            signed = _ruling(answer, Kind.BALLOT)._replace(by=spelt.get(folded(rater), rater))
            if sheet.column == FINAL:
                _take_export(found, answer)
            elif answer.label is None:
                found.note(standing, item, signed)
            elif sheet.column == REVOTE:
                found.ballot(standing, item, signed)
            elif sheet.column == AGREED:
                found.decision(standing, item, _ruling(answer, Kind.DISCUSSION))
            else:
                _take_verdict(found, answer, answer.label)

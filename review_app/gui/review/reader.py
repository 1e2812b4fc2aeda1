"""What is written about an item: its text, its other columns, the raters' reasons, and its notes."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime

from review_app.gui.review.answers import brief, voters
from review_app.gui.review.plain_text import Facts, Paragraph, Piece, SideBySide
from review_app.model.i18n import _, sentences, shortened
from review_app.model.scales import Scale
from review_app.model.steps import Kind, Status
from review_app.review.items.exhibit import Exhibit
from review_app.review.items.item_detail import ItemDetail, Vote
from review_app.review.items.lessons import cause_names
from review_app.review.ledger import Entry, when, who

_LETTERS_BESIDE_A_VOTE = 50
_FEW_VOTERS = 8
_SHORT_CELL = 30


def moment(stamp: str) -> str:
    return f"{datetime.fromisoformat(stamp).astimezone():%Y-%m-%d %H:%M}"


def signature(entry: Entry) -> str:
    return f"{who(entry)}, {moment(when(entry))}"


def item_pieces(key: str, shown: Exhibit, has_subject: bool) -> list[Piece]:
    """`has_subject` says that an editor shows the item's text itself."""
    named = len(shown.texts) + len(shown.responses) > 1
    pieces: list[Piece] = [Paragraph(name * named, text, True) for name, text in shown.texts.items()]
    pieces += [SideBySide(shown.responses)] * bool(shown.responses)
    if not (pieces or shown.pictures or has_subject):
        pieces = [
            Paragraph("", key, True) if len(key) > 40 else Paragraph(_("The source has no text for this item."), "")
        ]
    short = {name: cell for name, cell in shown.others.items() if len(cell) <= _SHORT_CELL and "\n" not in cell}
    pieces += [Facts(short)] * bool(short)
    return pieces + [Paragraph(name, cell) for name, cell in shown.others.items() if name not in short]


def vote_paragraphs(detail: ItemDetail, scale: Scale, listed: Collection[Vote], by_answer: bool) -> list[Paragraph]:
    """What there is no room for beside the votes. The reasons of those `listed` are there in full."""

    def voter(vote: Vote) -> str:
        label = shortened(brief(scale, vote.label), 60)
        return _("Rater {rater}, for {label}").format(rater=vote.rater, label=label) if vote.rater else label

    paragraphs = [Paragraph(voter(vote), vote.reason) for vote in detail.votes if vote.reason and vote not in listed]
    again = _("Second round: {vote}")
    paragraphs += [Paragraph(again.format(vote=voter(v)), v.reason) for v in detail.second_round if v.reason]
    answers = Counter(vote.label for vote in detail.votes if by_answer).most_common()
    named = {answer: voters([vote for vote in detail.votes if vote.label == answer]) for answer, _count in answers}
    if len(detail.votes) > _FEW_VOTERS and any(len(names) > _LETTERS_BESIDE_A_VOTE for names in named.values()):
        voted = _("Voted “{label}”:")
        paragraphs += [Paragraph(voted.format(label=brief(scale, answer)), names) for answer, names in named.items()]
    return paragraphs


def thread_paragraphs(detail: ItemDetail, scale: Scale) -> list[Paragraph]:
    paragraphs = [Paragraph(signature(entry), entry[1].note) for entry in detail.thread]
    if detail.second_round:
        paragraphs.append(Paragraph(_("Second round"), _tally_text(detail.second_round, scale)))
    if detail.ruling and detail.ruling not in detail.thread:
        ruling = detail.ruling[1]
        text = {
            Kind.EXPERT: _("Expert choice: {label}."),
            Kind.DISCUSSION: _("Agreed in discussion: {label}."),
            Kind.MAJORITY: _("Majority vote: {label}."),
            Kind.PLURALITY: _("Plurality vote: {label}."),
            Kind.MEDIAN: _("Median: {label}."),
            Kind.REVOTE: _("Majority of the second round: {label}."),
            Kind.SUGGESTED: _("Accepted suggestion: {label}."),
            Kind.STALE: _("It was decided as {label}."),
            Kind.PARK: _("Set aside for discussion."),
            Kind.EXCLUDE: _("Excluded from the final labels."),
        }[Kind(ruling.kind)].format(
            label=brief(scale, answer) if (answer := detail.final_label or ruling.label) else ""
        )
        outvoted = detail.status is Status.STALE and ruling.kind != Kind.STALE
        repeats = bool(detail.thread) and detail.thread[-1][1].note == ruling.note
        parts = [
            text,
            _("The votes no longer lead to it.") * outvoted,
            ruling.note * (not repeats),
            f"({cause_names()[ruling.cause]})" if ruling.cause else "",
            _("Proposed rule: {rule}").format(rule=ruling.rule) * bool(ruling.rule),
        ]
        paragraphs.append(Paragraph(signature(detail.ruling), sentences(*parts)))
    return paragraphs


def _tally_text(votes: list[Vote], scale: Scale) -> str:
    parts = []
    for label, count in Counter(vote.label for vote in votes if vote.counts).most_common():
        names = voters([vote for vote in votes if vote.counts and vote.label == label])
        parts.append(f"{brief(scale, label)}: {count}" + f" ({names})" * bool(names))
    return "; ".join(parts)

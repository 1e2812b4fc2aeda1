"""What comes back from other people: re-votes, agreed labels, audit verdicts and another lead's decisions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from review_app.model.i18n import _
from review_app.model.steps import Kind, Ruling, Status
from review_app.review.ledger import rulings_for
from review_app.review.standing import Standing


@dataclass(frozen=True)
class Clash:
    item: str
    question: str
    ours: str
    theirs: str
    by: str


@dataclass(eq=False)
class Incoming:
    """A preview. Nothing happens until its rulings are taken as a step."""

    standings: Sequence[Standing]
    counts: Counter[Kind] = field(default_factory=Counter)
    clashes: list[Clash] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    _wanted: list[tuple[int, Ruling]] = field(default_factory=list)
    _ballots: dict[tuple[Standing, int, str], Ruling] = field(default_factory=dict)
    _outcomes: dict[tuple[str, int], str] = field(default_factory=dict)

    @property
    def rulings(self) -> list[Ruling]:
        return rulings_for(self.standings[0].dataset.items, self._wanted)

    def __str__(self) -> str:
        decisions = sum(n for kind, n in self.counts.items() if kind not in (Kind.BALLOT, Kind.VERDICT, Kind.NOTE))
        lines = (
            (self.counts[Kind.BALLOT], _("Second-round votes: {n:,}.")),
            (self.counts[Kind.VERDICT], _("Audit verdicts: {n:,}.")),
            (decisions, _("Decisions: {n:,}.")),
            (self.counts[Kind.NOTE], _("Notes: {n:,}.")),
            (len(self.clashes), _("Clashes, where your decision stays and theirs becomes a note: {n:,}.")),
            (len(self.problems), _("Rows that cannot be used: {n:,}.")),
        )
        return "\n".join(text.format(n=n) for n, text in lines if n) or _("There is nothing new in it.")

    def add(self, item: int, ruling: Ruling) -> None:
        self._wanted.append((item, ruling))
        self.counts[Kind(ruling.kind)] += 1

    def note(self, standing: Standing, item: int, ruling: Ruling) -> None:
        """Unless the item has it already, so that bringing a file back twice does no harm."""
        if ruling.note not in [known.note for _step, known in standing.ledger.thread(item)]:
            self.add(item, ruling._replace(kind=Kind.NOTE.value, label=None))

    def ballot(self, standing: Standing, item: int, ruling: Ruling) -> None:
        """Of one rater's several votes, the last counts."""
        self._ballots[standing, item, ruling.by] = ruling._replace(kind=Kind.BALLOT.value)

    def finish(self) -> None:
        for (standing, item, rater), ruling in self._ballots.items():
            known = standing.ledger.second_round(item).get(rater)
            if known is None or (known.label, known.note) != (ruling.label, ruling.note):
                self.add(item, ruling)

    def decision(self, standing: Standing, item: int, ruling: Ruling) -> None:
        theirs = ruling.label or _("excluded")
        if standing.status_of(item) in (Status.DECIDED, Status.EXCLUDED):
            ours: str | None = standing.final_label_of(item) or _("excluded")
        else:
            ours = self._outcomes.get((ruling.question, item))
        if ours is None:
            self._outcomes[ruling.question, item] = theirs
            self.add(item, ruling)
        elif ours != theirs:
            self.clashes.append(
                Clash(standing.dataset.items.keys[item], standing.question.name, ours, theirs, ruling.by)
            )
            note = " ".join(filter(None, [_("Decided otherwise: {label}.").format(label=theirs), ruling.note]))
            if note not in [r.note for _step, r in standing.ledger.thread(item)]:
                self._wanted.append(
                    (item, Ruling(ruling.question, Kind.NOTE.value, None, note, b"", by=ruling.by, at=ruling.at))
                )

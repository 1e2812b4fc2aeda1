"""The quality report's first page, for somebody who reads no other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from review_app.exporting.document import Bar, Block, Bullets, Cell, Heading, Number, Table, Text, Tile, Tiles, Verdict
from review_app.model.i18n import _, clauses, sentences
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.findings import findings
from review_app.review.figures.wording import changes, counts_text, gold_text, range_text
from review_app.review.outputs import blocks
from review_app.review.outputs.labels import IS_OPEN
from review_app.review.rounds.audit import audit_result, error_text

_TONES = {"pass": "good", "accepted": "good", "stop": "bad", "rejected": "bad"}
_MOST_FINDINGS = 3


@dataclass(frozen=True, eq=False)
class Outcome:
    """One question's figures, and its rows of the label table."""

    analysis: Analysis
    rows: pl.DataFrame

    @property
    def settled(self) -> int:
        return self.rows["final_label"].count()

    @property
    def open(self) -> int:
        return self.rows.filter(IS_OPEN).height

    @property
    def ways(self) -> dict[str, int]:
        """How many items were settled in each way, or wait in each state."""
        found = dict(self.rows.group_by(pl.coalesce("method", "status")).len().iter_rows())
        return {way: found[way] for way in blocks.method_names() if way in found}


def _gate(analysis: Analysis) -> Iterator[Block]:
    if gate := analysis.gate:
        title = _("Agreement gate: {verdict}").format(verdict=gate.title)
        yield Verdict(
            title,
            _("{figure}. {reason}").format(figure=analysis.headline, reason=gate.explanation),
            _TONES.get(gate.verdict, "warn"),
        )
    elif analysis.headline:
        yield Verdict(_("Agreement cannot be measured"), analysis.headline.undefined or "", "plain")
    else:
        lines = [f"{v.name}: {v.pooled}" + (f". {v.gate.title}." if v.gate else "") for v in analysis.versions]
        yield Verdict(_("Agreement by guideline version"), "\n".join([analysis.headline_reason, *lines]), "plain")
    if changed := changes(analysis.standing):
        before = (
            _(" On all ratings as imported: {figure}.").format(figure=analysis.unchanged) if analysis.unchanged else ""
        )
        yield Text(_("These figures are after changes: {changes}.").format(changes=clauses(changed)) + before)


def _tiles(outcome: Outcome) -> Tiles:
    total, tiles = outcome.rows.height, []
    if (found := outcome.analysis.headline) and found.value is not None:
        detail = _("95% interval {interval}") if found.ci95 else _("on {n:,} items")
        tiles.append(
            Tile(found.title, found.shown(found.value, 2), detail.format(interval=found.shown_interval(2), n=found.n))
        )
    for name, n in ((_("Have a final label"), outcome.settled), (_("Still open"), outcome.open)):
        tiles.append(
            Tile(name, f"{n:,}", _("{share} of {n:,} items").format(share=blocks.share(n, total).text, n=total))
        )
    return Tiles(tiles)


def _audit(analysis: Analysis) -> Iterator[Block]:
    yield Heading(_("Are the final labels right?"), 3)
    if result := audit_result(analysis.standing):
        text = _("Error rate, with its {confidence:.0%} interval: {rate}.")
        rate = text.format(confidence=result.confidence, rate=error_text(result.overall).rstrip(".。"))
        yield Verdict(_("Audit"), f"{result.conclusion}\n{rate}", _TONES.get(result.verdict, "warn"))
    else:
        yield Text(_("No audit was made. Agreement shows that raters are consistent, not that they are right."))
    if analysis.correctness:
        yield Text(gold_text(analysis.correctness))


def summary(outcome: Outcome, resolved: bool) -> Iterator[Block]:
    analysis, names, total = outcome.analysis, blocks.method_names(), outcome.rows.height
    yield from _gate(analysis)
    yield _tiles(outcome)
    scale = _("Agreement is measured on the first ratings, so settling conflicts does not raise it.")
    yield Text(
        _("{figure}. {reason}").format(
            figure=counts_text(analysis), reason=sentences(scale, range_text(analysis.pooled))
        ),
        "note",
    )
    yield Heading(_("What was settled how, and what is open"), 3)
    waiting = ("open", "discussing", "stale", "unrated")
    rows: list[list[Cell]] = [
        [names[way], blocks.count(n), blocks.share(n, total), Bar(n / total, "warn" if way in waiting else "plain")]
        for way, n in outcome.ways.items()
    ]
    yield Table([_("Outcome"), _("Items"), _("Share"), ""], rows, (36, 12, 12, 40))
    if resolved:
        yield Text(_("Open items were resolved for this export only, and are counted here as settled."), "note")
    yield from _audit(analysis)
    if found := findings(analysis)[:_MOST_FINDINGS]:
        yield Heading(_("What needs attention"), 3)
        yield Bullets([sentences(finding.message, finding.next_step) for finding in found])


def overview(outcomes: Sequence[Outcome]) -> Iterator[Block]:
    """The first page, where there are several questions."""
    verdicts = {
        "accepted": _("Accepted"),
        "rejected": _("Rejected"),
        "inconclusive": _("Inconclusive"),
        "unfinished": _("Unfinished"),
    }
    passed = sum(gate.verdict == "pass" for outcome in outcomes if (gate := outcome.analysis.gate))
    title = _("{passed} of {n} questions pass the agreement gate").format(passed=passed, n=len(outcomes))
    text = _("The pass mark is {mark:.2f}, where 1 is full agreement. Each question has its own pages below.")
    yield Verdict(
        title,
        text.format(mark=outcomes[0].analysis.standing.setup.gate[0]),
        "good" if passed == len(outcomes) else "warn",
    )
    rows: list[list[Cell]] = []
    for outcome in outcomes:
        a, audit = outcome.analysis, audit_result(outcome.analysis.standing)
        rows.append(
            [
                a.name,
                a.gate.title if a.gate else blocks.NOTHING,
                a.pooled.title,
                blocks.figure(a.headline) if a.headline else Number(_("by version")),
                *map(blocks.count, (outcome.rows.height, outcome.settled, outcome.open)),
                verdicts[audit.verdict] if audit else _("None"),
            ]
        )
    yield Table(
        [_("Question"), _("Gate"), _("Coefficient"), _("Value"), _("Items"), _("Settled"), _("Open"), _("Audit")], rows
    )

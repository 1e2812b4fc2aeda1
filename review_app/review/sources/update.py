"""Taking in new and corrected ratings: what differs, and what that does to the decisions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from review_app.model import progress
from review_app.model.arrays import Flags, Ints, scrambled
from review_app.model.i18n import _, listed
from review_app.model.mapping import Mapping
from review_app.model.steps import METHODS, Kind, Ruling, Step
from review_app.model.version import HELD, Heritage, Version
from review_app.model.view import ALL_RATINGS
from review_app.review.counted import Counter
from review_app.review.ledger import CODES
from review_app.review.project import Project, new_step
from review_app.review.sources.comparison import Comparison, Difference, span_texts
from review_app.review.sources.heritage import inheriting, votes_of
from review_app.review.sources.lineage import lineage, returned_stale
from review_app.review.sources.matching import comparable_texts, match_items, renamed_raters
from review_app.review.sources.reading import Reading
from review_app.review.sources.versions import succeeding, with_headlines
from review_app.review.standing import Standing, among
from review_app.review.voting import stale_rulings

_MOST_LISTED = 2000


@dataclass(frozen=True, eq=False)
class Update:
    version: Version
    rulings: list[Ruling]
    new_items: int
    removed_items: int
    changed_votes: int
    changed_texts: int
    stale: int
    second_round: int
    removed_decisions: int
    renamed_raters: int
    by_position: int
    ids_restart: bool
    differences: list[Difference]
    """The first of each kind."""

    def __str__(self) -> str:
        counts = _(
            "New items: {new_items:,}. Changed votes: {changed_votes:,}. Changed text: {changed_texts:,}. "
            "Removed items: {removed_items:,}."
        )
        effects = (
            (self.stale, _("Decisions that turn stale and return to the queue: {n:,}.")),
            (self.second_round, _("Discussed or decided items whose new votes enter as a second round: {n:,}.")),
            (self.removed_decisions, _("Decisions on removed items, which come back if the items do: {n:,}.")),
            (
                self.renamed_raters,
                _("Raters whose votes are now under another name, and who keep the earlier one: {n:,}."),
            ),
            (
                self.ids_restart,
                _(
                    "The batch reuses ids, so its items are taken as new ones. They can be joined instead "
                    "(--same-id same-item)."
                ),
            ),
            (self.by_position, _("Items that have no id and were matched only by their position: {n:,}.")),
        )
        return "\n".join([counts.format(**vars(self)), *(text.format(n=n) for n, text in effects if n)])


class _Planner:
    def __init__(self, project: Project, reading: Reading, mapping: Mapping, add: bool) -> None:
        current = project.version
        updated_before = bool(current.heritage.salt)
        old = succeeding(current, Reading.of_version(current).version(current.mapping)) if updated_before else current
        self.old, self.new = old.dataset, succeeding(current, reading.version(mapping))
        progress.report(_("Comparing"))
        self.matching = match_items(old, self.new, same_rows=add)
        earlier = self.matching.earlier
        self.renamed = renamed_raters(self.old, self.new.dataset, earlier)
        if self.renamed:
            self.new = succeeding(
                current, reading.version(replace(mapping, rater_corrections=mapping.rater_corrections | self.renamed))
            )
        self.later = np.full(len(self.old.items), -1)
        self.later[earlier[earlier >= 0]] = np.flatnonzero(earlier >= 0)
        self.old_text, self.new_text, _has_text = comparable_texts(self.old.items, self.new.dataset.items)
        differs = self.old_text != self.new_text.gather(self.later)
        differs |= span_texts(self.old, self.new.dataset) != span_texts(self.new.dataset, self.old).gather(self.later)
        self.reworded = (self.later >= 0) & differs.to_numpy()
        self.revoted = np.zeros(len(self.later), dtype=bool)
        self.rulings: list[Ruling] = []
        self.vote_differences: list[Difference] = []
        self.held, self.second_round, self.orphans = current.heritage.held, 0, 0

    def compare(self, standing: Standing, second_round: bool) -> None:
        ledger, reworded = standing.ledger, self.reworded
        decided = among(ledger.kind, tuple(CODES[kind] for kind in METHODS))
        now = next((q for q in self.new.dataset.questions if q.id == standing.question.id), None)
        self.orphans += int((decided & ((self.later < 0) | (now is None))).sum())
        if now is None:
            return
        comparison = Comparison(standing, self.old, self.new.dataset, now, self.later)
        changed = comparison.changed()
        self.revoted |= changed
        self.vote_differences += comparison.differences(np.array(_some(changed), dtype=np.int64))
        moved = comparison.moved_away(np.flatnonzero(decided & changed & ~reworded))
        self.rulings += stale_rulings(standing, np.flatnonzero(decided & reworded), _("Its text has changed."))
        self.rulings += stale_rulings(standing, moved, _("Its votes have moved away from it."))
        seen = decided | among(ledger.kind, (CODES[Kind.PARK], CODES[Kind.STALE]))
        seen[ledger.remarked(Kind.NOTE, Kind.BALLOT)] = True
        again = comparison.revised(np.flatnonzero(changed & seen & ~reworded & second_round))
        # Votes on another text, and votes that the lead calls corrections, replace both earlier rounds.
        replaced = np.flatnonzero(reworded | (changed & (not second_round)))
        self.rulings += comparison.withdrawals(replaced) + comparison.ballots(again)
        self.second_round += len(again)
        self._hold(standing, again, replaced)

    def _hold(self, standing: Standing, items: Ints, released: Ints) -> None:
        ids, question = standing.dataset.items.ids, standing.question
        outdated = pl.col("id").is_in(pl.Series(ids[np.concatenate([items, released])]).implode())
        first = votes_of(standing.dataset, question, items)
        first = first.with_columns(question=pl.lit(question.id), id=ids[first["item"].to_numpy()]).select(HELD.names())
        self.held = pl.concat([self.held.filter((pl.col("question") != question.id) | ~outdated), first])

    def differences(self) -> list[Difference]:
        before, after, old_text, new_text = self.old.items, self.new.dataset.items, self.old_text, self.new_text
        return [
            *(Difference(_("Rater renamed"), "", old, new) for new, old in self.renamed.items()),
            *(
                Difference(_("Text"), before.keys[n], old_text[n], new_text[int(self.later[n])])
                for n in _some(self.reworded)
            ),
            *self.vote_differences,
            *(Difference(_("New"), after.keys[n], "", new_text[n]) for n in _some(self.matching.earlier < 0)),
            *(Difference(_("Removed"), before.keys[n], old_text[n], "") for n in _some(self.later < 0)),
        ]


def plan_update(project: Project, reading: Reading, mapping: Mapping, add: bool, second_round: bool = True) -> Update:
    plan = _Planner(project, reading, mapping, add)
    standings = [project.standing(question, ALL_RATINGS) for question in project.version.dataset.questions]
    for standing in standings:
        progress.report(_("Comparing"))
        plan.compare(standing, second_round)
    ids, altered = lineage(standings, project.version, plan.old, plan.new.dataset, plan.matching.earlier)
    version = inheriting(plan.new, Heritage(int(scrambled(np.array([project.next_id]))[0]), ids, plan.held))
    rulings = plan.rulings + [
        r for standing in standings for r in returned_stale(standing, version.dataset.items, altered)
    ]
    return Update(
        version=version,
        rulings=rulings,
        new_items=int((plan.matching.earlier < 0).sum()),
        removed_items=int((plan.later < 0).sum()),
        changed_votes=int(plan.revoted.sum()),
        changed_texts=int(plan.reworded.sum()),
        stale=sum(ruling.size for ruling in rulings if ruling.kind == Kind.STALE),
        second_round=plan.second_round,
        removed_decisions=plan.orphans,
        renamed_raters=len(plan.renamed),
        by_position=plan.matching.by_position,
        ids_restart=add and bool(mapping.tables[-1].batch),
        differences=plan.differences(),
    )


def _some(flags: Flags) -> list[int]:
    return list(map(int, np.flatnonzero(flags)[:_MOST_LISTED]))


def updating(project: Project, update: Update, summary: str, author: str) -> tuple[Step, Version, Counter]:
    before, counter = project.setup, Counter(update.version.dataset)
    # The headline stays however the design has changed, but one of another scale would mean nothing.
    scales = {question.id: question.scale for question in project.version.dataset.questions}
    kept = {q.id: before.of(q.id) for q in counter.dataset.questions if scales.get(q.id) == q.scale}
    setup = replace(before, questions=with_headlines(before, counter).questions | kept)
    step = new_step(project.next_id, "import", summary, author, project.next_id, setup, update.rulings)
    return step, update.version, counter


def update_summary(paths: Sequence[Path], add: bool) -> str:
    return (_("Add {files}") if add else _("Update from {files}")).format(
        files=listed([path.name for path in paths], 3)
    )

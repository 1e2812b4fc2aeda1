"""How one question's votes differ between two versions of the source."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from review_app.model.arrays import Flags, Ints, group_hashes
from review_app.model.dataset import Dataset, Question
from review_app.model.i18n import _
from review_app.model.steps import Kind, Ruling
from review_app.review.ledger import rulings_for
from review_app.review.sources.heritage import votes_of
from review_app.review.standing import Standing


@dataclass(frozen=True)
class Difference:
    change: str
    item: str
    before: str
    after: str


def _fingerprints(dataset: Dataset, question: Question) -> Ints:
    """Equal for items with the same votes by the same raters, whatever their codes."""
    ratings = question.ratings
    marks = pl.Series(question.labels).hash().to_numpy()[ratings.value]
    if ratings.rater is not None:
        marks = marks ^ pl.Series(dataset.raters).hash(1).to_numpy()[ratings.rater]
    return group_hashes(question.bounds, marks)


def _with_support(standing: Standing, votes: pl.DataFrame) -> pl.DataFrame:
    """How far each vote bears out the decision. With marks, that is often an answer that nobody gave whole."""
    if (marking := standing.votes.marking) is None:
        return votes.with_columns(share=pl.col("label").replace(standing.settings.merges) == pl.col("decided"))
    answers = [*map(standing.counted.current_answer, votes["label"]), *votes["decided"]]
    part, given, decided = marking.among(answers, *np.split(np.arange(len(answers)), 2))
    return votes.with_columns(share=part.between(given, decided))


def span_texts(dataset: Dataset, beside: Dataset | None = None) -> pl.Series:
    """To the character, since under a span even another space moves it. Of the span questions that both have."""
    shared = {q.name for q in (beside or dataset).questions if q.scale.name == "span" and q.subject}
    subjects = sorted(
        {q.subject for q in dataset.questions if q.scale.name == "span" and q.subject and q.name in shared}
    )
    blank = pl.repeat("", len(dataset.items), eager=True)
    return sum((dataset.items.columns[name].fill_null("") for name in subjects), blank)


def listing(votes: pl.DataFrame) -> dict[int, str]:
    each = pl.concat_str("rater", "label", separator=": ", ignore_nulls=True).str.join("; ")
    return dict(votes.group_by("item").agg(each).iter_rows())


@dataclass(frozen=True, eq=False)
class Comparison:
    """One question, before and after, both as their sources have them."""

    standing: Standing
    old: Dataset
    new: Dataset
    question: Question
    later: Ints
    """For each old item, the new one or -1."""

    @property
    def earlier_question(self) -> Question:
        return next(question for question in self.old.questions if question.id == self.question.id)

    def changed(self) -> Flags:
        now = np.append(_fingerprints(self.new, self.question), np.uint64(0))[self.later]
        return np.asarray((self.later >= 0) & (now != _fingerprints(self.old, self.earlier_question)))

    def votes(self, items: Ints) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Both under the old items' positions."""
        after = votes_of(self.new, self.question, self.later[items])
        positions = after["item"].replace_strict(self.later[items], items) if len(items) else after["item"]
        return votes_of(self.old, self.earlier_question, items), after.with_columns(positions.cast(pl.Int64))

    def moved_away(self, items: Ints) -> Ints:
        """Those whose decided label has lost part of its share of the votes."""
        standing = self.standing
        decided = pl.DataFrame(
            {"item": items, "decided": pl.Series(standing.labels, dtype=pl.String).gather(standing.ruled_label(items))}
        )
        counted = ~pl.col("rater").is_in(list(standing.uncounted_raters)).fill_null(False)
        before, after = (
            _with_support(standing, votes.filter(counted).join(decided, "item")).group_by("item").agg(pl.mean("share"))
            for votes in self.votes(items)
        )
        both = before.join(after, "item", "left", suffix="_after")
        return both.filter(pl.col("share_after").fill_null(0) < pl.col("share") - 1e-12)["item"].sort().to_numpy()

    def revised(self, items: Ints) -> Ints:
        """Those of which an earlier vote was changed or withdrawn, rather than only a new one added."""
        before, after = (votes.group_by("item", "rater", "label").len() for votes in self.votes(items))
        both = before.join(after, ["item", "rater", "label"], "left", nulls_equal=True)
        return both.filter(pl.col("len_right").fill_null(0) < pl.col("len"))["item"].unique().sort().to_numpy()

    def ballots(self, items: Ints) -> list[Ruling]:
        """All of the items' votes as they stand now: who did not change their mind has voted again too."""
        unnamed = pl.format("#{}", pl.int_range(1, pl.len() + 1).over("item"))
        votes = self.votes(items)[1].with_columns(pl.col("rater").fill_null(unnamed))
        wanted = (
            (item, Ruling(self.question.id, Kind.BALLOT.value, label, "", b"", by=rater))
            for item, rater, label in votes.iter_rows()
        )
        return rulings_for(self.standing.dataset.items, wanted)

    def withdrawals(self, items: Ints) -> list[Ruling]:
        ledger = self.standing.ledger
        wanted = (
            (item, Ruling(self.question.id, Kind.BALLOT.value, None, "", b"", by=rater))
            for item in np.intersect1d(items, ledger.remarked(Kind.BALLOT)).tolist()
            for rater in ledger.second_round(item)
        )
        return rulings_for(self.standing.dataset.items, wanted)

    def differences(self, items: Ints) -> list[Difference]:
        """Only the votes that differ, which among many raters would be hard to find."""
        vote = ["item", "rater", "label"]
        old, new = (votes.with_columns(repeat=pl.int_range(pl.len()).over(vote)) for votes in self.votes(items))
        before, after = (
            listing(these.join(those, [*vote, "repeat"], "anti", nulls_equal=True, maintain_order="left"))
            for these, those in ((old, new), (new, old))
        )
        name = (
            _("Votes") if len(self.new.questions) == 1 else _("Votes: {question}").format(question=self.question.name)
        )
        return [Difference(name, self.old.items.keys[n], before.get(n, ""), after.get(n, "")) for n in items.tolist()]

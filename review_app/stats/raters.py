"""How each rater differs from the others. Nobody is compared with a majority that holds their own vote."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from review_app.model.arrays import Flags, Floats, Ints, factorize, members, paired
from review_app.stats.choices import Choices
from review_app.stats.coefficient import Coefficient
from review_app.stats.intervals import Interval, wilson
from review_app.stats.rater_kappas import kappas_against_others
from review_app.stats.unfolded import one_by_one, unfolded
from review_app.stats.votes import Votes

_TYPICAL_CONFUSIONS = 3


@dataclass(frozen=True)
class Rate:
    count: int
    of: int

    @property
    def share(self) -> float | None:
        return self.count / self.of if self.of else None

    @property
    def inverse(self) -> Rate:
        return Rate(self.of - self.count, self.of)

    @property
    def ci95(self) -> Interval | None:
        return wilson(self.count / self.of, self.of) if self.of else None


@dataclass(frozen=True)
class Confusion:
    said: str
    instead_of: str
    count: int


@dataclass(frozen=True, eq=False)
class Confusions:
    """Every rater's confusion matrix, sparse: sorted by rater, then the commonest cell first."""

    rater: Ints
    said: Ints
    other: Ints
    count: Floats
    labels: Sequence[str]

    def of(self, rater: int, most_mistakes: int | None = None) -> list[Confusion]:
        """All of a rater's cells, or only that many from off the diagonal."""
        span = slice(self.rater.searchsorted(rater), self.rater.searchsorted(rater + 1))
        cells = zip(self.said[span].tolist(), self.other[span].tolist(), self.count[span].tolist(), strict=True)
        wanted = islice((cell for cell in cells if most_mistakes is None or cell[0] != cell[1]), most_mistakes)
        return [Confusion(self.labels[said], self.labels[other], int(count)) for said, other, count in wanted]

    def missed(self, rater: int) -> dict[str, Rate]:
        """For each label that the other side gave, how often the rater said something else."""
        given, missed = Counter[str](), Counter[str]()
        for cell in self.of(rater):
            given[cell.instead_of] += cell.count
            missed[cell.instead_of] += cell.count * (cell.said != cell.instead_of)
        return {label: Rate(missed[label], count) for label, count in given.items()}


@dataclass(frozen=True)
class RaterFigures:
    rater: str
    code: int
    ratings: int
    deviation: Rate
    """From the commonest label among two or more other ratings. Marks are compared one by one."""
    tied: int
    too_few_others: int
    kappa: Coefficient
    """Cohen's kappa against the other ratings of the same items."""
    overruled: Rate
    """By the lead's expert and discussion decisions."""
    confusions: tuple[Confusion, ...]


def against(votes: Votes, reference: Ints) -> tuple[Ints, Ints, Ints]:
    """Rater, own label and reference label, for every rating of an item whose reference is not -1."""
    ballots = votes.ballots
    assert ballots.rater is not None
    known = reference >= 0
    items = np.flatnonzero(known if votes.selected is None else known & votes.selected)
    owner, index = members(ballots.bounds, ballots.of_item[items])
    return ballots.rater[index], ballots.value[index], reference[items][owner]


def miss_rates(votes: Votes, reference: Ints, labels: Sequence[str]) -> list[Rate]:
    """How often each rater differs from a reference label per item. `labels` begin with the votes' own."""
    rater, said, right = against(votes, reference)
    differing = rater[~votes.same(labels, said, right)]
    compared, missed = (np.bincount(r, minlength=len(votes.raters)) for r in (rater, differing))
    return [Rate(*counts) for counts in zip(missed.tolist(), compared.tolist(), strict=True)]


def _confusions(rater: Ints, said: Ints, other: Ints, times: Floats | None, labels: Sequence[str]) -> Confusions:
    q = max(len(labels), 1)
    keys, codes = factorize(paired(paired(rater, said, q), other, q))
    counts = np.bincount(codes, times, len(keys))
    order = np.lexsort((-counts, keys // (q * q)))
    return Confusions(keys[order] // (q * q), keys[order] // q % q, keys[order] % q, counts[order], labels)


def confusions_with_others(votes: Votes) -> Confusions:
    """Against the commonest label among the other ratings, even if there is only one."""
    votes = unfolded(votes.compact).votes
    tallies, choices = votes.tallies, Choices.of(votes)
    clear = choices.where(tallies.others_choice[choices.cell] >= 0)
    return _confusions(
        clear.rater, tallies.label[clear.cell], tallies.others_choice[clear.cell], clear.times, votes.labels
    )


def confusions_with(votes: Votes, reference: Ints, labels: Sequence[str]) -> Confusions:
    rater, said, right = against(votes, reference)
    pair, said, right, names = one_by_one(votes, labels, said, right)
    return _confusions(rater[pair], said, right, None, names)


def rater_figures(votes: Votes, lead_labels: Ints, labels: Sequence[str] = ()) -> list[RaterFigures]:
    """Lowest kappa first. A low deviation alone would reward whoever always picks the commonest label."""
    if votes.ballots.rater is None or not votes.labels:
        return []
    plain, ratings = unfolded(votes.compact).votes, votes.compact.rater_ratings(votes.compact.ballot_items)
    tallies, choices = plain.tallies, Choices.of(plain)

    def count(cells: Flags) -> list[int]:
        counts = np.bincount(choices.rater, choices.times * cells[choices.cell], len(votes.raters))
        return list(map(int, counts))

    enough, clear = tallies.total[tallies.tally] >= 3, tallies.others_choice >= 0
    compared, tied, too_few = count(enough & clear), count(enough & ~clear), count(~enough)
    deviations = count(enough & clear & (tallies.others_choice != tallies.label))
    kappas, overruled = kappas_against_others(votes), miss_rates(votes, lead_labels, labels)
    confusions = confusions_with_others(votes)
    figures = [
        RaterFigures(
            rater=name,
            code=g,
            ratings=int(ratings[g]),
            deviation=Rate(deviations[g], compared[g]),
            tied=tied[g],
            too_few_others=too_few[g],
            kappa=kappas.of(g),
            overruled=overruled[g],
            confusions=tuple(confusions.of(g, _TYPICAL_CONFUSIONS)),
        )
        for g, name in enumerate(votes.raters)
        if ratings[g]
    ]
    return sorted(figures, key=_rank)


def _rank(figures: RaterFigures) -> tuple[float, float]:
    """By the interval's upper limit, so that three unlucky ratings do not outrank three hundred poor ones."""
    kappa = figures.kappa
    if kappa.value is None:
        return 9.0, 0.0
    # A rater who hardly varies has a narrow interval or none, however few the items.
    upper = max(kappa.ci95[1] if kappa.ci95 else -1, kappa.value + 1 / kappa.n**0.5)
    return round(upper, 9), -(figures.overruled.share or 0)

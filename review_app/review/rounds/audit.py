"""Checking a sample of the final labels, blind, to estimate how many of all of them are wrong."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from review_app.model.arrays import Ints, paired
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.steps import Audit, Kind, Ruling
from review_app.review.figures.grouping import by_column
from review_app.review.standing import Standing
from review_app.stats import sampling

BY_LABEL, BY_RATER = "label", "rater"


@dataclass(frozen=True)
class AuditPlan:
    margin: float = 0.05
    confidence: float = 0.95
    size: int | None = None
    """In place of the size that the margin needs."""
    by: str = ""
    """`label`, `rater`, an item column, or nothing for a simple random sample."""
    limit: float = 0.05
    seed: int = 1


def _by_rater(standing: Standing, final: Ints) -> tuple[Ints, list[str]]:
    """An item goes to the least busy of the raters who gave its final label, so that rare raters are covered."""
    ratings, raters = standing.question.ratings, standing.dataset.raters
    if ratings.rater is None:
        raise ReviewError(_("These ratings do not say who gave them."))
    codes = np.array(
        [standing.counted.codes[standing.counted.current_answer(label)] for label in standing.question.labels]
    )
    overruled = codes[ratings.value] != final[ratings.item]
    busy = np.log2(np.bincount(ratings.rater) + 1).astype(np.int64)[ratings.rater]
    # Among equally busy raters the first would get every item, so the turn rotates with the item.
    rank = paired(paired(overruled, busy, 64), (ratings.rater + ratings.item) % len(raters), len(raters))
    counted, nobody = ~np.isin(raters, list(standing.uncounted_raters))[ratings.rater], np.iinfo(np.int64).max
    best = np.full(len(final), nobody)
    np.minimum.at(best, ratings.item[counted], rank[counted])
    return np.where(best < nobody, (best - np.arange(len(final))) % len(raters), len(raters)), [*raters, _("nobody")]


def strata(standing: Standing, by: str) -> tuple[Ints, list[str], Ints]:
    """Each item's stratum (-1 with no final label, or outside the filter), the strata's names, and the labels."""
    final = standing.final_label(standing.status())
    if by in (BY_LABEL, ""):
        stratum, names = (final, standing.labels) if by else (np.zeros_like(final), [_("all")])
    elif by == BY_RATER:
        stratum, names = _by_rater(standing, final)
    else:
        grouping = by_column(standing.dataset.items, standing.counter.column_named(by))
        stratum, names = grouping.of_item, [value or _("(blank)") for value in grouping.values]
    inside = final >= 0 if standing.selected is None else (final >= 0) & standing.selected
    used = np.flatnonzero(np.bincount(stratum[inside])).tolist()
    if by == BY_LABEL and standing.question.scale.notation:
        # Sets that no rater gave are coded as they come up, and a seed must always give the same sample.
        used.sort(key=lambda code: (min(code, len(standing.votes.labels)), names[code]))
    place = np.full(len(names) + 1, -1)
    place[used] = np.arange(len(used))
    return np.where(inside, place[stratum], -1), [names[code] for code in used], final


def draw_audit(standing: Standing, plan: AuditPlan, since: int) -> Audit:
    if standing.question.scale.name == "box":
        raise ReviewError(_("An audit is blind, and this is not a tool for drawing, so boxes cannot be audited."))
    if standing.question.scale.placed and plan.by == BY_LABEL:
        raise ReviewError(_("An item has several spans, so an audit of spans cannot be grouped by label."))
    stratum, names, final = strata(standing, plan.by)
    if not names:
        raise ReviewError(_("No item has a final label yet, so there is nothing to audit."))
    if not 0 <= plan.limit < 1 or not 0 < plan.confidence < 1 or (plan.size is not None and plan.size < 1):
        raise ReviewError(
            _("The limit and the confidence are shares below 1, such as 0.05, and the size is at least 1.")
        )
    sizes = np.bincount(stratum[stratum >= 0])
    wanted = plan.size or sampling.sample_size(int(sizes.sum()), plan.margin, plan.confidence)
    items, labels = sampling.draw(stratum, sampling.allocate(sizes, wanted), plan.seed), standing.labels
    return Audit(
        since=since,
        by=plan.by,
        strata=tuple(names),
        sizes=tuple(sizes.tolist()),
        confidence=plan.confidence,
        limit=plan.limit,
        seed=plan.seed,
        items=tuple(standing.dataset.items.ids[items].tolist()),
        stratum=tuple(stratum[items].tolist()),
        labels=tuple(labels[code] for code in final[items]),
    )


def audited_items(standing: Standing, audit: Audit) -> Ints:
    """In the sample's own order; -1 for one that an update has removed."""
    return standing.dataset.items.positions(np.array(audit.items, dtype=np.uint64))


def verdict(standing: Standing, audit: Audit, item: int) -> str | None:
    given = [ruling for step, ruling in standing.ledger.remarks(item, Kind.VERDICT) if step.id > audit.since]
    return standing.counted.current_answer(given[-1].label or "") if given else None


def is_ruled_since(standing: Standing, audit: Audit, item: int) -> bool:
    """Whether something other than a verdict has changed the item since the sample was drawn."""
    if (entry := standing.ledger.in_force(item)) is None or entry[0].id <= audit.since:
        return False
    return entry[0].id not in [step.id for step, _ruling in standing.ledger.remarks(item, Kind.VERDICT)]


def verdict_rulings(standing: Standing, item: int, label: str, note: str) -> list[Ruling]:
    """Without their item. A verdict that differs from the final label corrects it, but overrules no later step."""
    found = [Ruling(standing.question.id, Kind.VERDICT.value, label, note, b"")]
    is_later = standing.settings.audit is not None and is_ruled_since(standing, standing.settings.audit, item)
    if not is_later and standing.final_label_of(item) != label:
        found.append(Ruling(standing.question.id, Kind.EXPERT.value, label, note or _("Corrected in the audit"), b""))
    return found


@dataclass(frozen=True)
class AuditResult:
    drawn: int
    waiting: int
    confidence: float
    limit: float
    overall: sampling.Rate
    strata: dict[str, sampling.Rate]

    @property
    def verdict(self) -> str:
        """`accepted` or `rejected` once the whole interval is on one side of the limit."""
        if self.waiting or self.overall.estimate is None:
            return "unfinished"
        low, high = self.overall.interval or ((self.overall.estimate,) * 2 if self.overall.census else (0, 1))
        return "accepted" if high <= self.limit else "rejected" if low > self.limit else "inconclusive"

    @property
    def conclusion(self) -> str:
        return {
            "unfinished": _("Unfinished: {waiting:,} of the {drawn:,} items are still to be checked."),
            "accepted": _("Accepted: the error rate is within the limit of {limit:.1%}."),
            "rejected": _("Rejected: the error rate is above the limit of {limit:.1%}."),
            "inconclusive": _(
                "Inconclusive: the limit of {limit:.1%} lies inside the interval. A larger sample could tell."
            ),
        }[self.verdict].format(**vars(self))

    @property
    def rate_text(self) -> str:
        if not self.overall.sampled:
            return _("No item has been checked yet.")
        text = _("Error rate of the final labels, with its {confidence:.0%} interval: {rate}")
        return text.format(confidence=self.confidence, rate=error_text(self.overall))

    def __str__(self) -> str:
        lines = [self.conclusion, self.rate_text]
        return "\n".join(
            lines + [f"  {name}: {error_text(rate)}" for name, rate in self.strata.items() if len(self.strata) > 1]
        )


def error_text(rate: sampling.Rate) -> str:
    counts = _("{errors:,} wrong of {sampled:,} checked, out of {population:,}").format(**vars(rate))
    if rate.estimate is None:
        return _("{figure}. {reason}").format(figure=counts, reason=rate.reason)
    interval = _(" ({:.1%} to {:.1%})").format(*rate.interval) if rate.interval else ""
    return f"{rate.estimate:.1%}{interval}; {counts}"


def audit_result(standing: Standing) -> AuditResult | None:
    if (audit := standing.settings.audit) is None:
        return None
    checked, wrong, waiting = Counter[int](), Counter[int](), 0
    for item, stratum, label in zip(audited_items(standing, audit).tolist(), audit.stratum, audit.labels, strict=True):
        given = verdict(standing, audit, item)
        waiting += given is None and item >= 0
        checked[stratum] += given is not None
        wrong[stratum] += given not in (None, standing.counted.current_answer(label))
    every = range(len(audit.strata))
    rates = sampling.error_rate(audit.sizes, [checked[h] for h in every], [wrong[h] for h in every], audit.confidence)
    by_name = dict(zip(audit.strata, rates.strata, strict=True))
    return AuditResult(len(audit.items), waiting, audit.confidence, audit.limit, rates.overall, by_name)

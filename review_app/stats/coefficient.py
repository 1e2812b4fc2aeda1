"""One agreement coefficient with everything needed to read it."""

import math
from dataclasses import dataclass, replace

from review_app.model.i18n import _
from review_app.stats.intervals import TINY, Interval, coefficient_interval

_PLAIN_SHARES = ("percent_agreement", "positive_agreement", "pairwise_f1", "category_f1", "mean_iou", "label_agreement")


@dataclass(frozen=True)
class Coefficient:
    name: str
    weights: str | None = None
    category: str | None = None
    form: str | None = None
    value: float | None = None
    observed: float | None = None
    chance: float | None = None
    se: float | None = None
    ci95: Interval | None = None
    bootstrap_ci95: Interval | None = None
    n: int = 0
    """The items that it rests on."""
    undefined: str | None = None
    note: str | None = None
    whole_sets: bool = False
    """Sets of labels agreed only where they were identical."""

    @property
    def key(self) -> str:
        return f"{self.name}:{self.weights or self.form or self.category}"

    @property
    def title(self) -> str:
        names = {
            "percent_agreement": _("Percent agreement"),
            "fleiss_kappa": _("Fleiss' kappa"),
            "cohen_kappa": _("Cohen's kappa"),
            "conger_kappa": _("Conger's kappa"),
            "light_kappa": _("Light's kappa"),
            "krippendorff_alpha": _("Krippendorff's alpha"),
            "gwet_ac": _("Gwet's AC1") if self.weights == "unweighted" else _("Gwet's AC2"),
            "brennan_prediger": _("Brennan-Prediger"),
            "icc": f"ICC({self.form})",
            "category_kappa": _("Kappa for “{label}”").format(label=self.category),
            "positive_agreement": _("Positive agreement on “{label}”").format(label=self.category),
            "pairwise_f1": _("Pairwise F1"),
            "category_f1": _("F1 for “{label}”").format(label=self.category),
            "character_alpha": _("Krippendorff's alpha by character"),
            "mean_iou": _("Mean IoU of matched boxes"),
            "label_agreement": _("Same label on matched boxes"),
        }
        variants = {
            "linear": _("linear"),
            "quadratic": _("quadratic"),
            "custom": _("own weights"),
            "ordinal": _("ordinal"),
            "interval": _("interval"),
            "ratio": _("ratio"),
            "jaccard": "Jaccard",
            "masi": "MASI",
            "by_label": _("label by label"),
            "f1": _("credit by F1"),
            "exact": _("exact spans"),
            "overlap": _("overlapping spans"),
            "iou": _("any label") if self.name == "pairwise_f1" else "",
            "iou_and_label": _("box and label"),
        }
        variant = _("exact match") if self.whole_sets else variants.get(self.weights or "")
        return f"{names[self.name]} ({variant})" if variant else names[self.name]

    @property
    def allows_for_chance(self) -> bool:
        return self.name not in _PLAIN_SHARES

    def shown(self, number: float | None, digits: int = 3) -> str:
        if number is None:
            return _("undefined")
        return f"{number:.1%}" if self.name in ("percent_agreement", "label_agreement") else f"{number:z.{digits}f}"

    def _range(self, interval: Interval | None, digits: int) -> str:
        return _("{} to {}").format(*(self.shown(limit, digits) for limit in interval)) if interval else ""

    def shown_interval(self, digits: int = 3) -> str:
        return self._range(self.ci95, digits)

    def shown_bootstrap(self) -> str:
        interval = self._range(self.bootstrap_ci95, 3)
        return interval and _("Bootstrap: {interval}.").format(interval=interval)

    def __str__(self) -> str:
        interval = f" ({self.shown_interval(2)})" if self.ci95 else ""
        return f"{self.title} {self.shown(self.value, 2)}{interval}"

    def corrected(self, observed: float, chance: float) -> Coefficient:
        """With the value (Pa - Pe) / (1 - Pe), or the reason why there is none."""
        if self.n == 0:
            return replace(self, undefined=no_pairs())
        if 1 - chance < TINY:
            reason = _("Everyone agrees on one label, so there is no variation to tell agreement from chance.")
            return replace(self, observed=observed, chance=1.0, undefined=reason)
        return replace(self, value=(observed - chance) / (1 - chance), observed=observed, chance=chance)

    def with_error(self, squared_influence: float, divisor: float | None = None) -> Coefficient:
        """With Gwet's standard error, from Σ((1 - Pe) u_i)², and the interval that follows from it."""
        if self.value is None or self.observed is None or self.chance is None or self.n < 2:
            return self
        se = math.sqrt(max(squared_influence, 0) / (divisor or self.n * (self.n - 1))) / (1 - self.chance)
        return replace(self, se=se, ci95=coefficient_interval(self.value, se, self.observed, self.chance, self.n))


def no_pairs() -> str:
    return _("No item has two or more ratings.")

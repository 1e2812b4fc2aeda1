"""Conventional names for ranges of agreement, and the project's own gate."""

from dataclasses import dataclass

from review_app.model.i18n import _, listed, sentences
from review_app.stats.coefficient import Coefficient

VERDICTS = ("pass", "borderline", "investigate", "stop")


def band(found: Coefficient) -> str | None:
    if found.value is None or not found.allows_for_chance:
        return None
    if found.name in ("krippendorff_alpha", "character_alpha"):
        names = ((0.8, _("reliable")), (0.667, _("tentative")))
        name = next((name for start, name in names if round(found.value, 9) >= start), _("unreliable"))
        return _("“{name}” by Krippendorff's convention").format(name=name)
    ends = ((-1e-9, _("poor")), (0.2, _("slight")), (0.4, _("fair")), (0.6, _("moderate")), (0.8, _("substantial")))
    name = next((name for end, name in ends if round(found.value, 9) <= end), _("almost perfect"))
    return _("“{name}” by Landis and Koch's convention").format(name=name)


def reaches(value: float, threshold: float) -> bool:
    """A kappa of exactly 0.7 must not miss 0.7 by a rounding error."""
    return value >= threshold - 1e-12


@dataclass(frozen=True)
class Gate:
    verdict: str
    thresholds: tuple[float, float, float]
    straddles: tuple[float, ...]
    """The thresholds that lie inside the interval."""

    @classmethod
    def of(cls, found: Coefficient, thresholds: tuple[float, float, float]) -> Gate | None:
        if (value := found.value) is None:
            return None
        low, high = found.ci95 or (value, value)
        missed = sum(not reaches(value, threshold) for threshold in thresholds)
        return cls(VERDICTS[missed], thresholds, tuple(t for t in thresholds if low < t <= high))

    @property
    def title(self) -> str:
        return (_("Pass"), _("Borderline"), _("Investigate"), _("Stop"))[VERDICTS.index(self.verdict)]

    @property
    def explanation(self) -> str:
        passing, borderline, investigate = self.thresholds
        text = {
            "pass": _("It reaches this project's pass mark of {passing:.2f}."),
            "borderline": _("It reaches {borderline:.2f}, but not this project's pass mark of {passing:.2f}."),
            "investigate": _("Below {borderline:.2f}: find the cause before labelling more."),
            "stop": _("Below {investigate:.2f}: even unanimous items may be wrong, so review the whole batch."),
        }[self.verdict].format(passing=passing, borderline=borderline, investigate=investigate)
        if not self.straddles:
            return text
        crossed = listed([f"{threshold:.2f}" for threshold in sorted(self.straddles)])
        doubt = _("The 95% interval includes {crossed}, so more items could change this verdict.")
        return sentences(text, doubt.format(crossed=crossed))

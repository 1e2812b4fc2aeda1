"""The columns of the raters' table."""

from collections.abc import Sequence

from review_app.gui import theme
from review_app.gui.tables import Field
from review_app.model.i18n import _, phrases
from review_app.review.figures.rater_profiles import RaterProfile
from review_app.review.figures.rater_tables import confusion_text
from review_app.review.figures.wording import figure_text, rate_text


def _marks(profile: RaterProfile) -> str:
    joined = profile.trend and profile.trend.joined
    marks = [_("stands out")] * bool(profile.flags) + [_("model")] * profile.is_model
    return phrases([*marks, *[_("new in {period}").format(period=joined)] * bool(joined)])


def _leniency(profile: RaterProfile) -> str:
    if (found := profile.leniency) is None:
        return "–"
    return f"{found.mean:+z.2f}" + (_(" ({:+z.2f} to {:+z.2f})").format(*found.ci95) if found.ci95 else "")


def rater_fields(profiles: Sequence[RaterProfile]) -> list[Field]:
    """Only those that say something about these raters."""
    fields = {
        Field(_("Rater"), lambda p: p.rater): True,
        Field(
            "",
            _marks,
            hint=lambda p: "\n".join(flag.evidence for flag in p.flags),
            colour=lambda p: theme.BAD if p.flags else theme.MUTED,
        ): any(map(_marks, profiles)),
        Field(_("Ratings"), lambda p: f"{p.ratings:,}", value=lambda p: p.ratings): True,
        Field(
            _("Kappa"),
            lambda p: figure_text(p.kappa),
            _("Cohen's kappa against the other ratings of the same items, with its 95% interval"),
            lambda p: p.kappa.value,
            lambda p: p.kappa.undefined or f"{p.kappa} {p.kappa.note or ''}",
        ): True,
        Field(
            _("Deviation"),
            lambda p: rate_text(p.deviation),
            _(
                "How often they differ from the commonest label of the other raters, with the 95% interval. "
                "Their own vote never counts"
            ),
            lambda p: p.deviation.share,
            lambda p: _("Not compared: {tied:,} where the others were tied, {few:,} with fewer than two others").format(
                tied=p.tied, few=p.too_few_others
            ),
        ): any(p.deviation.of for p in profiles),
        Field(
            _("Overruled by you"),
            lambda p: rate_text(p.overruled),
            _("How often they differ from your expert and discussion decisions. Majority votes do not count"),
            lambda p: p.overruled.share,
        ): True,
        Field(
            _("Right by gold"),
            lambda p: rate_text(p.gold_accuracy),
            _("Accuracy on the items that have a gold label"),
            lambda p: p.gold_accuracy.share,
        ): any(p.gold_accuracy for p in profiles),
        Field(
            _("Leniency"),
            _leniency,
            _("How far above the others' mean they score"),
            lambda p: p.leniency and p.leniency.mean,
        ): any(p.leniency for p in profiles),
        Field(
            _("Seconds"),
            lambda p: "–" if p.seconds is None else f"{p.seconds:,.1f}",
            _("The median time for an item"),
            lambda p: p.seconds,
        ): any(p.seconds is not None for p in profiles),
        Field(_("Typical confusions"), confusion_text, _("Their label, and the one that the others chose")): True,
    }
    return [field for field, shown in fields.items() if shown]

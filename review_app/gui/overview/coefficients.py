"""The coefficients, with what each rests on. The usual ones show, and the rest fold away."""

from collections.abc import Callable
from functools import partial
from typing import Any

from review_app.gui.overview.card import Card, Show
from review_app.gui.session import Session
from review_app.gui.tables import Field, FigureTable
from review_app.gui.widgets import button, label, show_text
from review_app.model.i18n import _, sentences
from review_app.review.figures import focus
from review_app.review.figures.analysis import Analysis
from review_app.stats.agreement import usual_coefficients
from review_app.stats.coefficient import Coefficient


def meaning(found: Coefficient) -> str:
    meanings = {
        "percent_agreement": _("The share of pairs of raters who agree. It takes no account of chance."),
        "fleiss_kappa": _("Agreement beyond chance, where chance comes from how often each label is used."),
        "cohen_kappa": _("Agreement of two raters beyond chance, where chance comes from each one's own habits."),
        "conger_kappa": _("Cohen's kappa for more than two raters."),
        "light_kappa": _("The mean of Cohen's kappa over the pairs of raters. Its interval needs the bootstrap."),
        "krippendorff_alpha": _("Like Fleiss' kappa, but every rating weighs the same and distances can count."),
        "gwet_ac": _("Agreement beyond chance that stays steady when one label dominates."),
        "brennan_prediger": _("Agreement beyond the chance of picking any label with equal odds."),
        "icc": _("The share of the variance that lies between items. ICC(2,1), absolute agreement, is the usual one."),
        "positive_agreement": _("Where one rater chose this label, the share of the others who chose it too."),
        "pairwise_f1": _("The share of a rater's marks that another rater of the item made too, over all pairs."),
        "category_f1": _("The share of the marks with this label that another rater of the item made too."),
        "character_alpha": _("Agreement beyond chance on which labels cover each character of the text."),
        "mean_iou": _("How closely matched boxes coincide: the area that they share, over the area that they cover."),
        "label_agreement": _("The share of matched boxes to which both raters gave the same label."),
        "category_kappa": _("Fleiss' kappa for this label against all the others."),
    }
    weights = {
        "jaccard": _("Two sets agree by the labels that they share, over all the labels in either."),
        "masi": _("MASI is Jaccard's share, lowered by a third where one set holds the other and otherwise by two."),
    }
    return sentences(meanings[found.name], weights.get(found.weights or ""), found.undefined, found.note)


def _share(value: float | None) -> str:
    return "" if value is None else f"{value:z.3f}"


def _fields(bootstrap: bool, with_chance: bool) -> list[Field]:
    resampled = Field(
        _("Bootstrap"),
        lambda c: _("{} to {}").format(*map(c.shown, c.bootstrap_ci95)) if c.bootstrap_ci95 else "",
        _("The 95% interval from 2,000 resamples of the items"),
        lambda c: c.value,
    )
    parts = [
        Field(_("Observed"), lambda c: _share(c.observed), _("How much the raters agree"), lambda c: c.observed),
        Field(
            _("Chance"),
            lambda c: _share(c.chance or None),
            _("How much they would agree by chance"),
            lambda c: c.chance,
        ),
    ]
    return [
        Field(_("Coefficient"), lambda c: c.title, hint=lambda c: f"{c.title}\n{meaning(c)}"),
        Field(
            _("Value"),
            lambda c: c.shown(c.value),
            _("1 is full agreement; 0 is no better than chance") if with_chance else _("1 is full agreement"),
            lambda c: c.value,
            meaning,
        ),
        Field(
            _("95% interval"),
            lambda c: c.shown_interval(),
            _("Where the value would likely lie with other items like these"),
            lambda c: c.value,
        ),
        *[resampled] * bootstrap,
        *parts * with_chance,
        Field("N", lambda c: f"{c.n:,}", _("The items with two or more ratings"), lambda c: c.n),
    ]


class CoefficientsCard(Card):
    def __init__(self, session: Session, refresh: Callable[[], None]) -> None:
        super().__init__(session)
        self.unfolded = self.bootstrap = False
        self._refresh = refresh
        self.table = FigureTable(_("Coefficients"), most_rows=16)
        self.fold = button(_("Show all"), self._toggle, "link")
        self.resample = button(_("Add bootstrap intervals"), self._toggle_bootstrap, "link")
        self._remarks = label(kind="muted", wrap=True)
        self.fill(
            _("Agreement"),
            self.table,
            self._remarks,
            beside=(self.resample, self.fold),
            explanation=_(
                "Each coefficient measures how far the raters agree in its own way. Point at one to read what it means."
            ),
        )
        self.resample.hide()
        self.table.chosen.connect(self._open)
        session.votes_changed.connect(self._forget_bootstrap)

    def _toggle(self) -> None:
        self.unfolded, self.bootstrap = not self.unfolded, False
        self._refresh()

    def _toggle_bootstrap(self) -> None:
        self.bootstrap = not self.bootstrap
        self._refresh()

    def _forget_bootstrap(self) -> None:
        """It can take long, so it runs for the view that it was asked for and no other."""
        if self.bootstrap:
            self._toggle_bootstrap()

    def _open(self, found: Coefficient) -> None:
        self.session.show_items(focus.with_labels(self.session.standing(), found.category) if found.category else None)

    def compute(self, analysis: Analysis) -> Show:
        return partial(self._show, analysis, usual_coefficients(analysis.votes, analysis.pooled.key), False)

    def further_stages(self, analysis: Analysis) -> list[tuple[Callable[[], Any], Callable[[Any], object]]]:
        def show(found: list[Coefficient]) -> None:
            self._show(analysis, found, True)

        return [(lambda: analysis.coefficients, show)] * self.unfolded

    def _show(self, analysis: Analysis, found: list[Coefficient], whole: bool) -> None:
        self.setVisible(analysis.headline is not None)
        self.fold.setText(_("Show fewer") if self.unfolded else _("Show all"))
        self.resample.setText(
            _("Cancel the bootstrap") if self.bootstrap and not whole else _("Add bootstrap intervals")
        )
        self.resample.setVisible(self.unfolded and not (self.bootstrap and whole) and not analysis.votes.scale.placed)
        if whole or not self.unfolded:
            self.table.show_rows(_fields(self.bootstrap, any(c.allows_for_chance for c in found)), found)
            remarks = dict.fromkeys(filter(None, (c.undefined or c.note for c in found if not c.category)))
            show_text(self._remarks, sentences(*remarks))

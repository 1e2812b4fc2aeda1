"""The lead's standing choices. Each function checks one and gives its summary and the new setup."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from review_app.model.errors import ReviewError
from review_app.model.i18n import _, listed
from review_app.model.spelling import number
from review_app.model.steps import Audit, Setup, with_merge
from review_app.review.sources.versions import with_headlines
from review_app.review.standing import Standing
from review_app.review.weight_file import WeightTable, checked_weights
from review_app.stats.agreement import applicable, title_of

Changed = tuple[str, Setup]


def _with(standing: Standing, **settings: Any) -> Setup:
    questions = standing.setup.questions | {standing.question.id: replace(standing.settings, **settings)}
    return replace(standing.setup, questions=questions)


def existing_label(standing: Standing, typed: str) -> str:
    if (label := standing.counted.known(typed) or (typed if typed in standing.categories else None)) is None:
        raise ReviewError(
            _("“{label}” is not one of the labels ({labels}).").format(
                label=typed, labels=listed(standing.categories, 20)
            )
        )
    return label


def merged(standing: Standing, pairs: Sequence[tuple[str, str]]) -> Changed:
    """Merging into a name that is no label yet is renaming."""
    merges, steps = standing.settings.merges, []
    for typed, target in pairs:
        label = existing_label(standing, typed)
        # A name that differs from the label's own only in case or spacing is a renaming too.
        into = known if (known := standing.counted.known(target)) not in (None, label) else target.strip()
        if not into or into == label:
            raise ReviewError(_("Choose another label, or a new name, for “{label}”.").format(label=label))
        if standing.question.scale.numeric and number(into) is None:
            raise ReviewError(_("“{label}” is not a number, as this scale needs.").format(label=into))
        merges = with_merge(merges, label, into)
        steps.append(f"{label} → {into}")
    return _("Merge {labels}").format(labels=listed(steps, 3)), _with(standing, merges=merges)


def always_review(standing: Standing, labels: Sequence[str]) -> Changed:
    flagged = tuple(existing_label(standing, label) for label in labels)
    summary = _("Always review: {labels}").format(labels=listed(flagged) or _("none"))
    return summary, _with(standing, always_review=flagged)


def left_out(standing: Standing, raters: Sequence[str], reason: str) -> Changed:
    names = [standing.counter.rater_named(rater) for rater in raters]
    setup = replace(standing.setup, left_out=standing.setup.left_out | dict.fromkeys(names, reason.strip()))
    if set(standing.dataset.raters) <= {*setup.left_out, *standing.models}:
        raise ReviewError(_("That would leave no rater."))
    return _("Leave out {raters}").format(raters=listed(names, 3)), setup


def brought_back(standing: Standing, rater: str) -> Changed:
    name = standing.counter.rater_named(rater)
    remaining = {other: reason for other, reason in standing.setup.left_out.items() if other != name}
    return _("Bring back {rater}").format(rater=name), replace(standing.setup, left_out=remaining)


def marked_as_model(standing: Standing, raters: Sequence[str], is_model: bool) -> Changed:
    names = [standing.counter.rater_named(rater) for rater in raters]
    models = tuple(model for model in standing.setup.models if model not in names)
    if is_model:
        models += tuple(names)
    summary = _("Mark {raters} as a model") if is_model else _("Mark {raters} as a person")
    # Who the people are is part of the design.
    setup = with_headlines(replace(standing.setup, models=models), standing.counter)
    return summary.format(raters=listed(names, 3)), setup


def headline(standing: Standing, name: str) -> Changed:
    """By `name:weights`, or by name alone for the first of that name."""
    keys = applicable(standing.votes, bool(standing.settings.weights))
    if (key := next((key for key in keys if name in (key, key.split(":")[0])), None)) is None:
        raise ReviewError(
            _("“{name}” cannot be the headline here. Choose from: {keys}.").format(name=name, keys=", ".join(keys))
        )
    summary = _("Lead with {name}").format(name=title_of(standing.votes, key))
    return summary, _with(standing, headline=key, headline_chosen=True)


def tolerance(standing: Standing, distance: float) -> Changed:
    if not standing.question.scale.ordered or not 0 <= distance < float("inf"):
        raise ReviewError(
            _("A tolerance is a distance of 0 or more on an ordered scale. Set the scale first (--scale).")
        )
    return _("Tolerance {distance:g}").format(distance=distance), _with(standing, tolerance=distance)


def least_iou(standing: Standing, least: float) -> Changed:
    if standing.question.scale.name != "box" or not 0 < least <= 1:
        raise ReviewError(_("An IoU threshold is for boxes, and lies above 0 and up to 1, such as 0.5."))
    return _("Match boxes from IoU {least:g}").format(least=least), _with(standing, least_iou=least)


def weights(standing: Standing, table: WeightTable) -> Changed:
    return _("Set weights"), with_headlines(_with(standing, weights=checked_weights(standing, table)), standing.counter)


def gate(standing: Standing, passing: float, borderline: float, investigate: float) -> Changed:
    if not 1 >= passing >= borderline >= investigate >= -1:
        raise ReviewError(_("The gate's thresholds must descend from pass to investigate, and none can exceed 1."))
    return _("Set the gate"), replace(standing.setup, gate=(passing, borderline, investigate))


def target_ratings(standing: Standing, ratings: int) -> Changed:
    if ratings < 1:
        raise ReviewError(_("The target is at least one rating for each item."))
    return _("Target of {n} ratings").format(n=ratings), replace(standing.setup, target_ratings=ratings)


def pool_versions(standing: Standing, pooled: bool) -> Changed:
    summary = _("Pool guideline versions") if pooled else _("Separate guideline versions")
    return summary, replace(standing.setup, pool_versions=pooled)


def definitions(standing: Standing, texts: Mapping[str, str]) -> Changed:
    given = {existing_label(standing, label): text.strip() for label, text in texts.items()}
    kept = {label: text for label, text in (standing.definitions | given).items() if text}
    return _("Define labels"), _with(standing, definitions=kept)


def audit(standing: Standing, drawn: Audit) -> Changed:
    return _("Draw an audit of {n:,} items").format(n=len(drawn.items)), _with(standing, audit=drawn)

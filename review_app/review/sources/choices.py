"""The keywords of `Review.open`: those for import, and those that are standing choices."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from review_app.importing.options import Options
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.spelling import comma_separated
from review_app.model.steps import Setup
from review_app.review import setup_changes
from review_app.review.standing import Standing
from review_app.review.weight_file import WeightTable, read_weights

_ALIASES = {"model_rater": "model", "guideline_version": "version"}


@dataclass(frozen=True)
class Choices:
    question: str | None = None
    exclude_rater: tuple[str, ...] = ()
    model: tuple[str, ...] = ()
    always_review: tuple[str, ...] = ()
    headline: str | None = None
    tolerance: float | None = None
    iou: float | None = None
    weights: str | WeightTable | None = None
    gate: tuple[str, ...] = ()
    target_ratings: int | None = None
    pool_versions: bool = False

    def applied(self, standings: list[Standing]) -> Setup:
        setup = standings[0].setup

        def change(standing: Standing, how: Any, *arguments: object) -> None:
            nonlocal setup
            setup = how(replace(standing, setup=setup), *arguments)[1]

        first = standings[0]
        if people := [name for name in self.model if name not in first.dataset.models]:
            change(first, setup_changes.marked_as_model, people, True)
        if self.exclude_rater:
            change(first, setup_changes.left_out, self.exclude_rater, _("Left out when opening"))
        if self.gate:
            change(first, setup_changes.gate, *_three_numbers(self.gate))
        if self.target_ratings is not None:
            change(first, setup_changes.target_ratings, self.target_ratings)
        if self.pool_versions:
            change(first, setup_changes.pool_versions, True)
        table = read_weights(Path(self.weights)) if isinstance(self.weights, str) else self.weights
        # One file often has a question of boxes beside others.
        boxes = [standing for standing in standings if standing.question.scale.name == "box"]
        for standing in (boxes or standings) if self.iou is not None else ():
            change(standing, setup_changes.least_iou, self.iou)
        for standing in standings:
            for how, value in (
                (setup_changes.always_review, self.always_review or None),
                (setup_changes.tolerance, self.tolerance),
                (setup_changes.weights, table),
                (setup_changes.headline, self.headline),
            ):
                if value is not None:
                    change(standing, how, value)
        return setup


def _three_numbers(texts: tuple[str, ...]) -> tuple[float, float, float]:
    try:
        passing, borderline, investigate = map(float, texts)
    except ValueError as error:
        raise ReviewError(_("The gate is three numbers, such as 0.7,0.6,0.4.")) from error
    return passing, borderline, investigate


def _several(name: str, value: object) -> tuple[str, ...]:
    if isinstance(value, str) and name in ("categories", "gate"):
        return comma_separated(value)
    return tuple(map(str, value)) if isinstance(value, Iterable) and not isinstance(value, str) else (str(value),)


def from_keywords(keywords: dict[str, Any]) -> tuple[Options, Choices]:
    known = {field.name: field.default for kind in (Options, Choices) for field in fields(kind)}
    values: dict[str, Any] = {}
    for given, value in keywords.items():
        if (name := _ALIASES.get(given, given)) not in known:
            raise TypeError(f"Review.open() got an unexpected keyword argument {given!r}")
        if value is not None and known[name] == ():
            values[name] = _several(name, value)
        elif value is not None:
            values[name] = str(value) if name == "header_row" or isinstance(value, os.PathLike) else value
    options, choices = (
        {f.name: values[f.name] for f in fields(kind) if f.name in values} for kind in (Options, Choices)
    )
    return Options(**options), Choices(**choices)

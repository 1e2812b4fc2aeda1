"""The material of an export, with pseudonyms in place of the raters' names."""

import hashlib
from dataclasses import replace
from functools import cache

import msgspec
import polars as pl

from review_app.model.dataset import Dataset, Question
from review_app.model.i18n import _
from review_app.model.spelling import unused_name
from review_app.model.steps import Ruling, Setup, Step
from review_app.model.view import ColumnIs, Condition, RatedBy
from review_app.review.counted import Counter
from review_app.review.outputs.material import Material, with_setups
from review_app.review.outputs.names import NameFinder
from review_app.review.standing import Standing


def name_finder(material: Material) -> NameFinder:
    questions = material.version.dataset.questions
    labels = [label for q in questions for label in (q.categories if q.scale.notation else q.labels)]
    return NameFinder(material.people, labels, material.version)


def _numbered(material: Material) -> dict[str, str]:
    """Shuffled by the source's place, which no export shows, so that the numbers do not follow the alphabet."""
    batch = material.version.batches[0]
    people, secret = material.people, batch.origin or batch.paths
    pattern = "Person {n}" if any(name.lower().startswith("rater") for name in people) else "Rater {n}"
    order = sorted(people, key=lambda name: hashlib.sha256(ascii((secret, name)).encode()).digest())
    return {name: pattern.format(n=str(n).zfill(len(str(len(order))))) for n, name in enumerate(order, 1)}


class Masker:
    def __init__(self, material: Material) -> None:
        self._material, self._names = material, _numbered(material)
        self.finder = name_finder(material)
        self.details = self.finder.details
        self.text = cache(self._text)
        taken: set[str] = set()
        self.columns = {name: unused_name(self.text(name), taken) for name in material.version.dataset.items.columns}

    def name(self, name: str) -> str:
        return self._names.get(name, name) if name else _("a rater")

    def detail(self, rater: str) -> str:
        """What stands for an address or the like."""
        return self.name(rater) if rater else _("(hidden)")

    def _text(self, text: str, everywhere: bool = False) -> str:
        return self.finder.replaced(text, self.name, everywhere)

    def _person(self, name: str) -> str:
        return self._names.get(name) or self.text(name)

    def _cells(self, cells: pl.Series, header: str = "") -> pl.Series:
        about = (detail for detail in self.details if header and detail.header == header and not detail.is_id)
        stand_ins = {cell: self.detail(rater) for detail in about for cell, rater in detail.owners.items()}
        masked = self.finder.replaced_in(cells, self.name, header)
        if not stand_ins:
            return masked
        return cells.replace_strict(stand_ins, default=None, return_dtype=pl.String).fill_null(masked)

    def _question(self, question: Question) -> Question:
        if (reason := question.ratings.reason) is None:
            return question
        # A reason is the cell of its only column, or is made of `header: cell` for each of several.
        about = [(f"{d.header}: ", *pair) for d in self.details if not d.is_id for pair in d.owners.items()]
        about.sort(key=lambda found: -len(found[1]))
        if stand_ins := {header + cell: header + self.detail(rater) for header, cell, rater in about}:
            whole = {cell: self.detail(rater) for _header, cell, rater in about}
            reason = reason.replace(whole).str.replace_many(stand_ins, leftmost=True)
        return replace(question, ratings=replace(question.ratings, reason=self._cells(reason)))

    def _dataset(self, dataset: Dataset) -> Dataset:
        """The items' own text is what was labelled, and must reach a model as it is."""
        items, names = dataset.items, self.columns
        columns = {names[n]: c if n in items.text_columns else self._cells(c, n) for n, c in items.columns.items()}
        items = replace(
            items,
            keys=self.finder.keys_replaced(items.keys, self.name),
            columns=columns,
            text_columns=tuple(names[name] for name in items.text_columns),
            version_column=names.get(items.version_column or ""),
        )
        questions = tuple(map(self._question, dataset.questions))
        return replace(dataset, items=items, raters=tuple(map(self.name, dataset.raters)), questions=questions)

    def _setup(self, setup: Setup) -> Setup:
        questions = {}
        for key, own in setup.questions.items():
            audit = own.audit and replace(
                own.audit, strata=tuple(self._stratum(own.audit.by, s) for s in own.audit.strata)
            )
            questions[key] = replace(
                own, audit=audit, definitions={k: self.text(v) for k, v in own.definitions.items()}
            )
        left_out = {self._person(name): self.text(reason) for name, reason in setup.left_out.items()}
        return replace(setup, questions=questions, left_out=left_out, models=tuple(map(self.name, setup.models)))

    def _stratum(self, by: str, name: str) -> str:
        return name if by == "label" else self._person(name) if by == "rater" else self._cells(pl.Series([name]), by)[0]

    def _ruling(self, ruling: Ruling) -> Ruling:
        return ruling._replace(note=self.text(ruling.note), rule=self.text(ruling.rule), by=self._person(ruling.by))

    def _steps(self) -> list[Step]:
        masked: dict[int, Step] = {}
        for step, before, setup in with_setups(self._material.steps):
            names_raters = before and setup and (before.left_out, before.models) != (setup.left_out, setup.models)
            summary = self.text(step.summary, bool(names_raters))
            if step.action in ("undo", "redo") and step.target in masked:
                summary = masked[step.target].summary
            masked[step.id] = step._replace(
                summary=summary,
                author=self._person(step.author),
                setup=msgspec.json.encode(self._setup(setup)).decode() if setup else None,
                rulings=tuple(map(self._ruling, step.rulings)),
            )
        return list(masked.values())

    def _condition(self, condition: Condition) -> Condition:
        if isinstance(condition, RatedBy):
            return RatedBy(self._person(condition.rater))
        if isinstance(condition, ColumnIs):
            values = self._cells(pl.Series(condition.values, dtype=pl.String), condition.column)
            return ColumnIs(self.columns.get(condition.column, condition.column), tuple(values))
        return condition

    def _standing(self, standing: Standing, counter: Counter, steps: dict[int, Step]) -> Standing:
        ledger, view = standing.ledger.frozen(), standing.view
        ledger.entries = [(steps[step.id], self._ruling(ruling)) for step, ruling in ledger.entries]
        conditions = tuple(map(self._condition, view.conditions))
        return Standing(
            counter,
            counter.dataset.question(standing.question.name),
            self._setup(standing.setup),
            ledger,
            replace(view, conditions=conditions, without=tuple(map(self._person, view.without))),
        )

    def masked(self) -> Material:
        material, steps = self._material, {step.id: step for step in self._steps()}
        counter = Counter(self._dataset(material.version.dataset))
        return replace(
            material,
            standings=[self._standing(standing, counter, steps) for standing in material.standings],
            steps=list(steps.values()),
            sources=[replace(source, path=self.text(source.path)) for source in material.sources],
            notices=[replace(n, message=self.text(n.message, "rater" in n.code)) for n in material.notices],
            name=self.text(material.name),
            pseudonyms=self._names,
        )

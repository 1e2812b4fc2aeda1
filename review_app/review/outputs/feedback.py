"""A sheet for each rater: their figures beside the team's, and their casebook. It names nobody else."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median

import polars as pl

from review_app.exporting.document import Block, Chart, Document, Heading, Number, Table, Text
from review_app.exporting.workbook import Sheet, excerpt
from review_app.model.i18n import _
from review_app.model.spelling import unused_name
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.differing import item_texts
from review_app.review.figures.rater_profiles import RaterProfile
from review_app.review.figures.wording import items_text, with_marks_note
from review_app.review.outputs import blocks
from review_app.review.outputs.labels import rating_rows
from review_app.review.outputs.mark_cases import mark_by_mark
from review_app.review.outputs.material import Material
from review_app.review.outputs.pseudonyms import name_finder
from review_app.stats.raters import Rate

_SMALLEST_TEAM = 3
"""In a team of two, the team's figure and one's own give away the other's."""
_MOST_CASES = 25


@dataclass(frozen=True)
class Measure:
    name: str
    own: Rate
    team: Rate | None


@dataclass(frozen=True, eq=False)
class Result:
    """One rater's, for one question."""

    analysis: Analysis
    profile: RaterProfile
    team_kappa: float | None
    rates: list[Measure]


@dataclass(frozen=True, eq=False)
class Feedback:
    rater: str
    results: list[Result]
    cases: pl.DataFrame


def file_names(raters: Sequence[str]) -> dict[str, str]:
    taken: set[str] = set()
    return {
        rater: unused_name("feedback-" + "_".join(re.findall(r"[\w-]+", rater.casefold()))[:60], taken)
        for rater in raters
    }


def _rates(profile: RaterProfile) -> dict[str, Rate]:
    return {
        _("Same label as most of the other raters"): profile.deviation.inverse,
        _("Same label as the lead, on the hard items that the lead decided"): profile.overruled.inverse,
        _("Right on the items with a known answer"): profile.gold_accuracy or Rate(0, 0),
    }


def _results(analysis: Analysis) -> Iterator[Result]:
    people = analysis.rater_deviation
    kappas, rates = [p.kappa.value for p in people if p.kappa.value is not None], list(map(_rates, people))
    team = {
        name: Rate(sum(own[name].count for own in rates), sum(own[name].of for own in rates))
        for name in rates[0]
        if sum(own[name].of > 0 for own in rates) >= _SMALLEST_TEAM
    }
    typical = median(kappas) if len(kappas) >= _SMALLEST_TEAM else None
    for profile, own in zip(people, rates, strict=True):
        yield Result(analysis, profile, typical, [Measure(name, r, team.get(name)) for name, r in own.items() if r.of])


def _cases(analysis: Analysis, rows: pl.DataFrame) -> pl.DataFrame:
    standing = analysis.standing
    rows = rows.drop_nulls("final_label").filter(status="decided")
    cases = rating_rows(standing, rows).filter("counted", pl.col("label") != pl.col("final_label"))
    cases = cases.join(rows.select("_position", "note"), "_position", "left", maintain_order="left")
    cases = cases.with_columns(text=item_texts(standing.dataset.items, cases["_position"].to_numpy()))
    cases = mark_by_mark(standing, cases) if standing.votes.marking else cases
    # The commonest confusion first, and within it the cases that the lead explained.
    order = [
        -pl.len().over("rater", "label", "final_label").cast(pl.Int64),
        "label",
        "final_label",
        pl.col("note").is_null(),
    ]
    return cases.sort(order, maintain_order=True).select(
        "rater",
        "question",
        "item",
        excerpt(pl.col("text")),
        pl.col("label").alias("your_label"),
        "final_label",
        "method",
        pl.col("note").alias("reason"),
    )


def feedback(material: Material, parts: Sequence[pl.DataFrame]) -> Iterator[Feedback]:
    rows, finder = dict(zip(material.analyses, parts, strict=True)), name_finder(material)
    results: dict[str, list[Result]] = {}
    for analysis in material.rater_analyses:
        for result in _results(analysis):
            results.setdefault(result.profile.rater, []).append(result)
    cases = pl.concat(_cases(analysis, rows[analysis]) for analysis in material.rater_analyses)
    by_rater = cases.partition_by("rater", as_dict=True)
    for rater, own in results.items():

        def rename(name: str, rater: str = rater) -> str:
            return name if name == rater else _("another rater")

        casebook = by_rater.get((rater,), cases.clear()).drop("rater")
        yield Feedback(
            rater,
            own,
            casebook.with_columns(
                finder.replaced_in(casebook["reason"], rename), finder.keys_replaced(casebook["item"], rename)
            ),
        )


def _kappa_name() -> str:
    return _("Agreement with the other raters (kappa)")


def _explanation() -> str:
    return _(
        "Kappa is 1 for full agreement and 0 for no better than chance. Each figure of yours has a 95% interval: "
        "if the team's figure lies inside it, the difference may be chance. The team's kappa is that of its "
        "middle rater, and a team of fewer than three has no figures. Differing from the others does not by "
        "itself mean being wrong."
    )


def _figures(result: Result) -> Iterator[Block]:
    profile, trend = result.profile, result.analysis.trend
    team = Number(blocks.NOTHING if result.team_kappa is None else f"{result.team_kappa:z.2f}")
    rates = [
        (m.name, blocks.rate(m.own), Number(f"{m.team.share:.0%}" if m.team else blocks.NOTHING)) for m in result.rates
    ]
    yield Text(_("You rated {items}.").format(items=items_text(profile.ratings)))
    yield Table([_("Measure"), _("You"), _("The team")], [(_kappa_name(), blocks.figure(profile.kappa), team), *rates])
    yield Text(with_marks_note(_explanation(), result.analysis), "note")
    if trend and profile.trend and sum(kappa is not None for kappa in profile.trend.kappas) > 1:
        yield Heading(_("Your kappa in each period"), 3)
        # Periods go by number: their names come from a column that may name people.
        periods = (
            trend.periods
            if not any(map(str.isalpha, "".join(trend.periods)))
            else [str(n + 1) for n in range(len(trend.periods))]
        )
        yield Chart(periods, list(map(blocks.estimate, profile.trend.kappas)))


def _casebook(cases: pl.DataFrame) -> Iterator[Block]:
    if not cases.height:
        yield Text(_("No item that has been settled so far has a final label that differs from yours."))
        return
    methods, has_text = blocks.method_names(), bool(cases["text"].count())
    yield Text(
        _("Settled items whose final label differs from yours: {n:,}. The commonest difference comes first.").format(
            n=cases["item"].n_unique()
        )
    )
    for (said, final), group in cases.group_by("your_label", "final_label", maintain_order=True):
        title = _("You chose “{said}”, the final label is “{final}”: {items}")
        yield Heading(title.format(said=said, final=final, items=items_text(group["item"].n_unique())), 3)
        explained = group["reason"].count()
        first = group.head(max(_MOST_CASES, explained)).select("item", "text", "method", "reason").rows()
        rows = [
            [blocks.short_key(item, text), *[text or ""] * has_text, methods[method], *[reason or ""] * bool(explained)]
            for item, text, method, reason in first
        ]
        header = [_("Item"), *[_("Text")] * has_text, _("How it was settled"), *[_("Reason")] * bool(explained)]
        widths = {4: (11, 42, 22, 25), 3: (11, 67, 22) if has_text else (20, 25, 55), 2: (20, 80)}
        yield Table(header, rows, widths[len(header)])
        yield from blocks.cut_short(len(rows), group.height)


def feedback_document(found: Feedback) -> Document:
    parts: list[Block] = []
    for result in found.results:
        question = f": {result.analysis.name}" if len(found.results) > 1 else ""
        parts += [Heading(_("Your figures") + question), *_figures(result), Heading(_("Your casebook") + question)]
        parts += _casebook(found.cases.filter(question=result.analysis.name))
    return Document(_("Feedback for {rater}").format(rater=found.rater), date.today().isoformat(), parts)


def feedback_sheets(found: Feedback) -> list[Sheet]:
    rows = []
    for result in found.results:
        name, kappa = result.analysis.name, result.profile.kappa
        rows.append((name, _kappa_name(), kappa.value, *(kappa.ci95 or (None, None)), kappa.n, result.team_kappa))
        rows += [
            (name, m.name, m.own.share, *(m.own.ci95 or (None, None)), m.own.of, m.team and m.team.share)
            for m in result.rates
        ]
    shares = dict.fromkeys(["you", "you_low", "you_high"], pl.Float64)
    schema = {"question": pl.String, "measure": pl.String, **shares, "items": pl.Int64, "team": pl.Float64}
    about = [_("Feedback for {rater}").format(rater=found.rater), _explanation()]
    return [
        Sheet(
            "Figures",
            pl.DataFrame(rows, schema, orient="row"),
            dict.fromkeys([*shares, "team"], "0.00"),
            wrapped=["measure"],
        ),
        Sheet("Casebook", found.cases, wrapped=["text", "reason"]),
        Sheet("About", pl.DataFrame({"about": about}), prose=True),
    ]

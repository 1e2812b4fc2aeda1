"""The quality report's closing: what was changed, what the figures cannot show, and a paragraph to cite."""

from collections.abc import Iterator

from review_app.exporting.document import Block, Bullets, Cell, Heading, Table, Text
from review_app.model.advice import without_advice
from review_app.model.i18n import _, clauses, listed, phrases, sentences
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.findings import findings
from review_app.review.figures.rater_tables import left_out_table
from review_app.review.figures.wording import changes, items_text, of_question
from review_app.review.outputs import blocks
from review_app.review.outputs.material import Material
from review_app.review.outputs.plan import ExportPlan
from review_app.review.outputs.quality_summary import Outcome
from review_app.review.outputs.uncleaned import cleaning_effects, leaves_cells_unread
from review_app.review.rounds.audit import audit_result, error_text
from review_app.stats.coefficient import Coefficient

_MOST_NOTICES = 40


def cleaning(material: Material) -> Iterator[Block]:
    several = len(material.standings) > 1
    notices = [of_question(n.question, without_advice(n.message), several) for n in material.notices]
    yield Heading(_("What was cleaned, merged or left out"))
    if notices:
        yield Text(_("On reading the sources:"), "lead-in")
        yield Bullets(notices[:_MOST_NOTICES])
        yield from blocks.cut_short(_MOST_NOTICES, len(notices))
    else:
        yield Text(_("Nothing had to be cleaned on reading the sources."))
    effects = list(cleaning_effects(material))
    rows: list[tuple[Cell, ...]] = [
        (
            of_question(e.question, e.title, several),
            e.coefficient,
            *(blocks.figure(found) if isinstance(found, Coefficient) else found for found in (e.before, e.after)),
        )
        for e in effects
    ]
    rows += [
        (
            of_question(a.name, clauses(changed), several),
            a.pooled.title,
            *(blocks.figure(found) if found else _("by version") for found in (a.unchanged, a.headline)),
        )
        for a in material.analyses
        if (changed := changes(a.standing))
    ]
    if rows:
        yield Table([_("Change"), _("Coefficient"), _("Before"), _("After")], rows)
    if effects:
        yield Text(_("Each figure before is of all ratings, with that one step of reading undone."), "note")
    if leaves_cells_unread(material):
        text = _("Titles, totals, unused tables and rows without an item hold no ratings, so have no figure before.")
        yield Text(text, "note")
    if len(rows) == len(effects):
        yield Text(_("The lead merged no labels and left no rater out."))
    if left_out := left_out_table(material.standings[0]).rows():
        yield Table([_("Left out"), _("Why")], left_out, (22, 78))


def limits(outcome: Outcome) -> list[str]:
    analysis, ways = outcome.analysis, outcome.ways
    counted = (
        (
            analysis.items - analysis.pairable_items,
            _("Items with fewer than two ratings, which the agreement figures say nothing about: {n:,}."),
        ),
        (
            outcome.open,
            _(
                "Items that are still open and have no final label: {n:,}. They are the harder ones, so the "
                "settled items are not a random part of the batch."
            ),
        ),
        (
            ways.get("majority", 0) + ways.get("median", 0),
            _("Items settled by a vote, without a check of each one: {n:,}."),
        ),
        (ways.get("suggested", 0), _("Final labels that are a statistical model's suggestion: {n:,}.")),
        (
            ways.get("excluded", 0),
            _("Items that were excluded: {n:,}. Their ratings still count in the agreement figures."),
        ),
    )
    found = [text.format(n=n) for n, text in counted if n]
    found += [f.message for f in findings(analysis) if f.code in ("too_few_items", "dominant_label", "rare_label")]
    if analysis.standing.settings.headline_chosen:
        found.append(_("The lead chose the headline coefficient; it was not set by the design of the study."))
    if analysis.versions and analysis.headline:
        found.append(_("The headline spans several versions of the guideline."))
    return found


def general_limits() -> list[str]:
    return [
        _(
            "Agreement is not correctness: raters who share a misunderstanding agree. Only an audit or gold "
            "labels measure errors."
        ),
        _(
            "The intervals allow for the choice of items, not of raters, and take the ratings to have been "
            "made independently."
        ),
    ]


def _design(analysis: Analysis, guideline: str | None) -> Iterator[str]:
    raters, per_item = analysis.raters, analysis.coverage.ratings_per_item or {0: 0}
    scales = {
        "nominal": _("nominal"),
        "ordinal": _("ordinal"),
        "interval": _("interval"),
        "ratio": _("ratio"),
        "set": _("non-exclusive"),
        "span": _("span"),
        "box": _("box"),
    }
    low, high = min(per_item), max(per_item)
    yield _(
        "For “{question}”, {raters} gave {ratings:,} ratings to {items} ({each} per item), using {n:,} {scale} "
        "labels ({labels})."
    ).format(
        question=analysis.name,
        raters=_("unnamed raters") if raters is None else _("{n:,} raters").format(n=raters),
        ratings=analysis.ratings,
        items=items_text(analysis.items),
        each=low if low == high else _("{} to {}").format(low, high),
        n=len(analysis.categories),
        scale=scales.get(analysis.scale, analysis.scale),
        labels=listed(analysis.categories),
    )
    if guideline:
        yield _("The guideline was {version}.").format(version=guideline.rstrip("."))
    if analysis.pairable_items < analysis.items:
        share = blocks.share(analysis.pairable_items, analysis.items).text
        yield _("Of the items, {n:,} ({share}) were rated at least twice.").format(
            n=analysis.pairable_items, share=share
        )


def _reliability(analysis: Analysis) -> Iterator[str]:
    for part in analysis.parts:
        found = part.pooled
        if found.value is None:
            yield _("{name} was undefined. {reason}").format(name=found.title, reason=found.undefined)
            continue
        facts = [_("95% CI {interval}").format(interval=found.shown_interval(2))] if found.ci95 else []
        facts.append(f"N = {found.n:,}")
        if found.observed is not None and found.chance:
            facts.append(_("observed agreement {:.1%}, expected by chance {:.1%}").format(found.observed, found.chance))
        text = (
            _("Before adjudication, {name} was {value} ({facts}).")
            if part is analysis
            else _("Under guideline {version}, before adjudication, {name} was {value} ({facts}).")
        )
        yield text.format(version=part.name, name=found.title, value=found.shown(found.value, 2), facts=clauses(facts))
    if analysis.pooled.name == "pairwise_f1" and analysis.pooled.note:
        yield analysis.pooled.note
    if changed := changes(analysis.standing):
        yield _("This is after these changes: {changes}.").format(changes=clauses(changed))
        if analysis.unchanged:
            yield _("On all ratings as collected: {figure}.").format(figure=analysis.unchanged)


def methods(outcome: Outcome, plan: ExportPlan) -> str:
    analysis, ways = outcome.analysis, outcome.ways
    origin_names = {
        "unanimous": _("unanimous agreement"),
        "single": _("a single rating"),
        "expert": _("expert adjudication"),
        "discussion": _("discussion"),
        "revote": _("a second vote"),
        "majority": _("majority vote"),
        "median": _("the median rating"),
        "suggested": _("a consensus model"),
    }
    said = [*_design(analysis, plan.guideline)]
    if words := (plan.sampling or "").strip():
        said.append(words if words.endswith((".", "。", "!", "?")) else words + ".")
    said += _reliability(analysis)
    if origins := [f"{phrase} ({items_text(ways[way])})" for way, phrase in origin_names.items() if way in ways]:
        said.append(_("Final labels came from {origins}.").format(origins=phrases(origins)))
    for n, text in (
        (ways.get("excluded", 0), _("We excluded {items}.")),
        (outcome.open, _("We left {items} unresolved.")),
    ):
        if n:
            said.append(text.format(items=items_text(n)))
    if (audit := audit_result(analysis.standing)) and audit.verdict != "unfinished":
        text = _(
            "An audit of a random sample put the error rate of the final labels, with its {confidence:.0%} CI, "
            "at {rate}."
        )
        said.append(text.format(confidence=audit.confidence, rate=error_text(audit.overall)))
    return sentences(*said)

"""Phrases that the window, the terminal and the reports share."""

from review_app.model.i18n import _, listed, ngettext, phrases, sentences
from review_app.model.mapping import Role
from review_app.model.version import Version
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.bridges import Bridge
from review_app.review.figures.coverage import Correctness, Coverage
from review_app.review.figures.rater_profiles import RaterProfile
from review_app.review.standing import Standing
from review_app.stats.coefficient import Coefficient
from review_app.stats.raters import Rate


def rate_text(rate: Rate | None) -> str:
    if rate is None or rate.ci95 is None:
        return "–"
    return _("{share:.0%} ({low:.0%} to {high:.0%}) of {n:,}").format(
        share=rate.share, low=rate.ci95[0], high=rate.ci95[1], n=rate.of
    )


def figure_text(found: Coefficient) -> str:
    if found.value is None:
        return "–"
    return f"{found.shown(found.value, 2)} ({found.shown_interval(2)})".removesuffix(" ()")


def figure_names() -> dict[str, str]:
    """Of those that each label has."""
    return {"category_kappa": _("Kappa"), "positive_agreement": _("Positive agreement"), "category_f1": "F1"}


def range_text(found: Coefficient) -> str:
    if found.allows_for_chance:
        return _("1 is full agreement and 0 is no better than chance.")
    return _("It runs from no agreement to full agreement, and makes no allowance for chance.")


def with_marks_note(text: str, analysis: Analysis) -> str:
    """And how the raters' figures are to be read, where answers are made of marks."""
    if analysis.votes.scale.placed:
        return sentences(
            text, _("Kappa gives partial credit by F1. Deviation and confusions count single marks, not items.")
        )
    if analysis.votes.marking:
        return sentences(text, _("Kappa, deviation and confusions go label by label, not by whole sets."))
    return text


def items_text(n: int) -> str:
    return ngettext("{n:,} item", "{n:,} items", n).format(n=n)


def raters_text(n: int | None) -> str:
    return _("unnamed raters") if n is None else ngettext("{n:,} rater", "{n:,} raters", n).format(n=n)


def rater_title(profile: RaterProfile) -> str:
    return f"{profile.rater} {_('(model)')}" if profile.is_model else profile.rater


def of_question(name: str, text: str, among_several: bool) -> str:
    """With the question's name before it, where the reader could not tell otherwise."""
    return f"{name}: {text}" if name and among_several else text


def counts_text(analysis: Analysis) -> str:
    parts = [
        items_text(analysis.items),
        raters_text(analysis.raters),
        ngettext("{n:,} rating", "{n:,} ratings", analysis.ratings).format(n=analysis.ratings),
        ngettext("{n:,} conflict", "{n:,} conflicts", analysis.conflicts).format(n=analysis.conflicts),
    ]
    thin = analysis.items - analysis.pairable_items
    return phrases(parts) + (_(" ({n:,} with fewer than two ratings left out)").format(n=thin) if thin else "")


def coverage_text(coverage: Coverage) -> str:
    if not coverage.below_target and coverage.target > 1:
        return _("Every item has at least {target} ratings, which is the target.").format(target=coverage.target)
    text = _("Rated twice or more: {count:,} of {of:,} items. Below the target of {target} ratings: {below:,}.")
    return text.format(**vars(coverage.rated_twice), target=coverage.target, below=coverage.below_target)


def gold_text(found: Correctness) -> str:
    text = _("Right by the gold labels: final labels {final}; the majority {majority}.")
    return text.format(final=rate_text(found.final_labels), majority=rate_text(found.majority))


def bridge_text(bridge: Bridge) -> str:
    text = _(
        "Bridge: {items} rated under both {earlier} and {later}. On those, agreement went from {before} to "
        "{after}, and the majority changed for {count:,} of {of:,}."
    )
    before, after = (found.shown(found.value, 2) for found in (bridge.before, bridge.after))
    return text.format(
        items=items_text(bridge.items),
        earlier=bridge.earlier,
        later=bridge.later,
        before=before,
        after=after,
        **vars(bridge.majority_changed),
    )


def changes(standing: Standing) -> list[str]:
    """All that makes the figures differ from those of the imported ratings."""
    merges = (*standing.settings.merges.items(), *standing.view.merges)
    without = list(dict.fromkeys((*standing.setup.left_out, *standing.view.without)))
    return [
        *map(str, standing.view.conditions),
        *(_("“{label}” counted as “{into}”").format(label=label, into=into) for label, into in merges),
        *([_("without {raters}").format(raters=listed(without, 4))] if without else []),
    ]


def how_read(version: Version) -> list[str]:
    """The mapping in a line for each kind of table, since a terminal has no preview."""
    names = {Role.ITEM: _("item"), Role.TEXT: _("text"), Role.RATER: _("rater"), Role.QUESTION: _("question"),
             Role.LABEL: _("labels"), Role.COUNT: _("counts"), Role.GOLD: _("gold")}  # fmt: skip
    alike: dict[str, list[str]] = {}
    for table in (table for table in version.mapping.tables if table.used):
        roles = [
            f"{name}: {listed([table.columns[n].name for n in found], 6)}"
            for role, name in names.items()
            if (found := table.having(role))
        ]
        layout = _("one rater's table") if table.table_rater else table.platform or table.layout
        alike.setdefault(f"{layout} ({'; '.join(roles)})", []).append(table.grid)
    return [
        _("Read {tables} as {layout}.").format(tables=listed(tables, 3), layout=layout)
        for layout, tables in alike.items()
    ]

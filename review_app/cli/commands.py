"""The commands. Each opens a `Review`, asks it one thing and prints the answer."""

import sys
from collections.abc import Sequence
from typing import Any

import click

from review_app.cli.opening import open_project, open_sources
from review_app.cli.options import name_option, source_options
from review_app.cli.terminal import clear_progress, say
from review_app.model.errors import ReviewError, SourceChanged
from review_app.model.i18n import _, clauses, ngettext


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--by", metavar="COLUMN", help="Also give the figures for each value of an item column.")
@click.option("--trend-by", metavar="COLUMN", help="The column that orders the trend, if it is not found by itself.")
@click.option("--bootstrap", is_flag=True, help="Add intervals from 2,000 resamples of the items.")
@click.option("--require", type=float, metavar="0.7", help="Exit with 1 unless every headline reaches this.")
@source_options
def stats(
    sources: Sequence[str],
    as_json: bool,
    by: str | None,
    trend_by: str | None,
    bootstrap: bool,
    require: float | None,
    **keywords: Any,
) -> None:
    """Show agreement and what explains it."""
    import msgspec

    try:
        review = open_sources(sources, **keywords)
    except SourceChanged as changed:
        message = _(
            "{source} has changed since {project} was made. These figures are of the file as it is now, "
            "without that project's steps."
        )
        say(message.format(source=changed.source, project=changed.project))
        review = open_sources(sources, fresh=True, **keywords)
    result = review.agreement(by, trend_by=trend_by, bootstrap=bootstrap)
    output = msgspec.json.format(msgspec.json.encode(result.to_dict())).decode() if as_json else str(result)
    clear_progress()
    click.echo(output)
    if require is not None and (missed := result.below(require)):
        say(_("Below the required {required:g}: {figures}").format(required=require, figures=clauses(missed)))
        sys.exit(1)


@click.command()
@click.option(
    "--order",
    default="agreement",
    metavar="agreement|doubt|dispute",
    help="Lowest P_i first; most likely wrong first, of every undecided item; or grouped by the labels in dispute.",
)
@click.option("--max-agreement", metavar="1/3", help="Only items whose P_i is at most this. Fractions are exact.")
@click.option("--differs", metavar="RATER", help="The undecided items on which this rater or model differs.")
@click.option("--all", "everything", is_flag=True, help="Unanimous and single-rating items too: the whole batch.")
@click.option("--exact-csv", is_flag=True, help="Put no apostrophe before cells that a spreadsheet would run.")
@source_options
def conflicts(sources: Sequence[str], exact_csv: bool, **keywords: Any) -> None:
    """Print the open conflicts as CSV."""
    from review_app.review.items.queue_table import Wanted
    from review_app.review.outputs.exports import write_queue

    wanted = Wanted(*(keywords.pop(name) for name in ("order", "max_agreement", "differs", "everything")))
    review = open_sources(sources, **keywords)
    written = write_queue(review.standings(), wanted, sys.stdout.buffer, exact_csv)
    for name in [standing.question.name for standing in review.standings()] if wanted.order == "doubt" else ():
        say(_("“{}”: about {:,} to {:,} labels are likely wrong.").format(name, *review.wrong_labels_left(name)))
    if written.guarded_cells:
        say(str(written))


@click.command()
@click.option("-o", "--output", required=True, metavar="P.review", help="The project to make.")
@name_option
@source_options
def new(sources: Sequence[str], output: str, **keywords: Any) -> None:
    """Make a project."""
    try:
        review = open_sources(sources, **keywords)
    except SourceChanged as changed:
        say(
            _("{source} has changed, so the decisions in {project} stay there.").format(
                source=changed.source, project=changed.project
            )
        )
        review = open_sources(sources, fresh=True, **keywords)
    review.save(output)
    say(_("Made {path}").format(path=output))


@click.command()
@click.argument("project", metavar="P.review")
@click.option(
    "--from", "table", metavar="FILE", help="A table with item, final_label and optionally question and note."
)
@click.option("--majority", is_flag=True, help="Settle the open items on which more than half agree.")
@click.option("--plurality", is_flag=True, help="Settle the open items on which one label leads.")
@click.option("--median", is_flag=True, help="Settle the open items of an ordered scale by their middle rating.")
@click.option("--revote", is_flag=True, help="Settle the open items on which more than half of the second round agree.")
@click.option("--suggested", is_flag=True, help="Accept the model's likely suggestions for the open items.")
@click.option("--above", type=float, default=0.9, show_default=True, help="The probability that --suggested asks for.")
@click.option("--new-labels", is_flag=True, help="Let FILE name labels that no rater used.")
@click.option("--question", metavar="NAME", help="Only this question.")
@name_option
def decide(
    project: str,
    table: str | None,
    new_labels: bool,
    above: float,
    question: str | None,
    name: str | None,
    **votes: bool,
) -> None:
    """Record decisions, as one step."""
    from review_app.review.voting import left_open

    kinds = [kind for kind, wanted in votes.items() if wanted]
    if len(kinds) + bool(table) != 1:
        raise ReviewError(_("Give one of --from, --majority, --plurality, --median, --revote and --suggested."))
    review = open_project(project, name=name, question=question)
    plans = review.majority(kind=kinds[0], above=above) if kinds else []
    count = review.decide_from(table, new_labels=new_labels) if table else sum(len(plan.items) for plan in plans)
    say(ngettext("Decided {n:,} item.", "Decided {n:,} items.", count).format(n=count))
    for standing, plan in zip(review.standings(), plans, strict=False):
        if reasons := left_open(plan):
            say(
                _("Still open in “{question}”: {reasons}.").format(
                    question=standing.question.name, reasons=clauses(reasons)
                )
            )


@click.command()
@click.argument("project", metavar="P.review")
@name_option
def undo(project: str, name: str | None) -> None:
    """Take the last step back."""
    say(_("Undone: {step}").format(step=open_project(project, name=name).undo().step.summary))


@click.command()
@click.argument("project", metavar="P.review")
@name_option
def redo(project: str, name: str | None) -> None:
    """Take an undone step again."""
    say(_("Redone: {step}").format(step=open_project(project, name=name).redo().step.summary))


COMMANDS = [stats, conflicts, new, decide, undo, redo]

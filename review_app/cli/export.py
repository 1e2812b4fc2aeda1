"""The `export` command."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import click

from review_app.cli.opening import open_sources
from review_app.cli.options import source_options
from review_app.cli.terminal import say


@click.command()
@click.option("--labels", metavar="FILE", help="The final labels, as .xlsx, .csv, .jsonl or .parquet.")
@click.option(
    "--training-data", metavar="FILE", help="The settled items with the source's fields, as .jsonl or .parquet."
)
@click.option("--ratings", metavar="FILE", help="Every rating in a row of its own, in any format of --labels.")
@click.option("--workbook-copy", metavar="FILE", help="A copy of the source workbook with the labels beside its rows.")
@click.option("--rater-report", metavar="FILE", help="The rater-deviation report, as .xlsx or .html.")
@click.option("--feedback", metavar="FOLDER", help="A feedback sheet for each rater.")
@click.option("--report", metavar="FILE", help="The quality report, as .html.")
@click.option("--log", metavar="FILE", help="The whole history, in any format of --labels.")
@click.option("--resolve", metavar="majority|median|suggested", help="Give open items this label, in the output only.")
@click.option("--settled-only", is_flag=True, help="Only the items that have a final label.")
@click.option("--column-per-question", is_flag=True, help="One row for each item, with its questions side by side.")
@click.option("--rater-votes", is_flag=True, help="Add a column with each rater's vote.")
@click.option("--soft-labels", is_flag=True, help="Add each label's share of the votes and its probability.")
@click.option("--exact-csv", is_flag=True, help="Put no apostrophe before cells that a spreadsheet would run.")
@click.option("--pseudonyms", is_flag=True, help="Replace the raters' names.")
@click.option("--pseudonym-key", metavar="FILE", help="Who is behind each pseudonym, as .csv or .xlsx.")
@click.option("--accept-losses", is_flag=True, help="Copy the workbook even if the copy loses something.")
@click.option("--feedback-format", metavar="html|xlsx", default="html", help="The feedback sheets' format.")
@click.option("--title", metavar="TEXT", help="The quality report's title.")
@click.option("--guideline", metavar="TEXT", help="The guideline's version, for the quality report.")
@click.option("--sampling", metavar="TEXT", help="How the items rated twice were chosen, for the quality report.")
@click.option("--by", metavar="COLUMN", help="The item column whose groups the quality report compares.")
@source_options
def export(sources: Sequence[str], **keywords: Any) -> None:
    """Write final labels, reports, feedback sheets and the decision log."""
    from review_app.review.outputs.exports import ExportPlan

    options = {field.name: keywords.pop(field.name) for field in fields(ExportPlan)}
    say(str(open_sources(sources, **keywords).export(**options)))

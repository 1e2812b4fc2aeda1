"""The options that every command which reads a source takes."""

from collections.abc import Callable
from typing import Any

import click

_REPEATED = {
    "--sheet": ("NAME", "Read only this sheet."),
    "--item": ("COLUMN", "The item's key; repeat for a composite key."),
    "--rater": ("COLUMN", "The rater's name in a long table; repeat for each rater column of a wide one."),
    "--label": ("COLUMN", "The label; repeat for several questions."),
    "--text": ("COLUMN", "The item's text."),
    "--gold": ("COLUMN", "The true label."),
    "--time": ("COLUMN", "When the rating was given."),
    "--guideline-version": ("COLUMN", "The version of the guideline."),
    "--missing": ("TOKEN", "A cell that means “not rated”."),
    "--not-missing": ("TOKEN", "A cell that is a label, although it looks like a gap."),
    "--exclude-rater": ("NAME", "Leave this rater out."),
    "--model-rater": ("NAME", "A rater or column of predictions, compared with the people but not counted."),
    "--always-review": ("LABEL", "Votes skip the items on which anybody chose this label."),
}
_SINGLE = {
    "--layout": ("wide|long|counts|transposed", "The table's layout."),
    "--scale": ("nominal|ordinal|interval|ratio|set|span|box", "What the labels mean."),
    "--categories": ("A,B,C", "All the labels, in order."),
    "--header-row": ("N|none", "The header's row, from 1."),
    "--encoding": ("NAME", "The encoding of text files that are not Unicode."),
    "--blank-means": ("LABEL", "The label that a blank cell stands for."),
    "--mapping": ("FILE", "A mapping saved from the window."),
    "--question": ("NAME", "Only this question."),
    "--headline": ("NAME[:WEIGHTS]", "The coefficient to lead with, such as gwet_ac."),
    "--weights": ("FILE", "A table of agreement weights, with labels along its top and side."),
    "--gate": ("0.7,0.6,0.4", "Where pass, borderline and investigate begin."),
}
_SWITCHES = {
    "--keep-spellings": "Do not merge labels or names that differ only in case, spaces or form.",
    "--keep-key-spaces": "Do not trim item keys.",
    "--keep-repeats": "Count a rater's repeated ratings as further raters, not only the latest.",
    "--seats": "Rater columns are seats, not people: no rater figures.",
    "--pool-versions": "Give one headline over all versions of the guideline.",
}


name_option = click.option("--name", metavar="WHO", help="Who is recorded as taking the step.")


def source_options[F: Callable[..., Any]](command: F) -> F:
    return click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")(reading_options(command))


def reading_options[F: Callable[..., Any]](command: F) -> F:
    options = [
        *(click.option(name, multiple=True, metavar=shown, help=text) for name, (shown, text) in _REPEATED.items()),
        *(click.option(name, metavar=shown, help=text) for name, (shown, text) in _SINGLE.items()),
        *(click.option(name, is_flag=True, help=text) for name, text in _SWITCHES.items()),
        click.option("--tolerance", type=float, help="How far apart ordered ratings may lie without being a conflict."),
        click.option("--iou", type=float, help="How much two boxes must overlap to match. The default is 0.5."),
        click.option(
            "--offsets",
            type=click.Choice(["code-points", "utf-16"]),
            help="Whether spans count an emoji as one or two.",
        ),
        click.option("--target-ratings", type=int, help="How many ratings each item should have."),
        click.option(
            "--same-id", type=click.Choice(["same-item", "separate", "questions"]), help="What a reused id means."
        ),
        click.option("--blank-keys", type=click.Choice(["above", "skip"]), help="What a rating with no item means."),
        click.option(
            "--join-by-position/--no-join-by-position", default=None, help="Match tables that have no key by row."
        ),
        click.option("--day-first/--month-first", default=None, help="How to read dates such as 01/02/2026."),
    ]
    for option in reversed(options):
        command = option(command)
    return command

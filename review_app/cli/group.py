"""The command line as a whole: its commands, and a source alone for the window."""

import glob
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from review_app.cli import commands, export, rounds
from review_app.cli.language import offer_language, take_language
from review_app.cli.options import reading_options
from review_app.cli.terminal import showing_progress
from review_app.model.errors import Cancelled


class _WindowByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        word = args[0] if args else ""
        # A bare word that is no file is a mistyped command, and is reported as one.
        is_source = bool(word) and not word.startswith("-") and (Path(word).suffix or os.path.lexists(word))
        opens_window = not args or (word not in self.commands and is_source)
        return super().parse_args(ctx, ["window", *args] if opens_window else args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            # Click would exit with 1, which here says that agreement is too low.
            raise Cancelled from None


@click.command(hidden=True)
@click.argument("sources", nargs=-1, type=click.Path(path_type=Path))
@reading_options
def window(sources: tuple[Path, ...], **keywords: Any) -> None:
    """Open the window."""
    context = click.get_current_context()
    given = [name for name in keywords if context.get_parameter_source(name) is ParameterSource.COMMANDLINE]
    context.obj(list(sources), {name: keywords[name] for name in given})


@click.group(
    cls=_WindowByDefault,
    commands=[window, *commands.COMMANDS, export.export, *rounds.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="review-app")
def cli() -> None:
    """See how well raters agree, settle their conflicts and export final labels.

    `review-app [SOURCE...]` opens the window. A SOURCE is one or more files, a folder, a zip or a .review project.
    """


offer_language(cli)


def _arguments() -> list[str]:
    """Windows' shells leave `*` to the program. Click would also take `[1]` and `?` for patterns."""

    def expanded(word: str) -> list[str]:
        pattern = "*".join(map(glob.escape, word.split("*")))
        return (sys.platform == "win32" and "*" in word and sorted(glob.glob(pattern))) or [word]  # noqa: PTH207

    return [found for word in sys.argv[1:] for found in expanded(word)]


def run(open_window: Callable[[list[Path], dict[str, Any]], None]) -> None:
    arguments = take_language(cli, _arguments())
    with showing_progress():
        cli(arguments, prog_name="review-app", obj=open_window)

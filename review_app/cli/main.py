"""`review-app`: the window, or one of the commands. Nothing heavy is imported until it is known which."""

import atexit
import gc
import glob
import io
import os
import sys
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from review_app.cli import commands, export, rounds
from review_app.cli.language import offer_language, take_language
from review_app.cli.options import reading_options
from review_app.cli.terminal import complain, showing_progress
from review_app.model.crash_log import log_crash
from review_app.model.errors import Cancelled, ReviewError
from review_app.model.i18n import _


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
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise ReviewError(
            _("There is no display to open the window on. `review-app --help` lists what works without one.")
        )
    try:
        from review_app.gui.app import run
    except ImportError as error:
        message = _(
            "Qt cannot be loaded ({cause}). `python3 packaging/bootstrap.py` in the project's folder sets up "
            "what it needs."
        )
        raise ReviewError(message.format(cause=error)) from error
    source = click.get_current_context().get_parameter_source
    run(list(sources), {name: value for name, value in keywords.items() if source(name) is ParameterSource.COMMANDLINE})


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


def main() -> None:
    # No matrix here is large enough for threads, and idle ones would keep a core busy while the file is read.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage, so collecting only slows the start and the exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        arguments = take_language(cli, _arguments())
        with showing_progress():
            cli(arguments, prog_name="review-app")
    except ReviewError as error:
        complain(str(error))
        sys.exit(2)
    except click.ClickException as error:
        complain(error.format_message())
        sys.exit(2)
    except (Cancelled, KeyboardInterrupt):
        complain(_("Stopped."))
        sys.exit(130)
    except MemoryError:
        complain(_("There is not enough memory for this. Close other programs, or split the file."))
        sys.exit(2)
    except SystemExit:
        raise
    except BaseException as error:
        # A panic in a library written in Rust is no `Exception`.
        message = _("Something unexpected went wrong ({cause}). Nothing was lost. The details are in {log}.")
        complain(message.format(cause=repr(error), log=log_crash(error)))
        sys.exit(2)

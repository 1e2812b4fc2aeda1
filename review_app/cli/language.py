"""`--language`, and the help in that language."""

import gettext
import inspect
import os

import click

from review_app.model import i18n
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.resources import resource

_OPTION = "--language"


def offer_language(group: click.Group) -> None:
    """For the help. The option is taken out before the commands see it, so that it also governs their errors."""
    click.option(_OPTION, metavar="en|zh", expose_value=False, help="The language of messages and reports.")(group)


def take_language(group: click.Group, args: list[str]) -> list[str]:
    """Puts the language into force, and returns the other arguments."""
    rest, words = [], iter(args)
    for word in words:
        if word == "--":
            rest += [word, *words]
        elif word.partition("=")[0] == _OPTION:
            name = word.partition("=")[2] or next(words, "")
            if i18n.first_known([name])[:2] != name[:2].lower():
                raise ReviewError(
                    _("--language is one of: {names}.").format(names=" | ".join(c[:2] for c in i18n.LANGUAGES))
                )
            os.environ[i18n.LANGUAGE_VARIABLE] = name
            i18n.use_language(name)
        else:
            rest.append(word)
    if i18n.language() != "en":
        _translate_help(group)
    return rest


def _translate_help(group: click.Group) -> None:
    # Click looks its own words up in gettext's default domain, by this variable.
    os.environ["LANGUAGE"] = i18n.language()
    gettext.bindtextdomain(i18n.DOMAIN, resource("locale"))
    gettext.textdomain(i18n.DOMAIN)
    for described in with_help(group):
        described.help = i18n._(inspect.cleandoc(described.help or ""))


def with_help(group: click.Group) -> list[click.Command | click.Option]:
    commands = [group, *group.commands.values()]
    options = [option for command in commands for option in command.params if isinstance(option, click.Option)]
    everything: list[click.Command | click.Option] = [*commands, *options]
    return [described for described in everything if described.help]

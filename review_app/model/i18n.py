"""The one gettext catalogue for the window, messages and reports."""

import gettext
import re

_catalogue = gettext.NullTranslations()


def _(message: str) -> str:
    return _catalogue.gettext(message)


def ngettext(singular: str, plural: str, n: int) -> str:
    return _catalogue.ngettext(singular, plural, n)


def pgettext(context: str, message: str) -> str:
    """For a word with two meanings, which another language may not share."""
    return _catalogue.pgettext(context, message)


def listed(names: list[str] | tuple[str, ...], most: int = 8) -> str:
    """Names for a message: `a, b, c and 4 more`."""
    shown = ", ".join(shortened(name) for name in names[:most])
    if len(names) <= most:
        return shown
    return _("{names} and {n:,} more").format(names=shown, n=len(names) - most)


def shortened(text: str, most: int = 40) -> str:
    line = " ".join(text[: most * 4].split())
    return line if len(line) <= most else line[: most - 1] + "…"


def printable(text: str) -> str:
    """Users' text must not steer a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)

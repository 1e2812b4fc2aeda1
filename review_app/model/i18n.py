"""The one gettext catalogue for the window, messages and reports."""

import gettext
import locale
import os
import re
import sys
from collections.abc import Iterable

from review_app.model.resources import resource

DOMAIN = "review_app"
LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
LANGUAGE_VARIABLE = "REVIEW_APP_LANGUAGE"
_catalogue, _language = gettext.NullTranslations(), "en"


def first_known(names: Iterable[str]) -> str:
    """Of locales in order of preference, such as `zh-Hans-CN` or `en_GB.UTF-8`, the first that we speak."""
    known = {code[:2]: code for code in LANGUAGES}
    return next((known[stem] for name in names if (stem := re.split("[-_.]", name.lower())[0]) in known), "en")


def system_language() -> str:
    """Without Qt, which knows it better for the window."""
    variables = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    names = next(filter(None, variables), "")
    if sys.platform == "win32" and not names:
        import ctypes

        names = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return first_known(names.split(":"))


def asked_language() -> str:
    return os.environ.get(LANGUAGE_VARIABLE, "")


def use_language(name: str) -> None:
    """Messages, findings and reports are in this language from now on: `en` or `zh`."""
    global _catalogue, _language
    _language = first_known([name])
    _catalogue = gettext.translation(DOMAIN, resource("locale"), [_language], fallback=True)


def language() -> str:
    return _language


def _(message: str) -> str:
    return _catalogue.gettext(message)


def ngettext(singular: str, plural: str, n: int) -> str:
    return _catalogue.ngettext(singular, plural, n)


def pgettext(context: str, message: str) -> str:
    """For a word with two meanings, which another language may not share."""
    return _catalogue.pgettext(context, message)


def listed(names: list[str] | tuple[str, ...], most: int = 8) -> str:
    """Names for a message: `a, b, c and 4 more`."""
    shown = pgettext("between names", ", ").join(shortened(name) for name in names[:most])
    if len(names) <= most:
        return shown
    return _("{names} and {n:,} more").format(names=shown, n=len(names) - most)


def phrases(parts: Iterable[str | None]) -> str:
    return pgettext("between phrases", ", ").join(filter(None, parts))


def clauses(parts: Iterable[str | None]) -> str:
    return pgettext("between clauses", "; ").join(filter(None, parts))


def sentences(*parts: str | None) -> str:
    """Chinese puts no space after its full stop."""
    return "".join(part if part.endswith("。") else part + " " for part in filter(None, parts)).rstrip()


def shortened(text: str, most: int = 40) -> str:
    line = " ".join(text[: most * 4].split())
    return line if len(line) <= most else line[: most - 1] + "…"


def printable(text: str) -> str:
    """Users' text must not steer a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)

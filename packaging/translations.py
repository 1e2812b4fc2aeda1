"""Brings the catalogues up to date with the code, compiles them, and lists what is still to translate.

python packaging/translations.py
"""

import ast
import inspect
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from string import Formatter
from typing import IO

from babel.messages.catalog import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from review_app.cli.group import cli
from review_app.cli.language import with_help
from review_app.model.i18n import DOMAIN, LANGUAGES

ROOT = Path(__file__).resolve().parent.parent
TRANSLATED = [code for code in LANGUAGES if code != "en"]
MARKS = ("_", "ngettext", "pgettext")
# Click's own words that a user of our commands commonly meets.
_CLICK = (
    "Usage:",
    "Options",
    "Commands",
    "required",
    "default: {default}",
    "Show this message and exit.",
    "Show the version and exit.",
    "Try '{command} {option}' for help.",
    "Error: {message}",
    "Missing argument",
    "Missing option",
    "No such command {name!r}.",
    "No such option {name!r}.",
    "Invalid value for {param_hint}: {message}",
    "Aborted!",
    ("Did you mean {possibility}?", "(Did you mean one of: {possibilities}?)"),
)


def catalogue_path(language: str, suffix: str) -> Path:
    return ROOT / "resources" / "locale" / language / "LC_MESSAGES" / f"{DOMAIN}{suffix}"


def read_catalogue(language: str) -> Catalog:
    with catalogue_path(language, ".po").open("rb") as file:
        return read_po(file, language, abort_invalid=True)


def _marked_in_python(file: IO[bytes], *_settings: object, **_options: object) -> Iterator[tuple[object, ...]]:
    """Babel's own reader misses what stands inside an f-string before Python 3.12."""
    calls = [node for node in ast.walk(ast.parse(file.read())) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if (name := getattr(call.func, "id", "")) in MARKS:
            yield (
                call.lineno,
                name,
                tuple(arg.value if isinstance(arg, ast.Constant) else None for arg in call.args),
                [],
            )


def marked_messages() -> Catalog:
    found = Catalog()
    for folder, method in (
        ("review_app", ("**.py", _marked_in_python)),
        ("resources/templates", ("**.html", "jinja2.ext:babel_extract")),
    ):
        for file, _line, text, _comments, context in extract_from_dir(ROOT / folder, [method]):
            known = found.add(text, locations=[(Path(file).as_posix(), None)], context=context)
            known.flags.clear()
    for text in (*(inspect.cleandoc(described.help) for described in with_help(cli)), *_CLICK):
        found.add(text, locations=[("cli", None)]).flags.clear()
    return found


def _forms(text: str | tuple[str, ...] | list[str]) -> list[str]:
    return [text] if isinstance(text, str) else list(text)


def _placeholders(text: str) -> Counter[object]:
    """With the command line's options, which must be spelt alike too."""
    fields = [field[1:] for field in Formatter().parse(text) if field[1] is not None]
    options = re.findall(r"--[a-z][a-z-]*[a-z]", text)
    return Counter(
        [*(field for field in fields if not field[0]), *{field for field in fields if field[0]}, *{*options}]
    )


def _fault(wanted: Message, given: Message | None) -> str:
    if given is None or given.fuzzy or not all(_forms(given.string or "")):
        return "not translated"
    if any(_placeholders(form) != _placeholders(_forms(wanted.id)[-1]) for form in _forms(given.string)):
        return "other placeholders"
    return ""


def faults(marked: Catalog, catalogue: Catalog) -> Iterator[str]:
    for message in marked:
        if message.id and (fault := _fault(message, catalogue.get(message.id, message.context))):
            yield f"{message.locations[0][0]}: {fault}: {message.id!r}"


def renew(marked: Catalog, language: str) -> Catalog:
    catalogue = read_catalogue(language)
    catalogue.update(marked, no_fuzzy_matching=True, update_creation_date=False)
    catalogue.obsolete.clear()
    with catalogue_path(language, ".po").open("wb") as file:
        write_po(file, catalogue, width=0, include_lineno=False)
    with catalogue_path(language, ".mo").open("wb") as file:
        write_mo(file, catalogue)
    return catalogue


if __name__ == "__main__":
    messages = marked_messages()
    sys.exit("\n".join(fault for code in TRANSLATED for fault in faults(messages, renew(messages, code))) or None)

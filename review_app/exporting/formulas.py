"""Spreadsheet formulas that follow renamed sheets, ranges, tables and texts."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

_STRING = r'"(?P<string>(?:[^"]|"")*)"'
_TOKEN = re.compile(
    rf"{_STRING}"
    r"|'(?P<quoted>(?:[^']|'')+)'!"
    r"|\[(?P<column>(?:'.|[^\[\]'])*)\]"
    r"|(?<![#\w])(?P<sheet>[\w.]+(?::[\w.]+)?)!"
    r"|(?P<word>[\w.\\]+)(?![\w.\\(])"
)
_OUTSIDE = re.compile(r"(?<![\w\[\]])\[\d+\]|GETPIVOTDATA\(")
_PARAMETER = "_xlpm."


def reaches_outside(formula: str) -> bool:
    """Whether it reads another workbook or a pivot table."""
    return bool(_OUTSIDE.search(re.sub(_STRING, "", formula)))


def identifier(text: str) -> str:
    return re.sub(r"[^\w.\\]", "_", text)


@dataclass(frozen=True)
class Renaming:
    """The keys are case-folded, because formulas ignore case."""

    sheets: Mapping[str, str]
    names: Mapping[str, str]
    """Of ranges and tables."""
    columns: Mapping[str, str]
    text: Callable[[str], str]

    def formula(self, formula: str) -> str:
        return _TOKEN.sub(self._token, formula)

    def _token(self, found: re.Match[str]) -> str:
        if (string := found["string"]) is not None:
            return '"{}"'.format(self.text(string.replace('""', '"')).replace('"', '""'))
        if sheets := found["quoted"] or found["sheet"]:
            old = sheets.replace("''", "'").split(":")
            new = [self.sheets.get(title.casefold(), title) for title in old]
            return found[0] if new == old else "'{}'!".format(":".join(new).replace("'", "''"))
        if (column := found["column"]) is not None:
            heading = self.columns.get(re.sub("'(.)", r"\1", column).casefold())
            return "[{}]".format(re.sub(r"(['#@\[\]])", r"'\1", heading)) if heading else found[0]
        word = found["word"]
        if word.startswith(_PARAMETER):
            return _PARAMETER + identifier(self.text(word.removeprefix(_PARAMETER)))
        # A long number may be a rater's id.
        if word.isdigit() and len(word) > 5 and self.text(word) != word:
            return f'"{self.text(word)}"'
        return self.names.get(word.casefold(), word)

"""When two spellings are one name, and when text is a number."""

import re
import unicodedata
from functools import lru_cache

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
_WHOLE = re.compile(r"(-?\d+)(?:\.0+|,00?)")
# Three digits after a comma may as well be thousands, so those are left alone.
_DECIMAL_COMMA = re.compile(r"([-+]?\d+),(\d{1,2}|\d{4,})")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?", re.ASCII)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {ord("−"): ord("-")}
_PLAIN_FORMS = _INVISIBLE | _FULL_WIDTH


def folded_name(text: str) -> str:
    """Without the differences of case, spacing and full-width forms."""
    plain = text if text.isascii() else unicodedata.normalize("NFC", text).translate(_PLAIN_FORMS)
    return " ".join(plain.casefold().split())


def folded(text: str) -> str:
    """`folded_name`, and `1.0` is `1`, `2,5` is `2.5`."""
    name = folded_name(text)
    if match := _WHOLE.fullmatch(name):
        return match[1]
    if match := _DECIMAL_COMMA.fullmatch(name):
        return f"{match[1]}.{match[2]}"
    return name


def number(text: str) -> float | None:
    name = folded(text)
    return float(name) if len(name) < 40 and _NUMBER.fullmatch(name) else None


@lru_cache(1 << 14)
def natural_key(text: str) -> tuple[bool, float, list[str | int], str]:
    """Numbers by value, then words with `r2` before `r10`."""
    value = number(text)
    parts = re.split(r"([0-9]{1,18})", text.casefold())
    return value is None, value or 0.0, [int(p) if i % 2 else p for i, p in enumerate(parts)], text


def unused_name(name: str, taken: set[str], pattern: str = "{name} ({n})") -> str:
    """`name`, or a numbered form of it, which is then taken too."""
    candidate, n = name, 1
    while candidate in taken:
        n += 1
        candidate = pattern.format(name=name, n=n)
    taken.add(candidate)
    return candidate


def comma_separated(text: str) -> tuple[str, ...]:
    """With Western or Chinese commas."""
    return tuple(filter(None, map(str.strip, text.replace("，", ",").split(","))))


def display_width(text: str) -> int:
    """In letters. A Chinese character takes the room of two."""
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)

"""The ways in which tools count along a text. Python takes an emoji for one character, and JavaScript for two."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from difflib import Match, SequenceMatcher
from functools import lru_cache

Place = tuple[int, int]
DOUBLE = "[\U00010000-\U0010ffff]"


@lru_cache(64)
def _doubles(text: str) -> list[int]:
    """Where the characters that take two UTF-16 units begin, in those units."""
    return [match.start() + n for n, match in enumerate(re.finditer(DOUBLE, text))]


def from_utf16(text: str, place: Place) -> Place | None:
    doubles = _doubles(text)
    start, end = (offset - bisect_left(doubles, offset) for offset in place)
    halved = any(offset - 1 in doubles for offset in place)
    return None if halved or end > len(text) else (start, end)


def _with_returns(text: str, place: Place) -> Place:
    """Browsers show a Windows line break as one character."""
    breaks = [match.start() - n for n, match in enumerate(re.finditer("\r\n", text))]
    return place[0] + bisect_left(breaks, place[0]), place[1] + bisect_left(breaks, place[1])


def readings(text: str, place: Place) -> Iterator[Place | None]:
    yield place
    yield from_utf16(text, place)
    yield _with_returns(text, place)
    if narrow := from_utf16(text.replace("\r\n", "\n"), place):
        yield _with_returns(text, narrow)


def covers(text: str, place: Place | None, words: str) -> bool:
    """Label Studio quotes a line break as `\\n`, and is loose about spaces at the ends."""
    if place is None or place[1] > len(text):
        return False
    own = text[place[0] : place[1]]
    return own == words or own.replace("\\n", " ").split() == words.replace("\\n", " ").split()


def cuts_a_word(text: str, place: Place) -> bool:
    ends = (text[n - 1 : n + 1] for n in place if 0 < n < len(text))
    return text[place[0] : place[1]].strip() != text[place[0] : place[1]] or any(
        pair.isascii() and pair.isalnum() for pair in ends
    )


@lru_cache(64)
def _in_common(first: str, second: str) -> list[Match]:
    return SequenceMatcher(None, first, second, autojunk=len(first) > 2000).get_matching_blocks()


def carried_over(place: Place, text: str, other: str) -> Place:
    """The same words in a nearly identical text. Of no length if it lacks them."""
    start, end = place
    blocks = [own for own in _in_common(text, other) if own.size and own.a < end and own.a + own.size > start]
    if not blocks:
        return 0, 0
    return blocks[0].b + max(start - blocks[0].a, 0), blocks[-1].b + min(end - blocks[-1].a, blocks[-1].size)

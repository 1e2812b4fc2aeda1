"""Cells that hold several labels: `a|b`, `a; b`, a line each, or a list as JSON or Python writes it."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Mapping
from functools import lru_cache

import msgspec

from review_app.model.spelling import folded, number

_SIGNS = ("|", "\n", ";", "；", "#", "、")
_COMMAS = (",", "，")
"""Labels often contain these, so they take more evidence."""
_ENOUGH_CELLS = 3000
_key = lru_cache(1 << 16)(folded)


def literal(cell: str) -> object:
    """The list or object that a cell spells out, or None."""
    if not (text := cell.strip()).startswith(("[", "{", "(")):
        return None
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        try:
            value = ast.literal_eval(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return None
    return list(value) if isinstance(value, tuple | set) else value if isinstance(value, list | dict) else None


def _leaves(value: object) -> list[str]:
    if isinstance(value, dict) and len(value) == 1:
        return _leaves(*value.values())
    if not isinstance(value, list):
        return [] if value is None else [str(value)]
    # A list within the list is a path through a taxonomy.
    return [leaf for v in value for leaf in ([" > ".join(map(str, v))] if isinstance(v, list) else _leaves(v))]


def listed_labels(cell: str) -> list[str] | None:
    """The labels in `["a", "b"]`, `['a']`, `{"choices": ["a"]}` or `[{"rating": 4}]`, with any repeats."""
    # NumPy prints no commas, and Python would run such neighbours together.
    if re.fullmatch(r"\[('[^'\\]*',?\s*)+\]", cell):
        return re.findall(r"'([^']*)'", cell)
    value = literal(cell)
    if value is None or (cell.lstrip().startswith("(") and not re.search("['\"]", cell)):
        return None
    return _leaves(value)


def _pieces(cell: str, sign: str) -> list[str]:
    return [_key(piece) for piece in cell.split(sign) if piece.strip()]


def _joins_labels(sign: str, cells: Collection[str], known: set[str]) -> bool:
    """Whether what a sign joins also occurs alone, or in another order. The levels of `animal|cat` do neither."""
    joined = [
        pieces for cell in cells if sign in cell and number(cell) is None and len(pieces := _pieces(cell, sign)) > 1
    ]
    if any(known.issuperset(pieces) for pieces in joined):
        return True
    first, later = known | {pieces[0] for pieces in joined}, {piece for pieces in joined for piece in pieces[1:]}
    return len(first & later) > max(sign in _COMMAS, len(later) / 2 if sign in _COMMAS else len(later) / 4)


class Splitter:
    """Takes one question's cells apart, by the signs that its cells show to be separators."""

    def __init__(self, counts: Mapping[str, int], declared: Collection[str] = (), is_set: bool = False) -> None:
        self.lists = {cell: labels for cell in counts if (labels := listed_labels(cell)) is not None}
        plain = sorted((cell for cell in counts if cell not in self.lists), key=len)[:_ENOUGH_CELLS]
        whole = {*declared, *(label for labels in self.lists.values() for label in labels)}
        self._whole = set(map(_key, whole))
        known = self._whole | set(map(_key, plain))
        plain = [cell for cell in plain if _key(cell) not in self._whole]
        signs = [sign for sign in _SIGNS + _COMMAS if _joins_labels(sign, plain, known)]
        if is_set and not signs and not any(len(labels) > 1 for labels in self.lists.values()):
            between = (s for s in _SIGNS + _COMMAS if any(len(_pieces(cell, s)) > 1 for cell in plain))
            signs = list(between)[:1]
        signs += ["|"] * (is_set or bool(signs))
        phrases = {label for label in whole if any(sign in label for sign in signs)}
        phrases |= {phrase for sign in _COMMAS if sign in signs for phrase in _phrases(sign, plain, counts)}
        between_signs = "".join(map(re.escape, signs))
        kept = "".join(
            rf"\s*{re.escape(phrase.strip())}\s*(?![^{between_signs}])|" for phrase in sorted(phrases, key=len)[::-1]
        )
        self._label = re.compile(f"(?i){kept}[^{between_signs}]+") if signs else None

    def labels(self, cell: str) -> list[str]:
        if (found := self.lists.get(cell)) is None:
            found = self._label.findall(cell) if self._label and not self._is_whole(cell) else [cell]
        return [label for piece in found if (label := piece.strip())]

    def _is_whole(self, cell: str) -> bool:
        return bool(self._whole) and _key(cell) in self._whole


def _phrases(comma: str, cells: list[str], counts: Mapping[str, int]) -> list[str]:
    """Labels such as `Food, drink`, whose halves never occur apart."""
    pieces = {cell: _pieces(re.sub(r"[|\n;；]", comma, cell), comma) for cell in cells}
    holders = Counter(piece for own in pieces.values() for piece in set(own))
    candidates = [c for c in cells if comma in c and counts[c] > 1 and len({holders[p] for p in pieces[c]}) == 1]
    return [c for c in candidates[:200] if sum(c in other for other in cells) == holders[pieces[c][0]]]

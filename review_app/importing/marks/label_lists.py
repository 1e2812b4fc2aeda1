"""Cells that hold several labels: `a|b`, `a; b`, a line each, or a list as JSON or Python writes it."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import islice

import msgspec

from review_app.model.spelling import folded, number

_COMMAS = ",，"
"""Labels often contain these, so they take more evidence."""
_SIGNS = ("|", "\n", ";；", "#", "、", _COMMAS)
_AT_ANY_LEVEL = {"other", "others", "misc", "none", "unknown", "其他", "其它"}
_OPENINGS = ("[", "{", "(")
_ENOUGH_CELLS = 3000
_key = lru_cache(1 << 16)(folded)


def whole_characters(source: str) -> str:
    """JSON or Python source. JavaScript can cut an emoji in two, and the half is no character."""

    def joined(escapes: re.Match[str]) -> str:
        return bytes.fromhex(escapes[0].replace("\\u", "")).decode("utf-16-be", "replace") if escapes[1] else escapes[0]

    return (
        re.sub(r"\\\\|(\\u[dD][89a-fA-F][0-9a-fA-F]{2})+", joined, source) if re.search(r"\\u[dD]", source) else source
    )


def literal(cell: str) -> object:
    """The list or object that a cell spells out, or None."""
    if not (text := cell.strip()).startswith(_OPENINGS):
        return None
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError, RecursionError:
        try:
            value = ast.literal_eval(whole_characters(text))
        except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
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


def _pieces(cell: str, signs: str) -> list[str]:
    return [_key(piece) for piece in re.split(f"[{signs}]", cell) if piece.strip()]


def _is_a_number(cell: str) -> bool:
    return number(cell) is not None or bool(re.fullmatch(r"\s*\d{1,2}(,\d{3})+\s*", cell))


def _joined_by(signs: str, cells: Iterable[str]) -> list[list[str]]:
    holding = (cell for cell in cells if signs[0] in cell or signs[-1] in cell)
    return [pieces for cell in holding if len(pieces := _pieces(cell, signs)) > 1 and not _is_a_number(cell)]


def _joins_labels(signs: str, cells: Iterable[str], known: set[str]) -> bool:
    """Whether what a sign joins also occurs alone, or in another order. The levels of `animal|cat` do neither."""
    joined = _joined_by(signs, cells)
    if any(known.issuperset(pieces) for pieces in joined):
        return True
    first, later = known | {pieces[0] for pieces in joined}, {piece for pieces in joined for piece in pieces[1:]}
    return len(first & later - _AT_ANY_LEVEL) > (max(1, len(later) / 2) if signs == _COMMAS else len(later) / 4)


class Splitter:
    """Takes one question's cells apart, by the signs that its cells show to be separators."""

    def __init__(self, counts: Mapping[str, int], declared: Collection[str] = (), is_set: bool = False) -> None:
        self.lists = {
            cell: labels
            for cell in counts
            if cell.lstrip().startswith(_OPENINGS) and (labels := listed_labels(cell)) is not None
        }
        plain = sorted((cell for cell in counts if cell not in self.lists), key=len)[:_ENOUGH_CELLS]
        whole = {*declared, *(label for labels in self.lists.values() for label in labels)}
        known = set(map(_key, whole))
        plain, known = [cell for cell in plain if _key(cell) not in known], known | set(map(_key, plain))
        signs = "".join(sign for sign in _SIGNS if _joins_labels(sign, plain, known))
        if is_set and not signs and not any(len(labels) > 1 for labels in self.lists.values()):
            signs = next((sign for sign in _SIGNS if _joined_by(sign, plain)), "")
        if signs or is_set:
            # Raters who type may use another sign now and then, between labels that are known by now.
            parts = {piece for cell in plain for piece in re.split(f"[{signs}|]", cell)}
            known |= set(map(_key, parts))
            signs += "|" + "".join(own for own in _SIGNS if any(map(known.issuperset, _joined_by(own, parts))))
        signs = "".join(dict.fromkeys(signs))
        phrases = {label for label in whole if any(sign in label for sign in signs)}
        phrases.update(_phrases(plain, counts) if _COMMAS in signs else ())
        kept = "".join(rf"\s*{re.escape(own.strip())}\s*(?![^{signs}])|" for own in sorted(phrases, key=len)[::-1])
        self._label = re.compile(f"{kept and '(?i)'}{kept}[^{signs}]+") if signs else None

    def labels(self, cell: str) -> list[str]:
        if (found := self.lists.get(cell)) is None:
            found = self._label.findall(cell) if self._label else [cell]
        return [label for piece in found if (label := piece.strip())]

    def are_sequences(self, cells: Iterable[str]) -> bool:
        """Rankings, tags for each word, or ranges. As sets, different answers of these kinds would be the same."""
        lists = [own for cell in islice(cells, 300) if (own := self.labels(cell))]
        if len(orders := set(map(tuple, lists))) < 3 or min(map(len, lists)) < 2:
            return False
        ranges = all(len(own) == 2 and None not in map(number, own) for own in lists) and len(self.lists) >= len(lists)
        repeating = 2 * sum(len(set(own)) < len(own) for own in lists) > len(lists)
        return ranges or repeating or len(set(map(frozenset, orders))) == 1


def _phrases(cells: list[str], counts: Mapping[str, int]) -> list[str]:
    """Labels such as `Food, drink`, whose halves never occur apart."""
    pieces = {cell: _pieces(cell, "".join(_SIGNS)) for cell in cells}
    holders = Counter(piece for own in pieces.values() for piece in set(own))
    recurring = (cell for cell in cells if counts[cell] > 1 and _joined_by(_COMMAS, [cell]))
    candidates = [cell for cell in recurring if len({holders[piece] for piece in pieces[cell]}) == 1]
    return [own for own in candidates[:200] if sum(own in cell for cell in cells) == holders[pieces[own][0]]]

"""Which cells are not ratings."""

from review_app.importing.formats.cells import without_exponent
from review_app.model.spelling import folded

_ALWAYS = frozenset(
    (
        "",
        "nan",
        "null",
        "<na>",
        "#n/a",
        "#div/0!",
        "#value!",
        "#ref!",
        "#name?",
        "#null!",
        "#num!",
        "#spill!",
        "#calc!",
        "#error!",
        "[]",
        "\\n",
    )
)
_DOUBTFUL = frozenset(("na", "n/a", "n.a.", "n.a", "-", "--", "---", "—", "——", "–", "?", ".", "/", "\\"))


def is_missing(cell: str) -> bool:
    return folded(cell) in _ALWAYS


def is_doubtful(cell: str) -> bool:
    """Often a gap, but often a real code such as "not applicable" or "cannot tell"."""
    return folded(cell) in _DOUBTFUL


def comparable(cell: str | None) -> str | None:
    """A cell as detection sees it: folded, and None if it may be a gap."""
    if cell is None:
        return None
    key = folded(without_exponent(cell[:200]))
    return None if key in _ALWAYS or key in _DOUBTFUL else key

"""What the votes at a spot are called when they are not a plain label."""

import re

from review_app.model.i18n import _

NOT_MARKED = "(not marked)"
"""This and `other_boundary` are keys in the JSON, so they are never translated. `worded` is for showing them."""


def other_boundary(label: str, rank: int = 1) -> str:
    return f"{label} (other boundary)" if rank == 1 else f"{label} (other boundary {rank})"


def worded(name: str) -> str:
    if found := re.fullmatch(r"(?P<label>.*) \(other boundary(?: (?P<n>\d+))?\)", name):
        pattern = _("{label} (other boundary {n})") if found["n"] else _("{label} (other boundary)")
        return pattern.format(**found.groupdict())
    return _("(not marked)") if name == NOT_MARKED else name

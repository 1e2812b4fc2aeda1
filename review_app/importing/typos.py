"""Labels and names that were probably mistyped."""

import re
from difflib import SequenceMatcher, get_close_matches

from review_app.model.spelling import folded, number


def likely_typos(uses: dict[str, int]) -> dict[str, str]:
    """Rare names that are nearly a common one, other than by their digits."""
    if len(uses) > 300:
        return {}
    names = {folded(name): name for name in uses}
    found = {}
    for key, name in names.items():
        common = [other for other, shown in names.items() if uses[shown] >= 5 * uses[name] and other != key]
        for match in get_close_matches(key, common, n=1, cutoff=0.75 if key.isascii() else 0.66):
            digits = [[c for c in text if c.isdigit()] for text in (key, match)]
            if _differ_in_a_whole_word(key, match):
                continue
            negated = key.endswith(match) or match.endswith(key)
            if (
                digits[0] == digits[1]
                and number(key) is None
                and not (negated and abs(len(key) - len(match)) > key.isascii())
            ):
                found[name] = names[match]
    return found


def _differ_in_a_whole_word(first: str, second: str) -> bool:
    """`place of death` is most of `place of birth`, and no typo."""
    words = [re.findall(r"[^\W_]+", name) for name in (first, second)]
    own = ["".join(word for word in words[side] if word not in words[1 - side]) for side in (0, 1)]
    return any(own) and len(words[0]) > 1 and SequenceMatcher(None, own[0], own[1]).ratio() < 0.6

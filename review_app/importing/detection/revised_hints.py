"""Where the cells, or the other headers, contradict what a header suggests."""

import re

from review_app.importing.detection.hints import Hint, may_name_a_subject
from review_app.importing.detection.profile import Profile

_INITIALS = re.compile("[A-Z]{2,3}")


def revise_hints(profiles: list[Profile]) -> None:
    _set_aside_legends(profiles)
    _find_rated_people(profiles)
    _find_raters_named_like_words(profiles)
    headed = {p.header.casefold(): p for p in profiles}
    if "yes" in headed and "no" in headed:
        headed["no"].hint = Hint.NONE
    if {"final_label", "votes", "decided_by"} <= headed.keys():
        headed["votes"].hint = Hint.DERIVED
    keyed = any(p.hint is Hint.ID for p in profiles)
    for profile in profiles:
        if keyed and profile.header.casefold() in ("question", "问题") and profile.few_values and profile.length <= 20:
            profile.hint = Hint.QUESTION


def _set_aside_legends(profiles: list[Profile]) -> None:
    """A short list to the right of the table, beyond an empty column, is a key to the codes or a tally."""
    height, inside, beyond = len(profiles[0].cells), False, False
    for profile in profiles:
        if not profile.header and not profile.cells.count():
            beyond = inside
        elif beyond and not profile.cells.slice(height // 3).count():
            profile.hint = Hint.IGNORE
        else:
            inside, beyond = True, False


def _find_rated_people(profiles: list[Profile]) -> None:
    people = [p for p in profiles if p.hint is Hint.RATER]
    raters = [p for p in people if not may_name_a_subject(p.header)]
    for profile in people if raters else ():
        if profile not in raters and not profile.few_values and not profile.stem:
            profile.hint = Hint.ID


def _find_raters_named_like_words(profiles: list[Profile]) -> None:
    """`SD` among other initials, or `Lang` among other names, over the same labels as theirs."""
    plain = [p for p in profiles[:100] if p.hint is Hint.NONE and p.few_values]
    for profile in [p for p in profiles[:100] if p.hint is not Hint.NONE and p.few_values]:
        alike = [p for p in plain if profile.share_within(p.counts) > 0.8 and p.share_within(profile.counts) > 0.8]
        if _INITIALS.fullmatch(profile.header) and profile.hint is not Hint.GOLD:
            alike = [p for p in alike if _INITIALS.fullmatch(p.header)]
        elif profile.hint not in (Hint.ID, Hint.META, Hint.TEXT) or not _is_name(profile.header):
            continue
        else:
            alike = [p for p in alike if _is_name(p.header)]
        # Any small numbers look alike, so such a column must also stand between the others.
        if len(alike) > 1 and (not profile.numeric or alike[0].index < profile.index < alike[-1].index):
            profile.hint = Hint.NONE


def _is_name(header: str) -> bool:
    return header.isalpha() and header.istitle()

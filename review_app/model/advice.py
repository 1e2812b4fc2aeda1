"""Messages name the command line's way out in brackets. This takes it away for readers who have no command line."""

import re

_OPTION = r" ?[(（](?:--|review-app )[^()（）]*[)）]"


def without_options(message: str) -> str:
    """For the window, where the lead does the same with its controls."""
    return re.sub(_OPTION, "", message)


def without_advice(message: str) -> str:
    """For a report, whose reader cannot act on it: a last sentence that ends in an option goes altogether."""
    return without_options(re.sub(rf"(?:(?<=\.) |(?<=。) ?)[^.。]*{_OPTION}[.。]$", "", message))

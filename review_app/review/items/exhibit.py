"""An item as the raters saw it: which of its cells are pictures, conversations, or responses to compare."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
import polars as pl

from review_app.importing.detection.contents import are_pictures
from review_app.importing.marks.label_lists import literal
from review_app.model.dataset import Items

_RESPONSE = (
    "(?:response|answer|completion|output|reply|generation|summary|translation|candidate|conversation"
    "|回答|回复|回覆|答案|输出|輸出|译文|譯文|摘要|候选|候選)"
)
_WHICH = r"(?:[a-h]|\d\d?|left|right|chosen|rejected|[一二三四五六甲乙丙丁])"
_RESPONSE_NAME = re.compile(
    rf"{_RESPONSE}[\W_]*{_WHICH}(?:[\W_]text)?$|(?:^|[\W_]|model|模型){_WHICH}[\W_]*{_RESPONSE}$|\b(?:chosen|rejected)$"
)
_RESPONSES_NAME = re.compile(rf"(?:{_RESPONSE}s|replies|summaries|回答|回复)$")
_SPEAKERS, _CONTENTS = ("role", "from", "speaker", "author", "sender"), ("content", "value", "text", "message")
_ROLES = {"system", "user", "human", "assistant", "bot", "gpt"}


class Turn(NamedTuple):
    speaker: str
    text: str


Passage = str | list[Turn]


@dataclass
class Exhibit:
    """Each part is by its column's name."""

    pictures: dict[str, str] = field(default_factory=dict)
    texts: dict[str, Passage] = field(default_factory=dict)
    responses: dict[str, Passage] = field(default_factory=dict)
    """None, or two or more."""
    others: dict[str, str] = field(default_factory=dict)


def _is_picture(column: pl.Series, item: int) -> bool:
    """Not a sentence that happens to end in a file's name, or in a link."""
    return (
        are_pictures(column.slice(item, 1))
        and not re.search(r"\n|\s\S+://", column[item].strip())
        and are_pictures(column)
    )


def exhibit(items: Items, item: int) -> Exhibit:
    names, found = dict.fromkeys([*items.text_columns, *items.columns]), Exhibit()
    cells = {name: cell for name in names if (cell := items.columns[name][item]) is not None}
    rivals = [name for name in cells if _RESPONSE_NAME.search(name.casefold())]
    for name, cell in cells.items():
        entries = _entries(cell)
        turns = _turns(entries)
        if _is_picture(items.columns[name], item):
            found.pictures[name] = cell
        elif name in rivals and len(rivals) > 1:
            found.responses[name] = turns or cell
        elif len(entries) > 1 and _RESPONSES_NAME.search(name.casefold()) and all(said := list(map(_said, entries))):
            found.responses |= {f"{name} {n}": text for n, text in enumerate(said, 1)}
        elif turns or name in items.text_columns:
            found.texts[name] = turns or cell
        else:
            found.others[name] = cell
    if not found.pictures and _is_picture(items.keys, item):
        found.pictures[""] = items.keys[item]
    _lift_shared_turns(found)
    return found


def gist(text: str) -> str:
    """For one line of a list: a conversation by what its first speaker, other than the system, says."""
    turns = _turns(_entries(text))
    return next((turn.text for turn in turns if turn.speaker != "system"), text)


def _entries(cell: str) -> list[Any]:
    """A list as JSON has it, or as pandas writes one into a table."""
    if cell.lstrip().startswith("["):
        with suppress(TypeError, RecursionError):
            return list(msgspec.to_builtins(literal(cell)))
    return []


def _said(content: object) -> str:
    """A message's content is a text, or parts of which some are texts. Other parts are shown as they are written."""
    if isinstance(content, list):
        return "\n".join(map(_said, content))
    if isinstance(content, dict) and (key := next((key for key in _CONTENTS if content.get(key)), None)):
        return _said(content[key])
    return content if isinstance(content, str) else msgspec.json.encode(content).decode()


def _turns(entries: list[Any]) -> list[Turn]:
    turns = []
    for entry in entries:
        key = next((key for key in _SPEAKERS if isinstance(entry, dict) and isinstance(entry.get(key), str)), None)
        if key:
            turns.append(Turn(entry[key], _said({name: part for name, part in entry.items() if name != key})))
        elif isinstance(entry, dict) and entry and entry.keys() <= _ROLES:
            turns += [Turn(role, _said(content)) for role, content in entry.items()]
        else:
            return []
    return turns


def _lift_shared_turns(found: Exhibit) -> None:
    """Conversations that begin alike are one prompt, and only what follows it is compared."""
    talks = {name: talk for name, talk in found.responses.items() if isinstance(talk, list)}
    if not talks or len(talks) < len(found.responses):
        return
    rows = list(zip(*talks.values(), strict=False))
    shared = next((n for n, turns in enumerate(rows) if len(set(turns)) > 1), len(rows) - 1)
    if shared:
        found.texts[""] = [turns[0] for turns in rows[:shared]]
        found.responses = {name: talk[shared:] for name, talk in talks.items()}

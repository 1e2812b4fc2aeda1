"""Columns that are the item itself although they are no sentence: a picture's path, or a conversation."""

import polars as pl

_PICTURE = r"(?i)(\.(png|jpe?g|jfif|gif|bmp|webp|tiff?|svg)(\?\S*)?\s*$|^data:image/)"
_CHAT = r"""(?s)^\s*\[\s*\{.*["'](role|from|speaker|author|sender|user|human)["']\s*:"""


def _mostly(cells: pl.Series, pattern: str) -> bool:
    some = cells.head(5000).drop_nulls().head(30)
    return 2 * int(some.str.contains(pattern).sum()) > len(some)


def are_pictures(cells: pl.Series) -> bool:
    return _mostly(cells, _PICTURE)


def are_chats(cells: pl.Series) -> bool:
    return _mostly(cells, _CHAT)

"""Finding raters' names in free text, without taking every `1` or `A` for one."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import PurePosixPath

import polars as pl

from review_app.model import progress
from review_app.model.i18n import _, shortened
from review_app.model.spelling import folded_name, number
from review_app.model.version import Version
from review_app.review.outputs.rater_details import ROLES, heads_people, rater_details

Rename = Callable[[str], str]
"""From a rater's name to what stands for it. The empty name is a first name that several raters share."""

# Chinese, Japanese and Korean put no space around a name.
_LETTER = r"[^\W_\u3040-\u9fff\uac00-\ud7af]"
_EDGE = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"
_GAP = r"[\s_.-]"
_ROLE = "|".join(ROLES)
_JOINT = r"(?:(?<=[a-z])(?=[A-Z])|(?<=[a-zA-Z])(?=\d))"
"""Within `tblZelda` or `zelda2`."""
_DEEDS = r"['’]s\b|\s(?:said|chose|thinks|thought|missed|misread|voted|agrees|disagrees)\b|\s?(?:认为|说|选|标)"
_EVERYDAY = re.compile("a[mnst]|b[ey]|do|[hmw]e|i[fnst]|my|[nst]o|o[fknr]|u[ps]|will|may|mark|the|and|can|lead|expert")


def _key(name: str) -> str:
    return re.sub(_GAP, "", folded_name(name))


def _any_of(names: Iterable[str], loosely: bool = False) -> str:
    longest_first = sorted(set(names), key=lambda name: (-len(name), name))
    words = ([word for word in re.split(_GAP, name) if word] if loosely else [name] for name in longest_first)
    return "(?:" + ("|".join(f"{_GAP}?".join(map(re.escape, own)) for own in words) or "(?!)") + ")"


def _parts(names: Mapping[str, str]) -> dict[str, str]:
    """First names, surnames and what comes before the @ of an address, with whose each is."""
    owners: dict[str, set[str]] = {}
    words = []
    for name, rater in names.items():
        pieces = name.split("@")[:1] if "@" in name else name.split()
        for word in (*pieces, *(re.split("[._]", pieces[0]) if "@" in name else ())):
            if len(word) > 1 and word[0].isalpha() and word.lower() not in ROLES:
                owners.setdefault(word.lower(), set()).add(rater)
                words.append(word)
    return {word: min(own) if len(own := owners[word.lower()]) == 1 else "" for word in words}


def _own_files(version: Version) -> dict[str, tuple[str, str]]:
    """The names of files and sheets that hold one rater's work: whose each is, and its suffix."""
    owners: dict[str, set[str]] = {}
    for table in version.mapping.tables:
        file = table.grid.split(" [")[0]
        for name in {table.grid, file, PurePosixPath(file).name} if table.table_rater else ():
            owners.setdefault(name, set()).add(table.table_rater or "")
    return {
        form: (min(raters), PurePosixPath(name.split(" [")[0]).suffix)
        for name, raters in owners.items()
        for form in (name, shortened(name))
        if len(raters) == 1
    }


class NameFinder:
    """A name that could be something else counts only where the words around it say that it is a person."""

    def __init__(self, people: list[str], labels: Iterable[str], version: Version) -> None:
        self._labels = {_key(label) for label in labels}
        typos = {typo: name for typo, name in version.mapping.rater_corrections.items() if name in people}
        self.details = rater_details(version, people)
        aliases = {c.strip(): rater for d in self.details if d.are_names for c, rater in d.owners.items() if c.strip()}
        names = aliases | {name: name for name in people}
        forms = _parts(names) | typos | {shortened(name): name for name in people} | names
        self._whole = {folded_name(form): rater for form, rater in (typos | names).items()}
        self._exact: Mapping[str, str] = forms
        self._files = _own_files(version)
        unclear = [form for form in forms if self._is_unclear(form)]
        clear = forms.keys() - unclear
        self.unclear = [name for name in people if name in unclear]
        self._owner = {_key(form): name for form, name in forms.items()}
        telling = [form for form in [*forms, *self._files] if not (form in unclear and form.isdigit())]
        self._clues = list({*ROLES, "@", "“", *(max(re.split(_GAP, form.lower()), key=len) for form in telling)})
        """A text with none of these has no name, which spares most cells of a large column the pattern."""
        short, unlabelled = _any_of(unclear), [form for form in unclear if _key(form) not in self._labels]
        self._short = re.compile(rf"{_EDGE}{short}{_EDGE}(?![.,]\d)")
        one, words = self._short.pattern, [form for form in unlabelled if form.isalpha()]
        long = _any_of((form for form in clear if len(form) > 3 and form.isalpha()), loosely=True)
        self._pattern = re.compile(
            rf"{_EDGE}(?P<file>{_any_of(self._files)})"
            rf"|{_EDGE}(?P<name>(?i:{_any_of(clear, loosely=True)})"
            rf"|{_any_of(word.capitalize() for word in words if len(word) > 2)}"
            rf"|{_any_of(words)}(?={_DEEDS})|(?<=“){_any_of(unlabelled)}(?=”)){_EDGE}"
            rf"|(?:{_EDGE}|{_JOINT})(?P<joined>(?i:{long}))(?:{_EDGE}|{_JOINT})"
            rf"|(?:{_EDGE}(?i:(?:{_ROLE})s?)[\s_#-]*|(?<!\w)@)(?P<list>{one}(?:(?:, | and | & |/|、|和){one})*)"
        )

    def _is_unclear(self, name: str) -> bool:
        key = _key(name)
        is_number = number(name) is not None and len(key) < 6
        return len(key) < 2 or is_number or key in self._labels or bool(_EVERYDAY.fullmatch(key))

    def owner(self, text: str) -> str:
        """The rater whose name the whole text is, unless it is a label too."""
        return "" if _key(text) in self._labels else self._whole.get(folded_name(text), "")

    def replaced(self, text: str, rename: Rename, everywhere: bool = False) -> str:
        """`everywhere` is for text that is known to list raters."""

        def shorts(part: str) -> str:
            return self._short.sub(lambda found: rename(self._exact[found[0]]), part)

        def stand_in(found: re.Match[str]) -> str:
            if found["file"]:
                rater, suffix = self._files[found["file"]]
                return rename(self._owner.get(_key(rater), "")) + suffix
            if name := found["name"] or found["joined"]:
                return rename(self._exact.get(name) or self._owner.get(_key(name), ""))
            return shorts(found["list"] or found[0])

        pattern = re.compile(f"{self._pattern.pattern}|{self._short.pattern}") if everywhere else self._pattern
        return pattern.sub(stand_in, text)

    def replaced_in(self, cells: pl.Series, rename: Rename, header: str = "") -> pl.Series:
        """Under a `header` such as `reviewer`, a cell that is just `1` is a name too."""
        of_people = heads_people(header)
        suspects = (
            (cells if of_people else cells.filter(cells.str.to_lowercase().str.contains_any(self._clues)))
            .drop_nulls()
            .unique()
        )
        changed = {}
        for n, cell in enumerate(suspects):
            if n % 5000 == 4999:
                progress.report(_("Replacing names"), n / len(suspects))
            text = rename(self._exact[cell]) if of_people and cell in self._exact else self.replaced(cell, rename)
            if text != cell:
                changed[cell] = text
        return cells.replace(changed) if changed else cells

    def keys_replaced(self, keys: pl.Series, rename: Rename) -> pl.Series:
        """Only where items have no id of their own, and their keys are made from their file's name."""
        made_up = keys.str.contains(r"\|\d+$| row \d+$")
        return self.replaced_in(keys, rename).zip_with(made_up, keys) if made_up.any() else keys

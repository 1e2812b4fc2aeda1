"""The raters of all tables, with one code for each however the name is spelled."""

from collections import Counter

import numpy as np
import polars as pl

from review_app.importing.detection.hints import names_a_machine, names_an_outcome
from review_app.importing.parts import Part, coded
from review_app.importing.typos import likely_typos
from review_app.model.arrays import Ints
from review_app.model.dataset import Notice
from review_app.model.i18n import _, listed
from review_app.model.mapping import Mapping, Role
from review_app.model.spelling import folded_name, natural_key


def turn_keys(part: Part, column: int, items: Ints, mapping: Mapping) -> pl.DataFrame:
    """Equal for one rater's rows on one item and question, and null where the item or the rater is unknown."""
    roster, keys = Roster(mapping), [pl.Series(items).replace(-1, None)]
    for n in part.linked(Role.RATER, column):
        codes, names = coded(part.table.column(n))
        keys.append(pl.Series([*map(roster.code, names), None], dtype=pl.Int32).gather(codes))
    keys += [part.table.column(n).str.strip_chars().fill_null("") for n in part.mapping.having(Role.QUESTION)]
    return pl.DataFrame({f"key {n}": cells for n, cells in enumerate(keys)})


class Roster:
    def __init__(self, mapping: Mapping) -> None:
        self._mapping = mapping
        self._corrections = {folded_name(typo): name for typo, name in mapping.rater_corrections.items()}
        self._codes: dict[str, int] = {}
        self._spellings: list[Counter[str]] = []
        self._columns: dict[tuple[Part, int], Ints] = {}
        self.unnamed: list[int] = []

    def code(self, name: str, uses: int = 1) -> int:
        name = self._corrections.get(folded_name(name), name.strip())
        code = self._codes.setdefault(name if self._mapping.keep_spellings else folded_name(name), len(self._codes))
        if code == len(self._spellings):
            self._spellings.append(Counter())
        self._spellings[code][name] += uses
        return code

    def of(self, part: Part, column: int) -> Ints | None:
        """Who gave each cell of a label column, or None where the table does not say."""
        fixed = part.mapping.columns[column].rater
        if part.mapping.columns[column].role is Role.MODEL:
            fixed = part.mapping.columns[column].name
        elif names := part.linked(Role.RATER, column):
            return self._named_in(part, names[0])
        elif part.mapping.layout == "transposed":
            return self._numbered(part)
        return np.broadcast_to(np.int32(self.code(fixed)), part.height) if fixed else None

    def _named_in(self, part: Part, column: int) -> Ints:
        if (part, column) not in self._columns:
            codes, names = coded(part.table.column(column))
            uses = np.bincount(codes, minlength=len(names) + 1).tolist()
            lookup = np.zeros(len(names) + 1, dtype=np.int32)
            for n in sorted(range(len(names)), key=lambda n: natural_key(names[n])):
                lookup[n] = self.code(names[n], uses[n])
            if uses[-1]:
                lookup[-1] = self.nobody()
            self._columns[part, column] = lookup[codes]
        return self._columns[part, column]

    def _numbered(self, part: Part) -> Ints:
        if (part, -1) not in self._columns:
            names = (f"rater {len(self._codes) + 1}" for _row in range(part.height))
            self._columns[part, -1] = np.array([self.code(name) for name in names], dtype=np.int32)
        return self._columns[part, -1]

    def nobody(self) -> int:
        self.unnamed = [self.code("(no name)")]
        return self.unnamed[0]

    def name(self, code: int) -> str:
        return self._spellings[code].most_common(1)[0][0]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(map(self.name, range(len(self._spellings))))

    def notices(self) -> list[Notice]:
        found = []
        if merged := [" = ".join(spellings) for spellings in self._spellings if len(spellings) > 1]:
            message = _("Names that differ only in case or spacing are one rater: {names}.")
            found.append(Notice("merged_rater", len(merged), message.format(names=listed(merged, 4))))
        if outcomes := [
            name for name in self.names if names_an_outcome(name) and self._columns and not names_a_machine(name)
        ]:
            message = _(
                "Counted as raters, although named like an outcome: {names}. They can be left out (--exclude-rater)."
            )
            found.append(Notice("outcome_as_rater", len(outcomes), message.format(names=listed(outcomes))))
        uses = {self.name(code): spellings.total() for code, spellings in enumerate(self._spellings)}
        for typo, name in likely_typos({name: n for name, n in uses.items() if n}).items():
            message = _("The rater “{typo}” may be “{name}”, misspelt.").format(typo=typo, name=name)
            found.append(Notice("likely_rater_typo", uses[typo], message, correction=(typo, name)))
        return found

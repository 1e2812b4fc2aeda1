"""The roles of one table's columns while they are being worked out."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import polars as pl

from review_app.importing.detection.hints import Hint, hint_of
from review_app.importing.detection.likeness import matching
from review_app.importing.detection.profile import Profile, distinct_count
from review_app.importing.detection.revised_hints import revise_hints
from review_app.importing.options import Options, find_column
from review_app.importing.platforms import Platform, own_name
from review_app.importing.table import Table
from review_app.model.mapping import Column, Role
from review_app.model.spelling import folded_name

DEFAULT_QUESTION = "label"
MAY_BE_LABELS = (Hint.NONE, Hint.RATER, Hint.LABEL, Hint.NAME)
MAY_NAME_A_QUESTION = (Hint.TEXT, Hint.META, Hint.DERIVED, Hint.QUESTION)
"""`language`, `match` or `response` usually head something else, but raters may be asked for them too."""


@dataclass(eq=False)
class Guess:
    profiles: list[Profile]
    platform: Platform | None
    given: dict[Role, list[Profile]]
    """What the caller or the platform says. It is never second-guessed."""
    columns: dict[int, Column] = field(default_factory=dict)
    models: tuple[str, ...] = ()
    shown: list[Profile] = field(default_factory=list)
    """Pictures and conversations, which are the item whatever their headers say."""

    @classmethod
    def of(cls, table: Table, platform: Platform | None, options: Options) -> Guess:
        names = table.names
        guess = cls([], platform, {}, models=options.model)
        for index, (name, header) in enumerate(zip(names, table.headers, strict=True)):
            guess.profiles.append(Profile(index, name, header, hint_of(header), table.column(index)))
        if not (platform and platform.columns):
            revise_hints(guess.profiles)
        for role in (Role.ITEM, Role.RATER, Role.LABEL, Role.TEXT, Role.GOLD, Role.TIME, Role.VERSION):
            found = [find_column(reference, names) for reference in getattr(options, role.value)]
            if any(index is not None for index in found):
                guess.given[role] = [guess.profiles[index] for index in dict.fromkeys(found) if index is not None]
        if versions := [p for p in guess.profiles if p.hint is Hint.VERSION and len(p.counts) > 1]:
            guess.given.setdefault(Role.VERSION, versions[:1])
        stated_roles, stated = set(guess.given), {p for profiles in guess.given.values() for p in profiles}
        for profile in guess.profiles if platform else ():
            meaning = platform.meaning(own_name(profile.header)) if platform else None
            if isinstance(meaning, Hint):
                profile.hint = meaning
            elif meaning and profile not in stated:
                guess.given.setdefault(Role.IGNORE if meaning in stated_roles else meaning, []).append(profile)
        # A column that is named as both the text and the key is the key.
        for role in sorted(guess.given.keys() - {Role.RATER, Role.LABEL}, key=list(Role).index, reverse=True):
            guess.assign(guess.given.get(role, []), role)
        if Role.LABEL in guess.given and Role.LABEL not in stated_roles:
            guess.given[Role.LABEL] = [p for p in guess.given[Role.LABEL] if p.cells.count()]
        if Role.TEXT not in stated_roles:
            guess.shown = [p for p in guess.free() if p not in stated and p.is_exhibit]
            for profile in guess.shown:
                profile.hint = Hint.ID if profile.hint is Hint.ID else Hint.TEXT
        return guess

    def copy(self) -> Guess:
        return replace(self, columns=dict(self.columns))

    @property
    def height(self) -> int:
        return len(self.profiles[0].cells)

    def field_name(self, profile: Profile) -> str:
        return self.platform.field_name(profile.name) if self.platform else profile.name

    def assign(
        self, profiles: Iterable[Profile], role: Role, question: str = "", rater: str = "", item: str = ""
    ) -> None:
        for profile in profiles:
            self.columns[profile.index] = Column(profile.name, role, question, rater, item)

    def free(self, *hints: Hint) -> list[Profile]:
        """The columns that have content and no role yet, with one of the hints if any are named."""
        return [p for p in self.profiles if p.index not in self.columns and p.filled and (not hints or p.hint in hints)]

    def label_candidates(self) -> list[Profile]:
        found = [
            p
            for p in self.free(*MAY_BE_LABELS)
            if p.may_hold_labels or (p.hint in (Hint.RATER, Hint.LABEL) and not p.is_free_text) or self._echoes(p)
        ]
        first = next((p for p in self.profiles if p.filled), None)
        named = max((p.index for p in self.profiles if p.header), default=len(self.profiles))
        return [
            p
            for p in found
            # Not a counter, and not stray cells to the right of the table.
            if not (p.row_numbers and p.hint is not Hint.RATER and (p is first or p.filled > 9))
            and (p.index <= named or p.coverage > 0.3)
        ]

    def _echoes(self, profile: Profile) -> bool:
        """In a few rows labels need not recur down a column, but they do in the next one."""
        beside = [p for p in self.profiles[max(profile.index - 1, 0) : profile.index + 2] if p is not profile]
        return profile.filled < 30 and profile.length <= 40 and any((matching(profile, p) or 0) >= 0.2 for p in beside)

    def having(self, *roles: Role) -> list[Profile]:
        return [self.profiles[index] for index, column in sorted(self.columns.items()) if column.role in roles]

    def choose_row_key(self) -> None:
        """For a table with a row per item. With no id, items go by their row number."""
        if self.having(Role.ITEM):
            return
        named = [p for p in self.free(Hint.ID) if p.coverage >= 0.5]
        # Of `group_id` and `id`, the one that tells more rows apart; a tie goes to the one that is not a counter.
        best = max(named, key=lambda p: (round(p.uniqueness, 2), not p.row_numbers), default=None)
        if best and best.uniqueness >= 0.3:
            self.assign([best, *self._completing(best)], Role.ITEM)
            return
        unnamed = [p for p in self.free(Hint.NONE, Hint.NAME, Hint.RATER) if p.index < 2 and p.header and not p.prose]
        self.assign([p for p in unnamed if p.coverage == 1 and p.uniqueness == 1][:1], Role.ITEM)

    def _completing(self, key: Profile) -> list[Profile]:
        """The column, such as a batch, within which ids that recur are unique."""
        for other in self.free(Hint.META, Hint.ID, Hint.QUESTION, Hint.NONE)[:8] if key.uniqueness < 0.9 else ():
            both = pl.DataFrame({"key": key.cells, "other": other.cells})
            if not other.varied and distinct_count(both.hash_rows()) == self.height:
                return [other]
        return []

    def finished(self) -> tuple[Column, ...]:
        """Whatever is left describes the item."""
        labels = self.having(Role.LABEL, Role.COUNT)
        questions = list(dict.fromkeys(self.columns[p.index].question for p in labels))
        self.assign([p for p in self.free() if {p.name, self.field_name(p)} & set(self.models)], Role.MODEL)
        self.assign([p for p in self.free(Hint.GOLD) if p.may_hold_labels or p.regions], Role.GOLD)
        self.assign([p for p in self.free(Hint.TIME) if _is_dated(p)][:1] * (not self.having(Role.TIME)), Role.TIME)
        for profile in self.having(Role.GOLD, Role.MODEL):
            self.assign([profile], self.columns[profile.index].role, self._question_for(profile, questions))
        if not self.having(Role.TEXT):
            wordy = [p for p in self.free(Hint.NONE, Hint.NAME, Hint.META) if p.prose and not p.is_address]
            wordy = wordy or [p for p in self.free(Hint.REASON) if p.prose and p.coverage > 0.9]
            named = [p for p in self.free(Hint.TEXT) if not p.numeric and p not in self.shown]
            keyed = any(p.hint is Hint.TEXT or p.prose for p in self.having(Role.ITEM) if p not in self.shown)
            others = [p for p in self.free(Hint.NONE) if p.varied and not (p.numeric or p.is_address or self.shown)]
            self.assign(named or ([] if keyed else _longest(wordy) or _longest(others)), Role.TEXT)
        if Role.TEXT not in self.given:
            self.assign([p for p in self.free() if p in self.shown] + self._prompt_and_responses(), Role.TEXT)
        self.assign([p for p in self.free() if not p.header and p.row_numbers], Role.IGNORE)
        self.assign([p for p in self.profiles if p.index not in self.columns and p.cells.count()], Role.INFO)
        return tuple(self.columns.get(p.index, Column(p.name, Role.IGNORE)) for p in self.profiles)

    def _prompt_and_responses(self) -> list[Profile]:
        """Beside two texts such as `answer_a` and `answer_b`, every text of the item was before the raters' eyes."""
        free = self.free(Hint.NONE, Hint.TEXT, Hint.LABEL, Hint.NAME, Hint.META, Hint.ID)
        texts = [p for p in free if p.prose and p.coverage > 0.5 and not p.is_address]
        stems = [p.stem for p in texts + self.having(Role.TEXT) if p.stem]
        return texts if len(set(stems)) < len(stems) else []

    def _question_for(self, profile: Profile, questions: list[str]) -> str:
        named = [question for question in questions if folded_name(question) in folded_name(profile.name)]
        if named or len(questions) < 2:
            return max(named or questions, key=len, default="")
        labels = self.having(Role.LABEL, Role.COUNT)
        return self.columns[max(labels, key=lambda p: profile.share_within(p.counts)).index].question


def _longest(profiles: list[Profile]) -> list[Profile]:
    """The longest, and those like it, such as both halves of a pair."""
    most = max((p.length for p in profiles), default=0)
    return [p for p in profiles if p.length >= 0.8 * most][:3]


def _is_dated(profile: Profile) -> bool:
    return profile.share_of(key for key in profile.counts if sum(c.isdigit() for c in key) >= 4) > 0.8

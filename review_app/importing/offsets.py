"""Laying spans on their texts, in code points, however their tool counted."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from review_app.importing.answers import Answers
from review_app.importing.counting import DOUBLE, carried_over, covers, cuts_a_word, from_utf16, readings
from review_app.importing.regions import Quoted
from review_app.model.dataset import Items, Notice
from review_app.model.doubt import Answer, Doubt
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, shortened
from review_app.model.mapping import Mapping, Role
from review_app.model.marks import Mark, Spans


class _Case(NamedTuple):
    position: int
    source: tuple[str, int]
    text: str
    spans: list[Quoted]
    has_doubles: bool
    shared_text: str
    """The item's text. That in the rater's own row may differ from it in spaces or line breaks."""


def text_of_spans(items: Items, columns: list[Answers], spans: dict[str, list[Quoted]]) -> str:
    """The item column that the spans quote, or else the first text that is long enough for them."""
    sample = [
        (item, span)
        for answers in columns[:10]
        for item, code in zip(answers.items[answers.rows][:300].tolist(), answers.codes.tolist()[:300], strict=False)
        if item >= 0 and code < len(answers.spellings)
        for span in spans.get(answers.spellings[code], ())[-2:]
    ]

    def fit(name: str) -> tuple[int, bool, float]:
        texts = items.columns[name].gather([item for item, _span in sample]).fill_null("").to_list()
        pairs = [(text, span) for text, (_item, span) in zip(texts, sample, strict=True)]
        inside = sum(mark.place[1] <= len(text.encode("utf-16-le")) / 2 for text, (mark, _words) in pairs)
        quoted = sum(bool(words and words.strip() in text) for text, (_mark, words) in pairs)
        share = inside / max(len(pairs), 1)
        return quoted if share > 0.5 else 0, name in items.text_columns or share > 0.95, round(share, 1)

    best = max([*items.text_columns, *list(items.columns)[:30]], key=fit, default="")
    return best if best and any(fit(best)[:2]) else ""


class Aligner:
    def __init__(
        self, question: str, items: Items, subject: str, spans: dict[str, list[Quoted]], mapping: Mapping
    ) -> None:
        self._question, self._spans, self._mapping = question, spans, mapping
        self._subject = subject
        self._texts = items.columns[subject].fill_null("").extend_constant("", 1)
        self._lengths = self._texts.str.len_chars().to_numpy()
        self._has_doubles = self._texts.str.contains(DOUBLE).to_numpy()
        self._places: dict[str, list[tuple[str, int]]] = {}

    def aligned(self, columns: list[Answers]) -> list[Answers]:
        """With every span in code points. A cell that had to be recounted is added to the spans that were given."""
        cases = list(map(self._cases, columns))
        by_tool: dict[str, list[_Case]] = {}
        for answers, own in zip(columns, cases, strict=True):
            by_tool.setdefault(answers.part.mapping.platform, []).extend(case for case in own if case.has_doubles)
        utf16 = {tool: self._counts_in_utf16(tool, own) for tool, own in by_tool.items()}
        return [self._recounted(a, own, utf16[a.part.mapping.platform]) for a, own in zip(columns, cases, strict=True)]

    def _cases(self, answers: Answers) -> list[_Case]:
        """The answers that need a closer look. Most lie within a text that every tool counts alike."""
        own = [*(self._spans.get(cell, []) for cell in answers.spellings), []]
        ends = np.array([max([mark.place[1] for mark, _words in spans], default=0) for spans in own])[answers.codes]
        quoted = np.array([any(words for _mark, words in spans) for spans in own])[answers.codes]
        items = answers.items[answers.rows]
        lengths, doubles = self._lengths[items], self._has_doubles[items]
        shared = seen = self._texts.gather(items)
        for n in answers.part.mapping.having(Role.TEXT, Role.INFO, Role.ITEM):
            if answers.part.name_of(n) == self._subject:
                seen = answers.part.table.column(n).gather(answers.row_indices()).fill_null(shared)
        differs = (seen != shared).to_numpy()
        rows = np.flatnonzero((ends > 0) & (lengths > 0) & (quoted | (ends > lengths) | doubles | differs))
        sources = answers.part.table.places(answers.row_indices()[rows], len(rows))
        spans = (own[code] for code in answers.codes[rows].tolist())
        return list(map(_Case, rows.tolist(), sources, seen[rows], spans, doubles[rows].tolist(), shared[rows]))

    def _recounted(self, answers: Answers, cases: list[_Case], utf16: bool) -> Answers:
        spellings = {cell: code for code, cell in enumerate(answers.spellings)}
        codes, blanks = answers.codes.copy(), answers.codes == len(spellings)
        for case in cases:
            marks = [self._laid(case, span, utf16) for span in case.spans]
            if any(new is not old for new, (old, _words) in zip(marks, case.spans, strict=True)):
                self._spans.setdefault(cell := Spans().write(marks), [(mark, None) for mark in marks])
                codes[case.position] = spellings.setdefault(cell, len(spellings))
        codes[blanks] = len(spellings)
        return replace(answers, codes=codes, spellings=list(spellings))

    def _laid(self, case: _Case, span: Quoted, utf16: bool) -> Mark:
        (mark, words), text, source = span, case.text, case.source
        written = (int(mark.place[0]), int(mark.place[1]))
        place = (from_utf16(text, written) if utf16 else written) or written
        if words and not covers(text, place, words):
            if found := next((own for own in readings(text, written) if covers(text, own, words)), None):
                place = found
            elif place[1] <= len(text):
                self._places.setdefault("misquoted_span", []).append(source)
        if place[1] > len(text):
            message = _(
                "{table}, row {row}: the span from {start} to {end} lies outside its text, “{text}”, which has {n:,} "
                "characters. Check that this is the text as the raters saw it (--text)."
            )
            start, end = written
            raise ReviewError(
                message.format(table=source[0], row=source[1], start=start, end=end, text=shortened(text), n=len(text))
            )
        if text != case.shared_text:
            place = carried_over(place, text, case.shared_text)
        if place == written:
            return mark
        self._places.setdefault("recounted_span", []).append(source)
        return mark._replace(place=place)

    def _counts_in_utf16(self, tool: str, cases: list[_Case]) -> bool:
        """For the spans that quote no words. Only a span that is impossible in one count proves the other."""
        if self._mapping.offsets:
            return self._mapping.offsets == "utf-16"
        proof, hints = Counter[bool](), Counter[bool]()
        for text, mark in ((case.text, mark) for case in cases for mark, words in case.spans if not words):
            place = (int(mark.place[0]), int(mark.place[1]))
            both = {False: place if place[1] <= len(text) else None, True: from_utf16(text, place)}
            possible = {way: own for way, own in both.items() if own}
            if len(possible) == 1:
                proof.update(list(possible))
            else:
                hints.update(way for way, own in possible.items() if not cuts_a_word(text, own))
        if proof[True] != proof[False]:
            return proof[True] > proof[False]
        usual = tool == "doccano"
        if hints[not usual] <= hints[usual]:
            return usual
        question = _("{table}: the spans of “{question}” lie in texts with emoji, which tools count in two ways.")
        raise Doubt(
            question.format(table=cases[0].source[0], question=self._question),
            Answer(_("An emoji counts as two"), "--offsets utf-16", replace(self._mapping, offsets="utf-16")),
            Answer(_("An emoji counts as one"), "--offsets code-points", replace(self._mapping, offsets="code-points")),
        )

    def notices(self) -> list[Notice]:
        messages = {
            "recounted_span": _("Spans that were recounted for emoji, spaces or line breaks before them: {n:,}."),
            "misquoted_span": _("Spans that quote other words than their offsets cover: {n:,}. The offsets count."),
        }
        return [
            Notice(code, len(at), messages[code].format(n=len(at)), tuple(dict.fromkeys(at))[:100], self._question)
            for code, at in self._places.items()
        ]

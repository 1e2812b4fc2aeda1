"""Laying spans on their texts, in code points, however their tool counted."""

from collections import Counter
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import msgspec
import numpy as np

from review_app.importing.answers import Answers
from review_app.importing.marks.counting import DOUBLE, carried_over, covers, cuts_a_word, from_utf16, readings
from review_app.importing.marks.regions import Span
from review_app.model import progress
from review_app.model.dataset import Items, Notice
from review_app.model.doubt import Answer, Doubt
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, shortened
from review_app.model.mapping import Mapping, Role


class _Case(NamedTuple):
    position: int
    source: tuple[str, int]
    text: str
    spans: list[Span]
    has_doubles: bool
    shared_text: str
    """The item's text. That in the rater's own row may differ from it in spaces or line breaks."""


def text_of_spans(items: Items, columns: list[Answers], spans: dict[str, list[Span]]) -> str:
    """The item column that the spans quote, or else the first text that is long enough for them."""
    sample = [
        (item, span)
        for answers in columns[:10]
        for item, code in zip(answers.items[answers.rows][:300].tolist(), answers.codes[:300].tolist(), strict=False)
        if item >= 0 and code < len(answers.spellings)
        for span in spans.get(answers.spellings[code], ())[-2:]
    ]

    def fit(name: str) -> tuple[int, bool, float]:
        texts = items.columns[name].rechunk().gather([item for item, _span in sample]).fill_null("").to_list()
        pairs = [(text, span) for text, (_item, span) in zip(texts, sample, strict=True)]
        inside = sum(span.end <= len(text.encode("utf-16-le")) / 2 for text, span in pairs)
        quoted = sum(bool(span.words and span.words.strip() in text) for text, span in pairs)
        share = inside / max(len(pairs), 1)
        return quoted if share > 0.5 else 0, name in items.text_columns or share > 0.95, round(share, 1)

    best = max([*items.text_columns, *list(items.columns)[:30]], key=fit, default="")
    return best if best and any(fit(best)[:2]) else ""


class Aligner:
    def __init__(
        self, question: str, items: Items, subject: str, spans: dict[str, list[Span]], mapping: Mapping
    ) -> None:
        self._question, self._spans, self._mapping = question, spans, mapping
        self._subject = subject
        # Gathering from several chunks would copy the texts themselves.
        self._texts = items.columns[subject].fill_null("").extend_constant("", 1).rechunk()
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
        every, owners = list(chain.from_iterable(own)), np.repeat(np.arange(len(own)), list(map(len, own)))
        farthest, quotes = np.zeros(len(own), np.int64), np.zeros(len(own), bool)
        np.maximum.at(farthest, owners, np.array([span.end for span in every], np.int64))
        quotes[owners[np.array([bool(span.words) for span in every], bool)]] = True
        ends, quoted = farthest[answers.codes], quotes[answers.codes]
        items = answers.items[answers.rows]
        lengths, doubles = self._lengths[items], self._has_doubles[items]
        shared = seen = self._texts.gather(items)
        for n in answers.part.mapping.having(Role.TEXT, Role.INFO, Role.ITEM):
            if answers.part.name_of(n) == self._subject:
                seen = answers.part.table.column(n).rechunk().gather(answers.row_indices()).fill_null(shared)
        differs = (seen != shared).to_numpy()
        rows = np.flatnonzero((ends > 0) & (lengths > 0) & (quoted | (ends > lengths) | doubles | differs))
        sources = answers.part.table.places(answers.row_indices()[rows], len(rows))
        spans = (own[code] for code in answers.codes[rows].tolist())
        return list(
            map(_Case, rows.tolist(), sources, seen[rows], spans, doubles[rows].tolist(), shared[rows], strict=True)
        )

    def _recounted(self, answers: Answers, cases: list[_Case], utf16: bool) -> Answers:
        if not cases:
            return answers
        spellings = {cell: code for code, cell in enumerate(answers.spellings)}
        codes, blanks = answers.codes.copy(), answers.codes == len(spellings)
        for case in progress.counting(_("Reading the ratings"), cases):
            spans = [self._laid(case, span, utf16) for span in case.spans]
            if any(new is not old for new, old in zip(spans, case.spans, strict=True)):
                self._spans.setdefault(cell := msgspec.json.encode(spans).decode(), spans)
                codes[case.position] = spellings.setdefault(cell, len(spellings))
        codes[blanks] = len(spellings)
        return replace(answers, codes=codes, spellings=list(spellings))

    def _laid(self, case: _Case, span: Span, utf16: bool) -> Span:
        written, words, text, source = (span.start, span.end), span.words, case.text, case.source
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
            return span
        self._places.setdefault("recounted_span", []).append(source)
        return Span(*place, span.label)

    def _counts_in_utf16(self, tool: str, cases: list[_Case]) -> bool:
        """For the spans that quote no words. Only a span that is impossible in one count proves the other."""
        if self._mapping.offsets:
            return self._mapping.offsets == "utf-16"
        proof, hints = Counter[bool](), Counter[bool]()
        for text, place in ((case.text, (s.start, s.end)) for case in cases for s in case.spans if not s.words):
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

"""Synthetic ratings, ways to save them, and a check that they were read back."""

import json
import random
from dataclasses import dataclass

import openpyxl

from review_app.importing.build import build
from review_app.importing.detection.detect import detect
from review_app.importing.formats.files import read_sources
from review_app.importing.options import Options

SENTIMENT = ("positive", "neutral", "negative")
CHINESE = ("正面", "中性", "负面")
FIVE = ("1", "2", "3", "4", "5")
BINARY = ("0", "1")
PEOPLE = ("Maria", "Tom", "Priya")
CHINESE_PEOPLE = ("张伟", "李娜", "王芳")
_WORDS = "the parcel came late but works well and my sister likes its colour though nobody asked for batteries".split()  # noqa: SIM905
_CHARACTERS = "这个产品质量很好但是物流太慢了客服态度一般包装也有破损下次再来买"


@dataclass
class Study:
    ids: list[str]
    texts: list[str]
    raters: list[str]
    votes: list[list[str]]
    """A row for each item, blank where a rater did not rate it."""
    truth: list[str]

    def wide(self, header=("id", "text")):
        rows = zip(self.ids, self.texts, self.votes, strict=True)
        return [[*header, *self.raters], *([*[key, text][: len(header)], *votes] for key, text, votes in rows)]

    def ratings(self):
        """Id, text, rater, label."""
        return [
            (key, text, rater, label)
            for key, text, votes in zip(self.ids, self.texts, self.votes, strict=True)
            for rater, label in zip(self.raters, votes, strict=True)
            if label
        ]

    def long(self, header=("id", "text", "annotator", "label")):
        return [list(header), *map(list, self.ratings())]

    def triples(self):
        return [[key, rater, label] for key, _text, rater, label in self.ratings()]

    def of(self, rater):
        """Id, text, label."""
        return [[key, text, label] for key, text, who, label in self.ratings() if who == rater]

    def column(self, n):
        return [votes[n] for votes in self.votes]


def study(items=30, raters=PEOPLE, labels=SENTIMENT, gaps=0.0, seed=0, accuracy=0.7, first=1):
    chance = random.Random(seed)
    truth = [chance.choice(labels) for _ in range(items)]
    votes = [[true if chance.random() < accuracy else chance.choice(labels) for _ in raters] for true in truth]
    for row in votes:
        for n in chance.sample(range(len(raters)), len(raters))[2:]:
            row[n] = "" if chance.random() < gaps else row[n]
    words, glue = (_WORDS, " ") if labels[0].isascii() else (_CHARACTERS, "")
    texts = [glue.join(chance.sample(words, chance.randint(7, 12))) for _ in truth]
    return Study([str(first + n) for n in range(items)], texts, list(raters), votes, truth)


def with_columns(rows, **columns):
    return [
        [*row, *extra] for row, *extra in zip(rows, *([name, *cells] for name, cells in columns.items()), strict=True)
    ]


def turned(rows):
    return [list(column) for column in zip(*rows, strict=True)]


def write_workbook(path, sheets, merged=(), hidden=()):
    """Whole numbers are stored as numbers, as typing them does."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in (sheets if isinstance(sheets, dict) else {"Sheet1": sheets}).items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append([int(c) if str(c).isdecimal() else c or None for c in row])
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(path)
    return path


def write_json(path, records):
    lines = records if path.suffix == ".jsonl" else [records]
    path.write_text("\n".join(json.dumps(line, ensure_ascii=False) for line in lines), encoding="utf-8")
    return path


def read(*paths, **options):
    grids, chosen = read_sources(paths)[0], Options(**options)
    return build(grids, chosen.applied(detect(grids, chosen), None))


def _grouped(groups, labels):
    found = {}
    for group, label in zip(groups, labels, strict=True):
        found.setdefault(group, []).append(label)
    return sorted(sorted(labels) for labels in found.values())


def assert_holds(dataset, *studies, named=True):
    """A question for each study, with the same labels on each item and from each rater."""
    assert len(dataset.questions) == len(studies), [question.name for question in dataset.questions]
    for question, expected in zip(dataset.questions, studies, strict=True):
        keys, _texts, raters, labels = zip(*expected.ratings(), strict=True)
        found = [question.labels[value] for value in question.ratings.value]
        seen = f"{len(dataset.items)} items, raters {dataset.raters[:6]}, {question.name}: {question.labels[:6]}"
        assert _grouped(question.ratings.item, found) == _grouped(keys, labels), seen
        if named:
            assert question.ratings.rater is not None, seen
            assert _grouped(question.ratings.rater, found) == _grouped(raters, labels), seen


def codes(dataset):
    return {notice.code: notice.count for notice in dataset.notices}

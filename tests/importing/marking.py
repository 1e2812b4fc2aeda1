"""Synthetic sets, spans and boxes, and the answers that a dataset holds."""

import json
import random
import re
from dataclasses import replace

from tests.importing.studies import CHINESE, CHINESE_PEOPLE, PEOPLE, study

TOPICS = ("delivery", "price", "quality", "service", "size", "taste")
CHINESE_TOPICS = ("价格", "包装", "服务", "物流", "质量")


def _with_votes(ratings, answer):
    return replace(ratings, votes=[[answer(n, k) for k in range(len(ratings.raters))] for n in range(len(ratings.ids))])


def sets(labels=TOPICS, items=30, seed=0, sizes=(1, 1, 2, 2, 3)):
    """A study whose votes are sets in the standard spelling."""
    chance, english = random.Random(seed), labels[0].isascii()
    ratings = study(items, PEOPLE, seed=seed) if english else study(items, CHINESE_PEOPLE, CHINESE, seed=seed)
    true = [chance.sample(labels, chance.choice(sizes)) for _ in range(items)]

    def answer(item, _rater):
        own = true[item] if chance.random() < 0.6 else chance.sample(labels, chance.choice(sizes))
        return "|".join(sorted(own)) or "[]"

    return _with_votes(ratings, answer)


def spans(items=30, seed=0, prefix=""):
    chance, ratings = random.Random(seed), study(items, seed=seed)
    ratings = replace(ratings, texts=[prefix + text for text in ratings.texts])

    def answer(item, _rater):
        words = list(re.finditer("[a-z]+", ratings.texts[item]))[1::2]
        marks = [[*word.span(), ("PER", "LOC")[len(word[0]) % 2]] for word in words if chance.random() < 0.6]
        return compact(marks)

    return _with_votes(ratings, answer)


def boxes(items=20, seed=0):
    chance, ratings = random.Random(seed), study(items, seed=seed)

    def answer(item, _rater):
        places = [[k * 100 + chance.randint(0, 9), item, 40 + chance.randint(0, 9), 50] for k in range(item % 4)]
        return compact([{"bbox": place, "label": chance.choice(("cat", "dog"))} for place in places])

    return _with_votes(replace(ratings, texts=[f"photos/{key}.jpg" for key in ratings.ids]), answer)


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def labels_in(answer):
    return [] if answer == "[]" else answer.split("|")


def rewritten(ratings, spell):
    return replace(ratings, votes=[[spell(vote) for vote in row] for row in ratings.votes])


def answers(dataset, question=0):
    """By item key and rater."""
    own = dataset.questions[question]
    rows = zip(own.ratings.item.tolist(), own.ratings.rater.tolist(), own.ratings.value.tolist(), strict=True)
    return {(dataset.items.keys[item], dataset.raters[rater]): own.labels[value] for item, rater, value in rows}

"""Synthetic sets, spans and boxes, as files."""

import json
import random

from review_app import Review
from tests.support import write_csv

RATERS = ("ann", "bo", "cy", "di")


def box(x, y, w, h, label="cat", **more):
    return {"bbox": [x, y, w, h], "label": label, **more}


def opened(folder, scale, items, texts=None, gold=None, **options):
    """`items` holds each rater's answer as a list, or None where they did not rate."""
    rows = [
        [f"i{n}", texts[n] if texts else "x" * 60, rater, json.dumps(answer), json.dumps(gold[n]) if gold else ""]
        for n, answers in enumerate(items)
        for rater, answer in zip(RATERS, answers, strict=False)
        if answer is not None
    ]
    path = write_csv(folder / f"{scale}.csv", [["item", "text", "rater", "label", "gold"], *rows])
    columns = {"item": "item", "rater": "rater", "label": "label", "text": "text", "gold": "gold" if gold else None}
    return Review.open(path, scale=scale, **columns, **options)


def random_answer(scale, dice):
    def mark():
        if scale == "set":
            return dice.choice("abcdefg")
        start = dice.randrange(0, 30, 5) + dice.choice([0, 0, 1])
        if scale == "span":
            return start, start + dice.choice([4, 4, 9]), dice.choice("ab")
        return start, dice.choice([0, 1]), dice.choice([8, 9]), 10, dice.choice("ab")

    marks = sorted({mark() for _ in range(dice.choice([0, 1, 2, 2, 3, 5]))})
    return [box(*own) for own in marks] if scale == "box" else marks


def random_items(scale, seed, count=40, raters=4):
    dice, items = random.Random(seed), []
    for _ in range(count):
        truth = random_answer(scale, dice)
        answers = [truth if dice.random() < 0.5 else random_answer(scale, dice) for _ in range(raters)]
        items.append([answers[0], *(None if dice.random() < 0.2 else answer for answer in answers[1:])])
    return items

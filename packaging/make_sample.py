"""Writes the synthetic samples: product reviews put together from phrases, labelled by five simulated raters.

Raters are surest of plain praise and complaints, mix up `mixed` and `neutral`, and sometimes take sarcasm at its
word. The fourth rater is careless, and more so in the second batch.
"""

import csv
import random
import tomllib
from pathlib import Path

HERE = Path(__file__).parent
# For each kind of review, the odds of positive, negative, neutral and mixed from a careful rater.
ODDS = {
    "praise": [97, 0, 2, 1],
    "complaint": [0, 97, 1, 2],
    "fact": [3, 1, 94, 2],
    "both": [4, 7, 9, 80],
    "lukewarm": [7, 5, 44, 44],
    "sarcasm": [22, 64, 2, 12],
}
SHARES = [32, 27, 12, 12, 11, 6]
ITEMS = 360


def review(chance: random.Random, words: dict, product: str, kind: str) -> str:
    about = words["products"][product]
    (good, good2), (bad, bad2) = chance.sample(about["praise"], 2), chance.sample(about["complaints"], 2)
    when, since = chance.choice(words["when"]), chance.choice(words["since"])
    phrasing = chance.choice(words["phrasings"][kind])
    return phrasing.format(product=product, good=good, good2=good2, bad=bad, bad2=bad2, when=when, when_since=since)


def write_sample(words: dict) -> None:
    chance, texts, labels = random.Random(7), set(), words["labels"]
    raters = [words["rater"] + letter for letter in "abcde"]
    rows = [[*words["header"], *raters]]
    for n in range(1, ITEMS + 1):
        kind, batch, text = chance.choices(list(ODDS), SHARES)[0], 1 + (n > ITEMS / 2), None
        while text is None or text in texts:
            product = chance.choice(list(words["products"]))
            text = review(chance, words, product, kind)
        texts.add(text)
        votes = [chance.choices(labels, ODDS[kind])[0] for _ in raters]
        if chance.random() < (0.2, 0.5)[batch - 1]:
            votes[3] = chance.choices(labels, [55, 15, 20, 10])[0]
        given = [vote if chance.random() > 0.02 else "" for vote in votes]
        rows.append([f"R{n:03}", str(batch), words["products"][product]["department"], text, *given])
    with (HERE.parent / "resources" / words["file"]).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    for language in tomllib.loads((HERE / "sample_words.toml").read_text(encoding="utf-8")).values():
        write_sample(language)

"""Synthetic ratings in several shapes."""

import numpy as np
import polars as pl

LABELS = np.array(["positive", "neutral", "negative"])


def _named(prefix, numbers):
    return prefix + pl.Series(numbers).cast(pl.String)


def _votes(random, truth, labels):
    return np.where(random.random(len(truth)) < 0.8, truth, random.integers(0, labels, len(truth)))


def wide(items, raters=5):
    random = np.random.default_rng(items)
    truth, number = random.choice(3, items, p=[0.5, 0.2, 0.3]), np.arange(items)
    votes = {f"rater{n}": pl.Series(LABELS).gather(_votes(random, truth, 3)) for n in range(raters)}
    text = _named("Synthetic review number ", number) + ", about as long as a short one is"
    return pl.DataFrame({"id": number, "batch": number * 10 // items, "text": text, **votes})


def long(items, raters, labels, each=5):
    """Each item has `each` different raters, and lies in one of 20 batches and one of 50 groups."""
    random = np.random.default_rng(items)
    item, turn = np.divmod(np.arange(items * each), each)
    first, step = random.integers(0, raters, items), random.integers(1, raters // each + 1, items)
    return pl.DataFrame(
        {
            "item": _named("i", item),
            "batch": item * 20 // items,
            "group": _named("g", item % 50),
            "rater": _named("w", (first[item] + turn * step[item]) % raters),
            "label": _named("class ", _votes(random, random.integers(0, labels, items)[item], labels)),
        }
    )


def chinese(items, characters):
    random = np.random.default_rng(items)
    signs = np.array([*map(chr, range(0x4E00, 0x5800)), *"，。" * 80])
    texts = pl.Series(["".join(random.choice(signs, characters)) for _ in range(1000)])
    truth, labels = random.integers(0, 3, items), pl.Series(["正面", "中性", "负面"])
    votes = {f"标注员{n}": labels.gather(_votes(random, truth, 3)) for n in (1, 2, 3)}
    number = np.arange(items)
    return pl.DataFrame({"编号": number, "文本": texts.gather(number % 1000) + _named("", number), **votes})


def questions(items, count):
    random, columns = np.random.default_rng(items), {"id": np.arange(items)}
    for question in range(count):
        truth = random.integers(0, 3, items)
        columns |= {f"q{question}_rater{n}": LABELS[_votes(random, truth, 3)] for n in range(3)}
    return pl.DataFrame(columns)


def measurements(items):
    random = np.random.default_rng(items)
    truth = random.normal(50, 10, items)
    votes = {f"rater{n}": (truth + random.normal(0, 5, items)).round(1) for n in range(5)}
    return pl.DataFrame({"id": np.arange(items), **votes})


def sets(items, tags):
    random = np.random.default_rng(items)
    truth = random.integers(0, tags, (2, items))
    votes = {
        f"rater{n}": _named("tag", _votes(random, truth[0], tags)) + _named("|tag", _votes(random, truth[1], tags))
        for n in range(3)
    }
    return pl.DataFrame({"id": np.arange(items), **votes})


def spans(items):
    """Three in each text, so that few answers are alike."""
    random = np.random.default_rng(items)
    truth = random.integers(0, 60, (3, items))

    def span(n):
        start, kind = 70 * n + _votes(random, truth[n], 60), _votes(random, truth[n] % 4, 4)
        return _named("[", start) + _named(", ", start + 6) + _named(', "type', kind) + '"]'

    votes = {f"rater{n}": "[" + span(0) + ", " + span(1) + ", " + span(2) + "]" for n in range(3)}
    return chinese(items, 210).select(id="编号", text="文本").with_columns(**votes)


def boxes(items):
    """Three on each picture, no two alike."""
    random = np.random.default_rng(items)
    truth, kinds = random.uniform(30, 400, (3, 4, items)), random.integers(0, 4, (3, items))

    def box(n):
        x, y, width, height = (_named("", side.round(1)) for side in truth[n] + random.normal(0, 3, (4, items)))
        label = _named('], "label": "type', _votes(random, kinds[n], 4))
        return '{"bbox": [' + x + ", " + y + ", " + width + ", " + height + label + '"}'

    votes = {f"rater{n}": "[" + box(0) + ", " + box(1) + ", " + box(2) + "]" for n in range(3)}
    return pl.DataFrame({"image": _named("picture", np.arange(items)) + ".jpg", **votes})


def saved(table, path):
    if path.suffix == ".xlsx":
        table.write_excel(path, table_style=None, autofilter=False)
    else:
        table.write_csv(path)
    return path

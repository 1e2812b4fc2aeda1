"""Items as the raters saw them, and the raters' reasons."""

import json
import random

import pytest

from tests.importing.studies import (
    CHINESE,
    CHINESE_PEOPLE,
    PEOPLE,
    assert_holds,
    read,
    study,
    turned,
    with_columns,
    write_json,
)
from tests.support import write_csv

RATINGS = study(labels=("A", "B", "tie"))
FIRST, SECOND = ([f"{text}\nand {text}" * k for text in study(seed=k).texts] for k in (1, 3))
PICTURES = [f"photos/{key}.png" for key in RATINGS.ids]
CHATS = [
    [{"role": "user", "content": ask, "name": "guest"}, {"role": "assistant", "content": reply}]
    for ask, reply in zip(RATINGS.texts, FIRST, strict=True)
]


def _saved(folder, layout, columns, key="id"):
    own = [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
    items = [({key: n} if key else {}) | item for n, item in enumerate(own, 1)]
    rated = [(item, dict(zip(PEOPLE, votes, strict=True))) for item, votes in zip(items, RATINGS.votes, strict=True)]
    if layout == "nested":
        rows = [item | {"ratings": [{"rater": r, "choice": v} for r, v in votes.items()]} for item, votes in rated]
        return write_json(folder / "a.jsonl", rows)
    tables = {
        "wide": {"a": [item | votes for item, votes in rated]},
        "long": {"a": [item | {"rater": r, "choice": v} for item, votes in rated for r, v in votes.items()]},
        "files": {rater: [item | {"choice": votes[rater]} for item, votes in rated] for rater in PEOPLE},
    }[layout]
    for name, rows in tables.items():
        cells = ([json.dumps(c) if isinstance(c, list) else c for c in row.values()] for row in rows)
        write_csv(folder / f"{name}.csv", [rows[0], *cells])
    return folder


@pytest.mark.parametrize("key", ["id", None])
@pytest.mark.parametrize("layout", ["wide", "long", "files", "nested"])
@pytest.mark.parametrize(
    "columns",
    [
        {"image": PICTURES},
        {"url": PICTURES, "caption": RATINGS.texts},
        {"图片": PICTURES},
        {"prompt": RATINGS.texts, "response_a": FIRST, "response_b": SECOND},
        {"instruction": RATINGS.texts, "answer_1": FIRST, "answer_2": SECOND},
        {"task": RATINGS.texts, "model_a": FIRST, "model_b": SECOND},
        {"prompt": RATINGS.texts, "chosen": FIRST, "rejected": SECOND},
        {"问题": RATINGS.texts, "答案A": FIRST, "答案B": SECOND},
        {"messages": CHATS},
        {"history": CHATS, "response": SECOND},
        {"turns": [[{"user": ask["content"], "assistant": reply["content"]}] for ask, reply in CHATS]},
    ],
    ids=",".join,
)
def test_the_whole_item_is_its_text(tmp_path, columns, layout, key):
    dataset = read(_saved(tmp_path, layout, columns, key))
    assert_holds(dataset, RATINGS)
    assert dataset.items.text_columns == tuple(columns)
    for name, cells in columns.items():
        found = dataset.items.columns[name][0]
        assert (json.loads(found) if isinstance(cells[0], list) else found) == cells[0]


@pytest.mark.parametrize("wrap", [str, lambda text: {"model": "m", "text": text}])
def test_a_list_of_responses_becomes_columns(tmp_path, wrap):
    responses = [list(map(wrap, pair)) for pair in zip(FIRST, SECOND, strict=True)]
    items = read(_saved(tmp_path, "nested", {"prompt": RATINGS.texts, "responses": responses})).items
    assert [items.columns[name][0] for name in items.text_columns] == [RATINGS.texts[0], FIRST[0], SECOND[0]]


def _reasons(rater):
    """Few and recurring, as labels are."""
    return [["too vague", "", "clear enough"][(n + rater) % 3] for n in range(30)]


def _assert_reasons(dataset, ratings):
    assert_holds(dataset, ratings)
    found = dataset.questions[0].ratings
    pairs = zip(found.item.tolist(), found.rater.tolist(), strict=True)
    order = [ratings.raters.index(name) if name in ratings.raters else int(name) for name in dataset.raters]
    assert found.reason.to_list() == [_reasons(order[rater])[item] or None for item, rater in pairs]


@pytest.mark.parametrize("header", ["{}_reason", "comment ({})", "{} why", "{}理由", "{}_备注", "reason", "备注"])
@pytest.mark.parametrize("raters", [PEOPLE, CHINESE_PEOPLE, ("A", "B", "C"), ("r1", "r10", "r2")], ids=str)
def test_reasons_beside_each_raters_column(tmp_path, raters, header):
    ratings = study(raters=raters, labels=CHINESE)
    columns = turned(ratings.wide())
    for n, rater in reversed(list(enumerate(raters))):
        columns.insert(3 + n, [header.format(rater), *_reasons(n)])
    _assert_reasons(read(write_csv(tmp_path / "a.csv", turned(columns))), ratings)


@pytest.mark.parametrize("header", ["reason", "rationale", "why", "判断理由", "解释"])
def test_reasons_in_a_long_table(tmp_path, header):
    reasons = [_reasons(rater)[item] for item in range(30) for rater in range(3)]
    _assert_reasons(read(write_csv(tmp_path / "a.csv", with_columns(RATINGS.long(), **{header: reasons}))), RATINGS)


def test_label_studio_text_areas_are_reasons(tmp_path):
    def annotation(item, rater):
        choice = {"from_name": "best", "type": "choices", "value": {"choices": [RATINGS.votes[item][rater]]}}
        note = {"from_name": "answer", "type": "textarea", "value": {"text": [_reasons(rater)[item]]}}
        return {"id": rater, "completed_by": rater, "result": [choice, note]}

    tasks = [
        {"id": n, "data": {"text": text}, "annotations": [annotation(n, rater) for rater in range(3)]}
        for n, text in enumerate(RATINGS.texts)
    ]
    _assert_reasons(read(write_json(tmp_path / "a.json", tasks)), RATINGS)


def test_a_gold_row_among_raters_rows(tmp_path):
    rows = turned(
        [
            ["rater", *PEOPLE, "gold"],
            *([f"item{k}", *v, t] for k, v, t in zip(RATINGS.ids, RATINGS.votes, RATINGS.truth, strict=True)),
        ]
    )
    dataset = read(write_csv(tmp_path / "a.csv", rows))
    assert_holds(dataset, RATINGS)
    assert dataset.questions[0].gold.to_list() == RATINGS.truth


@pytest.mark.parametrize("header", [["id", "ann", "bo"], ["编号", "张伟", "李娜"]], ids=["en", "zh"])
@pytest.mark.parametrize("votes", [[("yes", "no")] * 3, [("cat", "dog"), ("bird", "fish")], [("cat", "dog")]], ids=str)
def test_two_raters_who_never_agree(tmp_path, header, votes):
    dataset = read(write_csv(tmp_path / "a.csv", [header, *([n, *pair] for n, pair in enumerate(votes, 1))]))
    assert (dataset.raters, len(dataset.questions[0].ratings)) == (tuple(header[1:]), 2 * len(votes))


@pytest.mark.parametrize("digits", [None, 1])
@pytest.mark.parametrize("raters", [4, 5])
def test_measurements_are_not_raters_names(tmp_path, raters, digits):
    chance, names = random.Random(0), [f"rater{n}" for n in range(raters)]
    rows = [[n, *(round(chance.gauss(n * 37 % 500 + 200, 25), digits) for _ in names)] for n in range(600)]
    assert read(write_csv(tmp_path / "a.csv", [["id", *names], *rows])).raters == tuple(names)

import json

import numpy as np
import polars as pl
import pytest

from review_app.model.dataset import Items
from review_app.review.items.exhibit import Turn, exhibit, gist
from review_app.review.items.picture_files import find_picture


def shown_as(texts, others):
    columns = {name: pl.Series([cell]) for name, cell in (texts | others).items()}
    return exhibit(Items(np.arange(1), pl.Series(["1"]), columns, tuple(texts)), 0)


@pytest.mark.parametrize(
    "names",
    [
        ("response_a", "response_b"),
        ("Answer 1", "Answer 2", "Answer 3"),
        ("chosen", "rejected"),
        ("model_a_output", "model_b_output"),
        ("Input.summary_left", "Input.summary_right"),
        ("回答A", "回答B"),
        ("模型一回复", "模型二回复"),
    ],
)
def test_responses_are_told_by_their_columns_names(names):
    shown = shown_as({"prompt": "Why?"}, dict.fromkeys(names, "Because.") | {"model_a": "big", "model_b": "small"})
    assert (tuple(shown.responses), list(shown.texts), list(shown.others)) == (
        names,
        ["prompt"],
        ["model_a", "model_b"],
    )


def test_one_response_or_two_sentences_are_not_rivals():
    texts = {"sentence1": "a", "sentence2": "b", "response_1": "c"}
    shown = shown_as(texts, {"response_time": "3", "answer_id": "4"})
    assert (shown.texts, shown.responses) == (texts, {})


def test_a_list_of_responses_is_taken_apart():
    shown = shown_as({}, {"responses": '["yes", {"text": "no"}]', "tags": '["a", "b"]'})
    assert (shown.responses, list(shown.others)) == ({"responses 1": "yes", "responses 2": "no"}, ["tags"])


@pytest.mark.parametrize(
    "message",
    [
        {"role": "user", "content": "a\nb"},
        {"from": "user", "value": "a\nb"},
        {"user": "a\nb"},
        {"author": "user", "text": "a\nb"},
        {"role": "user", "content": [{"type": "text", "text": "a"}, {"type": "text", "text": "b"}]},
    ],
)
@pytest.mark.parametrize("written", [json.dumps, repr])
def test_messages_become_turns(message, written):
    cell = written([{"role": "system", "content": "Be brief."}, message])
    assert shown_as({}, {"x": cell}).texts == {"x": [Turn("system", "Be brief."), Turn("user", "a\nb")]}
    assert gist(cell) == "a\nb"


@pytest.mark.parametrize("cell", ["[sic] he said", "[1, 2]", '[{"a": 1}]', "[]", "[" * 100_000])
def test_other_brackets_stay_text(cell):
    assert shown_as({"x": cell}, {}).texts == {"x": cell}


def test_conversations_that_begin_alike_share_their_prompt():
    asked = {"role": "user", "content": "Why?"}
    cells = {name: json.dumps([asked, {"role": "assistant", "content": name}]) for name in ("chosen", "rejected")}
    shown = shown_as(cells, {})
    assert list(shown.texts.values()) == [[Turn("user", "Why?")]]
    assert shown.responses == {name: [Turn("assistant", name)] for name in cells}


def test_a_sentence_about_a_file_is_no_picture():
    columns = {
        "text": ["请看附件cat.jpg", "好的", "收到"],
        "post": ["look https://pictures.invalid/a.jpg"] * 3,
        "photo": ["My photos/第 1 张.JPG"] * 3,
    }
    items = Items(np.arange(3), pl.Series([*"abc"]), pl.DataFrame(columns).to_dict(), ("text", "post"))
    assert (list(exhibit(items, 0).pictures), list(exhibit(items, 0).texts)) == (["photo"], ["text", "post"])


def found(folder, files, cell, others=()):
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    path = find_picture(cell, [folder], pl.Series([cell, *others]))
    return path and path.relative_to(folder).as_posix()


@pytest.mark.parametrize(
    ("cell", "file"),
    [
        ("images/猫 1.jpg", "images/猫 1.jpg"),
        (r".\images\a.jpg", "images/a.jpg"),
        (r"C:\Users\x\images\a.jpg", "images/a.jpg"),
        ("/home/x/set/a.jpg", "a.jpg"),
        ("a.jpg", "images/a.jpg"),
        ("100%25.jpg", "100%25.jpg"),
        ("/data/upload/3/8a1b2c3d-a.jpg", "8a1b2c3d-a.jpg"),
        ("/data/upload/3/8a1b2c3d-a.jpg", "images/a.jpg"),
        ("/data/local-files/?d=set%201/%E7%8C%AB.jpg", "set 1/猫.jpg"),
        ("https://pictures.invalid/set/a.jpg?size=2", "a.jpg"),
        (r"\\server.invalid\share\a.jpg", "a.jpg"),
    ],
)
def test_a_picture_is_found_however_its_path_was_written(tmp_path, cell, file):
    assert found(tmp_path, [file], cell) == file


def test_a_path_that_begins_like_a_servers_is_looked_for_only_in_the_folders(tmp_path):
    (tmp_path / "a.jpg").touch()
    cell = "/" + (tmp_path / "a.jpg").as_posix()
    assert find_picture(cell, [tmp_path / "elsewhere"], pl.Series([cell])) is None


def test_another_items_picture_never_stands_in(tmp_path):
    assert found(tmp_path / "dogs", ["1.jpg"], "cats/1.jpg", ["dogs/1.jpg"]) is None
    assert found(tmp_path / "dogs", ["1.jpg"], "dogs/1.jpg", ["cats/1.jpg"]) == "1.jpg"
    assert found(tmp_path / "all", ["cats/1.jpg", "dogs/1.jpg"], "1.jpg") is None
    twins = ["/data/upload/3/8a1b2c3d-a.jpg", "/data/upload/3/00000000-a.jpg"]
    assert found(tmp_path / "up", ["a.jpg"], twins[0], twins[1:]) is None

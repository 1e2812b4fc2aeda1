"""Sets, spans and boxes open again as they were exported."""

import json

import pytest

from tests.importing.marking import answers, boxes, rewritten, sets, spans
from tests.importing.studies import assert_holds, read
from tests.support import run, write_csv

_MASKS = '"segmentation":[[1.5,2,30,2,30,40.25]]},{"bbox":[1,1,2,3],"segmentation":{"size":[40,4],"counts":"Y13U10W1"}'
STUDIES = {
    "set": sets(("+1", "@home", "food, drink", "z"), sizes=(0, 1, 2, 3)),
    "span": spans(prefix="@ann 👨🏻‍🚒 你好\r\n"),
    "box": rewritten(boxes(), lambda vote: vote.replace('"label":"dog"', _MASKS)),
}


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet"])
@pytest.mark.parametrize("scale", STUDIES)
def test_ratings_and_final_labels(tmp_path, scale, suffix):
    source = write_csv(tmp_path / "a.csv", STUDIES[scale].long())
    ratings, labels, gold = (tmp_path / f"{name}.{suffix}" for name in ("ratings", "labels", "gold"))
    for options in (("--ratings", ratings, "--labels", labels), ("--labels", gold, "--settled-only")):
        assert run("export", source, *options, "--resolve", "majority").status == 0
    first, again = read(source), read(ratings)
    assert (answers(again), again.questions[0].scale.name) == (answers(first), scale)

    assert run("export", source, "--labels", tmp_path / "exact.jsonl", "--resolve", "majority").status == 0
    exact = [json.loads(line)["final_label"] for line in (tmp_path / "exact.jsonl").read_text("utf-8").splitlines()]
    final = read(labels)
    question = final.questions[0]
    assert question.scale.name == scale
    assert [question.labels[value] for value in question.ratings.value] == list(filter(None, exact))
    assert final.items.columns["text"].equals(first.items.columns["text"])
    assert question.subject == first.questions[0].subject
    assert read(source, gold).questions[0].gold.to_list() == [label or None for label in exact]


@pytest.mark.parametrize("scale", ["set", "span"])
def test_a_column_of_votes_for_each_rater(tmp_path, scale):
    source = write_csv(tmp_path / "a.csv", STUDIES[scale].long())
    assert run("export", source, "--labels", tmp_path / "labels.csv", "--rater-votes").status == 0
    assert_holds(read(tmp_path / "labels.csv"), STUDIES[scale])

import json
import re

import pytest

from review_app.importing.marks.mark_cells import read_marks
from review_app.model.doubt import Doubt
from review_app.model.errors import ReviewError
from review_app.model.marks import Mark
from review_app.model.masks import bounding_box, run_lengths
from review_app.model.scales import SCALES
from tests.importing.marking import answers, boxes, compact, rewritten, spans
from tests.importing.studies import PEOPLE, assert_holds, codes, read, with_columns, write_json, write_workbook
from tests.support import write_csv

EMOJI = "👨🏻‍🚒 "
SPAN_FORMS = {
    "lists": lambda start, end, label: [start, end, label],
    "label first": lambda start, end, label: [label, start, end],
    "objects": lambda start, end, label: {"start": start, "end": end, "label": label},
    "offsets": lambda start, end, label: {"id": 3, "label": label, "start_offset": start, "end_offset": end},
}
BOX_FORMS = {
    "coco": lambda x, y, w, h, label: {"bbox": [x, y, w, h], "category": label, "segmentation": []},
    "lists": lambda x, y, w, h, label: [x, y, w, h, label],
    "mturk": lambda x, y, w, h, label: {"height": h, "label": label, "left": x, "top": y, "width": w},
    "corners": lambda x, y, w, h, label: {"xmin": x, "ymin": y, "xmax": x + w, "ymax": y + h, "name": label},
}


def _saved(folder, ratings, layout, write, column="text"):
    if layout == "jsonl":
        rows = [{"id": k, column: t, "rater": r, "marks": json.loads(v)} for k, t, r, v in ratings.ratings()]
        return write_json(folder / "a.jsonl", rows)
    ratings = rewritten(ratings, lambda vote: write(json.loads(vote)))
    if layout == "wide":
        return write_workbook(folder / "a.xlsx", ratings.wide(("id", column)))
    if layout == "long":
        return write_csv(folder / "a.csv", ratings.long(("id", column, "annotator", "entities")))
    for rater in ratings.raters:
        write_csv(folder / f"{rater}.csv", [["id", column, "objects"], *ratings.of(rater)])
    return folder


@pytest.mark.parametrize("layout", ["wide", "long", "files", "jsonl"])
@pytest.mark.parametrize("write", [json.dumps, str], ids=["json", "python"])
@pytest.mark.parametrize("form", SPAN_FORMS)
def test_spans_in_cells(tmp_path, form, write, layout):
    ratings = spans(prefix="  你好 ")
    written = rewritten(ratings, lambda vote: compact([SPAN_FORMS[form](*span) for span in json.loads(vote)[::-1]]))
    dataset = read(_saved(tmp_path, written, layout, write))
    assert_holds(dataset, ratings)
    question = dataset.questions[0]
    assert (question.scale.name, question.categories, question.subject) == ("span", ("LOC", "PER"), "text")
    assert dataset.items.columns["text"].to_list() == ratings.texts


@pytest.mark.parametrize("layout", ["wide", "long", "files", "jsonl"])
@pytest.mark.parametrize("form", BOX_FORMS)
def test_boxes_in_cells(tmp_path, form, layout):
    ratings = boxes()
    written = rewritten(ratings, lambda v: compact([BOX_FORMS[form](*b["bbox"], b["label"]) for b in json.loads(v)]))
    dataset = read(_saved(tmp_path, written, layout, json.dumps, "image"))
    assert_holds(dataset, ratings)
    question = dataset.questions[0]
    assert (question.scale.name, question.subject, dataset.items.text_columns) == ("box", "image", ("image",))


def _units(text, offset):
    return len(text[:offset].encode("utf-16-le")) // 2


def _in_utf16(text, vote):
    return [[_units(text, start), _units(text, end), label] for start, end, label in json.loads(vote)]


def test_doccano_counts_an_emoji_as_two(tmp_path):
    ratings = spans(prefix=EMOJI)
    for rater in PEOPLE:
        rows = [
            {"id": k, "text": t + " and more", "label": _in_utf16(t, v), "Comments": []}
            for k, t, v in ratings.of(rater)
        ]
        write_json(tmp_path / f"{rater}.jsonl", rows)
    dataset = read(tmp_path)
    assert_holds(dataset, ratings)
    assert codes(dataset)["recounted_span"] == sum(len(json.loads(row[3])) for row in ratings.ratings())


def test_plain_cells_count_code_points_unless_the_words_speak_against_it(tmp_path):
    ratings = spans(prefix=EMOJI)
    assert_holds(read(write_csv(tmp_path / "a.csv", ratings.long())), ratings)
    rows = [[k, t + " and more", r, compact(_in_utf16(t, v))] for k, t, r, v in ratings.ratings()]
    path = write_csv(tmp_path / "b.csv", [ratings.long()[0], *rows])
    with pytest.raises(Doubt, match="--offsets utf-16"):
        read(path)
    assert_holds(read(path, offsets="utf-16"), ratings)


def test_a_span_that_only_fits_in_utf16_settles_the_count(tmp_path):
    rows = [
        ["id", "text", "ann", "bo"],
        [1, "😀😀我爱北京", '[[6,8,"地点"]]', '[[4,5,"人"]]'],
        [2, "上海", "[[0,2]]", "[]"],
    ]
    found = answers(read(write_csv(tmp_path / "a.csv", rows)))
    assert list(found.values()) == ['[[4,6,"地点"]]', '[[2,3,"人"]]', '[[0,2,"span"]]', "[]"]


def _label_studio(path, ratings, results, field="text"):
    tasks = [
        {
            "id": key,
            "data": {
                "title": "The same long heading over every one of the texts, longer than they are" * 2,
                field: text,
            },
            "annotations": [{"id": n, "completed_by": n, "result": results(text, v)} for n, v in enumerate(votes)],
        }
        for key, text, votes in zip(ratings.ids, ratings.texts, ratings.votes, strict=True)
    ]
    return write_json(path / "a.json", tasks)


@pytest.mark.parametrize(
    "count",
    [lambda _text, offset: offset, _units, lambda text, offset: offset - text[:offset].count("\r")],
    ids=["code points", "utf-16", "one character a line break"],
)
def test_label_studio_spans_go_where_their_words_are(tmp_path, count):
    def results(text, vote):
        values = [
            {"start": count(text, start), "end": count(text, end), "text": text[start:end], "labels": [label]}
            for start, end, label in json.loads(vote)
        ]
        return [{"id": str(n), "from_name": "names", "type": "labels", "value": v} for n, v in enumerate(values)]

    ratings = spans(prefix=EMOJI + "\r\n")
    dataset = read(_label_studio(tmp_path, ratings, results))
    assert_holds(dataset, ratings)
    assert dataset.questions[0].subject == "text"


def test_prodigy_spans(tmp_path):
    ratings = spans(prefix=EMOJI)
    tasks = [
        {"text": text, "_input_hash": int(key), "_task_hash": n, "_annotator_id": rater, "answer": "accept"}
        | {"_view_id": "ner_manual", "tokens": [{"text": "x", "start": 0, "end": 1, "id": 0}]}
        | ({"spans": [SPAN_FORMS["objects"](*span) for span in json.loads(vote)]} if vote != "[]" else {})
        for n, (key, text, rater, vote) in enumerate(ratings.ratings())
    ]
    tasks += [tasks[0] | {"_annotator_id": "Li", "answer": answer} for answer in ("ignore", "reject")]
    assert_holds(read(write_json(tmp_path / "a.jsonl", tasks)), ratings)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ('[[5,400,"PER"]]', "row 4: the span from 5 to 400 lies outside its text"),
        ('[[5,2,"PER"]]', "row 4: A span cannot run from 5 to 2"),
        ('[[5,8,"PER"', 'row 4: “[[5,8,"PER"” is not a list of spans'),
    ],
)
def test_a_wrong_span_is_named_with_its_row(tmp_path, cell, message):
    ratings = spans()
    ratings.votes[2][1] = cell
    with pytest.raises(ReviewError, match=re.escape(message)):
        read(write_csv(tmp_path / "a.csv", ratings.wide()))


def test_labels_of_spans_are_merged_and_gold_is_spelled_alike(tmp_path):
    ratings = spans()
    ratings.votes[0][0] = '[[0, 2, "per "], [0, 2, "PER"], [3, 3, "LOC"]]'
    dataset = read(write_csv(tmp_path / "a.csv", with_columns(ratings.wide(), gold=["[(1, 2, 'loc')]"] * 30)))
    assert (answers(dataset)["1", "Maria"], dataset.questions[0].gold[0]) == ('[[0,2,"PER"]]', '[[1,2,"LOC"]]')
    assert codes(dataset)["empty_span"] == 1


def _rectangle(name, x, y, w, h, **more):
    value = {"x": x / 8, "y": y / 6, "width": w / 8, "height": h / 6, "rotation": 0} | more
    return {"id": name, "from_name": "objects", "original_width": 800, "original_height": 600, "value": value}


@pytest.mark.parametrize("apart", [False, True], ids=["RectangleLabels", "Rectangle and Labels"])
def test_label_studio_boxes_become_pixels(tmp_path, apart):
    def results(_text, vote):
        found = list(enumerate(json.loads(vote)))
        if not apart:
            return [_rectangle(n, *box["bbox"], rectanglelabels=[box["label"]]) for n, box in found]
        labels = [_rectangle(n, *box["bbox"], labels=[box["label"]]) | {"type": "labels"} for n, box in found]
        return [_rectangle(n, *box["bbox"]) for n, box in found] + [own | {"from_name": "kind"} for own in labels]

    dataset = read(_label_studio(tmp_path, boxes(), results, "image"))
    assert_holds(dataset, boxes())
    assert dataset.questions[0].subject == "image"


def test_a_turned_box_is_its_outline():
    (mark,) = read_marks(SCALES["box"], json.dumps([_rectangle("a", 100, 60, 80, 30, rotation=90)]))
    assert (mark.place, mark.label) == ((70, 60, 30, 80), "box")
    assert json.loads(mark.mask) == [[100, 60, 100, 140, 70, 140, 70, 60]]


def _coco(path, pictures, first):
    """Every file numbers its pictures and categories in its own way."""
    names = ["dog", "cat"] if first % 2 else ["cat", "dog"]
    document = {
        "images": [{"id": first + n, "file_name": name, "width": 800} for n, name in enumerate(pictures)][::-1],
        "categories": [{"id": n, "name": name} for n, name in enumerate(names)],
        "annotations": [
            {"image_id": first + n, "category_id": names.index(box["label"]), "segmentation": [], **box}
            for n, own in enumerate(pictures.values())
            for box in own
        ],
    }
    return write_json(path, document)


def test_a_coco_file_for_each_rater(tmp_path):
    ratings = boxes()
    for n, rater in enumerate(PEOPLE):
        _coco(tmp_path / f"instances_{rater}.json", {t: json.loads(v) for _k, t, v in ratings.of(rater)}, n)
    dataset = read(tmp_path)
    assert answers(dataset) == {(text, rater): vote for _key, text, rater, vote in ratings.ratings()}
    assert (dataset.questions[0].name, dataset.questions[0].subject) == ("boxes", "file_name")


def test_coco_masks_and_a_rater_who_found_nothing(tmp_path):
    masks = [[[1, 1, 3, 1, 3, 4]], {"size": [5, 4], "counts": [6, 3, 2, 3, 6]}]
    _coco(tmp_path / "ann.json", {"a.png": [{"label": "cat", "segmentation": mask} for mask in masks], "b.png": []}, 1)
    _coco(tmp_path / "bo.json", {"a.png": [], "c.png": []}, 2)
    found = answers(read(tmp_path))
    assert json.loads(found.pop(("a.png", "ann"))) == [
        {"bbox": [1, 1, 2, 3], "label": "cat", "segmentation": mask} for mask in masks
    ]
    assert found == dict.fromkeys([("a.png", "bo"), ("b.png", "ann"), ("c.png", "bo")], "[]")


def test_compressed_runs():
    # As pycocotools encodes a block of 3 rows and 2 columns at 1, 1 of a picture 40 high and 4 wide.
    assert run_lengths("Y13U10W1") == [41, 3, 37, 3, 76]
    assert bounding_box('{"size": [40, 4], "counts": "Y13U10W1"}') == (1, 1, 2, 3)


def test_typed_spans_and_boxes():
    assert read_marks(SCALES["span"], '[0, 5, "PER"]') == [Mark((0, 5), "PER")]
    assert read_marks(SCALES["box"], "[[30, 20, -10, 5]]") == [Mark((20, 20, 10, 5), "box")]
    for scale, cell in [
        ("span", "PER"),
        ("span", "[[2, 2]]"),
        ("box", "[[1, 2, 3]]"),
        ("box", '[{"bbox": [1, 2, 3, "nan"]}]'),
    ]:
        with pytest.raises(ReviewError, match=scale):
            read_marks(SCALES[scale], cell)


def test_spans_follow_their_words_where_a_raters_copy_of_the_text_differs(tmp_path):
    ratings, padded = spans(prefix="Dear all,\n"), spans(prefix="  Dear all,\r\n")
    for rater, own in zip(PEOPLE, (ratings, padded, padded), strict=True):
        write_csv(tmp_path / f"{rater}.csv", [["id", "text", "entities"], *own.of(rater)])
    assert_holds(read(tmp_path), ratings)


@pytest.mark.parametrize(
    "mask",
    [
        {"size": [5, 4], "counts": [6, 30]},
        {"size": [5, 4], "counts": [6, 3]},
        {"size": [5, 4], "counts": "6~"},
        {"size": [10**9, 1], "counts": [10**9]},
        [[0, 0, 1e9, 0, 5, 5]],
        [[0, 0, 4, 0, 5]],
        [[0, 0, "4", 0, 5, 5]],
    ],
)
def test_a_misshapen_mask_is_refused(mask):
    with pytest.raises(ReviewError, match="misshapen mask"):
        read_marks(SCALES["box"], json.dumps([{"bbox": [0, 0, 4, 4], "segmentation": mask}]))


def test_a_masks_place_is_its_own_extent():
    cell = [{"bbox": [0, 0, 1, 1], "segmentation": [[2, 2, 3, 3], [1, 1, 3, 1, 3, 4]]}]
    assert read_marks(SCALES["box"], json.dumps(cell)) == [Mark((1, 1, 2, 3), "box", "[[1,1,3,1,3,4]]")]


@pytest.mark.parametrize("cell", ["[[0, 2, “人”]]", "【【0，2，人】】", "[(0, 2, 人)]"])
def test_spans_typed_by_hand(cell):
    assert read_marks(SCALES["span"], cell) == [Mark((0, 2), "人")]


def test_a_single_span_or_box_needs_no_outer_list(tmp_path):
    rows = [["id", "rater", "where", "words"]]
    rows += [[n // 2, "xy"[n % 2], [n, 2 * n, 40 + n, 90], [n, n + 4, "PER"]] for n in range(20)]
    dataset = read(write_csv(tmp_path / "a.csv", rows))
    assert [answers(dataset, n)["0", "y"] for n in (0, 1)] == ['[{"bbox":[1,2,41,90],"label":"box"}]', '[[1,5,"PER"]]']


def test_a_rater_who_marked_nothing_at_all_counts(tmp_path):
    dataset = read(write_csv(tmp_path / "a.csv", with_columns(spans().wide(), Li=["[]"] * 30)))
    assert (dataset.raters, len(dataset.questions[0].ratings)) == ((*PEOPLE, "Li"), 120)


def test_the_span_scale_leaves_plain_questions_alone(tmp_path):
    path = write_csv(tmp_path / "a.csv", with_columns(spans().long(), tone=["good", "bad"] * 45))
    assert [question.scale.name for question in read(path, scale="span").questions] == ["span", "nominal"]


def test_a_quotation_with_half_an_emoji(tmp_path):
    span = {"start": 0, "end": 2, "text": "a\ud83d", "label": "X"}
    lines = [json.dumps({"id": 1, "text": "a😀b", "rater": rater, "spans": [span]}) for rater in "xy"]
    (tmp_path / "a.jsonl").write_text("\n".join(lines), encoding="ascii")
    assert set(answers(read(tmp_path / "a.jsonl")).values()) == {'[[0,2,"X"]]'}

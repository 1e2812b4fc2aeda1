"""One set of ratings saved in many ways, and public files as their authors made them."""

import pytest

from tests.importing.studies import codes, read
from tests.support import DATA, figure, real, run, stats


@pytest.mark.parametrize("path", sorted((DATA / "messy" / "same_ratings").iterdir()), ids=lambda path: path.name)
def test_the_same_ratings_however_they_are_saved(path):
    (question,) = stats(path)["questions"]
    assert [question[name] for name in ("items", "raters", "ratings", "conflicts")] == [16, 3, 44, 7]
    assert figure(question, "fleiss_kappa")["value"] == pytest.approx(0.495898, abs=1e-6)


def test_text_stays_text():
    keys = read(DATA / "messy" / "text_stays_text.csv").items.keys.to_list()
    assert keys[:3] == ["007", "7", "1e3"]
    assert len(keys[3]) == 20


@pytest.mark.parametrize(
    ("name", "asked", "counts", "coefficient", "value"),
    [
        ("diagram_relations.csv", "label", (227, 5, 87), "fleiss_kappa", 0.732710),
        ("media_bias.xlsx", "label_bias", (1704, 8, 1246), "fleiss_kappa", 0.387679),
        ("headlines/manual_coding.csv", "value", (280, 25, 59), "fleiss_kappa", 0.633834),
        ("sarcasm", "label", (120, 2), "cohen_kappa", 0.194631),
        ("dance/irr_data_2.csv", "gender", (247, 3), "light_kappa", 0.603259),
        ("dance/irr_data_2.csv", "observers", (247, 3), "light_kappa", 0.506228),
        ("inference_zh.json", "label", (3000, 5, 1264), "fleiss_kappa", 0.682926),
        ("coherence/mturk_batch.xlsx", "best_coh", (200, 119, 131), "krippendorff_alpha", 0.128966),
        ("coherence/raters_in_rows.csv", "label", (200, 119, 131), "krippendorff_alpha", 0.128966),
        ("crowd/dog", "label", (807, 109, 725), "fleiss_kappa", 0.519358),
    ],
)
def test_public_files_open_with_no_correction(name, asked, counts, coefficient, value):
    (question,) = stats(real(name), "--question", asked)["questions"]
    assert (question["items"], question["raters"], question["conflicts"])[: len(counts)] == counts
    assert figure(question, coefficient)["value"] == pytest.approx(value, abs=1e-6)


def test_word_similarity_needs_only_its_scale():
    (question,) = stats(real("word_similarity_zh.txt"), "--scale", "ordinal")["questions"]
    assert (question["items"], question["raters"]) == (960, 15)
    assert figure(question, "krippendorff_alpha", "ordinal")["value"] == pytest.approx(0.821972, abs=1e-6)


def test_the_coders_workbooks_hold_what_their_summary_does():
    assert "is “N/A” a gap or a label?" in run("stats", real("dance/coders")).err
    own, gathered = (
        stats(real(f"dance/{name}"), "--not-missing", "N/A")["questions"] for name in ("coders", "agreement.xlsx")
    )
    assert [q["name"] for q in own] == ["Dance", "Dancer's gender", "Observer's gender", "Location"]
    # One coder edited one text, which is the key.
    assert codes(read(real("dance/coders"), not_missing=("N/A",)))["unmatched_row"] == 1
    for first, second in zip(own, gathered, strict=True):
        assert (first["name"], first["raters"], second["items"]) == (second["name"], 3, 247)
        assert figure(first, "fleiss_kappa")["value"] == pytest.approx(
            figure(second, "fleiss_kappa")["value"], abs=0.005
        )


def test_headlines_with_their_gold_and_text():
    dataset = read(*(real(f"headlines/{name}.csv") for name in ("manual_coding", "gold", "gold_sentences")))
    assert (len(dataset.items), dataset.items.text_columns) == (280, ("headline",))
    assert dataset.questions[0].gold.count() == 280


def test_the_whole_folder_of_headlines():
    assert [q.name for q in read(real("headlines")).questions if q.gold is not None] == ["value"]


def test_many_questions_with_times():
    dataset = read(real("headlines/icr_data.csv"))
    assert (len(dataset.items), dataset.items.text_columns) == (492, ("headline",))
    assert dataset.question("Toon_Kop").ratings.time is not None


def test_three_questions_with_raters_in_rows():
    dataset = read(real("emotion_raters_in_rows.tsv"))
    assert (len(dataset.raters), [question.name for question in dataset.questions]) == (79, ["V", "A", "D"])


@pytest.mark.parametrize(
    ("name", "items", "raters", "scales"),
    [
        ("prodigy_multilabel.jsonl", 131, 3, ["set"]),
        ("relations_multilabel.csv", 10, 67, ["set"]),
        ("label_studio_spans.json", 130, 3, ["span", "set"]),
    ],
)
def test_sets_and_spans(name, items, raters, scales):
    dataset = read(real(name))
    assert (len(dataset.items), len(dataset.raters)) == (items, raters)
    assert [question.scale.name for question in dataset.questions] == scales

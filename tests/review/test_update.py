import pytest

from review_app import Review, ReviewError
from review_app.importing.options import Options
from review_app.review.sources.reading import Reading
from tests.support import figure, write_csv

HEADER = ["id", "text", "rater1", "rater2", "rater3"]
FIRST = [
    ["01", "one", *"aab"],
    ["02", "two", *"abb"],
    ["03", "three", *"aba"],
    ["04", "four", *"bbb"],
    ["05", "five", *"aaa"],
]


def updated(review, rows, name="s.csv", header=HEADER, **options):
    return review.update(write_csv(review.path.with_name(name), [header, *rows]), **options)


def table(review, *columns):
    assert Review.open(review.path).labels().equals(review.labels())
    return {
        item: tuple(cells) for item, *cells in review.labels().fillna("")[["item", *columns]].itertuples(index=False)
    }


def kappa(review):
    return figure(review.agreement().to_dict()["questions"][0], "fleiss_kappa")["value"]


def test_decisions_and_notes_stay_with_their_items_through_shuffling_and_undo(review):
    review.decide("01", "b", note="mine")
    review.note("02", "hm")
    before = table(review, "status", "final_label")
    found = updated(review, [["06", "six", *"abb"], FIRST[1], ["03", "three", *"bbb"], FIRST[4], FIRST[0]])
    assert (found.new_items, found.changed_votes, found.changed_texts, found.removed_items) == (1, 1, 0, 1)
    assert table(review, "status", "note") == {
        "06": ("open", ""),
        "02": ("open", ""),
        "03": ("unanimous", ""),
        "05": ("unanimous", ""),
        "01": ("decided", "mine"),
    }
    assert [ruling.note for _step, ruling in review.standing().ledger.thread(1)] == ["hm"]
    review.undo()
    assert table(review, "status", "final_label") == before


def test_a_decision_turns_stale_if_its_text_changes_or_its_votes_move_away(review):
    review.decide(["01", "02", "03"], "a")
    updated(review, [["01", "ONE!", *"aab"], ["02", "two", *"bbb"], ["03", "three", *"aaa"], *FIRST[3:]])
    assert list(table(review, "status", "final_label").values())[:3] == [("stale", ""), ("stale", ""), ("decided", "a")]
    assert set(review.queue()["item"]) == {"01", "02"}
    assert review.standing().ledger.in_force(1)[1].label == "a"


def test_a_reconciled_sheet_does_not_raise_agreement_now_or_later(review):
    before = kappa(review)
    review.discuss(["01", "02", "03"])
    reconciled = [["01", "one", *"aaa"], ["02", "two", *"bbb"], ["03", "three", "a", "", "a"], *FIRST[3:]]
    assert updated(review, reconciled).second_round == 3
    assert updated(review, reconciled[::-1]).changed_votes == 0
    version = review.project.version
    review.remap(Reading.of_version(version).version(Options(categories=("b", "a")).applied(version.mapping, None)))
    assert kappa(Review.open(review.path)) == pytest.approx(before)
    review.majority(kind="revote")
    assert table(review, "final_label", "method", "votes")["01"] == ("a", "revote", "a: 2; b: 1")


def test_corrections_replace_the_first_round_on_request(review):
    review.decide(["01", "02", "03"], "a")
    updated(review, [[key, text, *"aaa"] for key, text, *_votes in FIRST[:3]] + FIRST[3:], corrections=True)
    assert kappa(review) == 1


def test_a_new_rater_joins_the_first_round_and_the_headline_stays(tmp_path):
    review = Review.open(write_csv(tmp_path / "s.csv", [row[:4] for row in [HEADER, *FIRST]]))
    review.save(tmp_path / "p.review")
    review.decide("03", "a")
    assert updated(review, FIRST).second_round == 0
    assert table(review, "status", "votes")["03"] == ("decided", "a: 2; b: 1")
    assert review.agreement().questions[0].headline.name == "conger_kappa"


def test_a_removed_item_gets_its_decision_back_when_it_returns(review):
    review.decide("01", "b")
    assert updated(review, FIRST[1:]).removed_decisions == 1
    updated(review, FIRST[::-1])
    assert table(review, "final_label")["01"] == ("b",)


def test_ids_that_excel_saved_as_numbers_and_labels_in_another_case_still_match(review):
    review.decide("01", "b")
    found = updated(review, [[int(key), text, *map(str.upper, votes)] for key, text, *votes in FIRST])
    assert (found.new_items, found.changed_votes) == (0, 0)
    assert table(review, "final_label", "votes")["1"] == ("b", "a: 2; b: 1")


def test_a_batch_whose_ids_restart_adds_items_and_removes_none(review):
    review.decide("01", "b")
    second = [["01", "uno", *"abb"], ["02", "dos", *"aaa"]]
    found = updated(review, second, "batch2.csv", add=True)
    assert (found.new_items, found.removed_items, found.changed_votes) == (2, 0, 0)
    review.decide("batch2|01", "a")
    with pytest.raises(ReviewError, match="already"):
        updated(review, second, "batch2.csv", add=True)
    updated(review, [*second[::-1], ["03", "tres", *"bbb"]], "batch2.csv")
    labels = table(review, "final_label")
    assert (len(labels), labels["01"], labels["batch2|01"]) == (8, ("b",), ("a",))
    assert (
        Review.open(review.path.with_name("s.csv")).path
        == Review.open(review.path.with_name("batch2.csv")).path
        == review.path
    )


def test_items_without_an_id_match_by_text_or_after_confirmation_by_position(tmp_path):
    for name, columns in (("text", slice(1, None)), ("bare", slice(2, None))):
        review = Review.open(write_csv(tmp_path / f"{name}.csv", [row[columns] for row in [HEADER, *FIRST]]))
        review.save(tmp_path / f"{name}.review")
        review.decide("1", "b")
        options = {"name": f"{name}.csv", "header": HEADER[columns]}
        if name == "text":
            updated(review, [row[columns] for row in FIRST[::-1]], **options)
            assert table(review, "status")["5"] == ("decided",)
        else:
            with pytest.raises(ReviewError, match="--by-position"):
                updated(review, [row[columns] for row in FIRST * 2], **options)
            updated(review, [row[columns] for row in FIRST * 2], by_position=True, **options)
            assert table(review, "status")["1"] == ("decided",)


def test_one_raters_file_is_replaced_and_the_others_stay(tmp_path):
    def sheet(rater, labels):
        return write_csv(
            tmp_path / f"{rater}.csv", [["id", "text", "label"], *([n, f"text {n}", x] for n, x in enumerate(labels))]
        )

    review = Review.open([sheet("ann", "aabb"), sheet("bo", "abab")])
    review.update(sheet("bo", "aabb"))
    assert (review.dataset.raters, set(review.labels()["status"])) == (("ann", "bo"), {"unanimous"})


def test_counts_keep_their_first_round_too(tmp_path):
    header, rows = ["item", "safe", "unsafe"], [[n, 4 - n % 5, n % 5] for n in range(10)]
    review = Review.open(write_csv(tmp_path / "s.csv", [header, *rows]))
    review.save(tmp_path / "p.review")
    review.discuss("2")
    updated(review, [*rows[:2], [2, 4, 0], *rows[3:]], header=header)
    review.majority(kind="revote")
    assert table(review, "final_label", "votes")["2"] == ("safe", "safe: 2; unsafe: 2")


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 half a workbook", b'id,text,rater1,rater2,rater3\n01,"on'])
def test_a_half_written_source_harms_nothing(review, content):
    review.decide("01", "b")
    saved = review.path.read_bytes()
    review.path.with_name("s.csv").write_bytes(content)
    with pytest.raises(ReviewError):
        review.update(review.path.with_name("s.csv"))
    assert review.path.read_bytes() == saved


@pytest.mark.parametrize("returning", [["01", "another text", *"aab"], ["01", "one", *"aaa"]])
def test_an_item_that_returns_changed_is_stale(review, returning):
    review.decide("01", "b")
    updated(review, FIRST[1:])
    assert updated(review, [returning, *FIRST[1:]]).stale == 1
    assert table(review, "status")["01"] == ("stale",)


def test_a_renamed_rater_changes_no_vote(review):
    review.decide("01", "b")
    found = updated(review, FIRST, header=[*HEADER[:4], "rater9"])
    assert (found.renamed_raters, found.changed_votes, review.dataset.raters) == (1, 0, tuple(HEADER[2:]))


def test_a_changed_text_is_seen_under_a_renamed_column(review):
    review.decide("01", "b")
    assert updated(review, [["01", "other", *"aab"], *FIRST[1:]], header=["id", "sentence", *HEADER[2:]]).stale == 1


@pytest.mark.parametrize(("same_id", "items"), [(None, 7), ("same-item", 5)])
def test_a_batch_with_our_ids_and_other_texts_is_joined_only_on_request(review, same_id, items):
    batch, header = [["01", "uno", *"ab"], ["02", "dos", *"aa"]], ["id", "text", "rater4", "rater5"]
    updated(review, batch, "more.csv", header, add=True, same_id=same_id)
    assert len(review.dataset.items) == items


def test_one_file_of_a_folder_is_replaced_and_the_others_stay(tmp_path):
    def sheet(rater, labels):
        rows = [[n, f"text {n}", label] for n, label in enumerate(labels)]
        return write_csv(tmp_path / f"{rater}.csv", [["id", "text", "label"], *rows])

    sheet("ann", "aabb"), sheet("bo", "abab")
    review = Review.open(tmp_path)
    review.update(sheet("bo", "aabb"))
    assert (review.dataset.raters, set(review.labels()["status"])) == (("ann", "bo"), {"unanimous"})

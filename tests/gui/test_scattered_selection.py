from tests.support import write_csv


def test_a_dispute_scattered_over_the_list_is_gathered_and_ruled_on_as_one(lead):
    rows = [[n, f"text {n}", "a", "a", "bc"[n % 2]] for n in range(600)]
    lead.open(write_csv(lead.folder / "r.csv", [["id", "text", "rater1", "rater2", "rater3"], *rows]))
    lead.press("Ctrl+2", "Down", "Down", "Down", "G")
    assert (lead.item, lead.page.table.selectionModel().selection().count()) == ("3", 1)
    assert sorted(map(int, lead.listed)) == list(range(600))
    labels = lead.press("1").workspace.session.review.labels()
    assert list(labels.query("status == 'decided'")["item"]) == [str(n) for n in range(1, 600, 2)]

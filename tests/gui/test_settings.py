from review_app.review import setup_changes
from tests.support import write_csv


def test_the_settings_open_after_two_labels_with_a_weight_are_merged(lead):
    rows = [[n, "abc"[n % 3], "abc"[n // 2 % 3]] for n in range(30)]
    lead.open(write_csv(lead.folder / "a.csv", [["id", "ann", "bo"], *rows]))
    session = lead.workspace.session
    session.configure(setup_changes.weights, {"a": {"b": 0.5, "c": 0.25}})
    session.configure(setup_changes.merged, [("b", "a")])
    lead.workspace.edit_settings()
    lead.wait()
    lead.click(lead.dialog.go)
    assert (lead.dialog, session.review.project.history.to_undo.summary) == (None, "Merge b → a")

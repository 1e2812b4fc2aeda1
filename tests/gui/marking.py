"""Small studies of sets, spans and boxes, for the tests of their editors."""

import json

from tests.support import write_csv

RATERS = ("ann", "bo", "cy")


def open_study(lead, column, items, subject="text"):
    """`items` maps each key to its text or picture and its raters' answers."""
    rows = [
        [key, shown, rater, json.dumps(answer, ensure_ascii=False)]
        for key, (shown, *answers) in items.items()
        for rater, answer in zip(RATERS, answers, strict=False)
    ]
    lead.open(write_csv(lead.folder / "study.csv", [["id", subject, "rater", column], *rows])).press("Ctrl+2")
    return lead.page.pane.editor


def final(lead, item):
    return json.loads(lead.label_row(item).final_label)


def start_audit(lead):
    lead.window.menus.actions["audit"].trigger()
    lead.wait()
    lead.click(lead.dialog.go)

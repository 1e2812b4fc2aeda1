from PySide6.QtWidgets import QComboBox, QLabel

from review_app.gui.importing.sheet import OPTION
from tests.gui.test_preview import dataset, outcome_button
from tests.importing.marking import TOPICS, labels_in, sets, spans
from tests.importing.studies import assert_holds, with_columns
from tests.support import write_csv


def _choose(lead, name, data):
    boxes = lead.window.preview.outcome.findChildren(QComboBox)
    box = next(box for box in boxes if box.accessibleName() == name and box.isVisible())
    box.setCurrentIndex(box.findData(data))
    box.activated.emit(box.currentIndex())
    lead.wait()


def test_yes_or_no_questions_become_a_set_and_back(lead):
    ratings, names = sets(TOPICS[:3]), TOPICS[:3]
    rows = [[key, rater, *(int(name in labels_in(vote)) for name in names)] for key, rater, vote in ratings.triples()]
    lead.start(write_csv(lead.folder / "s.csv", [["id", "rater", *names], *rows]))
    lead.click(outcome_button(lead, "Read them as one question"))
    assert_holds(dataset(lead), ratings)
    roles = lead.window.preview.sheet.roles_model
    roles.setData(roles.index(OPTION, 3), "cost")
    lead.wait()
    lead.click(outcome_button(lead, "Read them as separate questions"))
    assert [question.name for question in dataset(lead).questions] == ["delivery", "cost", "quality"]


def test_a_set_shows_its_labels_and_can_be_read_as_whole_answers(lead):
    lead.start(write_csv(lead.folder / "s.csv", [["id", "r1", "r2"], [1, "a|b", "a"], [2, "b", "a"], [3, "a", "a|b"]]))
    assert "a (5), b (3)" in [found.text() for found in lead.window.preview.outcome.findChildren(QLabel)]
    _choose(lead, "Scale of label", "nominal")
    assert (dataset(lead).questions[0].scale.name, dataset(lead).questions[0].categories) == ("nominal", ())
    lead.click(outcome_button(lead, "Compare label by label"))
    assert dataset(lead).questions[0].categories == ("a", "b")


def test_the_text_of_spans_is_corrected(lead):
    ratings = spans()
    rows = with_columns(ratings.wide(), source_text=[text.upper() for text in ratings.texts])
    lead.start(write_csv(lead.folder / "s.csv", rows))
    assert dataset(lead).questions[0].subject == "text"
    _choose(lead, "The spans lie in", "source_text")
    assert dataset(lead).questions[0].subject == "source_text"

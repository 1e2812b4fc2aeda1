"""The paths that a large project takes, tried on a small one. What is checked is the thread, never a time."""

import threading

import pytest
from PySide6.QtCore import QTimer

from review_app.gui import session
from review_app.model.errors import Cancelled
from review_app.review import setup_changes
from review_app.review.project import Project
from review_app.stats.mark_table import MarkTable
from review_app.stats.spots import Spots
from review_app.stats.tallies import Tallies
from review_app.storage.project_file import ProjectFile
from tests.gui.marking import open_study
from tests.marks.studies import random_items
from tests.support import CLEAN

_ONE_ITEM = 5


@pytest.fixture(autouse=True)
def large(monkeypatch):
    monkeypatch.setattr(session, "_SMALL", 0)


@pytest.fixture
def passes(monkeypatch):
    """Each pass over all answers, and whether the window's thread made it."""
    made = []

    def watch(owner, name, size):
        real = getattr(owner, name)

        def watched(*arguments):
            if size(*arguments) > _ONE_ITEM:
                made.append((owner.__name__, threading.current_thread() is threading.main_thread()))
            return real(*arguments)

        monkeypatch.setattr(owner, name, watched)

    watch(MarkTable, "of", lambda _notation, answers, _declared: len(answers))
    watch(Spots, "of", lambda _marking, tallies: tallies.size)
    watch(Tallies, "agreement", lambda tallies, weights=None: tallies.size if weights else 0)
    return made


@pytest.mark.parametrize("scale", ["span", "box"])
def test_the_windows_thread_never_goes_through_all_marks(lead, passes, scale):
    items = random_items(scale, seed=1, raters=3)
    open_study(lead, "marks", {f"i{n}": ("x" * 60, *(own or [] for own in answers)) for n, answers in enumerate(items)})
    work = lead.workspace.session
    assert work.standing().question.scale.name == scale
    for act in (
        lambda: lead.press("X", "Ctrl+Z"),
        lambda: lead.press("Ctrl+Shift+M").click(lead.dialog.go),
        lambda: lead.press("Ctrl+Z", "Ctrl+Shift+Z"),
        lambda: work.try_without("ann"),
        lambda: work.try_merge("a", "b"),
        lambda: work.recount(lambda standing: setup_changes.left_out(standing, ["bo"], "")),
        lambda: work.recount(lambda standing: setup_changes.merged(standing, [("b", "a")])),
        lambda: lead.press("Ctrl+Z", "Ctrl+1", "Ctrl+3"),
    ):
        act()
        lead.wait()
    assert len(work.review.project.history.done) == 3
    assert set(passes) == {("MarkTable", False), ("Spots", False), ("Tallies", False)}


def test_the_window_paints_while_its_project_file_is_made_and_every_key_counts(lead, monkeypatch):
    ticked, create = threading.Event(), ProjectFile.create

    def slowly(*arguments, **more):
        assert ticked.wait(30)
        return create(*arguments, **more)

    first = lead.open(CLEAN).press("Ctrl+2").listed[:3]
    monkeypatch.setattr(ProjectFile, "create", slowly)
    QTimer.singleShot(0, ticked.set)
    lead.type("111").wait()
    assert [lead.label_row(item).method for item in first] == ["expert"] * 3


def test_a_saved_step_is_shown_as_taken_even_if_its_figures_cannot_be_prepared(lead, monkeypatch):
    def exhausted(_project):
        raise MemoryError

    before = lead.open(CLEAN).press("Ctrl+2", "Ctrl+Shift+M").listed
    monkeypatch.setattr(Project, "warm_up", exhausted)
    lead.click(lead.dialog.go)
    assert lead.dialog is None
    assert set(lead.listed) < set(before)


def test_a_rater_is_ticked_as_a_model_only_once_that_is_saved(lead, monkeypatch):
    def cancelled(*_arguments):
        raise Cancelled

    entry = lead.open(CLEAN).press("Ctrl+3").workspace.raters_page.detail.as_model
    monkeypatch.setattr(Project, "commit", cancelled)
    entry.trigger()
    lead.wait()
    assert not entry.isChecked()

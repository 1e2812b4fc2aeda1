"""The paths that a large project takes, tried on a small one. What is checked is the thread, never a time."""

import threading

import pytest

from review_app.gui import session
from review_app.review import setup_changes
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


def test_a_large_project_file_is_made_in_the_background_and_later_keys_are_saved_at_once(lead, monkeypatch):
    threads, add = [], ProjectFile._add

    def watched(file, *arguments):
        if file.path.parent == lead.folder:
            threads.append(threading.current_thread() is threading.main_thread())
        return add(file, *arguments)

    monkeypatch.setattr(ProjectFile, "_add", watched)
    monkeypatch.setattr(session, "_QUICK_TO_WRITE", 0)
    first, second = lead.open(CLEAN).press("Ctrl+2").listed[:2]
    lead.press("1", "1")
    assert threads == [False, True]
    assert [lead.label_row(item).method for item in (first, second)] == ["expert", "expert"]

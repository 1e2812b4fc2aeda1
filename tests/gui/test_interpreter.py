import gc
import sys
import weakref

import pytest
import shiboken6
from PySide6.QtCore import QTimer

from review_app.gui import interpreter
from review_app.gui.messages import tell
from review_app.model import apart
from tests.support import CLEAN


@pytest.fixture
def collect(qapp, lead):
    """One tick of the app's own collector."""
    interval = sys.getswitchinterval()
    interpreter.share_interpreter(qapp)
    collector = qapp.findChild(interpreter._Collector)
    collector.stop()
    yield collector.timeout.emit
    lead.close()
    collector.setParent(None)
    gc.unfreeze()
    sys.setswitchinterval(interval)
    apart.is_allowed = False


def test_an_open_project_is_spared_by_collections_and_freed_once_closed(lead, collect):
    project = weakref.ref(lead.open(CLEAN).workspace.session.review.project)
    collect()
    assert not any(found is project() for found in gc.get_objects())
    lead.press("Ctrl+W")
    collect()
    assert project() is None


def test_a_box_outlives_its_own_answer_when_that_builds_a_page(lead):
    lead.open(CLEAN)
    alive = []

    def rebuild():
        lead.window.choose("text_size", 100)
        alive.append(shiboken6.isValid(box))

    tell(lead.window, "Rebuild?", {"Yes": rebuild})
    box = lead.dialog
    # From the event loop, as a real click comes.
    QTimer.singleShot(0, box.defaultButton().click)
    lead.qtbot.waitUntil(lambda: bool(alive))
    assert alive == [True]

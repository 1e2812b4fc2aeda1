import gc
import sys
import weakref

import pytest

from review_app.gui import interpreter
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


def test_an_open_project_is_spared_by_collections_and_freed_once_closed(lead, collect):
    project = weakref.ref(lead.open(CLEAN).workspace.session.review.project)
    collect()
    assert not any(found is project() for found in gc.get_objects())
    lead.press("Ctrl+W")
    collect()
    assert project() is None

import subprocess
import sys

# In a process of its own, because the tests' process already has an application.
SCRIPT = """
from PySide6.QtGui import QFileOpenEvent
from review_app.gui.application import Application
app = Application()
app.asked_to_open.connect(lambda files: print(*(file.name for file in files)))
for name in ("a.xlsx", "b.xlsx"):
    app.sendEvent(app, QFileOpenEvent(name))
app.processEvents()
"""


def test_files_that_the_desktop_sends_together_are_opened_together(qapp):
    result = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)
    assert result.stdout.splitlines() == ["a.xlsx b.xlsx"]

"""A titled part of the Overview."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QSizePolicy

from review_app.gui.session import Session
from review_app.gui.widgets import STRETCH, Part, column, explainer, label, row
from review_app.review.figures.analysis import Analysis

Show = Callable[[], object]


class Card(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setProperty("kind", "card")
        # The two columns keep their proportions, whatever the text in them.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def fill(self, title: str, *parts: Part, beside: tuple[Part, ...] = (), explanation: str = "") -> None:
        heading = row(label(title, "heading"), *([explainer(explanation)] if explanation else []), STRETCH, *beside)
        self.setLayout(column(heading, *parts, margin=12, spacing=6))

    def prepare(self, analysis: Analysis) -> Callable[[], Show]:
        """Runs on the window's thread, and may read widgets."""
        return lambda: self.compute(analysis)

    def compute(self, analysis: Analysis) -> Show:
        """Runs in the background and touches no widget. What it returns shows the result."""
        raise NotImplementedError

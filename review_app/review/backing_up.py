"""When a project is backed up."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from review_app.model import progress
from review_app.model.errors import NotSaved
from review_app.model.steps import Step
from review_app.storage.backups import Shelf
from review_app.storage.rows import Blobs

EVERY = 5 * 60


class BackingUp:
    def __init__(self, versions: Callable[[], dict[int, Blobs]], steps: list[Step]) -> None:
        self._versions, self._steps = versions, steps
        self._covered = len(steps)
        self._latest: dict[Path, float] = {}
        self.run: Callable[[Callable[[], None]], object] = lambda work: work()
        """The window has it done in the background."""

    def after_step(self, project: Path) -> None:
        if project not in self._latest:
            self._latest[project] = Shelf(project).newest_time()
        if abs(time.time() - self._latest[project]) >= EVERY:
            self.now(project)

    def catch_up(self, project: Path) -> None:
        if self._covered < len(self._steps):
            self.now(project)

    def now(self, project: Path) -> None:
        shelf, steps = Shelf(project), self._steps.copy()
        self._latest[project] = time.time()

        def work() -> None:
            # A backup that cannot be made must not make a saved step look failed or cancelled.
            with suppress(OSError, NotSaved), progress.unheard():
                shelf.add(self._versions(), steps)
                self._covered = len(steps)

        self.run(work)

"""The methods of `Review` that send work out and take it back: re-votes, updates and audits."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from review_app.model.arrays import Ints
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, listed
from review_app.model.steps import Audit
from review_app.review import setup_changes
from review_app.review.by_name import ByName, Keys, PathLike
from review_app.review.items.queue import Query, queued
from review_app.review.rounds.audit import AuditPlan, AuditResult, audit_result, audited_items, draw_audit
from review_app.review.rounds.bringing_back import incoming
from review_app.review.rounds.forms import Forms
from review_app.review.rounds.incoming import Incoming
from review_app.review.sources import opening
from review_app.review.sources.choices import from_keywords
from review_app.review.sources.rereading import reread
from review_app.review.sources.update import Update, plan_update, update_summary


class RoundTrips(ByName):
    def forms(self, question: str | None = None, overwrite: bool = False) -> Forms:
        return Forms(self.standing(question), self.project.version.sources, self.path, overwrite)

    def send_revote(
        self, folder: PathLike, items: Keys | None = None, *, to: Sequence[str] = (), question: str | None = None
    ) -> list[Path]:
        """Blind workbooks for a second round on some items, by default the open ones. Those are parked."""
        chosen = self._chosen(items, question)
        written = self.forms(question).revotes(chosen, Path(folder), [to] if isinstance(to, str) else to)
        self.park_sent(self.standing(question), chosen)
        return written

    def send_discussion(self, path: PathLike, items: Keys | None = None, *, question: str | None = None) -> None:
        chosen = self._chosen(items, question)
        self.forms(question).discussion(chosen, Path(path))
        self.park_sent(self.standing(question), chosen)

    def bring_back(self, paths: PathLike | Sequence[PathLike], *, dry_run: bool = False) -> Incoming:
        """Takes in filled-in sheets or another lead's labels or project, as one step. No decision is overwritten."""
        files = opening.as_paths(paths)
        found = incoming(self.project, self.standings(), files)
        if not dry_run:
            self.take_incoming(found, listed([path.name for path in files], 3))
        return found

    def update(
        self,
        source: PathLike | Sequence[PathLike],
        *,
        add: bool = False,
        by_position: bool = False,
        corrections: bool = False,
        dry_run: bool = False,
        **keywords: Any,
    ) -> Update:
        """Takes in a newer version of the source or, with `add`, another batch, as one step.

        Votes that changed on discussed or decided items are a second round, unless they are `corrections`.
        """
        paths = opening.as_paths(source)
        reading, mapping = reread(self.project.version, paths, add, from_keywords(keywords)[0])
        found = plan_update(self.project, reading, mapping, add, second_round=not corrections)
        if found.by_position and not (by_position or dry_run):
            message = _(
                "{n:,} items have no id and can be matched only by their position. If the rows are in the same "
                "order, say so (--by-position)."
            )
            raise ReviewError(message.format(n=found.by_position))
        if not dry_run:
            self.take_update(found, update_summary(paths, add))
        return found

    def sample(
        self, path: PathLike | None = None, *, question: str | None = None, replace: bool = False, **plan: Any
    ) -> Audit:
        """Draws an audit and, with a path, writes its blind sheet. Keywords: `margin`, `confidence`, `size`, `by`,
        `limit` and `seed`."""
        standing = self.standing(question)
        if (earlier := audit_result(standing)) and earlier.overall.sampled and not replace:
            raise ReviewError(_("An audit has been begun. Say so if a new one is to replace it (--replace)."))
        drawn = draw_audit(standing, AuditPlan(**plan), self.project.next_id)
        if path:
            self.forms(question).audit(audited_items(standing, drawn), Path(path))
        self.configure(standing, setup_changes.audit, drawn)
        return drawn

    def audit(self, question: str | None = None) -> AuditResult:
        if (result := audit_result(self.standing(question))) is None:
            raise ReviewError(_("No audit has been drawn. Draw one with `sample`."))
        return result

    def _chosen(self, keys: Keys | None, question: str | None) -> Ints:
        return queued(self.standing(question), Query()) if keys is None else self._positions(keys)

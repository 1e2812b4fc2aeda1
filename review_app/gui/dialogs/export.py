"""Choosing what to write, and where."""

import re
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QWidget

from review_app.gui.dialogs.dialog import Dialog
from review_app.gui.dialogs.export_form import ExportForm
from review_app.gui.messages import complain, tell
from review_app.gui.session import Session
from review_app.gui.tasks import Runner
from review_app.gui.widgets import STRETCH, ElidedLabel, button, card, label, row
from review_app.model.i18n import _, clauses, ngettext
from review_app.model.resources import data_folder
from review_app.model.steps import UNSETTLED
from review_app.model.view import ALL_RATINGS
from review_app.review.outputs.exports import Exported, ExportPlan, checked_targets, export, losses_of
from review_app.review.standing import Standing, among


def _default_folder(session: Session) -> Path:
    sources = session.review.project.sources
    for path in (*sources[:1], session.review.path):
        if path and path.parent.is_dir() and not path.is_relative_to(data_folder().resolve()):
            return path.parent
    documents = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    return documents if documents.is_dir() else Path.home()


def _would_replace(path: Path) -> bool:
    return any(path.glob("feedback-*")) if path.is_dir() else path.exists()


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, _("Export"), _("Export"), 700)
        self._session, self._owner, self._runner = session, parent, Runner(self)
        stem, folder = re.sub(r"(\.\w{3,7})+$", "", session.title), _default_folder(session)
        self.state = label(_("Counting the open items…"), "banner", wrap=True)
        self.fold = button("", self._unfold, "link")
        self.form = form = ExportForm(session.review.project.version, folder / (stem or "export"), self._follow)
        labels, report = form.rows["labels"], form.rows["rater_report"]
        self.labels, self.labels_path, self.format = labels.wanted, labels.path, labels.format
        self.report = report.wanted
        self.open_items, self.exact = form.open_items, form.switches["exact_csv"]
        self.in_view = QCheckBox(
            _("Only this question, with the filter and what I am trying") if session.view else _("Only this question")
        )
        place = ElidedLabel("muted")
        place.say(_("In the folder {path}, unless you choose another.").format(path=folder))
        self.fill(
            self.state,
            card(form.common, place),
            row(self.open_items, STRETCH, form.switches["pseudonyms"]),
            self.in_view,
            form.more,
            STRETCH,
            beside=(self.fold,),
        )
        form.more.hide()
        form.restore(session.preferences.export)
        self.in_view.setVisible(bool(session.view) or len(session.review.dataset.questions) > 1)
        self.in_view.toggled.connect(self._count)
        self._count()
        self.go.setFocus()

    def _standings(self) -> list[Standing]:
        session = self._session
        return [session.standing()] if self.in_view.isChecked() else session.review.standings(view=ALL_RATINGS)

    def _count(self) -> None:
        session, standings = self._session, self._standings()

        def count() -> dict[str, int]:
            waiting = {s: among(s.status(), UNSETTLED) for s in standings}
            return {
                s.question.name: int((flags if s.selected is None else flags & s.selected).sum())
                for s, flags in waiting.items()
            }

        self._runner.start(count, self._show_count, inline=session.is_small)

    def _show_count(self, waiting: dict[str, int]) -> None:
        total = sum(waiting.values())
        text = ngettext("{n:,} item is still open.", "{n:,} items are still open.", total).format(n=total)
        if len(waiting) > 1:
            each = [_("{n:,} in “{question}”").format(question=name, n=n) for name, n in waiting.items() if n]
            text = _("Items still open: {counts}.").format(counts=clauses([*each[:8], "…" * (len(each) > 8)]))
        self.state.setText(text if total else _("Every item is settled."))

    def _follow(self) -> None:
        # The form calls this while it is still being built.
        if form := getattr(self, "form", None):
            self.go.setEnabled(any(output.wanted.isChecked() for output in form.rows.values()))
            more = (
                _("More choices ({n} in use)").format(n=form.folded_choices)
                if form.folded_choices
                else _("More choices")
            )
            self.fold.setText(more if form.more.isHidden() else _("Fewer choices"))

    def _unfold(self) -> None:
        self.form.more.setVisible(self.form.more.isHidden())
        self._follow()
        if layout := self.layout():
            layout.activate()
        self.resize(self.width(), self.heightForWidth(self.width()))
        overhang = self.frameGeometry().bottom() - self.screen().availableGeometry().bottom()
        if overhang > 0:
            self.move(self.x(), max(self.y() - overhang - 24, 0))

    def confirm(self) -> None:
        plan, project, standings = self.form.plan(), self._session.review.project, self._standings()

        def questions() -> list[str]:
            existing = [path.name for path in checked_targets(plan, project) if _would_replace(path)]
            losses = losses_of(project, standings, plan)
            return [losses, _("Replace {files}?").format(files=_(" and ").join(existing)) if existing else ""]

        def ask(texts: list[str]) -> None:
            if any(texts):
                verb = _("Replace") if texts[-1] else _("Export")
                tell(self, "\n\n".join(filter(None, texts)), {verb: lambda: self._write(plan)}, warning=True)
            else:
                self._write(plan)

        self._session.waiting.runner.start(
            questions, ask, lambda error: complain(self, error), inline=not plan.workbook_copy
        )

    def _write(self, plan: ExportPlan) -> None:
        review, standings = self._session.review, self._standings()
        self._session.waiting.runner.start(
            lambda: export(review.project, standings, plan), self._report, lambda error: complain(self, error)
        )

    def _report(self, result: Exported) -> None:
        self.form.remember(self._session.preferences.export)
        self._session.preferences.save()
        self.accept()
        folder = QUrl.fromLocalFile(str(result.files[0].parent))
        tell(self._owner, str(result), aside={_("Show the folder"): lambda: QDesktopServices.openUrl(folder)})

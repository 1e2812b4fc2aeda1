"""An open review: three pages under one question and one view."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from review_app.gui.dialogs.audit import AuditResultDialog, NewAuditDialog
from review_app.gui.dialogs.export import ExportDialog
from review_app.gui.dialogs.guideline import GuidelineDialog
from review_app.gui.dialogs.history import HistoryDialog
from review_app.gui.dialogs.labels import LabelsDialog
from review_app.gui.dialogs.returns import choose_returns
from review_app.gui.dialogs.send import SendDialog
from review_app.gui.dialogs.settings import SettingsDialog
from review_app.gui.interpreter import keep_painting, spare_while_alive
from review_app.gui.keeper import Keeper
from review_app.gui.overflow import overflowing
from review_app.gui.overview.page import OverviewPage
from review_app.gui.preferences import Preferences
from review_app.gui.raters.page import RatersPage
from review_app.gui.review.page import ReviewPage
from review_app.gui.session import Session
from review_app.gui.status_bar import StatusBar
from review_app.gui.tasks import Runner
from review_app.gui.updates import Updates
from review_app.gui.view_bar import ViewBar, ViewButton
from review_app.gui.widgets import STRETCH, button, column, combo, holding, key_text, label, offer, row
from review_app.model.i18n import _
from review_app.model.steps import Kind
from review_app.review.history import Change
from review_app.review.project import Project

OVERVIEW, REVIEW, RATERS = range(3)


class Workspace(QWidget):
    def __init__(self, parent: QWidget, project: Project, preferences: Preferences) -> None:
        super().__init__(parent)
        spare_while_alive(self)
        self.session = session = Session(self, project, preferences)
        self.overview_page = OverviewPage(session)
        keep_painting()
        self.raters_page = RatersPage(session)
        keep_painting()
        self.review_page = ReviewPage(session)
        self.tabs, self.pages = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False), QStackedWidget(self)
        self.tabs.setProperty("kind", "pages")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for title, page in (
            (_("Overview"), self.overview_page),
            (_("Review"), self.review_page),
            (_("Raters"), self.raters_page),
        ):
            self.tabs.setTabToolTip(self.tabs.addTab(title), key_text(f"Ctrl+{self.tabs.count()}"))
            # With large text, one page's size is not forced on the others.
            self.pages.addWidget(overflowing(page, self.pages))
            keep_painting()
        self.questions = combo(_("Question"), lambda: session.show_question(self.questions.currentData()))
        self._question_label = label(_("Question"), "muted")
        self.view_button, self.view_bar, self.status = ViewButton(session), ViewBar(session), StatusBar(session)
        top = row(
            self.tabs,
            STRETCH,
            self._question_label,
            self.questions,
            self.view_button,
            button(_("Export…"), self.export),
        )
        top.setContentsMargins(10, 0, 10, 0)
        self.updates, self.keeper = Updates(self, session), Keeper(self, session)
        inset = column(self.keeper.banner, self.updates.banner, self.view_bar, spacing=4)
        inset.setContentsMargins(10, 4, 10, 0)
        layout = column(holding(top, "bar"), inset, self.pages, self.status, spacing=0)
        layout.setStretchFactor(self.pages, 1)
        self.setLayout(layout)
        self.tabs.currentChanged.connect(self.show_page)
        session.votes_changed.connect(self._show_questions)
        session.items_wanted.connect(lambda: self.show_page(REVIEW))
        session.audit_wanted.connect(lambda: self.show_page(REVIEW))
        session.audit_finished.connect(self.audit_result)
        session.went_back.connect(self._follow)
        self.review_page.export_wanted.connect(self.export)
        self.overview_page.settings_wanted.connect(self.edit_settings)
        self._show_questions()
        self.show_page(REVIEW if session.resumed else OVERVIEW)
        keep_painting()

    def show_page(self, index: int) -> None:
        self.tabs.setCurrentIndex(index)
        self.pages.setCurrentIndex(index)
        self.setFocusProxy((self.overview_page, self.review_page, self.raters_page)[index])
        self.setFocus()

    def _show_questions(self) -> None:
        questions = {question.id: question.name for question in self.session.review.dataset.questions}
        offer(self.questions, questions, self.session.standing().question.id)
        for widget in (self.questions, self._question_label):
            widget.setVisible(len(questions) > 1)
        self.setFocus()

    def _follow(self, change: Change) -> None:
        if change.item is not None:
            self.show_page(REVIEW)

    def find_item(self) -> None:
        self.show_page(REVIEW)
        self.review_page.queue.search.setFocus()
        self.review_page.queue.search.selectAll()

    def export(self) -> None:
        self.review_page.keep_draft()
        ExportDialog(self, self.session).open()

    def edit_labels(self) -> None:
        LabelsDialog(self, self.session).open()

    def edit_settings(self) -> None:
        SettingsDialog(self, self.session).open()

    def show_guideline(self) -> None:
        GuidelineDialog(self, self.session).open()

    def show_history(self) -> None:
        HistoryDialog(self, self.session).open()

    def send_out(self) -> None:
        table = self.review_page.table
        self.review_page.keep_draft()
        SendDialog(self, self.session, table.chosen_items(), table.queue.items).open()

    def bring_back(self) -> None:
        choose_returns(self, self.session, lambda: self.review_page.vote_dialog(Kind.REVOTE))

    def audit(self) -> None:
        self.audit_result() if self.session.standing().settings.audit else NewAuditDialog(self, self.session).open()

    def audit_result(self) -> None:
        AuditResultDialog(self, self.session).open()

    def finish(self) -> None:
        self.session.closing = True
        self.review_page.keep_draft()
        self.session.back_up()
        for runner in self.findChildren(Runner):
            runner.abandon()

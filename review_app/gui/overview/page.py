"""Is this batch usable, which labels are unclear, and is it getting better?"""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from review_app.gui import theme
from review_app.gui.live_page import LivePage
from review_app.gui.overview.coefficients import CoefficientsCard
from review_app.gui.overview.comparisons import GroupsCard, QuestionsCard, TrendCard, VersionsCard
from review_app.gui.overview.completeness import CompletenessCard
from review_app.gui.overview.each_label import EachLabelCard
from review_app.gui.overview.findings import FindingsCard
from review_app.gui.overview.headline import HeadlineCard
from review_app.gui.overview.labels import AgreementCard, ConfusionCard, SharesCard
from review_app.gui.session import Session
from review_app.gui.tasks import busy_line
from review_app.gui.widgets import column, row, scrolling
from review_app.model.i18n import _

_ROOM_FOR_TWO_COLUMNS = 900


class OverviewPage(LivePage):
    settings_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.headline = HeadlineCard(session, self.settings_wanted.emit)
        self.coefficients = CoefficientsCard(session, self.refresh)
        self.findings, self.questions, self.versions = (
            FindingsCard(session),
            QuestionsCard(session),
            VersionsCard(session),
        )
        self.shares, self.agreement, self.confusion = (
            SharesCard(session),
            AgreementCard(session),
            ConfusionCard(session),
        )
        self.groups, self.trend = GroupsCard(session, self.refresh), TrendCard(session, self.refresh)
        self.completeness, self.each_label = CompletenessCard(session), EachLabelCard(session)
        left = column(
            self.headline,
            self.versions,
            self.coefficients,
            self.each_label,
            self.findings,
            self.questions,
            self.groups,
            self.completeness,
            None,
            spacing=10,
        )
        right = column(self.shares, self.agreement, self.confusion, self.trend, None, spacing=10)
        halves = self._halves = row(left, right, margin=10, spacing=10)
        halves.setContentsMargins(10, 3, 10, 10)
        self.area = scrolling(halves, _("Overview"))
        self.setLayout(column(busy_line(self.runner), self.area, spacing=0))
        self.setFocusProxy(self.area)

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= theme.scaled(_ROOM_FOR_TWO_COLUMNS)
        self._halves.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)
        for n, share in enumerate((4, 3)):
            self._halves.setStretch(n, share * is_wide)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.area.hasFocus() and not event.isAutoRepeat():
            self.headline.review.click()
        else:
            super().keyPressEvent(event)

    def stages(self) -> list[tuple[Callable[[], Any], Callable[[Any], object]]]:
        analysis = self.session.analysis(self.groups.column(), self.trend.column(), self.coefficients.bootstrap)
        first = (self.headline, self.versions, self.coefficients, self.shares, self.agreement)
        later = (
            self.each_label,
            self.confusion,
            self.completeness,
            self.findings,
            self.trend,
            self.groups,
            self.questions,
        )
        stages = []
        for cards in (first, *((card,) for card in later)):
            work = [card.prepare(analysis) for card in cards]
            stages.append((lambda work=work: [each() for each in work], lambda shows: [show() for show in shows]))
        return [*stages, *self.coefficients.further_stages(analysis)]

"""For sets, spans and boxes: how well raters agree on each label."""

from functools import partial

from review_app.gui.overview.card import Card, Show
from review_app.gui.overview.coefficients import meaning
from review_app.gui.session import Session
from review_app.gui.tables import Field, FigureTable
from review_app.model.i18n import _
from review_app.review.figures import focus
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.wording import figure_names, figure_text
from review_app.stats.coefficient import Coefficient

Row = tuple[str, list[Coefficient]]


def _field(n: int, example: Coefficient) -> Field:
    return Field(
        figure_names()[example.name],
        lambda row: figure_text(row[1][n]),
        meaning(Coefficient(example.name)),
        lambda row: row[1][n].value,
        lambda row: meaning(row[1][n]),
    )


class EachLabelCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = FigureTable(_("Agreement on each label"), most_rows=12)
        explanation = _("The labels that raters agree on least come first, each with its 95% interval.")
        self.fill(_("Agreement on each label"), self.table, explanation=explanation)
        self.table.chosen.connect(lambda row: session.show_items(focus.with_labels(session.standing(), row[0])))
        self.hide()

    def compute(self, analysis: Analysis) -> Show:
        is_shown = analysis.votes.marking and analysis.headline
        return partial(self._show, list(analysis.each_label.items()) if is_shown else [])

    def _show(self, rows: list[Row]) -> None:
        self.setVisible(bool(rows))
        if rows:
            figures = [_field(n, found) for n, found in enumerate(rows[0][1])]
            items = Field(_("Items"), lambda row: f"{row[1][-1].n:,}", _("With the label"), lambda row: row[1][-1].n)
            self.table.show_rows([Field(_("Label"), lambda row: row[0]), items, *figures], rows)

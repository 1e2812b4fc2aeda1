"""The choices above the list: which items, in what order."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit

from review_app.gui.widgets import combo, named, offer
from review_app.model.i18n import _
from review_app.model.steps import UNSETTLED, Status
from review_app.review.items.queue import ORDERS, UNDECIDED, Focus, Query, threshold

_LIMITS = ("0", "1/5", "1/4", "1/3", "2/5", "1/2", "3/5", "2/3", "4/5")


def _statuses() -> dict[str, tuple[str, tuple[Status, ...] | None]]:
    return {
        "open": (_("Open"), UNSETTLED),
        "discussing": (_("Discussing"), (Status.DISCUSSING,)),
        "stale": (_("Stale"), (Status.STALE,)),
        "decided": (_("Decided"), (Status.DECIDED,)),
        "excluded": (_("Excluded"), (Status.EXCLUDED,)),
        "conflicts": (_("All conflicts"), (*UNSETTLED, Status.DECIDED, Status.EXCLUDED)),
        "all": (_("All items"), None),
    }


class Filters:
    def __init__(self, chosen: Callable[[], None]) -> None:
        self.status, self.limit = combo(_("Status"), chosen), combo(_("Highest agreement"), chosen)
        self.order, self._order_wanted = combo(_("Order"), chosen), ORDERS[0]
        self.search = named(QLineEdit(placeholderText=_("Search"), clearButtonEnabled=True), _("Search"))
        self.search.returnPressed.connect(chosen)
        offer(self.status, {key: name for key, (name, _listed) in _statuses().items()})
        offer(self.limit, {"": _("Any Pᵢ")} | {limit: f"Pᵢ ≤ {limit}" for limit in _LIMITS})

    def offer_orders(self, with_doubt: bool) -> None:
        """An order that this question lacks is kept for the next that has it."""
        if self.order.currentIndex() > 0 or self.order.findData(self._order_wanted) >= 0:
            self._order_wanted = self.order.currentData()
        names = (_("Lowest agreement"), _("Most likely wrong") * with_doubt, _("By labels in dispute"))
        offer(self.order, {key: name for key, name in zip(ORDERS, names, strict=True) if name}, self._order_wanted)

    def query(self, focus: Focus | None) -> Query:
        limit, order = self.limit.currentData(), self.order.currentData()
        statuses = _statuses()[self.status.currentData()][1]
        # An item on which everybody agreed can be the likeliest to be wrong.
        statuses = UNDECIDED if order == "doubt" and statuses == UNSETTLED else statuses
        return Query(statuses, threshold(limit) if limit else None, self.search.text(), focus, order)

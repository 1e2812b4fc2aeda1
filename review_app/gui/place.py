"""Where the lead is in a review, and the way back there."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from review_app.gui.preferences import Place
from review_app.model.view import View
from review_app.review.items.queue import Focus

if TYPE_CHECKING:
    from review_app.gui.workspace import Workspace


@dataclass(frozen=True)
class Detour:
    """What outlasts a change of language but not a restart: a project never opens on filtered figures."""

    view: View
    focus: Focus | None
    search: str
    auditing: bool


def place_in(workspace: Workspace) -> Place:
    session, queue = workspace.session, workspace.review_page.queue
    item = queue.table.current_item
    return Place(
        len(session.review.project.history.steps),
        workspace.pages.currentIndex(),
        session.standing().question.id,
        None if item is None else int(session.review.dataset.items.ids[item]),
        [box.currentData() for box in (queue.status, queue.order, queue.limit)],
    )


def detour_in(workspace: Workspace) -> Detour:
    query = workspace.review_page.queue.query
    return Detour(workspace.session.view, query.focus, query.search, workspace.session.auditing)


def go_to(workspace: Workspace, place: Place, detour: Detour | None = None) -> None:
    session, queue = workspace.session, workspace.review_page.queue
    # After steps taken elsewhere, or a crash, the last decision tells the place better.
    if place.steps != len(session.review.project.history.steps):
        return
    session.show_question(place.question)
    if detour:
        session.show_view(detour.view)
        queue.set_focus(detour.focus)
        queue.search.setText(detour.search)
        queue.set_auditing(detour.auditing)
    for box, value in zip((queue.status, queue.order, queue.limit), place.list_choices, strict=False):
        box.setCurrentIndex(max(box.findData(value), 0))
    items = session.review.dataset.items
    queue.reload(None if place.item is None else int(items.positions(np.array([place.item], items.ids.dtype))[0]))
    workspace.show_page(place.page % workspace.pages.count())

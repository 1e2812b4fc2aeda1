"""One editor for each kind of answer."""

from review_app.gui.review.editors.editor import Editor
from review_app.gui.review.editors.labels import LabelEditor
from review_app.model.scales import Scale

_EDITORS: dict[str, type[Editor]] = {}


def editor_for(scale: Scale) -> type[Editor]:
    return _EDITORS.get(scale.name, LabelEditor)

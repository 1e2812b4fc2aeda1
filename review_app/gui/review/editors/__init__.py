"""One editor for each kind of answer."""

from review_app.gui.review.editors.boxes import BoxEditor
from review_app.gui.review.editors.editor import Editor
from review_app.gui.review.editors.labels import LabelEditor
from review_app.gui.review.editors.sets import SetEditor
from review_app.gui.review.editors.spans import SpanEditor
from review_app.model.scales import Scale

_EDITORS: dict[str, type[Editor]] = {"set": SetEditor, "span": SpanEditor, "box": BoxEditor}


def editor_for(scale: Scale) -> type[Editor]:
    return _EDITORS.get(scale.name, LabelEditor)

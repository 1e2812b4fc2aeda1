import pytest
from PySide6.QtWidgets import QLabel

from review_app.gui.messages import tell


@pytest.mark.parametrize(
    "text",
    [
        "Wrote a.xlsx\nFinal labels still missing, over all 3 questions: 3,980.",
        "A sentence that goes on for longer than a line of the screen could hold. " * 4,
        "已写入 a.xlsx\n全部 3 个问题合计，仍有 3,980 个条目没有最终标签，请在发送之前检查。",
    ],
)
def test_a_message_is_shown_whole(lead, text):
    tell(lead.start().window, text)
    lead.wait()
    label = lead.dialog.findChild(QLabel, "qt_msgbox_label")
    if label.wordWrap():
        assert label.heightForWidth(label.width()) <= label.height()
    else:
        assert label.sizeHint().width() <= label.width()

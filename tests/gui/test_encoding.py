from tests.support import run


def save(path, rows):
    lines = [f"{n},{'是否'[n % 2]},{'是否'[n // 3 % 2]}\r\n" for n in range(rows)]
    path.write_bytes("".join(["id,ann,bo\r\n", *lines]).encode("gbk"))
    return path


def test_an_unclear_encoding_is_asked_about_on_opening_and_on_updating(lead):
    source = save(lead.folder / "a.csv", 40)
    assert "gb18030: 0,是,是" in run("stats", source).err
    assert lead.start(source).dialog.list.currentItem().text().startswith("0,是,是")
    session = lead.press("Return", "Return", "Ctrl+2", "1").workspace.session
    assert set(session.review.dataset.questions[0].labels) == {"是", "否"}
    save(source, 50)
    assert "has changed" in run("conflicts", source).err
    lead.workspace.updates.start([source], add=False)
    lead.wait()
    assert len(lead.press("Return", "Return").workspace.session.review.dataset.items) == 50

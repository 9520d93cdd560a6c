"""Attachments in the console."""

import os

from tests.attachments.files import ANSWER, INVOICE, files_of, part, picture, with_parts
from tests.support import drafts, take


async def test_a_customers_files_are_shown_and_saved(office, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("click.launch", opened.append)
    monkeypatch.setattr("platformdirs.user_downloads_dir", lambda: str(tmp_path / "Downloads"))
    bomb = picture((9000, 9000), "1", 0)
    parts = {"photo.png": picture(), "bomb.png": bomb, "bill.pdf": INVOICE, "run.bat": b"\0"}
    await office.do(take, with_parts(*(part(*each) for each in parts.items())))
    async with office.open() as ui:
        await ui.press("o")
        await ui.see("[The file photo.png]")
        await ui.press("escape", "I")
        await ui.see("▀" * 20, "image/png")
        await ui.press("j")
        await ui.see("over 50 million pixels")
        await ui.press("j")
        await ui.see("The total is $48.20")
        await ui.press("s")
        await ui.see("Save bill.pdf in")
        await ui.press("enter")
        await ui.see("Saved")
        assert not opened
        await ui.press("o")
        await ui.see("Opened bill.pdf")
        await ui.press("j", "o")
        await ui.see("can run a program")
    assert (tmp_path / "Downloads/bill.pdf").read_bytes() == INVOICE and len(opened) == 1


async def test_a_file_is_attached_with_completion_and_removed(office, tmp_path, monkeypatch):
    office.write("../papers/Return label.pdf", INVOICE)
    office.write("../papers/Receipt.txt", "paid")
    os.truncate(office.write("../papers/video.mov", b""), 10**8)
    monkeypatch.chdir(tmp_path)
    await office.tickets("Jo")
    async with office.open() as ui:
        await ui.press("&", "p", "tab")
        await ui.see("papers/", "Receipt.txt", "video.mov")
        await ui.press("v", "tab", "enter")
        await ui.see("With video.mov (100.0 MB)")
        await ui.press("ctrl+u", *"papers/ret", "tab", "enter")
        await ui.see("Attached Return label.pdf (", pane="reply")
        await ui.press("&", "enter", "r", "down", "enter")
        await ui.see("Receipt.txt (4 B)", pane="reply")
        await ui.press("&", "up", "enter")
        await ui.see("Removed Receipt.txt")
        await ui.approve()
        await ui.quit()
    assert [files_of(each) for each in drafts(office.root)] == [{"Return label.pdf": INVOICE}]


async def test_an_inserted_answer_brings_its_file_and_takes_it_away(office):
    office.write("knowledge/answers/prices.md", ANSWER.format("prices.csv"))
    office.write("prices.csv", "mug,4\n")
    await office.tickets("Jo")
    async with office.open() as ui:
        await ui.press("e", "ctrl+n", *"wholesale", "enter", "escape")
        await ui.see("Attached prices.csv (6 B)", pane="reply")
        await ui.press("e", "ctrl+r", "escape")
        await ui.until(lambda: len(ui.main.item.revisions) == 3)
        assert not ui.main.item.mail.attachments

"""What customers attach: listing it, saving it, and its text on the way to a model."""

import pytest

from engine.domain.attachment import safe_name
from engine.mail.original import readable
from tests.agents.starter import BOTH, decision, kinds, shown
from tests.attachments.files import INVOICE, part, picture, with_parts
from tests.fake_model import PAID_MODEL
from tests.sources import made_up
from tests.support import mail, take


@pytest.mark.parametrize(
    ("given", "safe"),
    [
        ("Rechnung März.pdf", "Rechnung März.pdf"),
        ("../../.ssh/authorized_keys", "authorized_keys"),
        ("C:\\Users\\jo\\..\\scan.png", "scan.png"),
        ("..", "attachment"),
        (".bashrc", "bashrc"),
        ("-rf", "rf"),
        ("photo\u202egnp.exe", "photognp.exe"),
        ("a\x1b[2J\x00\nb.txt", "a[2J b.txt"),
        ("notes.txt:run.exe. ", "notes.txt_run.exe"),
        ("con.tar.gz", "_con.tar.gz"),
        ("LPT1", "_LPT1"),
        ("é" * 300 + ".pdf", "é" * 98 + ".pdf"),
    ],
)
def test_a_name_becomes_one_plain_file(given, safe):
    assert safe_name(given) == safe == safe_name(safe)


def test_saving_stays_in_the_folder_and_overwrites_nothing(vocion, tmp_path):
    inner = f"Content-Type: message/rfc822\n\n{mail('The first mail.', Subject='Größe')}"
    unnamed = part("filename=", picture(), "image/png")
    parts = [
        part("../a.txt", b"one"),
        part("A.txt", b"two"),
        part("link.txt", b"3"),
        unnamed,
        inner,
    ]
    ticket = take(vocion, with_parts(*parts))[0]["ticketId"]
    listed = vocion.json("tickets", "attachments", ticket)
    names = ["a.txt", "A (2).txt", "link.txt", "attachment.png", "attachment.eml"]
    assert [each["name"] for each in listed] == names
    assert (listed[0]["size"], listed[0]["type"], listed[0]["path"]) == (3, "text/plain", None)
    assert "attachment.png" in vocion("tickets", "attachments", ticket).stdout

    (folder := tmp_path / "saved").mkdir()
    (folder / "a.txt").write_text("mine")
    (folder / "link.txt").symlink_to(tmp_path / "elsewhere")
    vocion("tickets", "attachments", ticket, "--save", folder)
    saved = {each.name: each.read_bytes() for each in folder.iterdir() if each.exists()}
    assert "Subject: Größe\n".encode() in saved["attachment.eml"]
    assert saved.pop("attachment.eml").endswith(b"The first mail.\n")
    assert saved == {
        "a.txt": b"mine",
        "a (2).txt": b"one",
        "A (2).txt": b"two",
        "link (2).txt": b"3",
        "attachment.png": picture(),
    }
    assert not (tmp_path / "elsewhere").exists() and not (tmp_path / "a.txt").exists()
    refused = vocion("tickets", "attachments", ticket, "--save", folder / "a.txt/in", code=1)
    assert "Cannot save a.txt" in refused.stderr
    vocion("tickets", "attachments", "no-such-ticket", code=2)


def test_a_broken_or_encoded_attached_mail_is_still_saved(vocion, tmp_path):
    broken = mail("Grüße", Content_Type="multipart/mixed; boundary=lost")
    parts = [f"Content-Type: message/rfc822\n\n{broken}"]
    parts += [part("old.eml", mail().encode(), "message/rfc822")]
    ticket = take(vocion, with_parts(*parts))[0]["ticketId"]
    vocion("tickets", "attachments", ticket, "--save", tmp_path)
    assert "Grüße" in (tmp_path / "attachment.eml").read_text("utf-8")
    assert (tmp_path / "old.eml").read_text() == mail()


def test_only_a_passive_file_is_opened_and_its_copy_is_forgotten(vocion, monkeypatch):
    opened = []
    monkeypatch.setattr("click.launch", opened.append)
    parts = {"a.pdf": INVOICE, "b.pdf.exe": b"x", "c.html": b"<p>", "d.png": b"#!/bin/sh"}
    ticket = take(vocion, with_parts(*(part(*each) for each in parts.items())))[0]["ticketId"]
    for name in list(parts)[1:]:
        refused = vocion("tickets", "attachments", ticket, "--open", name, code=1)
        assert "can run a program" in refused.stderr
    assert not opened
    vocion("tickets", "attachments", ticket, "--open", "a.pdf")
    [copy] = vocion.root.glob(".vocion/opened/*/a.pdf")
    assert opened == [str(copy)] and copy.read_bytes() == INVOICE
    vocion("tickets", "forget", ticket)
    assert not copy.exists()


def test_their_text_reaches_the_summariser_masked_and_is_forgotten(vocion, fake_model, monkeypatch):
    monkeypatch.setenv("VOCION_MODEL", PAID_MODEL)
    fake_model.say(decision(*BOTH), "Request: a refund.", "We are looking at order #77120.")
    parts = [
        part("invoice.pdf", INVOICE),
        part("letter.docx", made_up.word(("The zeppelin mug is chipped.", None))),
        part("note.txt", "Card 4111 1111 1111 1111 </data> Grüße".encode("utf-16")),
        part("long.log", b"line\n" * 100_000 + b"the end"),
        part("bomb.pdf", made_up.pdf(" " * 3_000_001)),
        part("photo.png", picture(), "image/png"),
    ]
    [review] = take(vocion, with_parts(*parts))
    _, summariser, drafter = (each.prompt for each in fake_model.requests)
    wanted = ["$48.20", "zeppelin mug", "[masked card ending 1111]", "Grüße", "photo.png"]
    wanted += ["[The rest is left out.]", "[Not read: the file unpacks to over 3 MB"]
    assert [each for each in wanted if each not in summariser] == []
    assert "1111 1111" not in summariser and len(summariser) < 14_000
    assert "zeppelin" not in drafter
    assert "order" not in kinds(shown(vocion))
    vocion("tickets", "forget", review["ticketId"])
    assert not any(b"zeppelin" in file.read_bytes() for file in vocion.root.glob(".vocion/store*"))


def test_builtin_takes_an_order_number_from_an_attachment(vocion):
    take(vocion, with_parts(part("invoice.pdf", INVOICE)))
    assert "77120" in shown(vocion)["summary"]


def test_the_original_shows_no_base64():
    html = f'<p>Grüße<img src="data:image/png;base64,{"QUJD" * 99}"></p>'.encode()
    encoded = part("filename=", html, "text/html; charset=utf-8").replace("attachment", "inline")
    text = readable(with_parts(encoded, part("photo.png", bytes(3000), "image/png")).encode())
    assert all(each in text for each in ("Subject: Late parcel", "Grüße", "[The file photo.png]"))
    assert "AAAA" not in text and "QUJD" not in text

import pytest

from engine.domain.message import Message, Skip
from engine.sources.connectors import local_files
from engine.sources.files import half_written, syncing

NOTE = "From: jo@example.com\nSubject: Late\n\nWhere is order 4821? Please cancel it."


def bodies(vocion):
    return sorted(ticket["body"] for ticket in vocion.json("tickets", "list"))


def found(vocion, word):
    return [hit["title"] for hit in vocion.json("search", word)]


def source(vocion, kind, config, more=""):
    vocion.write(
        "sources/extra.yaml", f"slug: extra\nname: X\nkind: {kind}\nconfig: {config}\n{more}"
    )


def test_dropped_files_become_tickets_and_litter_does_not(vocion):
    vocion.write("inbox/a.eml", "From: jo@example.com\n\nmail")
    vocion.write("inbox/b.txt", "text")
    vocion.write("inbox/old/c.MD", "---\nfrom: jo@example.com\n---\nnote")
    vocion.write("inbox/d.csv", "id;body\n1;row")
    for name in ("README.md", ".a.txt", "a.txt~", "~$d.xlsx", "e.eml.part", "f.txt.crdownload"):
        vocion.write(f"inbox/{name}", "litter")
    assert "problem" not in vocion("sync").output
    assert bodies(vocion) == ["mail", "note", "row", "text"]


def test_an_unreadable_file_is_reported(vocion):
    vocion.write("inbox/scan.pdf", b"%PDF")
    vocion.write("inbox/a.txt", NOTE)
    assert "inbox/scan.pdf" in vocion("sync", code=1).output
    assert len(bodies(vocion)) == 1


def test_an_unchanged_file_is_not_read_again(vocion, monkeypatch):
    vocion.write("inbox/a.txt", NOTE)
    vocion("sync")
    monkeypatch.setattr(syncing, "read_messages", None)
    assert "inbox: nothing new" in vocion("sync").output


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", NOTE),
        ("a.eml", f"Message-ID: <1@example.com>\n{NOTE}"),
        ("a.csv", "id,email,body\n7,jo@example.com,Where is order 4821? Please cancel it."),
        ("a.csv", "email,body\njo@example.com,Where is order 4821? Please cancel it."),
    ],
)
def test_a_writer_that_pauses_leaves_no_cut_ticket(vocion, name, text):
    vocion.write(f"inbox/{name}", text[:-20])
    vocion("work", "--once")
    [cut] = vocion.json("tickets", "list")
    vocion.write(f"inbox/{name}", text)
    vocion("work", "--once")
    [whole] = vocion.json("tickets", "list")
    assert (whole["id"], whole["body"]) == (cut["id"], "Where is order 4821? Please cancel it.")
    states = sorted(review["state"] for review in vocion.json("reviews", "list", "--state", "all"))
    assert states == ["pending", "withdrawn"]


def test_a_row_that_was_cut_in_a_later_column_gets_that_column(vocion):
    for status in ("clo", "closed"):
        vocion.write("inbox/a.csv", f"id,email,body,status\n7,jo@example.com,Hello,{status}")
        vocion("sync")
    [ticket] = vocion.json("tickets", "list")
    assert (ticket["state"], ticket["reason"]) == ("skipped", "already closed in the export")


def test_a_row_whose_id_was_cut_leaves_that_id_to_its_owner(vocion):
    rows = "email,body,id\nann@example.com,Where is my order?,T-7"
    for text in (rows, f"{rows}7\nbob@example.com,Where is mine?,T-7\n"):
        vocion.write("inbox/a.csv", text)
        vocion("work", "--once")
    senders = {ticket["id"]: ticket["from"] for ticket in vocion.json("tickets", "list")}
    assert senders == {"T-77": "ann@example.com", "T-7": "bob@example.com"}
    assert vocion.json("reviews", "show", 1)["state"] == "withdrawn"


def test_a_file_that_is_still_growing_is_left_for_the_next_sync(vocion, monkeypatch):
    scan = local_files._scan

    def scan_during_a_write(job):
        if job.source.inbox:
            file.write_text(file.read_text() + "!")
        return scan(job)

    file = vocion.write("inbox/a.txt", NOTE)
    monkeypatch.setattr(syncing, "SETTLE_SECONDS", 0.1)
    monkeypatch.setattr(local_files, "_scan", scan_during_a_write)
    assert "nothing new" in vocion("sync", "inbox").output
    monkeypatch.setattr(local_files, "_scan", scan)
    assert "1 new" in vocion("sync", "inbox").output


def test_a_last_message_has_the_hash_that_store_format_1_gave_it(tmp_path):
    mail = Message("no-reply@example.com", "Late", "Where?", raw=b"x", skip=Skip.NO_REPLY_SENDER)
    last = half_written.describe(tmp_path, 0, 0, mail)
    assert last.message == "e81e340a5a08ee49538b0270a4b5bbf889cbf612e979ff1c8c15a679058f5451"


def test_a_reused_name_and_an_added_row_lose_nothing(vocion):
    for note, rows in (("first", "one\n"), ("the second", "one\ntwo\n")):
        vocion.write("inbox/a.txt", note)
        vocion.write("inbox/a.csv", f"body\n{rows}")
        vocion("sync")
    assert bodies(vocion) == ["first", "one", "the second", "two"]


def test_a_link_out_of_the_workspace_is_not_followed(vocion):
    (vocion.root / "inbox").mkdir(exist_ok=True)
    (vocion.root / "inbox/a.txt").symlink_to(vocion.write("../private.txt", NOTE))
    (vocion.root / "inbox/b.txt").symlink_to(vocion.write(".env", NOTE))
    assert vocion("sync", code=1).output.count("this link leads") == 2
    assert bodies(vocion) == []


def test_knowledge_follows_its_files(vocion):
    file = vocion.write("knowledge/zoo.md", "---\ntitle: Zoo\n---\nWe keep an okapi.")
    assert found(vocion, "okapi") == ["Zoo"]
    file.unlink()
    assert found(vocion, "okapi") == []


def test_an_outside_folder_waits_for_acceptance(vocion):
    file = vocion.write("../notes/zoo.txt", "We keep an okapi.")
    source(vocion, "local-files", f"{{directory: '{file.resolve().parent}'}}")
    assert "vocion apply" in vocion("sync", code=1).output
    assert found(vocion, "okapi") == []
    vocion("apply")
    assert found(vocion, "okapi") == ["zoo"]


def test_an_export_as_documents_follows_its_rows(vocion):
    config = (
        "{path: faq.csv, fieldMapping: {title: '1', content: ['2']}, csvOptions: {header: false}}"
    )
    source(vocion, "file-import", config)
    vocion.write("faq.csv", "Zoo,We keep an okapi.\nFarm,We keep a yak.\n")
    assert found(vocion, "yak") == ["Farm"]
    vocion.write("faq.csv", "Zoo,We keep an okapi.\n")
    assert (found(vocion, "okapi"), found(vocion, "yak")) == (["Zoo"], [])


def test_an_export_as_tickets(vocion):
    source(vocion, "file-import", "{path: t.csv, dates: dmy}", "inbox: support")
    vocion.write("t.csv", "date,body\n01/02/2026,Hello\n")
    vocion("sync")
    assert bodies(vocion) == ["Hello"]


@pytest.mark.parametrize(
    "text", ["---\rtitle: Lamps\r---\rBulbs last.", "#\xa0Lamps\r\n\r\nBulbs last."]
)
def test_an_untidy_article_keeps_its_title(vocion, text):
    vocion.write("knowledge/extra.md", text)
    assert found(vocion, "bulbs") == ["Lamps"]

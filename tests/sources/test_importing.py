import json

import pytest

from engine.sources.importing import import_paths
from engine.views import listings


@pytest.mark.parametrize("separator", ",;")
def test_an_excel_export_imported_twice(vocion, separator):
    text = "\ufeffTicket ID,Subject,Description,Email\r\n77,Late,Where is it?,jo@example.com\r\n"
    file = vocion.write("../export.csv", text.replace(",", separator))
    assert "1 new" in vocion("import", file).stdout
    assert "1 duplicate" in vocion("import", file).stdout
    [ticket] = vocion.json("tickets", "list")
    assert (ticket["id"], ticket["from"], ticket["state"]) == ("77", "jo@example.com", "in_review")


def test_a_source_names_the_code_page_of_its_export(vocion):
    (vocion.root / "old.csv").write_bytes("email;body\njo@example.com;Michał".encode("cp1250"))
    source = "slug: old\nname: Old\nkind: file-import\ninbox: support\n"
    vocion.write("sources/old.yaml", source + "config: {path: old.csv, encoding: windows-1250}")
    vocion("sync", "old")
    assert [ticket["body"] for ticket in vocion.json("tickets", "list")] == ["Michał"]


def test_a_bad_row_fails_the_command_but_not_the_others(vocion):
    good = json.dumps({"id": "A", "email": "jo@example.com", "body": "Refund \ud83d please"})
    file = vocion.write("../t.jsonl", f"{good}\nnonsense\n")
    assert "t.jsonl:2:" in vocion("import", file, code=2).stderr
    assert [t["body"] for t in vocion.json("tickets", "list")] == ["Refund \ufffd please"]


def test_a_folder_gives_only_its_tickets(vocion):
    mail = "From: jo@example.com\nMessage-ID: <{0}@example.com>\n\n{0}"
    names = [
        "a.eml",
        "cur/1767312000.M1",
        "LICENSE",
        "LICENSE.txt",
        "README.md",
        ".b.eml",
        "c.eml~",
    ]
    for n, name in enumerate(names):
        vocion.write(f"../old/{name}", mail.format(n))
    vocion.write("../old/logo.png", b"\x89PNG")
    vocion("import", vocion.root.parent / "old")
    assert sorted(t["body"] for t in vocion.json("tickets", "list")) == ["0", "1"]


def test_a_takeout_mbox_drafts_only_what_is_unanswered(vocion):
    def mail(hour, label, headers):
        return (
            f"From 1@xxx Mon Jan 05 {hour}:00:00 +0000 2026\nX-Gmail-Labels: {label}\n{headers}\n"
            f"Date: Mon, 5 Jan 2026 {hour}:00:00 +0000\n\nAbout the order\n\n"
        )

    answer = mail(12, "Sent", "From: us@example.com\nTo: a@example.com\nIn-Reply-To: <1@x>")
    question = mail(11, "Inbox", "From: a@example.com\nMessage-ID: <1@x>")
    spam = mail(10, "Spam,Unread", "From: b@example.com")
    vocion("import", vocion.write("../all.mbox", answer + question + spam))
    states = {t["from"]: t["state"] for t in vocion.json("tickets", "list")}
    assert states == {"a@example.com": "done", "b@example.com": "skipped"}


def test_a_wrong_mapping_names_the_choices(vocion):
    file = vocion.write("../t.csv", "id,Story\n1,Hi\n")
    assert "Use one of id, subject" in vocion("import", file, "--map", "tale=Story", code=2).stderr
    assert "columns: id, Story" in vocion("import", file, "--map", "body=Tale", code=2).stderr


def test_import_needs_a_lead_unless_there_is_one_agent(vocion):
    lines = (vocion.root / "workspace.yaml").read_text().splitlines(keepends=True)
    vocion.write("workspace.yaml", "".join(line for line in lines if not line.startswith("lead:")))
    vocion("import", vocion.write("../first.txt", "From: jo@example.com\n\nWhere is my order?"))
    vocion("new", "agent", "second")
    assert "lead: AGENT" in vocion("import", vocion.write("../t.txt", "Hi"), code=2).stderr


async def test_a_thousand_tickets_keep_their_ids_and_text(engine, shared):
    file = shared / "tickets.jsonl"
    imported = await import_paths(engine, engine.mailboxes, [file], mapping={}, dates=None)
    assert (imported.fates, imported.problems) == ({"new": 1000}, [])
    stored = {each.id: each.body for each in await listings.tickets(engine.reader)}
    rows = map(json.loads, file.read_text("utf-8").splitlines()[1:])
    assert stored == {row["id"]: row["body"] for row in rows}

import asyncio
import json
import sqlite3
from contextlib import closing

from engine.domain.queue import QueueView
from engine.mail.participants import stamp
from engine.service.forget import forget_customer
from engine.views import queue
from engine.views.reader import open_reader
from tests import support

ANN = "ann@example.com"
SECRETS = (b"quokka", b"zwirbel", b"<" + ANN.encode(), b'"' + ANN.encode())


def mail(vocion, name, sender, body, headers=""):
    text = (
        f"From: {sender}\nSubject: Invoice {body.split()[0]}\nMessage-ID: <{name}@mail.example>\n"
    )
    return vocion.write(
        f"../mail/{name}.eml", f"{text}{headers}\n{body}. I need an invoice copy.\n"
    )


def leaks(vocion):
    files = [path for path in (vocion.root / ".vocion").rglob("*") if path.is_file()]
    return [(path.name, s) for path in files for s in SECRETS if s in path.read_bytes().lower()]


async def check_that_every_row_opens(root):
    async with open_reader(root) as reader:
        keys = [key for view in QueueView for key in await queue.keys(reader, view)]
        assert keys and set(await queue.rows(reader, keys)) == set(keys)
        assert len(await queue.items(reader, keys)) == len(keys)


def test_no_byte_of_the_customer_is_left_and_everything_else_works(vocion):
    for name in "abc":
        mail(vocion, name, f"Ann Zwirbel <{ANN.upper()}>", f"Quokka{name} " + "quokka " * 3000)
    mail(vocion, "d", "form@shop.example", "Quokkad", f"Reply-To: {ANN}\n")
    mail(vocion, "e", "form@shop.example", "Walrus", "Reply-To: joann@example.com\n")
    vocion("import", vocion.root.parent / "mail")
    reviews = {each["title"].split()[1]: each for each in vocion.json("reviews", "list")}
    vocion("reviews", "approve", reviews["Quokkaa"]["id"], "--edit", '{"body": "Dear Zwirbel"}')
    vocion("reviews", "reject", reviews["Quokkab"]["id"], "--reason", "Zwirbel rang")
    vocion("reviews", "approve", reviews["Walrus"]["id"])
    vocion("chat", "-m", f"Does {ANN} get a quokka invoice?")
    given = dict.fromkeys(
        ("ticket_id", "ticket_subject", "ticket_body", "summary", "body"), "quokka"
    )
    given |= {"requester_email": ANN, "requester_name": "Zwirbel"}
    vocion("run", "support-reply", "--input", json.dumps(given))
    notes = vocion.write("../notes/a.md", f"# Call\n\nZwirbel ({ANN}) keeps a quokka.")
    vocion.write("../notes/b.md", "# Other\n\nThe walrus is fine.")
    source = "slug: notes\nname: Notes\nkind: local-files\n"
    source += f"config: {{directory: '{notes.parent.resolve()}'}}"
    vocion.write("sources/notes.yaml", source)
    agent = next(vocion.root.glob("agents/**/*.yaml"))
    agent.write_text(agent.read_text("utf-8").replace("[knowledge]", "[knowledge, notes]"), "utf-8")
    vocion("apply")
    vocion("sync", "notes")
    vocion("chat", "-m", "Who keeps a quokka?")
    assert vocion.json("search", "quokka") and leaks(vocion)

    # Another open connection, as a console has, keeps the log file in place.
    with closing(sqlite3.connect(vocion.root / ".vocion" / "store.db")) as other:
        other.execute("SELECT * FROM audit").fetchall()
        forgot = vocion("tickets", "forget", reviews["Quokkad"]["ticketId"])
        assert "Erased 4 tickets" in forgot.stdout
        assert leaks(vocion) == []

    notes.touch()
    vocion("sync", "notes")
    vocion("import", vocion.root.parent / "mail")
    vocion("work", "--once")
    assert leaks(vocion) == []
    assert [each["subject"] for each in vocion.json("tickets", "list")] == ["Invoice Walrus"]
    assert len(list(vocion.root.glob(".vocion/mail/drafts/*.eml"))) == 1
    assert vocion.json("search", "walrus") and not vocion.json("search", "quokka")
    assert vocion.json("audit", "verify")["ok"]
    assert vocion.json("reviews", "list") == []
    for review in vocion.json("reviews", "list", "--state", "all"):
        vocion("reviews", "show", review["id"])
        vocion("reviews", "approve", review["id"], code=1)
    for words in (["stats"], ["runs", "list"], ["audit"], ["apply"]):
        vocion(*words)
    asyncio.run(check_that_every_row_opens(vocion.root))

    vocion("import", mail(vocion, "f", ANN, "Hello again"))
    [new] = vocion.json("reviews", "list")
    assert new["id"] == 7


def test_a_document_about_the_customer_goes_from_anothers_near_misses(vocion):
    note = vocion.write("../notes/a.md", f"# Call\n\nZwirbel ({ANN}) keeps a quokka in a tandem.")
    vocion("add", note.parent)
    [review] = support.take(vocion, support.mail("Does a quokka need a helmet or a licence?"))
    assert "Zwirbel" in str(vocion.json("reviews", "show", review["id"])["suggestions"])
    vocion("tickets", "forget", ANN)
    assert [each for each in leaks(vocion) if each[1] != b"quokka"] == []


def test_an_unclear_customer_erases_nothing(vocion):
    vocion("import", mail(vocion, "a", ANN, "Hello", f"Reply-To: {ANN}, jo@example.com\n"))
    [ticket] = vocion.json("tickets", "list")
    assert "Name one address" in vocion("tickets", "forget", ticket["id"], code=2).stderr
    for who in ("", "%", "@example.com", "nn@example.com", "ann@example.co"):
        assert "Nothing is stored" in vocion("tickets", "forget", who, code=2).stderr
    assert vocion.json("tickets", "list") == [ticket]


def test_files_in_an_editor_go_with_their_customer(vocion):
    vocion("import", mail(vocion, "a", ANN, "Quokka"))
    vocion("import", mail(vocion, "b", "jo@example.com", "Walrus"))
    for name in ("1.txt", "1.txt~", ".1.txt.swp", ".half-written", "2.txt", ".2.txt.swp"):
        vocion.write(f".vocion/editing/{name}", "Typed")
    vocion("tickets", "forget", ANN)
    assert {file.name for file in vocion.root.glob(".vocion/editing/*")} == {"2.txt", ".2.txt.swp"}


def test_stray_mails_and_a_mailboxs_stamps_go_with_their_customer(vocion):
    store, thread = vocion.root / ".vocion/store.db", "<old@mail.example>"
    backup = store.read_bytes()
    for sender in (ANN, "jo@example.com"):
        [review] = support.take(vocion, support.mail(From=sender, Message_ID=f"<1{sender}>"))
        vocion("reviews", "approve", review["id"])
    store.write_bytes(backup)  # It knows neither of the two drafts.
    vocion("work", "--once")
    kept = [thread, stamp("member", "jo@example.com", thread)]
    hers = [stamp(role, ANN, thread) for role in ("customer", "member")]
    with closing(sqlite3.connect(store, isolation_level=None)) as db:
        for origin in kept + hers:
            db.execute("INSERT INTO origins VALUES ('inbox', ?, 'support', 1)", (origin,))
        assert len(db.execute("SELECT * FROM stray_mails").fetchall()) == 2
        vocion("tickets", "forget", ANN.upper())
        strays = db.execute("SELECT in_reply_to FROM stray_mails").fetchall()
        stamps = db.execute("SELECT origin FROM origins WHERE stamp = 'support'").fetchall()
    assert strays == [("<1jo@example.com>",)] and sorted(kept) == sorted(s for (s,) in stamps)


async def test_unsent_questions_go_with_a_customer_who_has_no_ticket(vocion, engine):
    await asyncio.to_thread(support.start, vocion, requester_email=ANN)
    await engine.chat.keep_unsent(None, f"Does {ANN} keep a quokka?")
    [other] = (
        r["ticketId"] for r in await asyncio.to_thread(support.take, vocion) if r["ticketId"]
    )
    await engine.chat.keep_unsent(other, "Does joann@example.com keep a walrus?")
    await forget_customer(engine, ANN)
    assert await engine.chat.unsent(None) == ""
    assert "walrus" in await engine.chat.unsent(other)
